"""The reference controller: estimated state, limits and a velocity command in; joint torques out."""

import numpy as np

from surefoot.core.frame import Frame, Intent
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, Polygon, Vec3
from surefoot.locomotion.arm_command import ArmCommand, upper_joints
from surefoot.locomotion.arms import Arms
from surefoot.locomotion.walker import Phase, Walker
from surefoot.locomotion.whole_body import WholeBody
from surefoot.model.body import BASE_COORDINATES, Body
from surefoot.model.stance import standing_pose

INTENT_PERIOD_NS = 20_000_000
IDLE_RADPS = 30.0
"""The natural frequency at which joints that have nothing to do are held."""


class Controller:
    """Obeys `Limits`, and steps outside them only to catch the robot."""

    def __init__(self, robot: Robot, gravity_mps2: float, carrying: bool) -> None:
        self._body = Body(robot, gravity_mps2)
        self._whole_body = WholeBody(self._body)
        self._walker = Walker(robot, gravity_mps2)
        self._arms = Arms(robot, gravity_mps2) if carrying else None
        upper = upper_joints(self._body)
        self.start_qpos = standing_pose(robot, gravity_mps2, upper, self._arms.start_q() if self._arms else None)
        inertia = self._body.model.dof_M0[6:][upper]
        rest = self.start_qpos[BASE_COORDINATES:][upper]
        gains = (IDLE_RADPS**2 * inertia, 0.7 * IDLE_RADPS * inertia)
        self.arms = ArmCommand(rest, np.zeros(len(upper)), *gains, np.zeros((2, 6)))
        self._t_ns: int | None = None
        self._intent, self._intent_ns, self._intent_phase = Intent(), 0, Phase.STAND

    @property
    def standing(self) -> bool:
        return self._walker.phase is Phase.STAND

    def step(self, frame: Frame, state: BodyState, limits: Limits, command: Vec3) -> Array:
        step_s = 0.0 if self._t_ns is None else (frame.t_ns - self._t_ns) / NS_PER_S
        self._t_ns = frame.t_ns
        self._body.carry(limits.loaded_model.shares if limits.loaded_model else ())
        if self._arms:
            self.arms = self._arms.step(frame, state, limits)
        command = limits.clamp(command, frame.t_ns) if self.arms.may_walk else (0.0, 0.0, 0.0)
        momentum, load = self._whole_body.pose(state, self.arms)
        task = self._walker.step(state, limits, command, momentum, load, step_s)
        return self._whole_body.torques(task, self.arms, frame.torque_scale)

    def intent(self, t_ns: int, route_m: Polygon) -> Intent | None:
        """For the next frame: fifty times a second, and whenever a foot or the hands change what they do."""
        walker = self._walker
        same = walker.phase is self._intent_phase and self.arms.grasp is self._intent.grasp
        if same and t_ns < self._intent_ns:
            return None
        steps = () if walker.next_step is None else ((walker.next_step.real, walker.next_step.imag),)
        self._intent = Intent(walker.cop_m, steps, route_m, self.arms.grasp)
        self._intent_ns, self._intent_phase = t_ns + INTENT_PERIOD_NS, walker.phase
        return self._intent
