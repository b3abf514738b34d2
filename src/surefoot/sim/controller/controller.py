"""The reference controller: estimated state, limits and a velocity command in; joint torques out."""

from dataclasses import replace

from surefoot.core.frame import Frame, Intent
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, Polygon, Vec3
from surefoot.guard.physics.model.body import Body
from surefoot.sim.controller.agility import Agility
from surefoot.sim.controller.arms.command import ArmCommand
from surefoot.sim.controller.arms.rest import RestingArms
from surefoot.sim.controller.arms.routine import Arms
from surefoot.sim.controller.recovery.fall import Faller
from surefoot.sim.controller.recovery.rising import Riser
from surefoot.sim.controller.running import Gait, RunningController
from surefoot.sim.controller.walker import Walker, WalkPhase
from surefoot.sim.controller.whole_body import WholeBody

INTENT_PERIOD_NS = 20_000_000


class Controller:
    """Obeys `Limits`, and steps outside them only to catch the robot."""

    def __init__(self, robot: Robot, gravity_mps2: float, carrying: bool) -> None:
        self._body = Body(robot, gravity_mps2)
        self.gait = Gait.WALK
        """A run begins at the next lift-off. Setting `Gait.WALK` ends it: the robot lands, stands, and walks on."""
        self._arms = (Arms if carrying else RestingArms)(robot, gravity_mps2)
        self.start_q = self._arms.start_q
        """Where the joints outside the legs should be at the start."""
        self.arms: ArmCommand
        self.gesture: tuple[int, Array, Array] | None = None
        """A time, and the angles and rates that the joints outside the legs should have from then on."""
        self._t_ns: int | None = None
        self._intent, self._intent_ns, self._intent_phase = Intent(), 0, WalkPhase.STAND
        self.may_rise = False
        """While it is set, a fallen robot gets up. It walks on once the guard has seen it upright."""
        self.restart()

    def restart(self) -> None:
        """Forget the gait and any fall, in a robot that stands."""
        robot = self._body.robot
        gravity_mps2 = self._body.gravity_mps2
        self._whole_body = WholeBody(self._body)
        self._walker = Walker(robot, gravity_mps2)
        self._agility = Agility(self._body, self._whole_body.spin_radps2)
        self.faller = Faller(robot, gravity_mps2)
        self._falling = False
        self._riser: Riser | None = None

    @property
    def standing(self) -> bool:
        return self._walker.phase is WalkPhase.STAND and self._agility.mover is None

    @property
    def running(self) -> bool:
        return isinstance(self._agility.mover, RunningController)

    def step(self, frame: Frame, state: BodyState, limits: Limits, command: Vec3) -> Array:
        step_s = 0.0 if self._t_ns is None else (frame.t_ns - self._t_ns) / NS_PER_S
        self._t_ns = frame.t_ns
        self._body.carry(limits.loaded_model.shares if limits.loaded_model else ())
        self.arms = self._arms.step(frame, state, limits)
        if self.gesture:
            from_ns, q, dq = self.gesture
            self.arms = replace(self.arms, q=q + dq * ((frame.t_ns - from_ns) / NS_PER_S), dq=dq)
        self._falling |= limits.fall is not None
        if self._falling and self.may_rise and self._riser is None:
            self._riser = Riser(self._body.robot, self._body.gravity_mps2)
        if self._riser and self._riser.stood and state.valid and limits.fall is None:
            self.restart()
        if self._riser:
            self._riser.may_move = self.may_rise or limits.fall is None
            return self._riser.step(frame)
        if self._falling:
            return self.faller.step(state, limits, self.arms)
        command = limits.clamp(command, frame.t_ns) if self.arms.may_walk and state.valid else (0.0, 0.0, 0.0)
        momentum, load = self._whole_body.pose(state, self.arms)
        walker, agility, walked = self._walker, self._agility, self._agility.mover is None
        task = agility.step(self.gait, walker.cop_m, self.standing, state, limits, command, momentum, step_s)
        if task is None:
            task = walker.step(state, limits, command, momentum, load, step_s)
        elif walked:
            self._walker = Walker(self._body.robot, self._body.gravity_mps2)
        return self._whole_body.torques(task, self.arms, frame.torque_scale)

    def intent(self, t_ns: int, route_m: Polygon) -> Intent | None:
        """For the next frame: fifty times a second, and whenever a foot or the hands change what they do."""
        if self._t_ns is None:
            return None
        walker = self._walker
        same = walker.phase is self._intent_phase and self.arms.grasp is self._intent.grasp
        if same and t_ns < self._intent_ns:
            return None
        mover = self._agility.mover
        step, cop_m = (
            (mover.next_step, self._agility.stride.cop_m) if mover else (walker.next_step, walker.cop_m)
        )
        steps = () if step is None else ((step.real, step.imag),)
        self._intent = Intent(cop_m, steps, route_m, self.arms.grasp)
        self._intent_ns, self._intent_phase = t_ns + INTENT_PERIOD_NS, walker.phase
        return self._intent
