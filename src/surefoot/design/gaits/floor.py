"""A robot alone on a level paved floor, with no rig and no guard: what its controller can do at best."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.kinds import GroundClass
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Vec3, to_ns
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.state.estimator import StateEstimator
from surefoot.sim.controller.controller import Controller
from surefoot.sim.controller.running import Gait
from surefoot.sim.loop.outside_controller import OutsideController, servo
from surefoot.sim.scenarios.people_script import Shove
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.sensors.body_sensors import body_sensors
from surefoot.sim.world import soil
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.course import Course
from surefoot.sim.world.shoves import Shoves
from surefoot.sim.world.world import TICK_NS, World

TICK_S = TICK_NS / NS_PER_S
STILL: Vec3 = (0.0, 0.0, 0.0)
NUDGE = 0.04
"""The speed that a perturbed start is given, in units of √(g·z)."""
NUDGE_AT_S = 0.3
ACCELERATION = 0.1
"""In gravities."""
TOUCHING_SHARE = 0.01
LOWEST_SHARE = 0.5
_LENGTH_M = 2000.0


def pendulum_s(robot: Robot, gravity_mps2: float) -> float:
    """√(z/g), which every time in a gait scales with."""
    return math.sqrt(robot.controller.com_height_m / gravity_mps2)


class Floor:
    """The controller runs on the estimated state. Truth is in `world`, and only judges it.

    A seed draws the sensors' errors and the direction of a nudge at the start. With no seed there is neither.
    `outside` names a controller in place of the reference one.
    """

    def __init__(
        self,
        robot: Robot,
        gravity_mps2: float,
        seed: int | None,
        shoves: Sequence[Shove] = (),
        step_s: float | None = None,
        outside: str | None = None,
    ) -> None:
        body = Body(robot, gravity_mps2)
        self._body = body
        self.controller = (
            OutsideController(outside, robot, gravity_mps2)
            if outside
            else Controller(robot, gravity_mps2, carrying=False)
        )
        self._estimator = StateEstimator(body)
        self.state: BodyState
        self.contact = BodyContact()
        if seed is not None:
            impulse = NUDGE * body.mass_kg * gravity_mps2 * pendulum_s(robot, gravity_mps2)
            shoves = [Shove(at_s=NUDGE_AT_S, impulse=impulse, height=0.0), *shoves]
        sensed = _exact(robot) if seed is None else robot
        parts = [*body_sensors(sensed), self.contact, *([Shoves(shoves)] if shoves else [])]
        course = Course([Segment(length=_LENGTH_M, ground=GroundClass.PAVED)])
        self.world = World(sensed, gravity_mps2, course, parts, seed or 0, self.controller.start_q)
        own = controller_bound(robot)
        own = replace(
            own,
            forward_mps=math.inf,
            yaw_radps=math.inf,
            acceleration_mps2=min(own.acceleration_mps2, ACCELERATION * gravity_mps2),
            cadence_hz=own.cadence_hz if step_s is None else (1.0 / step_s, 1.0 / step_s),
        )
        self.limits = Limits(t_ns=0, valid_until_ns=2**62, **intersect([own]))
        self._down_ns, self._lowest_m = -1, LOWEST_SHARE * self.world.data.qpos.item(2)
        self._touching_n = TOUCHING_SHARE * body.mass_kg * gravity_mps2

    @property
    def t_s(self) -> float:
        return self.world.t_ns / NS_PER_S

    @property
    def fell(self) -> bool:
        """Something other than a sole has touched the floor, or the trunk has gone too low for any gait."""
        touched = self.contact.impact_ns is not None and self.contact.impact_ns > self._down_ns
        return touched or not self.world.data.qpos.item(2) > self._lowest_m

    @property
    def touching(self) -> tuple[bool, bool]:
        load = self.world.soles.item
        return load(0, soil.FORCE + 2) > self._touching_n, load(1, soil.FORCE + 2) > self._touching_n

    @property
    def com_m(self) -> complex:
        x, y, _ = self.world.data.subtree_com[self.world.base].tolist()
        return complex(x, y)

    @property
    def heading_rad(self) -> float:
        turn = self.world.data.xmat[self.world.base]
        return float(np.arctan2(turn[3], turn[0]))

    def tick(self, command: Vec3) -> None:
        frame = Frame(t_ns=self.world.t_ns, **self.world.sense())
        self.state = self._estimator.step(frame)
        torque = self.controller.step(frame, self.state, self.limits, command)
        if isinstance(self.controller, OutsideController):
            torque = servo(torque, self.world, frame.torque_scale)
        self.world.advance(torque)

    def take_up(self, gait: Gait) -> None:
        """An outside controller only walks."""
        if isinstance(self.controller, Controller):
            self.controller.gait = gait

    def restart(self) -> None:
        """Switch on a new estimator and controller, in a robot that is on its feet again."""
        robot, gravity_mps2 = self._body.robot, self._body.gravity_mps2
        self.controller = Controller(robot, gravity_mps2, carrying=False)
        self._estimator = StateEstimator(Body(robot, gravity_mps2))
        self.limits, self._down_ns = replace(self.limits, fall=None), self.world.t_ns

    def run(self, duration_s: float, command: Vec3, watch: Callable[["Floor"], object] | None = None) -> bool:
        """Whether the robot is still up. It ends early on a fall, or once `watch` returns something true."""
        until_ns = self.world.t_ns + to_ns(duration_s)
        while self.world.t_ns < until_ns and not self.fell:
            self.tick(command)
            if watch and watch(self):
                break
        return not self.fell


def _exact(robot: Robot) -> Robot:
    """With sensors that are as late as ever, and have no error."""
    sensors = robot.sensors
    errors = ("noise", "bias", "wander_rad", "drift", "gain_error")
    exact: dict[str, object] = {"odometry": None}
    for name in ("imu", "encoders", "joint_torque", "feet"):
        if sensor := getattr(sensors, name):
            wrong = (key for key in type(sensor).model_fields if any(word in key for word in errors))
            exact[name] = sensor.model_copy(update=dict.fromkeys(wrong, 0.0))
    return robot.model_copy(update={"sensors": sensors.model_copy(update=exact)})
