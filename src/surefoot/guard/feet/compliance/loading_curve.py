"""The force on a sole against its sinkage, from first contact to full load, and what can be read off it."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import Array, Vec2
from surefoot.guard.feet.compliance import curve_sums
from surefoot.guard.feet.compliance.curve_sums import FORCE, SINKAGE, first_at_least

SMOOTHING_S = 0.02
LAYER_RATIO = 7.0
"""How much stiffer the ground must be than what covers it. Soil with an exponent of 2 gives 3."""


@dataclass(frozen=True, slots=True)
class Damping:
    """The viscous coefficient c of F = k·s + c·ṡ, and its σ."""

    c_ns_per_m: float
    sigma_c: float


@dataclass(frozen=True, slots=True)
class Knee:
    """Where a soft layer ends."""

    depth_m: float
    sigma_m: float
    force_n: float
    unfelt_m: float
    """How much of a linear layer the sole had crossed before its force rose out of the noise."""


class LoadingCurve:
    """One touchdown's samples. `deepest_m` and the `settled_` values (the last) are means over `SMOOTHING_S`."""

    def __init__(self, t_s: Array, sinkage_m: Array, force_n: Array) -> None:
        self._curve = np.array((t_s, sinkage_m, force_n), dtype=float)
        self._sinkage = self._curve[SINKAGE]
        self._force = self._curve[FORCE]
        self._smooth, self.deepest_m = curve_sums.smoothed(self._curve, SMOOTHING_S)
        self.settled_m: float = self._smooth.item(SINKAGE, -1)
        self.settled_n: float = self._smooth.item(FORCE, -1)

    def damping(self) -> Damping:
        """Fit F = k₁·s + k₂·s² + c·ṡ up to the deepest point. The s² keeps a stiffening soil out of c.

        Both sides are integrated over time first, so that no noisy height is differentiated.
        """
        end = first_at_least(self._sinkage, 0.98 * self.deepest_m) + 1
        if end < 8:
            return Damping(math.nan, math.nan)
        # Residuals of an integral are correlated over the whole ramp, so they count as one sample.
        c_ns_per_m, sigma_c = curve_sums.viscous_fit(self._curve, end, self.deepest_m)
        return Damping(max(c_ns_per_m, 0.0), sigma_c)

    def bearing_load(self, c_ns_per_m: float) -> tuple[float, float]:
        """The largest static force F − c·ṡ near the deepest point, and the viscous part left out of it.

        The largest force goes with the deepest sinkage whether the ground springs back or not.
        """
        size = self._smooth.shape[1]
        lag = max(1, min(len(self._force) - size, size // 2))
        return curve_sums.static_peak(self._smooth, lag, c_ns_per_m, 0.9 * self.deepest_m)

    def depth_at(self, force_n: float) -> float:
        """The sinkage at which the force first reached this value."""
        return float(self._sinkage[first_at_least(self._force, force_n)])

    def knee(self, depth_m: float, load_n: float, least_m: float) -> Knee | None:
        """The corner of a two-stage curve: the point farthest under the chord to full load."""
        sinkage = self._sinkage
        force = self._force
        end = first_at_least(force, 0.9 * load_n) + 1
        corner = curve_sums.farthest_under_chord(self._curve, end, depth_m, load_n)
        depth = float(sinkage[corner])
        borne = float(force[corner])
        if depth < least_m or borne > load_n / 2:
            return None
        # The stiffness below the corner, (F − F_c)/(s − s_c), must be `LAYER_RATIO` times that above it, F_c/s_c.
        if (load_n - borne) * depth < LAYER_RATIO * borne * (depth_m - depth):
            return None
        # The ground lies between this sample and the next, and a soft one rounds the corner off.
        step = max(float(sinkage[min(corner + 1, end - 1)]) - depth, 0.0)
        felt = max(float(force[0]), 0.0)
        unfelt_m = depth * felt / borne if borne > felt else depth * (felt > 0.0)
        return Knee(depth, math.hypot(step / 2, 0.1 * (depth_m - depth)), borne, unfelt_m)

    def thinned(self, points: int = 16) -> tuple[Vec2, ...]:
        """Points evenly spaced along the curve's length."""
        sinkage = np.maximum.accumulate(self._sinkage)
        force = np.maximum.accumulate(self._force)
        along = sinkage / max(float(sinkage[-1]), 1e-3) + force / max(float(force[-1]), 1e-3)
        chosen = sorted(set(np.searchsorted(along, np.linspace(along[0], along[-1], points)).tolist()))
        return tuple(
            zip(self._sinkage[chosen].round(5).tolist(), self._force[chosen].round(1).tolist(), strict=True)
        )
