"""Finds the rows of a log in which a sensor sends nothing but zeros, and says which of them are filler."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from surefoot.core.health.holds import (
    FAR_FROM_ZERO,
    LOADED_SHARE,
    NOISE_ROWS,
    SUSPECT_CHANCE,
    UNLOADED_SHARE,
    repeat_chances,
)
from surefoot.core.units import Array, Flags, to_ns
from surefoot.logs.checks.renewals import Stretch, runs_of
from surefoot.logs.mapping.samples import Stamps

SHORTEST_SWING_NS = to_ns(0.1)
NOISE_PROBES = 8
"""How many places in a chunk are tried for noise."""


class ZeroMeans(Enum):
    """When a row of zeros is a true reading."""

    NEVER = auto()
    NOISELESS = auto()
    """Only in a computed signal, such as a tared wrist's."""
    NEARBY = auto()
    """Where the reading before it was near zero too: joints, or a position."""
    UNLOADED = auto()
    """A foot in the air, if its sensor reads zero there as a rule."""
    ALWAYS = auto()


@dataclass(slots=True)
class _Run:
    stretch: Stretch
    rows: int
    before: float
    after: float
    """The size of the readings on either side. NaN at an end of the log."""


class ZeroRows:
    def __init__(self, means: ZeroMeans) -> None:
        self._means = means
        self._runs: list[_Run] = []
        self._last_size = np.nan
        self._epoch = 0
        self._largest = 0.0
        self._idle_rows = 0
        """Those that are near zero, and not zero."""
        self._is_noisy = False

    def add(self, epoch: int, t_ns: Stamps, rows: Array, is_zero: Flags) -> None:
        if self._means is ZeroMeans.ALWAYS:
            return
        sizes = np.abs(rows).max(axis=1)
        self._largest = max(self._largest, float(sizes.max()))
        self._idle_rows += int(np.count_nonzero(~is_zero & (sizes < UNLOADED_SHARE * self._largest)))
        if not self._is_noisy and len(live := rows[~is_zero]):
            places = np.array_split(live, max(min(NOISE_PROBES, len(live) // NOISE_ROWS), 1))
            self._is_noisy = any(repeat_chances(place).prod() < SUSPECT_CHANCE for place in places)
        last_size = self._last_size if epoch == self._epoch else np.nan
        around = np.concatenate(([last_size], sizes, [np.nan]))
        is_open = last_size == 0
        if is_open and not is_zero[0]:
            self._runs[-1].after = float(sizes[0])
        for first, end in runs_of(is_zero).tolist():
            run = _Run(
                Stretch(epoch, int(t_ns[first]), int(t_ns[end - 1])), end - first, *around[[first, end + 1]]
            )
            if is_open and first == 0:
                begun = self._runs.pop()
                stretch = Stretch(epoch, begun.stretch.start_ns, run.stretch.end_ns)
                run = _Run(stretch, begun.rows + run.rows, begun.before, run.after)
            self._runs.append(run)
        self._last_size = float(sizes[-1])
        self._epoch = epoch

    def filler(self) -> tuple[list[Stretch], int]:
        """The stretches of filler, and how many rows they hold. A sensor that is zero throughout is absent instead."""
        zero_rows = sum(run.rows for run in self._runs)
        runs = [run for run in self._runs if self._largest and self._is_filler(run, zero_rows)]
        return [run.stretch for run in runs], sum(run.rows for run in runs)

    def _is_filler(self, run: _Run, zero_rows: int) -> bool:
        match self._means:
            case ZeroMeans.NEARBY:
                return run.before > FAR_FROM_ZERO or run.after > FAR_FROM_ZERO
            case ZeroMeans.UNLOADED:
                loaded = LOADED_SHARE * self._largest
                is_brief = run.stretch.end_ns - run.stretch.start_ns < SHORTEST_SWING_NS
                has_noise_in_air = self._is_noisy and self._idle_rows > zero_rows
                in_stance = is_brief and run.before > loaded and run.after > loaded
                # One coarse channel crosses zero by chance.
                left_load = run.before > loaded or run.after > loaded
                return in_stance or (has_noise_in_air and (left_load or not is_brief))
            case _:
                return self._means is ZeroMeans.NEVER or self._is_noisy
