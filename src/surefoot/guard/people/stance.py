"""Verifies that the robot stands in a way that it cannot topple from unaided."""

import math

from surefoot.core.policy.people import PeoplePolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import to_ns

_SOLE_SHARE = 0.8
"""How much of each sole counts as support."""


class StanceVerifier:
    """Stable means both feet down and holding, and the capture point at rest over them, for a dwell."""

    def __init__(self, robot: Robot, gravity_mps2: float, policy: PeoplePolicy) -> None:
        self._pendulum_s = math.sqrt(robot.controller.com_height_m / gravity_mps2)
        self._half_length_m = _SOLE_SHARE * robot.soles.length_m / 2.0
        self._half_width_m = _SOLE_SHARE * robot.soles.width_m / 2.0
        self._moving_mps = policy.separation.moving_mps
        self._dwell_ns = to_ns(policy.contact.stance_dwell_s)
        self.since_ns: int | None = None

    def update(self, state: BodyState, slipping: bool) -> bool:
        """Whether the stance has been stable for the whole dwell."""
        if slipping or not (state.valid and all(state.contact) and self._supported(state)):
            self.since_ns = None
            return False
        if self.since_ns is None or self.since_ns > state.t_ns:
            self.since_ns = state.t_ns
        return state.t_ns - self.since_ns >= self._dwell_ns

    def _supported(self, state: BodyState) -> bool:
        """Whether the robot is at rest, with its capture point over the soles or between them."""
        vx, vy, _ = state.com_velocity_mps.tolist()
        if not (math.hypot(vx, vy) <= self._moving_mps and math.isfinite(state.heading_rad)):
            return False
        x, y, _ = state.com_m.tolist()
        cos = math.cos(state.heading_rad)
        sin = math.sin(state.heading_rad)
        # Each sole's centre from the capture point, in half soles. The support is then the segment
        # between them, swept by a unit circle.
        ends = []
        for sole_x, sole_y, _ in state.sole_positions_m.tolist():
            dx = sole_x - x - vx * self._pendulum_s
            dy = sole_y - y - vy * self._pendulum_s
            ahead = (cos * dx + sin * dy) / self._half_length_m
            leftward = (cos * dy - sin * dx) / self._half_width_m
            ends.append(complex(ahead, leftward))
        span = ends[1] - ends[0]
        along = min(max((-ends[0] / span).real, 0.0), 1.0) if span else 0.0
        return abs(ends[0] + along * span) <= 1.0
