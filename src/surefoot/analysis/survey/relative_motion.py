"""Tells sole motion that is given relative to the robot's base from motion in the world."""

from collections.abc import Sequence

import numpy as np

from surefoot.core.units import Array

STIR_M, STIR_MPS = 0.015, 0.004


def rides_with_base(strides: Sequence[tuple[Array, Array, Array]], period_s: float) -> bool:
    """Each stride is the (x, y) path of a loaded stance, the shear on it, and where the next stance began.

    Seen from the base, a foot moves all through every stance and never gets anywhere. A foot that slides in
    every stance may do the same, but then friction opposes it.
    """
    if len(strides) < 3:
        return False
    lag = max(1, round(0.04 / period_s))
    moves = [path[lag:] - path[:-lag] for path, _, _ in strides]
    reaches = np.array([np.ptp(path, axis=0).max() for path, _, _ in strides])
    moving = [np.mean(np.hypot(*move.T) > STIR_MPS * lag * period_s) for move in moves if len(move)]
    if np.mean(reaches > STIR_M) < 0.6 or not moving or np.median(moving) < 0.8:
        return False
    if np.median([np.hypot(*(after - path[0])) for path, _, after in strides]) > 1.5 * np.median(reaches):
        return False
    moved, shear = np.concatenate(moves), np.concatenate([force[lag:] for _, force, _ in strides])
    work, most = abs(float(np.sum(moved * shear))), float(np.hypot(*moved.T) @ np.hypot(*shear.T))
    return not work > 0.7 * most
