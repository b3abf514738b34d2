"""What the other sensors say must have changed."""

import math
from collections.abc import Callable
from typing import Any

from surefoot.core.frame import ImuSample, JointSample, WrenchSample
from surefoot.core.health.streams import FEET
from surefoot.core.records.state import BodyState

MOVING_MPS = 0.1
TURNING_RADPS = 0.15
JOINT_MOVING_RADPS = 0.3
"""A robot that stands and balances stays under all three."""
BORNE_SHARE = 0.65
"""One foot that bears this much of what the IMU feels can do without the other."""


class Witness:
    """`latest` gives a stream's latest good sample, or None. The monitor keeps `state` up to date."""

    def __init__(self, mass_kg: float, gravity_mps2: float, latest: Callable[[str], Any]) -> None:
        self.mass_kg = mass_kg
        self.weight_n = mass_kg * gravity_mps2
        self.state: BodyState | None = None
        self._latest = latest

    @property
    def imu(self) -> ImuSample | None:
        sample: ImuSample | None = self._latest("imu")
        return sample

    def foot(self, foot: int) -> WrenchSample | None:
        sample: WrenchSample | None = self._latest(FEET[foot])
        return sample

    def body_turns(self) -> bool:
        """By the gyro alone."""
        imu = self.imu
        return imu is not None and math.hypot(*imu.gyro_radps.tolist()) > TURNING_RADPS

    def body_travels(self) -> bool:
        state = self.state
        return state is not None and state.valid and math.hypot(*state.velocity_mps.tolist()) > MOVING_MPS

    def body_moves(self) -> bool:
        return self.body_turns() or self.body_travels()

    def joints_move(self) -> bool:
        joints: JointSample | None = self._latest("joints")
        speeds = joints.dq.tolist() if joints else ()
        return max(map(abs, speeds), default=0.0) > JOINT_MOVING_RADPS

    def foot_must_bear(self, foot: int) -> bool:
        """Whether the IMU feels a support that the other foot does not give."""
        imu = self.imu
        other = self.foot(1 - foot)
        if imu is None or other is None:
            return False
        felt_n = self.mass_kg * math.hypot(*imu.accel_mps2.tolist())
        return felt_n > self.weight_n / 2 and force_n(other) < BORNE_SHARE * min(felt_n, self.weight_n)


def force_n(sample: WrenchSample) -> float:
    """The size of its force, over the axes that the sensor has."""
    return math.hypot(*(part for part in sample.wrench[:3].tolist() if part == part))
