"""The swing foot's path, planned afresh on every tick toward a target that keeps moving."""

import math
from typing import TypeVar

from surefoot.core.numerics.scalars import clamp
from surefoot.sim.controller.rhythm import PEEL_M

N = TypeVar("N", float, complex)

LANDING_MPS = 0.2
"""The foot meets the ground at this speed, and keeps it up until it does."""
SEARCH_MPS2 = 6.0
FASTEST_SEARCH_MPS = 0.7
ASTRAY_M, FOLLOWING_S = 0.002, 0.06
"""An overdue foot follows a target that has moved this far, with this horizon."""


def _toward(motion: tuple[N, N, N], goal: N, end_rate: N, left_s: float, step_s: float) -> tuple[N, N, N]:
    """One step along the quintic from this position, rate and acceleration to the goal, `left_s` away."""
    position, rate, acceleration = motion
    if left_s <= 2.0 * step_s:
        return position + end_rate * step_s, end_rate, 0.0 * acceleration
    gap = goal - position
    jerk = (60 * gap - (36 * rate + 24 * end_rate) * left_s - 9 * acceleration * left_s**2) / left_s**3
    snap = (-360 * gap + (192 * rate + 168 * end_rate) * left_s + 36 * acceleration * left_s**2) / left_s**4
    crackle = (720 * gap - 360 * (rate + end_rate) * left_s - 60 * acceleration * left_s**2) / left_s**5
    h = step_s
    return (
        position + h * (rate + h / 2 * (acceleration + h / 3 * (jerk + h / 4 * (snap + h / 5 * crackle)))),
        rate + h * (acceleration + h / 2 * (jerk + h / 3 * (snap + h / 4 * crackle))),
        acceleration + h * (jerk + h / 2 * (snap + h / 3 * crackle)),
    )


class Swing:
    """Up, across and down. The foot is clear before it moves across, and has arrived before it lands."""

    def __init__(
        self, point: complex, height_m: float, yaw_rad: float, clearance_m: float, peel_s: float
    ) -> None:
        self.across = (point, 0j, 0j)
        self.up = (height_m, 0.0, 0.0)
        self.yaw_rad = yaw_rad
        self.elapsed_s = 0.0
        self._from_m, self._clearance_m, self._peel_s = height_m, clearance_m, peel_s

    def advance(self, point: complex, height_m: float, yaw_rad: float, left_s: float, step_s: float) -> None:
        """`left_s` is the time until the planned touchdown; it is negative once that is overdue."""
        moving_s = self.elapsed_s - self._peel_s
        self.elapsed_s += step_s
        if moving_s < 0.0:
            rate = PEEL_M / self._peel_s
            self.up = (self.up[0] + rate * step_s, rate, 0.0)
            return
        whole_s = max(moving_s + left_s, step_s)
        rise_m = height_m - self._from_m
        # A step up must clear the riser before it goes forward; a step down must clear the edge before it drops.
        climbing, dropping = clamp(rise_m / 0.1, 0.0, 1.0), clamp(-rise_m / 0.1, 0.0, 1.0)
        apex_s = (0.42 - 0.08 * dropping) * whole_s
        if moving_s >= (0.06 + 0.12 * climbing) * whole_s:
            arrive_s = left_s - (0.05 + 0.17 * dropping) * whole_s
            astray = left_s < 0.0 and abs(point - self.across[0]) > ASTRAY_M
            self.across = _toward(self.across, point, 0j, FOLLOWING_S if astray else arrive_s, step_s)
            self.yaw_rad += math.remainder(yaw_rad - self.yaw_rad, math.tau) * step_s / max(arrive_s, step_s)
        if moving_s < apex_s:
            apex_m = max(self._from_m + self._clearance_m, height_m + 0.7 * self._clearance_m)
            self.up = _toward(self.up, apex_m, 0.0, apex_s - moving_s, step_s)
        elif moving_s < (0.42 + 0.1 * dropping) * whole_s:
            self.up = (self.up[0], 0.0, 0.0)
        else:
            speed = min(LANDING_MPS + SEARCH_MPS2 * max(-left_s, 0.0), FASTEST_SEARCH_MPS)
            self.up = _toward(self.up, height_m, -speed, left_s, step_s)
