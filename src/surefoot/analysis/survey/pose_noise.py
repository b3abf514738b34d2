"""How well a log's sole positions and velocities can be trusted, from their own scatter in stance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from surefoot.core.units import Array

LAG_S = 0.04
"""Second differences over this lag show a wandering error, and are blind to a steady slide."""
EXCURSION_S = 0.4


@dataclass(frozen=True, slots=True)
class PoseNoise:
    white_m: float = 0.0
    walk_m2_per_s: float = 0.0


def _scale(values: Sequence[Array]) -> float:
    """The σ of Gaussian values, from the smallest 40% of them, so that real motion stays out of it."""
    pooled = np.abs(np.concatenate([np.empty(0), *values]))
    pooled = pooled[np.isfinite(pooled)]
    return float(np.quantile(pooled, 0.4)) / 0.5244 if pooled.size else 0.0


def white_noise(stances: Sequence[Array]) -> float:
    """The σ of one sample. Each of `stances` is one axis through one loaded stance."""
    return _scale([np.diff(values, 2) for values in stances]) / math.sqrt(6)


def pose_noise(stances: Sequence[Array], period_s: float) -> PoseNoise:
    """White noise σ and random walk q: a second difference of means of n has variance 6σ²/n + 1.5·q·lag."""
    white, lag = white_noise(stances), max(2, round(LAG_S / period_s))
    count, differences = lag // 2, []
    for values in stances:
        if len(values) >= 2 * lag + count:
            means = np.convolve(values - values[0], np.full(count, 1 / count), "valid")
            differences.append(means[2 * lag :] - 2 * means[lag:-lag] + means[: -2 * lag])
    left = _scale(differences) ** 2 - 6 * white**2 / count
    return PoseNoise(white, max(left, 0.0) / (1.5 * lag * period_s))


def wobble_sigma(path_m: Array, period_s: float) -> Array:
    """The σ of each sample's displacement that the (x, y) path of one stance shows by going to and fro.

    A running median follows any motion that keeps its direction, so a slide leaves no residual. What does
    is a reference that jumps and comes back, and it is given a σ under which it confirms nothing.
    """
    smooth = uniform_filter1d(path_m, max(1, round(0.016 / period_s)), axis=0, mode="nearest")
    size = 2 * min(round(EXCURSION_S / 2 / period_s), (len(path_m) - 1) // 2) + 1
    x, y = (axis - median_filter(axis, size, mode="nearest") for axis in smooth.T.copy())
    sigma: Array = np.sqrt(2 * max(x @ x, y @ y) / len(x) + (x * x + y * y) / 9)
    return sigma
