"""Tells sole motion that is given relative to the robot's base from motion in the world."""

from collections.abc import Sequence

import numpy as np

from surefoot.core.units import Array

STIR_M = 0.015


def rides_with_base(strides: Sequence[tuple[Array, Array, Array]], period_s: float) -> bool:
    """Each stride is the (x, y) path of a loaded stance, the shear on it, and where the next stance began.

    Seen from the base, a foot moves all through every stance and never gets anywhere. A foot that slides in
    every stance may do the same, but then friction opposes it.
    """
    if len(strides) < 3:
        return False
    stirred = [np.ptp(path, axis=0).max() > STIR_M for path, _, _ in strides]
    lag = max(1, round(0.04 / period_s))
    moves = np.concatenate([path[lag:] - path[:-lag] for path, _, _ in strides])
    shear = np.concatenate([force[lag:] for _, force, _ in strides])
    lengths = np.hypot(*moves.T)
    if np.mean(stirred) < 0.7 or not lengths.size or np.mean(lengths > 0.004 * lag * period_s) < 0.75:
        return False
    reach = np.median([np.ptp(path, axis=0).max() for path, _, _ in strides])
    if np.median([np.hypot(*(after - path[0])) for path, _, after in strides]) > reach:
        return False
    work, most = abs(float(np.sum(moves * shear))), float(lengths @ np.hypot(*shear.T))
    return not work > 0.7 * most
