"""Decides when the legs leave the walk to run or to catch the robot, and when they go back to it."""

import math

from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, Vec2, Vec3
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.controller.recovery.catching import Catcher
from surefoot.sim.controller.running import Gait, RunningController, full_hop
from surefoot.sim.controller.stride import Stride

JOLT_STANDING, JOLT_WALKING = 0.14, 0.2
"""A sudden change of velocity that the walk cannot take, in units of √(g·z)."""
JOLT_MEMORY = 0.8
"""In pendulum constants."""
KNEE = 3
"""Its place in a leg's chain of six."""

Pressing = tuple[Vec2 | None, Vec2 | None]


class Agility:
    def __init__(self, body: Body, spin_radps2: Array) -> None:
        """`spin_radps2` is the whole-body controller's, and is set while the robot runs."""
        self._spin_radps2 = spin_radps2
        self.stride = Stride(body.robot, body.gravity_mps2)
        self._knee_nm = float(body.torque_limits_nm[body.chain(SOLES[0])[KNEE]])
        self._catches = body.robot.controller.quick_steps
        self.mover: RunningController | Catcher | None = None
        """What has the legs, while the walk does not."""
        self._usual: complex | None = None
        self._was_on_both = True

    def step(
        self,
        gait: Gait,
        walk: Pressing,
        standing: bool,
        state: BodyState,
        limits: Limits,
        command: Vec3,
        momentum: Vec3,
        step_s: float,
    ) -> list[float] | None:
        """The whole-body task, or None to leave it to the walk. `walk` is where that presses each sole."""
        stride = self.stride
        if gait is Gait.WALK and self.mover is None and not self._catches:
            self._was_on_both = False
            return None
        stride.measure(state, limits, momentum, step_s)
        if limits.probe or not (command[0] > 0.0 and state.valid):
            gait = Gait.WALK
        if self.mover is None and state.valid:
            self._take_over(gait, walk, standing, step_s)
        if isinstance(self.mover, RunningController):
            task = self.mover.step(gait, limits, command, step_s)
            self._spin_radps2[:] = math.nan if self.mover.done else self.mover.spin_radps2
            if not self.mover.done:
                return task
            self.mover = Catcher(stride, self.mover.foot, limits.step_length_m)
        if self.mover is None:
            return None
        task = self.mover.step(limits, step_s)
        if self.mover.done:
            self.mover, self._usual = None, None
        return task

    def _take_over(self, gait: Gait, walk: Pressing, standing: bool, step_s: float) -> None:
        stride = self.stride
        stance = None if all(walk) else stride.feet[walk[0] is None]
        lifted, self._was_on_both = self._was_on_both and stance is not None, stance is None
        usual = stride.drift if self._usual is None else self._usual
        self._usual = usual + (stride.drift - usual) * step_s / (JOLT_MEMORY * stride.pendulum_s)
        jolt = abs(stride.drift - usual) / (stride.gravity_mps2 * stride.pendulum_s)
        if self._catches and jolt > (JOLT_STANDING if standing else JOLT_WALKING):
            self.mover = Catcher(stride, stance)
        elif stance and lifted and gait is not Gait.WALK and full_hop(stride, gait, self._knee_nm).flight_s:
            self.mover = RunningController(stride, stance, gait, self._knee_nm)
