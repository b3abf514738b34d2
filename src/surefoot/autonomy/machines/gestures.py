"""The head and the waving arm, as joint commands that never step."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.autonomy.machines.handover import Slew
from surefoot.core.units import Array, Vec2

MOST_RADPS, MOST_RADPS2 = 1.6, 5.0
WAVE_HZ, WAVE_RAD = 0.8, 0.2
NECK_YAW_RAD, NECK_PITCH_RAD = (-1.3, 1.3), (-0.5, 0.8)
RAISED_RAD = {"right_shoulder_pitch": -1.2, "right_elbow": -0.35, "right_shoulder_roll": -0.15}
"""The upper arm forward and the forearm upright."""
OFFERING_RAD = {"left_shoulder_pitch": -0.1, "left_elbow": 0.0}
"""The upper arm down and the forearm level."""


class Gestures:
    """A joint that the robot lacks is left out."""

    def __init__(self, joint_names: Sequence[str], rest_q: Array) -> None:
        self._names, self._rest_q = list(joint_names), rest_q
        self.joints = Slew(rest_q, MOST_RADPS, MOST_RADPS2)

    @property
    def head_rad(self) -> Vec2:
        now = dict(zip(self._names, self.joints.value.tolist(), strict=True))
        return (now.get("neck_yaw", 0.0), now.get("neck_pitch", 0.0))

    @property
    def resting(self) -> bool:
        return bool(np.abs(self.joints.value - self._rest_q).max(initial=0.0) < 1e-4)

    def step(
        self, step_s: float, yaw_rad: float, pitch_rad: float, waving_s: float | None, offering: bool = False
    ) -> None:
        wanted = {
            "neck_yaw": min(max(yaw_rad, NECK_YAW_RAD[0]), NECK_YAW_RAD[1]),
            "neck_pitch": min(max(pitch_rad, NECK_PITCH_RAD[0]), NECK_PITCH_RAD[1]),
        }
        if offering:
            wanted |= OFFERING_RAD
        elif waving_s is not None:
            wanted |= RAISED_RAD
            wanted["right_shoulder_roll"] += WAVE_RAD * math.sin(math.tau * WAVE_HZ * waving_s)
        target = [
            wanted.get(name, rest) for name, rest in zip(self._names, self._rest_q.tolist(), strict=True)
        ]
        self.joints.step(target, step_s)
