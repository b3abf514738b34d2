"""95% confidence intervals. The run is the unit that is sampled."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, stdtrit

from surefoot.core.units import Vec2

TAIL = 0.025


def rate_interval(count: int, runs: int) -> Vec2:
    """Clopper and Pearson's, which holds when nothing happened too."""
    low = betaincinv(count, runs - count + 1, TAIL) if count else 0.0
    high = betaincinv(count + 1, runs - count, 1 - TAIL) if count < runs else 1.0
    return float(low), float(high)


def ratio_interval(
    amounts: Sequence[float], bases: Sequence[float], most: float = math.inf
) -> tuple[float, Vec2 | None]:
    """R = Σy / Σx over n runs, with Student's t on its standard error √(Σ(y − R·x)² / (n·(n − 1))) / x̄."""
    y, x, n = np.array(amounts, dtype=float), np.array(bases, dtype=float), len(bases)
    if not x.sum() > 0:
        return math.nan, None
    ratio = float(y.sum() / x.sum())
    if n < 2:
        return ratio, None
    half = float(
        stdtrit(n - 1, 1 - TAIL) * math.sqrt(((y - ratio * x) ** 2).sum() / (n * (n - 1))) / x.mean()
    )
    return ratio, (max(ratio - half, 0.0), min(ratio + half, most))
