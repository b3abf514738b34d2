"""Who sets the limits in a run. All but `measured` exist only to be compared against."""

from enum import StrEnum
from typing import Protocol

from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.units import to_ns
from surefoot.guard.guard import Guard
from surefoot.guard.intersection import intersect
from surefoot.guard.own_bounds import EMERGENCY_STOP, controller_bound
from surefoot.model.body import Body
from surefoot.sim.scenario import Staging
from surefoot.state.estimator import StateEstimator


class Strategy(StrEnum):
    MEASURED = "measured"
    NONE = "none"


class Limiter(Protocol):
    @property
    def state(self) -> BodyState: ...

    @property
    def findings(self) -> list[object]: ...

    def step(self, frame: Frame) -> Limits: ...


class Unguarded:
    """The base estimate, and no limit but what the robot can do and the emergency stop."""

    def __init__(self, staging: Staging) -> None:
        self._estimator = StateEstimator(Body(staging.robot, staging.site.gravity_mps2))
        own = controller_bound(staging.robot)
        self._decided = (intersect([own]), intersect([EMERGENCY_STOP, own]))
        self._lifetime_ns = to_ns(staging.scenario.policy.guard.limits_lifetime_s)
        self.state = self._estimator.step(Frame(t_ns=0))
        self.findings: list[object] = []

    def step(self, frame: Frame) -> Limits:
        self.state = self._estimator.step(frame)
        until_ns = frame.t_ns + self._lifetime_ns
        return Limits(t_ns=frame.t_ns, valid_until_ns=until_ns, **self._decided[frame.emergency_stop])


def limiter(strategy: Strategy, staging: Staging) -> Limiter:
    if strategy is Strategy.NONE:
        return Unguarded(staging)
    scenario = staging.scenario
    return Guard(staging.robot, staging.site, scenario.policy, staging.admitted, scenario.mode)
