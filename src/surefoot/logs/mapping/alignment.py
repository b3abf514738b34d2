"""Brings columns with clocks of their own onto one clock, and never across a gap."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.mapping.clock import gap_ns
from surefoot.logs.mapping.columns import VECTORS
from surefoot.logs.mapping.samples import MappedSamples, Stamps, joined

_QUATERNIONS = [names for vector, names in VECTORS.items() if vector.endswith("quaternion")]
_MARGIN_NS = 500_000_000


def aligned(
    leader: Iterable[MappedSamples],
    clock: str,
    others: Sequence[tuple[Sequence[str], Iterator[MappedSamples]]],
    timed: bool,
) -> Iterator[MappedSamples]:
    """The leader's rows in which `clock` has a value, with the other streams' columns interpolated."""
    followers = [_Follower(names, parts) for names, parts in others]
    carried: tuple[int, int] | None = None
    broken = False
    for previous, whole, following in _with_neighbours(leader):
        part, present = whole, ~np.isnan(whole[clock])
        if not present.all():
            count = np.cumsum(whole.breaks)[present]
            part = replace(whole.rows(present), breaks=np.diff(count, prepend=0) > 0)
        if not len(part):
            broken = True
            continue
        columns = dict(part.columns)
        if timed:
            before = carried[1] if carried and carried[0] == part.epoch else part.t_ns[0]
            breaks = part.breaks | (np.diff(part.t_ns, prepend=before) > gap_ns(part.t_ns))
            breaks[0] |= broken
            part = replace(part, breaks=breaks)
            # A column that is mostly empty belongs to a slower signal. One with a few holes keeps them.
            slower = [name for name, values in columns.items() if np.isnan(values).mean() > 0.3]
            if slower:
                near = [each for each in (previous, whole, following) if each and each.epoch == whole.epoch]
                columns |= interpolated(joined(near), slower, part.t_ns)
        for follower in followers:
            columns |= follower.at(part.t_ns, part.epoch)
        carried, broken = (part.epoch, int(part.t_ns[-1])), False
        yield replace(part, columns=columns)


def _with_neighbours(
    parts: Iterable[MappedSamples],
) -> Iterator[tuple[MappedSamples | None, MappedSamples, MappedSamples | None]]:
    previous = current = None
    for following in chain(parts, [None]):
        if current is not None:
            yield previous, current, following
        previous, current = current, following


class _Follower:
    def __init__(self, names: Sequence[str], parts: Iterator[MappedSamples]) -> None:
        self._names, self._parts = names, parts
        self._held: list[MappedSamples] = []

    def at(self, t_ns: Stamps, epoch: int) -> dict[str, Array]:
        start, end = (epoch, t_ns[0] - _MARGIN_NS), (epoch, t_ns[-1] + _MARGIN_NS)
        held = [part for part in self._held if (part.epoch, part.t_ns[-1]) >= start]
        while (not held or (held[-1].epoch, held[-1].t_ns[-1]) < end) and (part := next(self._parts, None)):
            if (part.epoch, part.t_ns[-1]) >= start:
                held.append(part)
        self._held = held
        near = [part for part in held if part.epoch == epoch]
        if not near:
            return {name: np.full(len(t_ns), np.nan) for name in self._names}
        return interpolated(joined(near), self._names, t_ns)


def interpolated(source: MappedSamples, names: Sequence[str], t_ns: Stamps) -> dict[str, Array]:
    """Linear between samples; NaN before the first, after the last and in a gap."""
    columns = {name: source[name] for name in names}
    for quaternion in _QUATERNIONS:
        if all(name in columns for name in quaternion):
            columns |= dict(zip(quaternion, _on_one_side(source.stack(quaternion)).T, strict=True))
    result = {}
    known = None
    for name, values in columns.items():
        present = ~np.isnan(values)
        if not present.any():
            result[name] = np.full(len(t_ns), np.nan)
            continue
        if known is None or not np.array_equal(known, present):
            known, t = present, source.t_ns[present]
            after = np.minimum(np.searchsorted(t, t_ns), len(t) - 1)
            before = np.where(t[after] == t_ns, after, np.maximum(after - 1, 0))
            span = t[after] - t[before]
            share = (t_ns - t[before]) / np.maximum(span, 1)
            share[(t_ns < t[0]) | (t_ns > t[-1]) | (span > gap_ns(t))] = np.nan
        values = values[present]
        with np.errstate(invalid="ignore", over="ignore"):
            result[name] = values[before] + share * (values[after] - values[before])
    return result


def _on_one_side(quaternions: Array) -> Array:
    """q and −q are one rotation, but the way between them passes through zero."""
    whole = np.isfinite(quaternions).all(axis=1)
    rows = quaternions[whole]
    flips = np.einsum("ij,ij->i", rows[1:], rows[:-1]) < 0
    rows[1:][np.cumsum(flips) % 2 == 1] *= -1
    quaternions[whole] = rows
    return quaternions
