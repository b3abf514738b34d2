"""The guard's subjects, one method each: run the estimator, and if it has news, apply the subject's rules.

An estimator returns None on a tick when its view has not changed, and the subject's last bounds then stand.
"""

import math
from functools import cached_property
from typing import Any, Protocol

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame, Grasp, Hints, Intent, OperatorAction, OperatorSample
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView
from surefoot.core.records.health import HealthView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import AreaOutlook, TerrainView, WalkEnded
from surefoot.core.units import to_ns
from surefoot.guard.carry.carry_estimator import CarryEstimator
from surefoot.guard.feet.feet_estimator import FeetEstimator
from surefoot.guard.health.down_watch import DownWatch
from surefoot.guard.health.monitor import Compare, SensorMonitor
from surefoot.guard.localisation.localiser import Localiser
from surefoot.guard.localisation.map_watch import MapWatch
from surefoot.guard.localisation.stop_watch import StopWatch
from surefoot.guard.payload.borne.borne_estimator import BorneLoadEstimator
from surefoot.guard.payload.payload_estimator import PayloadEstimator
from surefoot.guard.payload.weight_watch import WeightWatch
from surefoot.guard.people.people_estimator import PeopleEstimator
from surefoot.guard.rules.carry import carry_bounds
from surefoot.guard.rules.feet import foot_bounds, slip_ceiling_bounds
from surefoot.guard.rules.ground import GroundRules
from surefoot.guard.rules.health import sensor_bounds
from surefoot.guard.rules.intersection import Intersection
from surefoot.guard.rules.loaded import LoadedRules
from surefoot.guard.rules.obstacles import map_bounds, obstacle_bounds
from surefoot.guard.rules.payload import payload_bounds, weight_bounds
from surefoot.guard.rules.people import PeopleRules, fall_bounds
from surefoot.guard.rules.robot import NO_POSITION, localisation_bounds, runaway_bounds
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.state.doubt import Doubt
from surefoot.guard.terrain.obstacle_watch import ObstacleWatch
from surefoot.guard.terrain.terrain_estimator import TerrainEstimator

END_WALK_FRESH_NS = to_ns(1.0)
"""An older request to end the walk is ignored, since the operator cannot have known of the slips after it."""


class Learner(Protocol):
    """An estimator that carries what it has learnt across a restart."""

    def snapshot(self) -> dict[str, Any]: ...

    def restore(self, saved: dict[str, Any]) -> None: ...


class Stages:
    """Each estimator is built when it is first named, so a survey of the feet builds no model of the arms."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.schedule = Schedule()
        self.bounds = Intersection(setup)
        self.findings: list[object] = []
        """Frozen records made on this tick, for the log. Each names the stamps of the samples behind it."""
        self._walk_ended_ns: int | None = None
        self.sensor_stops: tuple[Bound, ...] = ()
        self._heeded: HealthView | None = None
        self._carrying = False
        self._down = DownWatch(setup.robot.controller.com_height_m)
        self._ground_rules = GroundRules(setup)
        self._people_rules = PeopleRules(setup)
        self._loaded_rules = LoadedRules(setup)
        self._obstacles = ObstacleWatch(setup) if setup.robot.sensors.lidar else None
        self._map = MapWatch(setup, setup.site.map, self.schedule) if setup.site.map else None

    @cached_property
    def health(self) -> SensorMonitor:
        return SensorMonitor(self.setup.body, self.setup.policy)

    @cached_property
    def localiser(self) -> Localiser:
        setup = self.setup
        attended = setup.mode is not Mode.SHADOW
        return Localiser(
            setup.robot.sensors.localisation, setup.policy.localisation, setup.site.start, attended
        )

    @cached_property
    def stops(self) -> StopWatch:
        return StopWatch(self.setup)

    @cached_property
    def feet(self) -> FeetEstimator:
        return FeetEstimator(self.setup, self.schedule)

    @cached_property
    def terrain(self) -> TerrainEstimator:
        return TerrainEstimator(self.setup, self.schedule)

    @cached_property
    def people(self) -> PeopleEstimator:
        return PeopleEstimator(self.setup, self.schedule)

    @cached_property
    def payload(self) -> PayloadEstimator | BorneLoadEstimator | None:
        if self.setup.robot.hold:
            return BorneLoadEstimator(self.setup, self.schedule)
        return PayloadEstimator(self.setup, self.schedule) if self.setup.robot.hands else None

    @cached_property
    def weight(self) -> WeightWatch:
        return WeightWatch(self.setup)

    @cached_property
    def carry(self) -> CarryEstimator:
        return CarryEstimator(self.setup, self.schedule)

    def learners(self) -> dict[str, Learner]:
        """By their keys in a snapshot."""
        learners: dict[str, Learner | None] = {
            "stops": self.stops,
            "feet": self.feet,
            "terrain": self.terrain,
            "people": self.people,
            "payload": self.payload,
            "weight": self.weight,
            "carry": self.carry,
        }
        return {name: learner for name, learner in learners.items() if learner}

    def begin(self, frame: Frame) -> None:
        self.findings = []
        self.schedule.begin(frame)
        if frame.operator is not None and frame.operator.action is OperatorAction.END_WALK:
            self._end_walk(frame.t_ns, frame.operator)

    def _end_walk(self, t_ns: int, act: OperatorSample) -> None:
        """A request acts once, however many frames repeat it."""
        if act.t_ns == self._walk_ended_ns or not abs(t_ns - act.t_ns) <= END_WALK_FRESH_NS:
            return
        self._walk_ended_ns = act.t_ns
        self.feet.end_walk()
        self.terrain.end_walk()
        self.findings.append(WalkEnded(t_ns, act.note))

    def step_health(
        self, frame: Frame, state: BodyState, compare: Compare, payload: PayloadView, is_falling: bool
    ) -> Frame:
        """Returns the frame without the samples that may not be believed. `state` is that of the tick before."""
        monitor = self.health
        frame = monitor.step(frame, state, compare)
        view = monitor.view
        if view is not self._heeded:
            self.findings += monitor.findings
            self._heed(self._down.blinded(view), frame.t_ns, state)
        if changed := self._down.update(frame.t_ns, state, is_falling, view):
            self._heed(changed, frame.t_ns, state)
        if view is not self._heeded or payload.held != self._carrying:
            self._heeded = view
            self._carrying = payload.held
            self.sensor_stops = sensor_bounds(view, payload.held, self.setup.mode)
        return frame

    def _heed(self, health: HealthView, t_ns: int, state: BodyState) -> None:
        self.feet.heed(health, t_ns, state, self.findings)
        if health.doubted_since_ns is not None:
            self.terrain.retract(health.doubted_since_ns)

    def step_position(self, frame: Frame, state: BodyState, doubt: Doubt) -> SitePosition:
        localiser = self.localiser
        if localiser.update(frame, state, doubt, self.findings):
            self.bounds.set("localisation", localisation_bounds(localiser.position))
            self.health.hear_localiser(localiser.position)
        return localiser.position

    def step_stops(
        self, frame: Frame, state: BodyState, position: SitePosition, limits: Limits | None
    ) -> None:
        if self.stops.update(frame.t_ns, state, position, limits, frame.operator, self.findings):
            self.bounds.set("runaway", runaway_bounds(self.stops.runaway, self.setup.robot))

    def step_feet(self, frame: Frame, state: BodyState, intent: Intent, terrain: TerrainView) -> FeetView:
        if review := self.feet.update(frame, state, intent, terrain.underfoot, self.findings):
            self.bounds.set("feet", foot_bounds(review, terrain, self.setup))
        return self.feet.view

    def step_terrain(
        self,
        frame: Frame,
        state: BodyState,
        position: SitePosition,
        hints: Hints,
        feet: FeetView,
        payload: PayloadView,
        carry: CarryView,
    ) -> TerrainView:
        terrain = self.terrain
        if not terrain.update(frame, state, position, feet, payload, self.findings):
            return terrain.view
        nearby = terrain.survey(frame.t_ns, state, hints, self.findings)
        # Without a position the robot stops, and the ground's bounds stay as they were where it was last known.
        if nearby is None:
            least_mu = min((mu for _, mu in feet.ceilings), default=math.inf)
            self.bounds.set("position", (NO_POSITION, *slip_ceiling_bounds(least_mu, self.setup)))
        else:
            self.bounds.set("position", ())
            bounds, terms = self._ground_rules.apply(nearby, feet, payload, hints, frame.torque_scale)
            self.bounds.set("ground", bounds)
            terrain.publish(frame.t_ns, state, nearby, terms, feet, carry, self.findings)
        return terrain.view

    def area_outlook(self, t_ns: int, index: int, hints: Hints, payload: PayloadView) -> AreaOutlook:
        return self._ground_rules.area_outlook(self.terrain.area_view(t_ns, index, hints.forecast), payload)

    def step_people(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        feet: FeetView,
        terrain: TerrainView,
        payload: PayloadView,
        carry: CarryView,
        limits: Limits | None,
    ) -> PeopleView:
        people = self.people
        if not people.is_due(frame):
            return people.view
        if encounter := people.update(frame, state, feet, terrain):
            arrangement = self._people_rules.apply(encounter, people.view, state, terrain, payload, limits)
            self.bounds.set("people", arrangement.bounds)
            self.findings += arrangement.findings
            people.publish(encounter, arrangement.mode, arrangement.hand_over, arrangement.must_stand)
        people.watch_for_falls(state, hints, feet, terrain, payload, carry, self.findings)
        self.bounds.set("fall", fall_bounds(people.view))
        return people.view

    def step_obstacles(
        self, frame: Frame, state: BodyState, terrain: TerrainView, limits: Limits | None
    ) -> None:
        if self._obstacles and (obstacles := self._obstacles.update(frame, state, terrain.position)):
            self.bounds.set("obstacles", obstacle_bounds(obstacles, terrain, limits, self.setup.robot))

    def step_map(
        self,
        frame: Frame,
        state: BodyState,
        position: SitePosition,
        terrain: TerrainView,
        payload: PayloadView,
        limits: Limits | None,
    ) -> None:
        if self._map and (mapped := self._map.update(frame.t_ns, state, position)):
            self.bounds.set("map", map_bounds(mapped, terrain, payload, limits, self.setup))

    def step_payload(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        grasp: Grasp,
        terrain: TerrainView,
        people: PeopleView,
        carry: CarryView,
    ) -> PayloadView:
        payload = self.payload
        if self.weight.update(state, payload is not None and payload.view.held, self.findings):
            self.bounds.set("weight", weight_bounds(self.weight.unexplained_kg))
        if payload is None:
            return _NO_HANDS
        if status := payload.update(frame, state, hints, grasp, terrain, people, carry, self.findings):
            self.bounds.set("payload", payload_bounds(status))
        return payload.view

    def step_carry(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        grasp: Grasp,
        terrain: TerrainView,
        people: PeopleView,
        payload: PayloadView,
        limits: Limits | None,
    ) -> CarryView:
        carry = self.carry
        if status := carry.update(
            frame, state, hints, grasp, terrain, people, payload, limits, self.findings
        ):
            loaded = self._loaded_rules.apply(status.burden) if status.burden else None
            self.bounds.set("carry", carry_bounds(status, loaded, terrain, self.setup))
            carry.publish(frame.t_ns, status, loaded, state, hints, terrain, people, payload, self.findings)
        return carry.view


_NO_HANDS = PayloadView()
