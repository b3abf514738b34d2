"""One closed-loop run: world, guard and controller, tick by tick."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from surefoot.autonomy.navigation.route_follower import RouteFollower
from surefoot.core.frame import Frame, Hints
from surefoot.core.limits import Limits
from surefoot.core.numerics.dispatcher import stopwatch
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Polygon, Vec3, to_ns
from surefoot.logs.run.header import RunHeader, model_text_of
from surefoot.logs.run.writer import RunWriter
from surefoot.sim.controller.controller import Controller
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loads.load_parts import load_parts, simulated_load
from surefoot.sim.loop.outside_controller import OutsideController, servo
from surefoot.sim.loop.referee import Ending, Outcome, Referee
from surefoot.sim.loop.stops import StopJudge
from surefoot.sim.loop.strategies import Strategy, limiter
from surefoot.sim.loop.trespass import Trespass, TrespassJudge
from surefoot.sim.loop.wayfinding import navigator_for
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.sensors.body_sensors import body_sensors
from surefoot.sim.sensors.faults import FaultInjector
from surefoot.sim.sensors.pose_sensor import position_parts
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.crowd import Crowd, crowd_parts
from surefoot.sim.world.stances import Stances
from surefoot.sim.world.weather import stand_in_parts, weather_parts
from surefoot.sim.world.world import World

if TYPE_CHECKING:
    # A robot with no LiDAR or camera is spared importing these, and SciPy's optimisers with them.
    from surefoot.sim.missions.shift import Shift
    from surefoot.sim.world.surroundings import SimulatedSurroundings

LOOK_NS = 20_000_000
"""How often the route is steered and the run is judged."""
RECORD_NS = 40_000_000
NO_WAY_NS = 2_000_000_000
LABEL_AHEAD_M = 0.5
"""The surface classifier looks this far in front of the robot."""


class Steering(Protocol):
    """Whatever asks for the robot's velocity."""

    @property
    def ahead_m(self) -> Polygon: ...

    @property
    def arrived(self) -> bool: ...

    def command(self, pose: Vec3, limits: Limits) -> Vec3: ...


class Run:
    """Call `finish`, or `tick` until `ending` is set. Truth stays in `world` and its parts."""

    def __init__(self, staging: Staging, seed: int, strategy: Strategy = Strategy.MEASURED) -> None:
        scenario, robot, gravity = staging.scenario, staging.robot, staging.site.gravity_mps2
        self.staging = staging
        self._seed = seed
        self._strategy = strategy
        self.limiter = limiter(strategy, staging)
        self.controller = (
            OutsideController(staging.controller, robot, gravity)
            if staging.controller
            else Controller(robot, gravity, carrying=scenario.payload is not None)
        )
        self.stances = Stances()
        self.load = simulated_load(robot, scenario.payload)
        occluders = (*scenario.occluders, *scenario.scenery.occluders())
        around = crowd_parts(scenario.people, occluders, scenario.shoves, self.load)
        self.crowd = next(part for part in around if isinstance(part, Crowd))
        self.contact = next(part for part in around if isinstance(part, BodyContact))
        own = [*body_sensors(robot), *load_parts(robot, self.load, scenario.heat)]
        own += position_parts(robot, scenario.localisation, scenario.operator)
        own += stand_in_parts(staging.site, scenario.weather, scenario.stand_ins, staging.inspection)
        parts = [*weather_parts(robot, scenario.weather), *own, *around, self.stances]
        terrain = scenario.terrain(staging.site)
        self.surroundings: SimulatedSurroundings | None = None
        if robot.sensors.lidar or robot.sensors.beacon or robot.sensors.camera:
            from surefoot.sim.world import surroundings

            self.surroundings = surroundings.SimulatedSurroundings(staging, terrain, self.crowd)
            parts.append(self.surroundings)
        self.shift: Shift | None = None
        if scenario.shift and self.surroundings and isinstance(self.controller, Controller):
            from surefoot.sim.missions import shift

            self.shift = shift.Shift(staging, self.controller, self.crowd, self.surroundings)
            parts += filter(None, (self.shift, self.shift.ledge, self.shift.gift))
        self.world = World(robot, gravity, terrain, parts, seed, self.controller.start_q, scenario.physics)
        start_m = terrain.start[:2]
        points = scenario.route or ((sum(segment.length for segment in scenario.course), 0.0),)
        self.way_m = sum(map(math.dist, (start_m, *points), points))
        self.navigator = None if scenario.course else navigator_for(staging, strategy)
        self.route: Steering = self.navigator or RouteFollower(
            start_m, points, scenario.speed, robot.controller.least_speed_mps
        )
        self._trespass = None if scenario.course else TrespassJudge(staging.site)
        self._logged_way = self.navigator.way if self.navigator else None
        self._ahead_m: Polygon = self.route.ahead_m
        shoves_s = [(shove.at_s, shove.at_s + shove.duration_s) for shove in scenario.shoves]
        stops = StopJudge(staging.site.stopping_budget_m, shoves_s)
        has_fix = robot.sensors.localisation is not None
        self.referee = Referee(self.contact, stops, points, scenario.time_limit, start_m, has_fix)
        if self.shift:
            from surefoot.sim.missions.shift_referee import ShiftReferee

            self.route = RouteFollower(start_m, (), scenario.speed)
            self._ahead_m = ()
            self.referee = ShiftReferee(staging, self.contact, stops, self.crowd, self.shift)
        self.held_ns = range(0)
        """When the load was truly in the hands."""
        self.findings: list[object] = []
        self.ending: Ending | None = None
        self.sensed: Frame
        """What sound sensors would have given. `frame` is that with the scenario's faults."""
        self.frame: Frame
        self._faults = FaultInjector(scenario.faults, robot, gravity)
        self.limits: Limits
        manifest = scenario.payload.manifest if scenario.payload else None
        self._hints = Hints(
            forecast=scenario.weather.forecast, manifest=manifest.hint() if manifest else None
        )
        self.stop_ns = None if scenario.emergency_stop_at is None else to_ns(scenario.emergency_stop_at)
        self._command: Vec3 = (0.0, 0.0, 0.0)
        self.script = sorted(scenario.commands, key=lambda command: command.at_s)
        """While there is one, it stands in for the route's commands."""

    def header(self) -> RunHeader:
        staging = self.staging
        scenario = staging.scenario
        return RunHeader(
            robot=staging.robot,
            site=staging.site,
            policy=scenario.policy,
            admitted=staging.admitted,
            mode=scenario.mode,
            joint_names=self.world.joint_names,
            model_text=model_text_of(staging.robot),
            metadata={
                "scenario": staging.name,
                "seed": self._seed,
                "strategy": self._strategy.value,
                "controller": staging.controller,
                "speed_mps": scenario.speed,
                "scenario_file": scenario.model_dump(mode="json", exclude_unset=True),
            },
        )

    @property
    def duration_s(self) -> float:
        return self.world.t_ns / NS_PER_S

    @property
    def max_slide_m(self) -> float:
        return max((stance.slide_m for stance in self.stances.all), default=0.0)

    def trespasses(self) -> list[Trespass]:
        """Against the site's zones and map, by simulator truth. A course has none."""
        return self._trespass.trespasses() if self._trespass else []

    def finish(self, log: RunWriter | None = None, watch: Callable[["Run"], None] | None = None) -> float:
        """Run to the end, calling `watch` after each tick. Returns the wall time, without compiling."""
        with stopwatch() as elapsed_s:
            while self.ending is None:
                self.tick(log)
                if watch:
                    watch(self)
            return elapsed_s()

    def come_to_rest(
        self, log: RunWriter | None = None, watch: Callable[["Run"], None] | None = None
    ) -> float:
        """Call it after `finish`, which may give up on a robot that is still moving.

        Such a robot is asked for no speed, and the run goes on until it has stopped, fallen or run away.
        """
        if self.ending and self.ending.outcome is Outcome.STOPPED and self.referee.still_moving:
            self.referee.call_off(self.ending)
            self.ending = None
        return self.finish(log, watch)

    def tick(self, log: RunWriter | None = None) -> None:
        self.world.terrain.clear_until(self.duration_s)
        world, controller, t_ns = self.world, self.controller, self.world.t_ns
        looks = t_ns % LOOK_NS == 0
        self.sensed = Frame(
            t_ns=t_ns,
            torque_scale=self.staging.scenario.torque_scale,
            emergency_stop=self.stop_ns is not None and t_ns >= self.stop_ns,
            hints=self._new_hints() if looks else None,
            intent=controller.intent(t_ns, self._ahead_m),
            **world.sense(),
        )
        self.frame = frame = self._faults.spoil(self.sensed)
        self.limits = limits = self.limiter.step(frame)
        state, findings = self.limiter.state, self.limiter.findings
        if self.shift:
            self._command, records = self.shift.step(frame, state, limits, findings)
            findings = [*findings, *records]
        if self.navigator and findings:
            self.navigator.notice(findings, self.limiter.position)
        if isinstance(controller, OutsideController):
            controller.position = self.limiter.position
        if looks and not self.shift:
            findings = [*findings, *self._steer(state, self.limiter.position, limits)]
        self.findings += findings
        if self.referee.called_off or (self.load and self.load.is_awaited):
            self._command = (0.0, 0.0, 0.0)
        torque = controller.step(frame, state, limits, self._command)
        if isinstance(controller, OutsideController):
            torque = servo(torque, world, frame.torque_scale)
        if log:
            log.tick(frame, limits, findings)
            if t_ns % RECORD_NS == 0:
                self._record(log, state)
        if looks:
            if self.load and self.load.whereabouts is Whereabouts.HELD:
                self.held_ns = range(self.held_ns.start if self.held_ns else t_ns, t_ns + 1)
            self._watch_site()
            at_goal = self.route.arrived and not self.shift
            flags = (at_goal, controller.standing, controller.arms.busy)
            self.ending = self.referee.judge(world, limits, *flags)
        world.grasp = controller.arms.grasp
        world.advance(torque)

    def _steer(self, state: BodyState, position: SitePosition, limits: Limits) -> list[object]:
        """Set the command from the estimated centre of mass. Returns the plan, if it is a new one."""
        if self.script:
            begun = [command.velocity for command in self.script if command.at_s <= self.duration_s]
            self._command = begun[-1] if begun else (0.0, 0.0, 0.0)
            self._ahead_m = ()
            return []
        x_m, y_m = position.to_site(state.com_m.item(0), state.com_m.item(1))
        self._command = self.route.command((x_m, y_m, state.heading_rad + position.turn_rad), limits)
        self._ahead_m = tuple(position.to_world(*corner_m) for corner_m in self.route.ahead_m)
        if self.navigator is None or self.navigator.way is self._logged_way:
            return []
        self._logged_way = self.navigator.way
        return [self._logged_way]

    def _watch_site(self) -> None:
        """A run on a site also ends at a wall, and when there has been no way on for a while."""
        if not (self._trespass and self.navigator):
            return
        self._trespass.watch(self.world)
        way = self.navigator.way
        if self._trespass.collision:
            self.referee.give_up(str(self._trespass.collision))
        elif way.problem and self.world.t_ns - way.t_ns > NO_WAY_NS:
            self.referee.give_up(way.problem)

    def _new_hints(self) -> Hints | None:
        data = self.world.data
        turn = data.xmat[self.world.base]
        ahead = cmath.rect(LABEL_AHEAD_M, math.atan2(turn[3], turn[0]))
        label = self.world.terrain.area_at(
            data.qpos.item(0) + ahead.real, data.qpos.item(1) + ahead.imag
        ).label
        if label is self._hints.surface_label:
            return None
        self._hints = replace(self._hints, surface_label=label)
        return self._hints

    def _record(self, log: RunWriter, state: BodyState) -> None:
        world, data = self.world, self.world.data
        log.state(state)
        base = (data.qpos[:3], data.xmat[world.base].reshape(3, 3), data.qvel[:3], data.qvel[3:6])
        log.truth(world.t_ns, *base, data.qpos[1:][world.joints], data.qvel[world.joints])
        for part in world.parts:
            for record in part.truth(world):
                log.truth_record(type(record).__name__, record)
