"""Passing control between a baked loop and autonomy, with no jump."""

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.units import Array, to_ns

_BRAKING_SHARE = 0.6
_CLOSING_PER_S = 6.0


class Handover:
    """The baked loop plays until a first frame arrives, and again once none has for `patience_s`."""

    def __init__(self, patience_s: float = 3.0) -> None:
        self._patience_ns = to_ns(patience_s)
        self._seen_ns: int | None = None

    def see(self, t_ns: int) -> None:
        self._seen_ns = t_ns

    def autonomous(self, t_ns: int) -> bool:
        return self._seen_ns is not None and 0 <= t_ns - self._seen_ns < self._patience_ns


class Slew:
    """A command that follows any target within a rate and an acceleration, so that it never steps."""

    def __init__(self, start: ArrayLike, most_rate: ArrayLike, most_acceleration: ArrayLike) -> None:
        self.value: Array = np.array(start, dtype=float)
        self.rate: Array = np.zeros_like(self.value)
        self._most_rate, self._most_acceleration = np.array(most_rate), np.array(most_acceleration)

    def step(self, target: ArrayLike, step_s: float, target_rate: ArrayLike = 0.0) -> Array:
        """With `target_rate`, a moving target is followed without lag. One that is not finite means rest."""
        gap = np.asarray(target) - self.value
        braking = np.sqrt(2.0 * _BRAKING_SHARE * self._most_acceleration * np.abs(gap))
        closing = np.minimum(braking, np.abs(gap) / max(1.0 / _CLOSING_PER_S, 2.0 * step_s))
        wanted = np.copysign(closing, gap) + np.asarray(target_rate)
        wanted = np.clip(np.where(np.isfinite(wanted), wanted, 0.0), -self._most_rate, self._most_rate)
        change = self._most_acceleration * step_s
        self.rate = self.rate + np.clip(wanted - self.rate, -change, change)
        moved: Array = self.value + self.rate * step_s
        self.value = moved
        return moved


def ramped(value: float, target: float, most: float) -> float:
    return target if abs(target - value) <= most else value + (most if target > value else -most)
