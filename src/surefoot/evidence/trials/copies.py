"""Finds rows that were filled down or pasted in a spreadsheet, so that one trial counts once.

A coarse gauge does repeat its readings, so equal rows are copies only in a pattern that measuring does not give.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby

LONGEST_RUN = 7
"""Of equal rows, one after another. If a third of the readings are equal, 59 hold a longer run once in 200."""


def originals(rows: Sequence[Hashable]) -> list[int]:
    """The index of each row that is not a copy of another."""
    first_seen: dict[Hashable, int] = {}
    for index, row in enumerate(rows):
        first_seen.setdefault(row, index)
    mostly_one = max(Counter(rows).values()) > len(rows) / 2
    block_repeats = any(rows[length:] == rows[:-length] for length in range(1, len(rows) // 2 + 1))
    if mostly_one or block_repeats:
        return list(first_seen.values())
    runs = [list(run) for _, run in groupby(range(len(rows)), key=rows.__getitem__)]
    # A sorted table has one run for each reading, and several readings that repeat.
    is_sorted = len(runs) == len(first_seen) and sum(len(run) > 1 for run in runs) >= len(runs) / 2
    return [index for run in runs for index in (run if is_sorted or len(run) <= LONGEST_RUN else run[:1])]
