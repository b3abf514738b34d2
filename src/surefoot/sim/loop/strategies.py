"""Who sets the limits in a run. All but `measured` exist only to be compared against."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Protocol

from surefoot.core.bound import Bound
from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, Hints, Intent
from surefoot.core.kinds import GroundClass
from surefoot.core.limits import Limits
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import LoadedModel
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import to_ns
from surefoot.guard.guard import Guard
from surefoot.guard.localisation.localiser import Localiser
from surefoot.guard.people.people_estimator import PeopleEstimator
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.baselines import constant_speed_bound, softness_bound
from surefoot.guard.rules.governor import GroundConditions, SpeedGovernor
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.people import PeopleRules
from surefoot.guard.rules.robot import EMERGENCY_STOP, controller_bound
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.zones import ZoneAtlas
from surefoot.sim.loop.believer import (
    BelievedLoad,
    Believer,
    CarefulBeliever,
    softest_n_per_m,
)
from surefoot.sim.scenarios.scenario import SLOW_RANGE_MPS, Staging

SLOW_N_PER_M = 25_000.0
"""The stiffness that `slow` takes all ground to have, when it is given one speed."""


class Strategy(StrEnum):
    MEASURED = "measured"
    """The guard sets the limits."""
    LABEL = "label"
    """The guard's rules and trials run on the surface label, the forecast and the manifest. By default the ground
    is taken as rigid and a load as harmless. With `careful_label`, a labelled ground is as soft as its trials
    admit, the manifest's load needs its own trials, and nothing is dropped.
    """
    SLOW = "slow"
    """With `slow_mps`, one speed, in the gait that reaches it on the least friction, with feet set for ground of 25
    kN/m. It models the manifest's mass, and refuses nothing. Without `slow_mps`, the lowest limits of the course's
    zones hold throughout.
    """
    NONE = "none"
    """The limits are what the robot can do."""


class Limiter(Protocol):
    @property
    def state(self) -> BodyState: ...

    @property
    def position(self) -> SitePosition: ...

    @property
    def findings(self) -> list[object]: ...

    def step(self, frame: Frame) -> Limits: ...


class Unguarded:
    """The base estimate and the position, the emergency stop, and constant bounds on top of what the robot can do."""

    def __init__(self, staging: Staging, body: Body, bounds: Sequence[Bound] = ()) -> None:
        start = staging.site.start
        sensor = staging.robot.sensors.localisation
        self._estimator = StateEstimator(body, start)
        self._localiser = Localiser(sensor, staging.scenario.policy.localisation, start, attended=False)
        self.position = self._localiser.position
        self._own = [*bounds, controller_bound(staging.robot)]
        self._decide(())
        self._lifetime_ns = to_ns(staging.scenario.policy.guard.limits_lifetime_s)
        self.state = self._estimator.step(Frame(t_ns=0))
        self.findings: list[object] = []
        self._model: LoadedModel | None = None

    def step(self, frame: Frame) -> Limits:
        model = self._model
        self.state = self._estimator.step(frame, shares=model.shares if model else ())
        self.findings = []
        self._localiser.update(frame, self.state, self._estimator.drift.doubt, self.findings)
        self.position = self._localiser.position
        self._review(frame)
        until_ns = frame.t_ns + self._lifetime_ns
        decided = self._decided[frame.emergency_stop]
        return Limits(t_ns=frame.t_ns, valid_until_ns=until_ns, loaded_model=model, **decided)

    def _review(self, frame: Frame) -> None:
        """With the new state, and before the limits are made."""

    def _decide(self, more: Sequence[Bound]) -> None:
        self._decided = (intersect([*more, *self._own]), intersect([EMERGENCY_STOP, *more, *self._own]))


class Slow(Unguarded):
    """Constant bounds, and the guard's own for people.

    It models the manifest's mass, since a load that is not modelled at all would fell it at any speed.
    """

    def __init__(self, staging: Staging, body: Body, bounds: Sequence[Bound]) -> None:
        super().__init__(staging, body, bounds)
        scenario = staging.scenario
        setup = Setup(staging.robot, staging.site, scenario.policy, staging.admitted, scenario.mode, body)
        self._load = BelievedLoad(staging.robot, may_drop=False)
        self._hints = Hints()
        self._intent = Intent()
        self._people = PeopleEstimator(setup, Schedule())
        self._people_rules = PeopleRules(setup)
        self._reaction_s = staging.robot.controller.reaction_s
        self._near: tuple[Bound, ...] = ()
        self._limits: Limits | None = None
        self._atlas = ZoneAtlas(staging.site)
        attestor = SurfaceConditionAttestor(self._atlas.areas, None, scenario.policy.terrain.condition, 0)
        self._surroundings = MappedSurroundings(self._atlas, attestor)

    def step(self, frame: Frame) -> Limits:
        self._hints = frame.hints or self._hints
        self._intent = frame.intent or self._intent
        self._load.update(frame.t_ns, self._intent.grasp, self._hints.manifest)
        self._model = self._load.payload.loaded_model
        self._limits = super().step(frame)
        return self._limits

    def _review(self, frame: Frame) -> None:
        people = self._people
        if not people.is_due(frame):
            return
        self._atlas.position = self.position
        terrain = TerrainView(
            here=self._surroundings.footing(*self.state.position_m[:2].tolist()),
            braking_mps2=self._decided[False]["acceleration_mps2"],
            latency_s=self._reaction_s,
            surroundings=self._surroundings,
            position=self.position,
        )
        if encounter := people.update(frame, self.state, FeetView(), terrain):
            seen = (encounter, people.view, self.state, terrain, self._load.payload, self._limits)
            arrangement = self._people_rules.apply(*seen)
            people.publish(encounter, arrangement.mode, arrangement.hand_over, arrangement.must_stand)
            self.findings += arrangement.findings
            if arrangement.bounds != self._near:
                self._near = arrangement.bounds
                self._decide(arrangement.bounds)


def constant_bounds(staging: Staging, mass_kg: float) -> list[Bound]:
    """Those of every zone of the course at once, each at the softest that is admitted on its ground."""
    robot, site, policy = staging.robot, staging.site, staging.scenario.policy
    governor = SpeedGovernor(robot, mass_kg, site, policy, staging.admitted, staging.scenario.mode)
    weight_n = mass_kg * site.gravity_mps2
    bounds: list[Bound] = []
    for zone in site.zones:
        softest = softest_n_per_m(staging.admitted, zone.ground, zone.condition)
        stiffness = softest if softest < math.inf else None
        bounds += governor.allow(
            GroundConditions(zone.ground, (zone.condition,), stiffness, zone.slope_deg, zone.step_m)
        ).bounds
        bounds.append(softness_bound(robot, policy, weight_n, softest, zone.ground is GroundClass.SNOW))
    return bounds


def bounds_for_speed(staging: Staging, mass_kg: float, speed_mps: float) -> list[Bound]:
    """The gait that reaches this speed on the least friction, with feet that are ready for soft ground."""
    robot, site, policy = staging.robot, staging.site, staging.scenario.policy
    walker = SpeedGovernor(robot, mass_kg, site, policy, staging.admitted, staging.scenario.mode).walker
    steps = constant_speed_bound(speed_mps, walker, robot.controller.mu, site.gravity_mps2)
    return [steps, softness_bound(robot, policy, mass_kg * site.gravity_mps2, SLOW_N_PER_M, snow=False)]


def at_slow_speed(staging: Staging, speed_mps: float) -> Staging:
    """With this as the one speed of `slow`, whatever the scenario says."""
    low, high = SLOW_RANGE_MPS
    if not low <= speed_mps <= high:
        raise InputError(f"{speed_mps} does not fit", f"Give {low} to {high:g} m/s.", place="--slow-speed")
    baselines = staging.scenario.baselines.model_copy(update={"slow_mps": speed_mps})
    return replace(staging, scenario=staging.scenario.model_copy(update={"baselines": baselines}))


def limiter(strategy: Strategy, staging: Staging) -> Limiter:
    scenario = staging.scenario
    if strategy in (Strategy.MEASURED, Strategy.LABEL):
        believer = CarefulBeliever if scenario.baselines.careful_label else Believer
        kind = Guard if strategy is Strategy.MEASURED else believer
        return kind(staging.robot, staging.site, scenario.policy, staging.admitted, scenario.mode)
    body = Body(staging.robot, staging.site.gravity_mps2)
    if strategy is Strategy.NONE:
        return Unguarded(staging, body)
    if speed_mps := scenario.baselines.slow_mps:
        return Slow(staging, body, bounds_for_speed(staging, body.mass_kg, speed_mps))
    return Slow(staging, body, constant_bounds(staging, body.mass_kg))
