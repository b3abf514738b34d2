"""A log of any length, boiled down to what the physical checks need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.samples import MappedSamples, joined

WINDOW_NS = 250_000_000
_MOST_WINDOWS = 50_000
_EXCERPT_ROWS = 30_000


@dataclass(frozen=True, slots=True)
class Digest:
    """One row for each quarter second, or for each row of a log without time."""

    means: MappedSamples
    lowest: MappedSamples
    highest: MappedSamples
    middles: MappedSamples
    """A sample as it was: orientations cannot be averaged."""
    excerpt: MappedSamples
    """The liveliest stretch, at its full rate."""


def digest(log: Log, names: Sequence[str], lively: Sequence[str]) -> Digest | None:
    """On the clock of the first name. `lively` are the columns whose spread chooses the excerpt."""
    windows: list[tuple[MappedSamples, ...]] = []
    pending: list[MappedSamples] = []
    best: tuple[float, MappedSamples] | None = None
    stride = 1
    for part in log.chunks(names):
        windows.append(tuple(each.rows(slice(None, None, stride)) for each in _windows(part, log.timed)))
        if sum(len(each[0]) for each in windows) > _MOST_WINDOWS:
            stride *= 2
            windows = [tuple(joined(kind).rows(slice(None, None, 2)) for kind in zip(*windows, strict=True))]
        if pending and pending[0].epoch != part.epoch:
            best, pending = _livelier(best, pending, lively), []
        pending.append(part)
        if sum(map(len, pending)) >= _EXCERPT_ROWS:
            best, pending = _livelier(best, pending, lively), []
    best = _livelier(best, pending, lively)
    if best is None:
        return None
    means, lowest, highest, middles = (joined(kind) for kind in zip(*windows, strict=True))
    return Digest(means, lowest, highest, middles, best[1])


def seconds(samples: MappedSamples) -> Array:
    """From the first row."""
    return np.asarray((samples.t_ns - samples.t_ns[0]) / NS_PER_S)


def _livelier(
    best: tuple[float, MappedSamples] | None, parts: Sequence[MappedSamples], lively: Sequence[str]
) -> tuple[float, MappedSamples] | None:
    if not parts:
        return best
    stretch = joined(parts)
    spread = float(np.nan_to_num(np.nanvar(stretch.stack(lively), axis=0)).sum()) * min(
        len(stretch), _EXCERPT_ROWS
    )
    return (spread, stretch) if best is None or spread > best[0] else best


def _windows(part: MappedSamples, timed: bool) -> tuple[MappedSamples, ...]:
    if not timed:
        return (part,) * 4
    starts = np.flatnonzero(
        np.diff(part.t_ns // WINDOW_NS, prepend=-1) | part.breaks | (np.arange(len(part)) == 0)
    )
    counts = np.diff(starts, append=len(part))
    middles = part.rows(starts + counts // 2)

    def reduced(operation: np.ufunc, divisor: np.ndarray | int = 1) -> MappedSamples:
        columns = {
            name: operation.reduceat(values, starts) / divisor for name, values in part.columns.items()
        }
        return MappedSamples(middles.t_ns, columns, middles.breaks)

    return reduced(np.add, counts), reduced(np.minimum), reduced(np.maximum), middles
