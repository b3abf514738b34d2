"""Cuts a log between stances, so that a source can look at each one whole."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from surefoot.core.units import Array, to_ns
from surefoot.logs.mapping.samples import MappedSamples, joined

PIECE_S = 3.0
"""A much longer stance is taken in pieces of this length."""


def between_stances(parts: Iterable[MappedSamples], force: str, touching_n: float) -> Iterator[MappedSamples]:
    """The same rows, in chunks that end with the foot in the air unless it has long been down."""
    held: list[MappedSamples] = []
    for part in parts:
        whole = joined([*held, part])
        clear = np.flatnonzero(whole[force] <= touching_n)
        cut = int(clear[-1]) + 1 if clear.size else 0
        if cut == len(whole) or not 0 <= whole.t_ns[-1] - whole.t_ns[cut] <= to_ns(2 * PIECE_S):
            cut = len(whole)
        held = [whole.rows(slice(cut, None))] if cut < len(whole) else []
        if cut:
            yield whole.rows(slice(cut))
    yield from held


def runs(t_s: Array, chosen: NDArray[np.bool_], max_gap_s: float) -> Iterator[NDArray[np.intp]]:
    """The indices of each unbroken run of chosen rows that is long enough to work with."""
    indices = np.flatnonzero(chosen)
    steps_s = np.diff(t_s[indices])
    for run in np.split(indices, np.flatnonzero((steps_s <= 0) | (steps_s > max_gap_s)) + 1):
        if len(run) >= 4:
            pieces = round(float(t_s[run[-1]] - t_s[run[0]]) / PIECE_S)
            yield from np.array_split(run, min(pieces, len(run) // 4)) if pieces > 1 else (run,)
