"""A bounded excerpt of a foot's columns, spread over the whole log, from which to calibrate them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from surefoot.logs.mapping.samples import MappedSamples

BLOCK_ROWS, MOST_BLOCKS = 8192, 24


@dataclass(frozen=True, slots=True)
class Excerpt:
    blocks: list[MappedSamples]
    """Each is a run of consecutive rows."""
    varying: frozenset[str]
    """The columns that change somewhere in the log."""
    rows: int
    start_ns: int


def excerpt(parts: Iterable[MappedSamples], force: str) -> Excerpt:
    """Every n-th block, with n doubling as the log goes on, and the block in which `force` swings most."""
    blocks: list[MappedSamples] = []
    ranges: dict[str, tuple[float, float]] = {}
    liveliest: tuple[float, int, MappedSamples] | None = None
    stride, seen, rows, start_ns = 1, 0, 0, 0
    for part in parts:
        start_ns, rows = start_ns if rows else int(part.t_ns[0]), rows + len(part)
        for name, values in part.columns.items():
            low, high = ranges.get(name, (np.nan, np.nan))
            ranges[name] = np.fmin.reduce(values, initial=low), np.fmax.reduce(values, initial=high)
        for start in range(0, len(part), BLOCK_ROWS):
            # Indexing copies, so a block does not keep its whole chunk alive.
            which = np.arange(start, min(start + BLOCK_ROWS, len(part)))
            if seen % stride == 0:
                blocks.append(part.rows(which))
            if (swing := float(np.std(part[force][which]))) > (liveliest[0] if liveliest else 0.0):
                liveliest = swing, seen, part.rows(which)
            seen += 1
            if len(blocks) > MOST_BLOCKS:
                blocks, stride = blocks[::2], 2 * stride
    if liveliest and liveliest[1] % stride:
        blocks.append(liveliest[2])
    return Excerpt(
        blocks, frozenset(name for name, (low, high) in ranges.items() if high > low), rows, start_ns
    )
