"""Finds where one sensor of a log stops giving new readings: it holds one, sends zeros, or renews too seldom.

Only the finding is done here, a chunk at a time. Whether a hold or a rate is a fault is for `core.health` to say,
as it does for the guard.
"""

from dataclasses import dataclass

import numpy as np

from surefoot.core.health.holds import FEWEST_NOISE_ROWS, NOISE_ROWS, rate_hz, repeat_chances
from surefoot.core.health.streams import is_slow
from surefoot.core.units import NS_PER_S, Array, Flags
from surefoot.logs.mapping.samples import Stamps

PACE_INTERVALS = 10
EARLY_HOLD_NS = NS_PER_S
"""A hold with no readings before it must last this long, since a robot often rests at the start of a log."""


@dataclass(frozen=True, slots=True)
class Stretch:
    epoch: int
    start_ns: int
    end_ns: int


@dataclass(frozen=True, slots=True)
class Hold:
    """From the first repeat of a reading to the last. A held zero was no reading even the first time."""

    stretch: Stretch
    reading: Array
    held_s: float
    """Without the time in gaps."""
    renewal_s: float
    """How long the readings before it lasted."""
    chance: float
    """Of one repeat, by their noise."""


@dataclass(frozen=True, slots=True)
class SlowStretch:
    stretch: Stretch
    rate_hz: float
    is_repeated: bool
    """Its rows come faster than its readings."""
    chance: float


class Renewals:
    """Keeps the holds longer than `shortest_s`, and the stretches slower than `least_hz`."""

    def __init__(self, width: int, shortest_s: float, least_hz: float = 0.0) -> None:
        self._shortest_ns = shortest_s * NS_PER_S
        self._least_hz = least_hz
        self._width = width
        self.holds: list[Hold] = []
        self.slow: list[SlowStretch] = []
        self.largest = np.zeros(width)
        """The size of each column's extreme."""
        self._begin(0)

    def _begin(self, epoch: int) -> None:
        self._epoch = epoch
        self._readings = np.empty((0, self._width))
        """The latest new readings. The last may yet be repeated."""
        self._times = np.empty((0, 4), np.int64)
        """For each, the stamps of its first and last rows, and then those on a clock that stands still in gaps."""

    def add(self, epoch: int, t_ns: Stamps, running_ns: Stamps, rows: Array) -> None:
        """`rows` holds no NaN. `running_ns` is the time without gaps."""
        if epoch != self._epoch:
            self.finish()
            self._begin(epoch)
        self.largest = np.maximum(self.largest, np.abs(rows).max(axis=0))
        kept = len(self._readings)
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
        is_new[0] = not kept or (rows[0] != self._readings[-1]).any()
        if kept > NOISE_ROWS and not self._least_hz and is_new.all() and len(rows) > 2 * NOISE_ROWS:
            # Nothing repeats, so only both ends of the chunk matter.
            is_new[NOISE_ROWS:-NOISE_ROWS] = False
            t_ns, running_ns, rows = t_ns[is_new], running_ns[is_new], rows[is_new]
            is_new = is_new[is_new]
        firsts = np.flatnonzero(is_new)
        lasts = np.append(firsts, len(rows)) - 1
        if not is_new[0]:
            self._times[-1, 1::2] = t_ns[lasts[0]], running_ns[lasts[0]]
        lasts = lasts[1:]
        times = np.column_stack((t_ns[firsts], t_ns[lasts], running_ns[firsts], running_ns[lasts]))
        self._readings = np.vstack((self._readings, rows[firsts]))
        self._times = np.vstack((self._times, times))
        self._keep_holds(max(kept - 1, 0), len(self._readings) - 1)
        if self._least_hz:
            self._keep_slow(max(kept - PACE_INTERVALS, 0))
        self._readings = self._readings[-NOISE_ROWS - 1 :].copy()
        self._times = self._times[-NOISE_ROWS - 1 :].copy()

    def finish(self) -> None:
        count = len(self._readings)
        self._keep_holds(max(count - 1, 0), count)

    def _keep_holds(self, first: int, end: int) -> None:
        times = self._times
        held_ns = times[first:end, 3] - times[first:end, 2]
        for index in (first + np.flatnonzero(held_ns > self._shortest_ns)).tolist():
            # A sensor that holds from the start shows its noise afterwards.
            is_early = index < FEWEST_NOISE_ROWS
            start = index + 1 if is_early else max(index - NOISE_ROWS, 0)
            near = slice(start, start + NOISE_ROWS if is_early else index + 1)
            intervals_ns = np.diff(times[near, 2])
            if len(intervals_ns) < FEWEST_NOISE_ROWS - 1:
                continue
            start_ns, end_ns, from_ns, until_ns = times[index].tolist()
            # The longest two may be earlier faults.
            renewal_ns = max(int(np.sort(intervals_ns)[-3]), 1)
            # Read backwards, those readings lead up to the hold as any others do.
            readings = self._readings[near][::-1] if is_early else self._readings[near]
            if until_ns - from_ns > (EARLY_HOLD_NS if is_early else 2 * renewal_ns):
                self.holds.append(
                    Hold(
                        Stretch(self._epoch, start_ns + bool(self._readings[index].any()), end_ns),
                        self._readings[index].copy(),
                        (until_ns - from_ns) / NS_PER_S,
                        renewal_ns / NS_PER_S,
                        float(repeat_chances(readings).prod()),
                    )
                )

    def _keep_slow(self, first: int) -> None:
        times = self._times[first:]
        windows = (len(times) - 1) // PACE_INTERVALS
        if windows < 1:
            return
        intervals_ns = np.diff(times[: windows * PACE_INTERVALS + 1, 2]).reshape(windows, PACE_INTERVALS)
        rates_hz = rate_hz(intervals_ns.astype(float))
        for begin, end in runs_of(rates_hz < self._least_hz).tolist():
            own = slice(begin * PACE_INTERVALS, end * PACE_INTERVALS + 1)
            stretch = Stretch(self._epoch, int(times[own][0, 0]), int(times[own][-1, 1]))
            found_hz = float(np.median(rates_hz[begin:end]))
            if not is_slow(found_hz, (end - begin) * PACE_INTERVALS / found_hz, self._least_hz):
                continue
            is_repeated = bool(np.median(times[own, 1] - times[own, 0]) > 0)
            chance = float(repeat_chances(self._readings[first:][own]).prod())
            self.slow.append(SlowStretch(stretch, found_hz, is_repeated, chance))


def runs_of(flags: Flags) -> Stamps:
    """A row for each run of True: its first index, and the one after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
