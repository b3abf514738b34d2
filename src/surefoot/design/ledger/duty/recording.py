"""A log of work, thinned to what power and heat need."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array, Flags
from surefoot.logs.mapping.columns import BATTERY
from surefoot.logs.mapping.log import Log, open_log
from surefoot.logs.mapping.samples import MappedSamples
from surefoot.logs.run.reader import RunLog

ROWS_A_SECOND = 50
MOST_ROWS = 60_000
LEAST_S = 5
WALKING_RADPS = 0.25
"""In a second of walking, the root mean square rate of the legs' joints is over this."""


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """Gaps are closed up, so the seconds follow each other."""

    name: str
    second: NDArray[np.intp]
    """Of each row of the next two, which have a column for each joint."""
    torque_nm: Array
    rate_radps: Array
    winding_c: Array
    """The mean for each second and joint. NaN where it was not read."""
    battery_w: Array
    """The mean for each second, likewise."""

    @property
    def duration_s(self) -> int:
        return len(self.battery_w)

    def by_second(self, rows: Array) -> Array:
        starts = np.searchsorted(self.second, np.arange(self.duration_s))
        counts = np.diff(starts, append=len(rows))
        means: Array = (np.add.reduceat(rows, starts).T / counts).T
        return means

    def walks(self, legs: Sequence[int]) -> Flags:
        """For each second."""
        return self.by_second(np.mean(self.rate_radps[:, legs] ** 2, axis=1)) > WALKING_RADPS**2


def read_recording(
    path: str | PathLike[str],
    map: str | PathLike[str] | None,
    joints: Sequence[str],
    told: Callable[[str], None],
) -> Recording:
    """Any log with joint torques, or a folder of run logs. Rows are drawn at random, out of step with any gait."""
    random = np.random.default_rng(0)
    lower = [joint.lower() for joint in joints]
    names = [[f"{prefix}{joint}" for joint in lower] for prefix in ("tau_", "dq_", "winding_")]
    seconds: list[tuple[Array, Array, float]] = []
    rows_a_second = ROWS_A_SECOND
    for log in _logs(Path(path), map):
        if lacking := [name for name in (*names[0], *names[1]) if not log.has(name)]:
            raise log.lacks(f"the torque and the speed of each joint, such as {lacking[0]}")
        first = len(seconds)
        for part in _seconds_of(log, [name for each in names for name in each]):
            motion = part.stack([*names[0], *names[1]])
            motion = motion[np.isfinite(motion).all(axis=1)]
            if len(motion):
                rows = random.permutation(motion)[:rows_a_second]
                seconds.append((rows, _mean(part.stack(names[2])), _mean(_power_w(part)[:, None]).item()))
            if len(seconds) * rows_a_second > 2 * MOST_ROWS and rows_a_second > 1:
                rows_a_second //= 2
                seconds = [(rows[:rows_a_second].copy(), *rest) for rows, *rest in seconds]  # type: ignore[misc]
            told(f"{len(seconds) / 60:.0f} minutes of {log.path.name}")
        if log.run:
            _add_windings(log, joints, seconds[first:])
    if len(seconds) < LEAST_S:
        raise InputError(
            f"has under {LEAST_S} s of joint torques", "Give a log of the robot at its work.", path
        )
    motions, windings_c, powers_w = zip(*seconds, strict=True)
    second = np.repeat(np.arange(len(seconds)), list(np.fromiter((len(each) for each in motions), int)))
    torque_nm, rate_radps = np.hsplit(np.vstack(motions), 2)
    readings_c = np.array(windings_c)
    # A driver that has no reading sends zero.
    readings_c[readings_c == 0.0] = np.nan
    return Recording(Path(path).name, second, torque_nm, rate_radps, readings_c, np.array(powers_w))


def _logs(path: Path, map: str | PathLike[str] | None) -> Iterator[Log]:
    is_bag = (path / "metadata.yaml").exists()
    files = sorted(path.rglob("*.mcap")) if path.is_dir() and not is_bag else []
    return (open_log(file, map) for file in files or [path])


def _seconds_of(log: Log, names: list[str]) -> Iterator[MappedSamples]:
    """A second that two chunks share is given once, as far as the first has it."""
    if not log.timed:
        raise log.lacks("a time column, t or t_ns")
    last = None
    for part in log.chunks([*names, *BATTERY], names[0]):
        second = part.t_ns // NS_PER_S
        starts = np.flatnonzero(np.diff(second, prepend=second[:1] - 1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(part)], strict=True):
            if second[start] != last:
                last = second[start]
                yield part.rows(slice(start, end))


def _add_windings(log: Log, joints: Sequence[str], seconds: list[tuple[Array, Array, float]]) -> None:
    """A run log keeps them in a message of its own."""
    run = RunLog(log.path)
    if run.header.joint_names == tuple(joints):
        first_s = None
        for sample in run.each_sample("windings"):
            first_s = sample.t_ns // NS_PER_S if first_s is None else first_s
            if 0 <= (index := sample.t_ns // NS_PER_S - first_s) < len(seconds):
                seconds[index][1][:] = sample.temperature_c


def _power_w(part: MappedSamples) -> Array:
    """Makers differ on the sign of a pack's current."""
    power_w, voltage_v, current_a = part.stack(BATTERY).T
    drawn_w: Array = np.abs(np.where(np.isnan(power_w), voltage_v * current_a, power_w))
    return drawn_w


def _mean(rows: Array) -> Array:
    counts = np.isfinite(rows).sum(axis=0)
    return np.where(counts > 0, np.nansum(rows, axis=0) / np.maximum(counts, 1), np.nan)
