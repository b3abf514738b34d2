"""Faults of a foot's sensors that would pass for findings."""

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.channels import ColumnTally
from surefoot.logs.mapping.samples import MappedSamples

WEIGHTLESS_MPS2 = 0.3
"""An accelerometer that reads less than this in stance has had gravity taken out."""


def clip_levels(blocks: list[MappedSamples], name: str) -> tuple[float, float]:
    """The values, low and high, at which a noisy column piles up on the end of its range. Else infinite."""
    tally = ColumnTally()
    for block in blocks:
        tally.add(block[name])
    levels = [np.inf, np.inf]
    if tally.is_noisy:
        repeats, largest = min(tally.count / tally.changes, 8.0), max(map(abs, tally.span))
        for side, outermost in enumerate((tally.lowest, tally.highest)):
            (value, count), (_, next_count) = outermost.items()
            if value >= largest / 2 and count >= max(4 * repeats, 4 * next_count + 1):
                levels[side] = value
    return -levels[0], levels[1]


def wrong_gravity(specific_force: Array, gravity_mps2: float) -> float | None:
    """What an accelerometer reads in stance, if that is neither gravity nor nothing."""
    sizes = specific_force[np.isfinite(specific_force).all(axis=1)]
    if not len(sizes):
        return None
    size = float(np.linalg.norm(np.median(sizes, axis=0)))
    return None if size < WEIGHTLESS_MPS2 or 0.6 < size / gravity_mps2 < 1.4 else size
