"""Tells when no step can catch the robot any more."""

import math
from dataclasses import dataclass

from surefoot.balance.capture import SIGMAS, pendulum_frequency
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import to_ns


class CaptureExhaustionDetector:
    def __init__(self, robot: Robot, gravity_mps2: float, policy: FallPolicy) -> None:
        self.since_ns = None

    def update(self, state: BodyState, authority_m: float) -> str:
        return ""
