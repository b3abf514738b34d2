"""Carries a chosen fall out."""

import math
from collections.abc import Mapping

import mujoco
import numpy as np

from surefoot.core.frame import Grasp
from surefoot.core.limits import Limits
from surefoot.core.records.people import FallMode, FallPlan
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.model.arms import PALMS
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.sim.controller.arms.command import ArmCommand, upper_joints
from surefoot.sim.controller.recovery.fall_postures import POSTURES, Posture

_ARM_JOINTS = ("shoulder_pitch", "shoulder_roll", "elbow", "wrist")
_DAMPING_S = 0.06
_SPREAD_RAD = 0.6


class Faller:
    """Takes the joints over from the walking controller once `Limits.fall` is set, and keeps them."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self._body = Body(robot, gravity_mps2)
        self._upper = upper_joints(self._body)
        self._plan: FallPlan | None = None
        self._motion: FallMotion
        self._hug_nm: Array | None = None

    def step(self, state: BodyState, limits: Limits, arms: ArmCommand | None = None) -> Array:
        """`arms` is what the arms' routine asks for. It is followed while a load is kept or being let go."""
        if self._plan is None or (limits.fall and limits.fall.keeps_load and not self._plan.keeps_load):
            self._plan = plan = limits.fall or FallPlan(FallMode.CROUCH, state.heading_rad)
            self._motion = FallMotion(self._body, plan, state.heading_rad, state.q)
            if arms is not None and arms.grasp is Grasp.RELEASE:
                self._motion.spread_arms()
            if plan.keeps_load and arms is not None:
                self._hug_nm = self._squeeze(state, arms)
        torque = self._motion.torque(state.q, state.dq)
        if arms is not None and (self._hug_nm is not None or arms.grasp is Grasp.RELEASE):
            q, dq = state.q[self._upper], state.dq[self._upper]
            torque[self._upper] = arms.stiffness * (arms.q - q) + arms.damping * (arms.dq - dq)
            torque[self._upper] += 0.0 if self._hug_nm is None else self._hug_nm
        return torque

    def _squeeze(self, state: BodyState, arms: ArmCommand) -> Array:
        """The torques that press the palms together as they do now."""
        body = self._body
        mujoco.mju_mat2Quat(body.data.qpos[3:BASE_COORDINATES], state.world_from_base.ravel())
        body.data.qpos[BASE_COORDINATES:] = state.q
        body.place()
        left, right = (
            wrench @ body.jacobian(palm) for palm, wrench in zip(PALMS, arms.palm_wrenches, strict=True)
        )
        torque: Array = (left + right)[BASE_DOFS:][self._upper]
        return torque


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
        self._target, self._names = q.copy(), body.joint_names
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

    def spread_arms(self) -> None:
        """So that they pass on either side of a load that was let go, and do not bat it away."""
        for index, name in enumerate(self._names):
            if name.endswith("shoulder_roll"):
                mirror = 1.0 if name.startswith("left") else -1.0
                self._target[index] = mirror * max(mirror * self._target[index], _SPREAD_RAD)

    def torque(self, q: Array, dq: Array) -> Array:
        spring = self._stiffness * (self._target - q - _DAMPING_S * dq)
        torque: Array = np.clip(spring, -self._limits_nm, self._limits_nm)
        return torque
