"""The time and memory of `survey` on long logs of two feet at 1 kHz."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

MINUTES = (10, 100)
STRIDE_S, STANCE_S, STRIDE_M = 1.0, 0.6, 0.6


def _minute(index: int, random: np.random.Generator) -> pl.DataFrame:
    """Walking on 20 kN/m ground, with the wrench and position of each sole."""
    t = 60 * index + np.arange(60_000) / 1000
    columns = {"t": t}
    for side, lag in (("left", 0.0), ("right", 0.5)):
        strides, since = np.divmod(t + lag * STRIDE_S, STRIDE_S)
        load = 600 * np.clip(np.minimum(since, STANCE_S - since) / 0.1, 0, 1)
        swung = np.clip((since - STANCE_S) / (STRIDE_S - STANCE_S), 0, 1)
        x = STRIDE_M * (strides + (1 - np.cos(np.pi * swung)) / 2)
        signals = {"fx": 0.1 * load, "fy": 0 * t, "fz": load, "tx": 0 * t, "ty": 0 * t, "tz": 0 * t}
        signals |= {"x": x, "y": 0 * t - 0.2 * lag, "z": 0.06 * np.sin(np.pi * swung) - load / 20e3}
        for name, values in signals.items():
            sigma = {"f": 1.5, "t": 0.05}.get(name[0], 3e-4)
            columns[f"{side}_{name}"] = values + random.normal(0, sigma, len(t))
    return pl.DataFrame(columns)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, random = Path(folder) / "long.csv", np.random.default_rng(0)
        for minutes in MINUTES:
            with path.open("wb") as file:
                for index in range(minutes):
                    _minute(index, random).write_csv(file, include_header=index == 0, float_precision=4)
            call = [sys.executable, "-m", "surefoot", "survey", str(path), "--json", "--out", folder]
            process = subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, used = os.wait4(process.pid, 0)
            print(
                f"{minutes} minutes, {path.stat().st_size / 1e6:.0f} MB: "
                f"exit {os.waitstatus_to_exitcode(status)}, "
                f"{used.ru_utime + used.ru_stime:.1f} s of CPU (target: in proportion), "
                f"{used.ru_maxrss / 1024:.0f} MB (target: under 1 GB)"
            )


if __name__ == "__main__":
    main()
