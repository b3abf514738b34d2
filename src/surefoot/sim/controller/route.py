"""Steers along a route by the estimated pose: a velocity command for the controller."""

import cmath
import math
from collections.abc import Sequence

from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.units import Vec2, Vec3

LOOK_AHEAD_M = 1.2
CORNER_M = 0.25
"""This near a point of the route, the next one is taken up."""
TURN_PER_S = 1.2
GOAL_M = 0.03
CREEP_MPS = 0.12
BRAKING_SHARE = 0.6


class Route:
    def __init__(self, start_m: Vec2, points_m: Sequence[Vec2], speed_mps: float) -> None:
        self._from = complex(*start_m)
        self._speed_mps = speed_mps
        self.ahead_m = tuple(points_m)
        """The points still to reach. Empty at the goal."""

    def command(self, state: BodyState, limits: Limits) -> Vec3:
        here = complex(*state.com_m[:2].tolist())
        while self.ahead_m:
            goal = complex(*self.ahead_m[0])
            direction = (goal - self._from) / abs(goal - self._from) if goal != self._from else 1.0
            left_m = ((goal - here) / direction).real
            last = len(self.ahead_m) == 1
            if left_m > (GOAL_M if last else CORNER_M):
                break
            self._from, self.ahead_m = goal, self.ahead_m[1:]
        else:
            return (0.0, 0.0, 0.0)
        aim = goal + (LOOK_AHEAD_M - left_m) * direction
        turn_rad = math.remainder(cmath.phase(aim - here) - state.heading_rad, math.tau)
        braking_mps = math.sqrt(2.0 * BRAKING_SHARE * limits.acceleration_mps2 * max(left_m - 0.2, 0.0))
        speed_mps = min(self._speed_mps, max(braking_mps, CREEP_MPS)) * max(
            math.cos(2.0 * min(abs(turn_rad), 1.0)), 0.0
        )
        # With nowhere to go, small corrections of heading would only keep the feet moving.
        held = limits.forward_mps <= 0.0 and abs(turn_rad) < 0.5
        if held:
            return (0.0, 0.0, 0.0)
        # It steers for a point, not along an arc, so a low speed limit need not slow its turn.
        turn_radps = min(max(TURN_PER_S * turn_rad, -limits.yaw_radps), limits.yaw_radps)
        return (min(speed_mps, limits.forward_mps), 0.0, turn_radps)
