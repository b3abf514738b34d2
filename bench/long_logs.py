"""`check` and `survey` on 10 and 100 minutes of both feet at 1 kHz, as a text table and as MCAP."""

import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import _recordings as made

_WRENCH = struct.Struct("<4siII4s6d")
"""A WrenchStamped in CDR, with a frame name of three letters."""


def minutes_of_walking(minutes):
    return (made.walk(60, 1000, start_s=60 * minute, seed=minute) for minute in range(minutes))


def write_table(path, minutes):
    import polars as pl

    with path.open("wb") as file:
        for minute, columns in enumerate(minutes_of_walking(minutes)):
            pl.DataFrame(columns).write_csv(file, include_header=minute == 0, float_precision=5)


def write_mcap(path, minutes):
    def rows():
        for columns in minutes_of_walking(minutes):
            sides = [
                np.column_stack([columns[f"{s}_{n}"] for n in made.WRENCH]).tolist()
                for s in ("left", "right")
            ]
            for t, *wrenches in zip(np.rint(columns["t"] * 1e3).astype(int).tolist(), *sides, strict=True):
                stamp = made.START_NS + t * 10**6
                for topic, wrench in zip(("/left_foot", "/right_foot"), wrenches, strict=True):
                    data = _WRENCH.pack(b"\0\1\0\0", *divmod(stamp, 10**9), 4, b"pad", *wrench)
                    yield topic, made.WRENCH_TYPE, stamp, data

    made.write_mcap(path, rows(), chunk_size=2**20)


def measured(*words):
    """The exit code, seconds of CPU and peak megabytes of one command, in a process of its own."""
    command = [sys.executable, "-m", "surefoot", *map(str, words), "--json"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, write in (("walk.csv", write_table), ("walk.mcap", write_mcap)):
            path = Path(folder) / name
            write(path, 1)
            measured("survey", path, "--out", folder)  # Compiles.
            for minutes in (10, 100):
                write(path, minutes)
                for command in ("check", "survey"):
                    code, cpu_s, megabytes = measured(command, path, "--out", folder)
                    title = f"{command} {name}, {minutes} min, {path.stat().st_size / 1e6:.0f} MB"
                    print(
                        f"{title}: exit {code}, {cpu_s:.1f} s, {megabytes:.0f} MB (target under 1,000)",
                        flush=True,
                    )
            path.unlink()
