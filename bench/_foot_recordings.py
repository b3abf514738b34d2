"""Other people's foot recordings, written out as native tables."""

from pathlib import Path

import numpy as np
import polars as pl

MAPS = Path(__file__).parent.parent / "examples" / "maps"
STANDARD_GRAVITY_MPS2 = 9.80665
INERTIAL = ("ax", "ay", "az", "wx", "wy", "wz")
WRENCH = ("fx", "fy", "fz", "tx", "ty", "tz")


def table(path: Path, columns: dict) -> Path:
    pl.DataFrame(columns).write_csv(path)
    return path


def sand_plate(trial: Path, folder: Path) -> tuple[Path, float]:
    """The table, and the peak force over its sinkage."""
    t, force, sinkage, _ = np.loadtxt(trial, delimiter=",", skiprows=1).T
    path = table(folder / trial.name, {"t": t, "left_fz": force, "left_z": -sinkage})
    return path, force.max() / sinkage[force.argmax()]


def talos(data: Path, folder: Path, velocities: bool) -> Path:
    """Its velocities are relative to the base. They are given anyway, to see that they are not believed."""
    kinds = "ftv" if velocities else "ft"
    columns = {
        f"{side}_{kind}{axis.lower()}": np.loadtxt(data / "foot-talos" / f"{side[0]}{kind}{axis}.txt")
        for side in ("left", "right")
        for kind in kinds
        for axis in "XYZ"
    }
    count = min(map(len, columns.values()))
    return table(
        folder / "talos.csv", {"t": np.arange(count) / 53} | {k: v[:count] for k, v in columns.items()}
    )


def atlas(data: Path, folder: Path) -> tuple[Path, np.ndarray]:
    """The table, and the makers' label of each row: true where the contact is stable."""
    values = np.loadtxt(data / "foot-atlas-go1" / "ATLAS_01ground_003slip.csv", delimiter=",")
    columns = {f"left_{name}": values[:, index] for index, name in enumerate(WRENCH + INERTIAL)}
    return table(folder / "atlas.csv", {"t": np.arange(len(values)) / 1000} | columns), values[:, 12] > 0.5


def go1(data: Path, folder: Path, floor: str, aligned: bool) -> Path:
    """The force is at 500 Hz and the IMU at about 250, with no common clock.

    `aligned` takes the IMU's rate and start that best put its turning where the foot bears no load.
    """
    values = np.genfromtxt(data / "foot-atlas-go1" / f"GO1_{floor}.csv", delimiter=",")
    t, force = np.arange(len(values)) / 500, values[:, 0]
    inertial = values[np.isfinite(values[:, 1]), 1:] * np.repeat([STANDARD_GRAVITY_MPS2, np.pi / 180], 3)
    turning, ticks = np.linalg.norm(inertial[:, 3:], axis=1), np.arange(len(inertial))
    clocks = [(250.0, 0.0)]
    if aligned:
        clocks = [(rate, start) for rate in np.arange(240, 275, 0.5) for start in np.arange(-0.3, 0.3, 0.01)]
    rate, start = min(
        clocks, key=lambda c: np.corrcoef(np.interp(c[1] + ticks / c[0], t, force), turning)[0, 1]
    )
    own = start + ticks / rate
    inside = (own >= 0) & (own <= t[-1])
    columns = {f"left_{name}": inertial[inside, index] for index, name in enumerate(INERTIAL)}
    return table(
        folder / f"go1-{floor}.csv", {"t": own[inside], "left_fz": np.interp(own[inside], t, force)} | columns
    )
