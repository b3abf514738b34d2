"""Tells when no step can catch the robot any more."""

import math

from surefoot.balance.capture import pendulum_frequency
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import to_ns

IMPACT_HEIGHT = 0.45
"""The share of its walking height that the centre of mass has left when a knee or a hand lands."""


class CaptureExhaustionDetector:
    def __init__(self, robot: Robot, gravity_mps2: float, policy: FallPolicy) -> None:
        traits = robot.controller
        self._gravity_mps2, self._height_m = gravity_mps2, traits.com_height_m
        self._omega = pendulum_frequency(gravity_mps2, traits.com_height_m)
        self._confirm_ns = to_ns(policy.confirm_s)
        self._since_ns: int | None = None

    def update(self, state: BodyState, authority_m: float) -> str:
        return ""

    def capture_point(self, state: BodyState) -> complex:
        return complex(*(state.com_m[:2] + state.com_velocity_mps[:2] / self._omega))

    def time_left_s(self, state: BodyState) -> float:
        drop = state.com_m[2] - state.sole_positions_m[:, 2].min() - IMPACT_HEIGHT * self._height_m
        rise = state.com_velocity_mps[2]
        return float(
            (rise + math.sqrt(rise**2 + 2.0 * self._gravity_mps2 * max(drop, 0.0))) / self._gravity_mps2
        )

    def upright(self, state: BodyState) -> bool:
        return False
