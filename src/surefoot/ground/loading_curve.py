"""The force on a sole against its sinkage, from first contact to full load, and what can be read off it."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import Array, Vec2

SMOOTHING_S = 0.02
LAYER_RATIO = 7.0
"""How much stiffer the ground must be than what covers it. Soil with an exponent of 2 gives 3."""


@dataclass(frozen=True, slots=True)
class Damping:
    c_ns_per_m: float
    sigma_c: float


@dataclass(frozen=True, slots=True)
class Knee:
    """Where a soft layer ends."""

    depth_m: float
    sigma_m: float
    force_n: float


def _running_mean(values: Array, count: int) -> Array:
    sums = np.concatenate(((0.0,), np.cumsum(values)))
    means: Array = (sums[count:] - sums[:-count]) / count
    return means


def _integral(t_s: Array, values: Array) -> Array:
    return np.cumsum((values[1:] + values[:-1]) * (t_s[1:] - t_s[:-1])) / 2


class LoadingCurve:
    def __init__(self, t_s: Array, sinkage_m: Array, force_n: Array) -> None:
        self._t, self._sinkage, self._force = t_s, sinkage_m, force_n
        count = max(1, min(int(np.count_nonzero(t_s > t_s[-1] - SMOOTHING_S)), len(t_s) // 2))
        self._smooth = [_running_mean(values, count) for values in (t_s, sinkage_m, force_n)]
        self.settled_m = float(self._smooth[1][-1])
        self.settled_n = float(self._smooth[2][-1])
        self.deepest_m = float(self._smooth[1].max())

    def damping(self) -> Damping:
        """Fit F = k₁·s + k₂·s² + c·ṡ up to the deepest point. The s² keeps a stiffening soil out of c.

        Both sides are integrated over time first, so that no noisy height is differentiated.
        """
        end = int(np.argmax(self._sinkage >= 0.98 * self.deepest_m)) + 1
        if end < 8:
            return Damping(math.nan, math.nan)
        t, s = self._t[:end], self._sinkage[:end]
        terms = np.stack((_integral(t, s), _integral(t, s * s) / self.deepest_m, s[1:] - s[0]))
        impulse = _integral(t, self._force[:end])
        normal = terms @ terms.T
        inverse = np.linalg.inv(normal + np.diag(1e-9 * normal.diagonal() + 1e-30))
        fit = inverse @ (terms @ impulse)
        residual = impulse - fit @ terms
        # Residuals of an integral are correlated over the whole ramp, so they count as one sample.
        return Damping(max(float(fit[2]), 0.0), math.sqrt(abs(float(residual @ residual * inverse[2, 2]))))

    def bearing_load(self, c_ns_per_m: float) -> tuple[float, float]:
        """The largest static force F − c·ṡ near the deepest point, and the viscous part left out of it.

        The largest force goes with the deepest sinkage whether the ground springs back or not.
        """
        t, sinkage, force = self._smooth
        viscous = np.zeros_like(force)
        if c_ns_per_m > 0 and len(t) > 2:
            lag = max(1, min(len(self._t) - len(t), len(t) // 2))
            speed = (sinkage[lag:] - sinkage[:-lag]) / (t[lag:] - t[:-lag])
            speed = np.interp(t, (t[lag:] + t[:-lag]) / 2, speed)
            viscous = np.minimum(c_ns_per_m * np.maximum(speed, 0.0), 0.3 * force)
        best = int(np.argmax(np.where(sinkage >= 0.9 * self.deepest_m, force - viscous, -np.inf)))
        return float(force[best] - viscous[best]), float(viscous[best])

    def depth_at(self, force_n: float) -> float:
        return float(self._sinkage[np.argmax(self._force >= force_n)])

    def knee(self, depth_m: float, load_n: float, least_m: float) -> Knee | None:
        """The corner of a two-stage curve: the point farthest under the chord to full load."""
        end = int(np.argmax(self._force >= 0.9 * load_n)) + 1
        sinkage, force = self._sinkage[:end], self._force[:end]
        under = sinkage / depth_m - force / load_n
        corner = int(np.argmax(under))
        depth, borne = float(sinkage[corner]), float(force[corner])
        if depth < least_m or borne > load_n / 2:
            return None
        if (load_n - borne) * depth < LAYER_RATIO * borne * (depth_m - depth):
            return None
        # The ground lies between this sample and the next, and a soft one rounds the corner off.
        step = max(float(sinkage[min(corner + 1, end - 1)]) - depth, 0.0)
        return Knee(depth, math.hypot(step / 2, 0.1 * (depth_m - depth)), borne)

    def thinned(self, points: int = 16) -> tuple[Vec2, ...]:
        """Points evenly spaced along the curve's length."""
        sinkage, force = np.maximum.accumulate(self._sinkage), np.maximum.accumulate(self._force)
        along = sinkage / max(float(sinkage[-1]), 1e-3) + force / max(float(force[-1]), 1e-3)
        chosen = sorted(set(np.searchsorted(along, np.linspace(along[0], along[-1], points)).tolist()))
        return tuple(
            zip(self._sinkage[chosen].round(5).tolist(), self._force[chosen].round(1).tolist(), strict=True)
        )
