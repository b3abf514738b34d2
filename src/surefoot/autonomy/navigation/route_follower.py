"""Steers along a line of points by pure pursuit: a velocity command for any walking controller."""

import cmath
import math
from collections.abc import Sequence

from surefoot.core.limits import Limits
from surefoot.core.units import Vec2, Vec3

LOOK_AHEAD_M = 1.2
CORNER_M = 0.25
"""This near a point of the route, the next one is taken up."""
TURN_PER_S = 1.2
GOAL_M = 0.03
CREEP_MPS = 0.12
BRAKING_SHARE = 0.6
SHARP_RAD = math.radians(62.0)
"""The robot walks through a gentler corner. At a sharper one it slows to a creep and turns on the spot."""


class RouteFollower:
    """Places in the plane are complex numbers, x + iy."""

    def __init__(
        self, start_m: Vec2, points_m: Sequence[Vec2], speed_mps: float, least_mps: float = 0.0
    ) -> None:
        """`least_mps` is the least command at which the controller walks."""
        self._creep_mps = max(CREEP_MPS, least_mps)
        self._from = complex(*start_m)
        self._speed_mps = speed_mps
        self.ahead_m = tuple(points_m)
        """The points still to reach. Empty at the goal."""
        self.turn_rad = 0.0
        """From the robot's heading to the one that it last aimed for."""

    @property
    def arrived(self) -> bool:
        return not self.ahead_m

    def command(self, pose: Vec3, limits: Limits) -> Vec3:
        """Forward, leftward and yaw rate, for a robot at this x, y and heading."""
        here = complex(pose[0], pose[1])
        while self.ahead_m:
            goal = complex(*self.ahead_m[0])
            direction = (goal - self._from) / abs(goal - self._from) if goal != self._from else 1.0
            left_m = ((goal - here) / direction).real
            last = len(self.ahead_m) == 1
            if left_m > (GOAL_M if last else CORNER_M):
                break
            self._from = goal
            self.ahead_m = self.ahead_m[1:]
        else:
            return (0.0, 0.0, 0.0)
        aim, halt_m = self._look_ahead(goal, direction, left_m)
        self.turn_rad = turn_rad = math.remainder(cmath.phase(aim - here) - pose[2], math.tau)
        # v = √(2·a·d), to be at a creep 0.2 m before the halt.
        braking_mps = math.sqrt(2.0 * BRAKING_SHARE * limits.acceleration_mps2 * max(halt_m - 0.2, 0.0))
        facing = max(math.cos(2.0 * min(abs(turn_rad), 1.0)), 0.0)
        speed_mps = min(self._speed_mps, max(braking_mps, self._creep_mps)) * facing
        # With nowhere to go, small corrections of heading would only keep the feet moving.
        held = limits.forward_mps <= 0.0 and abs(turn_rad) < 0.5
        if held:
            return (0.0, 0.0, 0.0)
        # It steers for a point, not along an arc, so a low speed limit need not slow its turn.
        turn_radps = min(max(TURN_PER_S * turn_rad, -limits.yaw_radps), limits.yaw_radps)
        return (min(speed_mps, limits.forward_mps), 0.0, turn_radps)

    def _look_ahead(self, corner: complex, direction: complex, corner_m: float) -> tuple[complex, float]:
        """The point to aim at, and how far it is to the next sharp corner or the goal.

        The aim is `LOOK_AHEAD_M` along the route. Past a sharp corner or the goal it runs straight on.
        """
        aim = corner + (LOOK_AHEAD_M - corner_m) * direction
        for point_m in self.ahead_m[1:]:
            leg = complex(*point_m) - corner
            if not leg:
                continue
            if abs(cmath.phase(leg / direction)) > SHARP_RAD:
                break
            direction = leg / abs(leg)
            if corner_m < LOOK_AHEAD_M:
                aim = corner + (LOOK_AHEAD_M - corner_m) * direction
            corner += leg
            corner_m += abs(leg)
        return aim, corner_m
