"""Who sets the limits in a run. All but `measured` exist only to be compared against."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from surefoot.balance.governor import Going, SpeedGovernor
from surefoot.core.bound import Bound
from surefoot.core.frame import Frame
from surefoot.core.kinds import GroundClass
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.units import to_ns
from surefoot.ground.cop_authority import stiffness_authority
from surefoot.ground.foothold_shaper import swing_clearance
from surefoot.guard.guard import Guard
from surefoot.guard.intersection import intersect
from surefoot.guard.own_bounds import EMERGENCY_STOP, controller_bound
from surefoot.model.body import Body
from surefoot.sim.believer import Believer
from surefoot.sim.scenario import Staging
from surefoot.state.estimator import StateEstimator


class Strategy(StrEnum):
    MEASURED = "measured"
    LABEL = "label"
    SLOW = "slow"
    NONE = "none"


class Limiter(Protocol):
    @property
    def state(self) -> BodyState: ...

    @property
    def findings(self) -> list[object]: ...

    def step(self, frame: Frame) -> Limits: ...


class Unguarded:
    """The base estimate, the emergency stop, and constant bounds on top of what the robot can do."""

    def __init__(self, staging: Staging, body: Body, bounds: Sequence[Bound] = ()) -> None:
        self._estimator = StateEstimator(body)
        own = [*bounds, controller_bound(staging.robot)]
        self._decided = (intersect(own), intersect([EMERGENCY_STOP, *own]))
        self._lifetime_ns = to_ns(staging.scenario.policy.guard.limits_lifetime_s)
        self.state = self._estimator.step(Frame(t_ns=0))
        self.findings: list[object] = []

    def step(self, frame: Frame) -> Limits:
        self.state = self._estimator.step(frame)
        until_ns = frame.t_ns + self._lifetime_ns
        return Limits(t_ns=frame.t_ns, valid_until_ns=until_ns, **self._decided[frame.emergency_stop])


def constant_bounds(staging: Staging, mass_kg: float) -> list[Bound]:
    """Those of every zone of the course at once, each at the softest that is admitted on its ground."""
    robot, site, policy = staging.robot, staging.site, staging.scenario.policy
    governor = SpeedGovernor(robot, mass_kg, site, policy, staging.admitted, staging.scenario.mode)
    weight_n, sole_m = mass_kg * site.gravity_mps2, (robot.soles.length_m, robot.soles.width_m)
    bounds: list[Bound] = []
    for zone in site.zones:
        trials = (trial for trial in staging.admitted.walks if trial.ground is zone.ground)
        softest = min(
            (
                t.min_stiffness_n_per_m or math.inf
                for t in trials
                if zone.condition in t.conditions and not t.payload_class
            ),
            default=math.inf,
        )
        stiffness = softest if softest < math.inf else None
        bounds += governor.allow(
            Going(zone.ground, (zone.condition,), stiffness, zone.slope_deg, zone.step_m)
        ).bounds
        authority = stiffness_authority(softest, sole_m, weight_n, policy.feet.authority)
        clearance = swing_clearance(
            weight_n / softest, zone.ground is GroundClass.SNOW, policy.terrain.footholds
        )
        bounds.append(Bound("softest", cop_m=(authority, authority), swing_clearance_m=clearance))
    return bounds


def limiter(strategy: Strategy, staging: Staging) -> Limiter:
    scenario = staging.scenario
    if strategy in (Strategy.MEASURED, Strategy.LABEL):
        kind = Guard if strategy is Strategy.MEASURED else Believer
        return kind(staging.robot, staging.site, scenario.policy, staging.admitted, scenario.mode)
    body = Body(staging.robot, staging.site.gravity_mps2)
    return Unguarded(
        staging, body, constant_bounds(staging, body.mass_kg) if strategy is Strategy.SLOW else ()
    )
