"""Carries a chosen fall out."""

import math
from collections.abc import Mapping

import numpy as np

from surefoot.core.records.people import FallMode, FallPlan
from surefoot.core.units import Array
from surefoot.locomotion.fall_postures import POSTURES, Posture
from surefoot.model.body import Body

_ARM_JOINTS = ("shoulder_pitch", "shoulder_roll", "elbow", "wrist")
_DAMPING_S = 0.06


class FallMotion:
    """Springs every joint toward the mode's posture, so that the legs and then the pads take the fall.

    It uses the encoders alone: the base estimate is not to be trusted once the feet have left the ground.
    """

    def __init__(
        self,
        body: Body,
        plan: FallPlan,
        heading_rad: float,
        q: Array,
        postures: Mapping[FallMode, Posture] = POSTURES,
    ) -> None:
        """`heading_rad` and the joint angles `q` are those at the start of the fall."""
        posture, direction = postures[plan.mode], plan.direction_rad - heading_rad
        self.arms = np.array([name.endswith(_ARM_JOINTS) for name in body.joint_names])
        """Which joints belong to the arms, which a held load keeps for itself."""
        self._target = q.copy()
        for index, name in enumerate(body.joint_names):
            side, _, joint = name.partition("_")
            if side in ("left", "right") and joint in posture.angles_rad:
                mirror = 1.0 if side == "left" else -1.0
                level, forward, own_side = posture.angles_rad[joint]
                angle = level + forward * math.cos(direction) + own_side * mirror * math.sin(direction)
                low, high = body.model.jnt_range[index + 1]
                self._target[index] = min(max(mirror * angle if "roll" in joint else angle, low), high)
        self._limits_nm = np.minimum(body.torque_limits_nm, 5.0 * body.empty_mass_kg)
        self._stiffness = self._limits_nm / np.where(self.arms, posture.arm_give_rad, posture.leg_give_rad)

    def torque(self, q: Array, dq: Array) -> Array:
        spring = self._stiffness * (self._target - q - _DAMPING_S * dq)
        torque: Array = np.clip(spring, -self._limits_nm, self._limits_nm)
        return torque
