"""Measures how far the sole tilts under the ankle torque that the robot really uses."""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.units import SIGMAS, Array, Vec2
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.feet.sole_rows import COP_X, FZ, QW, QX, QY, QZ, Memory, T, memory

SIGMA_TILT_RAD = 0.003
FILTER_S = 0.03
"""A torque must last about this long to count, since soil takes time to give way."""
FIRM_GROWTH = 3.0
SOFT_GROWTH = 1.25
"""How far beyond the torque that was tried the measurement is extended."""


@lean_kernel
def _gauge(common: Memory, axes: Memory, rows: Array) -> None:
    """Update each axis, along the sole and across it, from the loaded rows.

    `offset` is the filtered ankle torque over the whole weight, `tried` its largest value, `tilt` the largest
    tilt, and `shown` the largest authority that any one sample has proved.
    """
    m = common[0]
    for row in rows:
        w = row[QW]
        x = row[QX]
        y = row[QY]
        z = row[QZ]
        dt = row[T] - m["t"]
        m["t"] = row[T]
        if not (row[FZ] > m["loaded_share"] * m["weight_n"] and math.isfinite(w + row[COP_X] + row[FZ])):
            continue
        if math.isnan(m["nz"]):
            m["nx"], m["ny"], m["nz"] = rotated(w, x, y, z, 0.0, 0.0, 1.0)
        # The normal that the sole began with, seen from the sole now, has the two tilts as its x and y.
        tilts = rotated(w, -x, -y, -z, m["nx"], m["ny"], m["nz"])
        for index in range(2):
            axis = axes[index]
            offset = row[COP_X + index] * min(row[FZ] / m["weight_n"], 1.0)
            axis["offset"] += (offset - axis["offset"]) * min(dt, FILTER_S) / (min(dt, FILTER_S) + FILTER_S)
            axis["tried"] = max(axis["tried"], abs(axis["offset"]))
            axis["tilt"] = max(axis["tilt"], abs(tilts[index]))
            room = m["tilt_max"] / (axis["tilt"] + SIGMAS * SIGMA_TILT_RAD)
            axis["shown"] = max(axis["shown"], abs(axis["offset"]) * min(room, FIRM_GROWTH))


class TiltGauge:
    """Authority measured from the sole's tilt: Δx = (τ/F)·θ_max/(θ + 3σ).

    τ is the ankle torque that was tried, F the weight, θ the tilt that it caused, and θ_max the tilt allowed.
    """

    def __init__(self, policy: FeetPolicy) -> None:
        self._tilt_max = policy.authority.foot_tilt_max_rad
        self._common = memory(
            tilt_max=self._tilt_max,
            loaded_share=policy.contact.loaded_share,
            weight_n=0,
            t=0,
            nx=0,
            ny=0,
            nz=0,
        )
        self._axes = memory(offset=0, tried=0, tilt=0, shown=0).repeat(2)

    def begin(self, t_s: float, weight_n: float) -> None:
        self._common["weight_n"] = weight_n
        self._common["t"] = t_s
        self.restart()

    def restart(self) -> None:
        """Forget the stance so far: on firm ground, its tilt was only the sole coming down flat."""
        self._common["nz"] = math.nan
        self._axes.fill(0)

    def advance(self, rows: Array) -> None:
        _gauge(self._common, self._axes, rows)

    def on_firm(self) -> Vec2:
        """The authority on firm ground: the best so far, so that a later roll off the toe does not take it back."""
        along, across = self._axes["shown"].tolist()
        return along, across

    def on_soft(self, growth: float = SOFT_GROWTH) -> Vec2:
        """The authority on soft ground. Soil keeps its tilt, so the largest tilt is set against the largest torque."""
        along, across = (
            tried * min(self._tilt_max / (tilt + SIGMAS * SIGMA_TILT_RAD), growth)
            for _, tried, tilt, _ in self._axes.tolist()
        )
        return along, across

    def overrun(self) -> tuple[bool, bool]:
        """Whether the sole has tilted beyond θ_max, along it and across it."""
        along, across = self._axes["tilt"].tolist()
        return along > self._tilt_max, across > self._tilt_max
