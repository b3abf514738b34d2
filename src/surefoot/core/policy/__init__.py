"""The policy: every threshold that a safety engineer may set. An empty file gives the defaults."""

from os import PathLike
from pathlib import Path

from surefoot.core.files.description import Description, NonNegative, Positive, Section, load
from surefoot.core.kinds import Condition
from surefoot.core.policy.carry import CarryPolicy
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.policy.localisation import LocalisationPolicy
from surefoot.core.policy.payload import PayloadPolicy
from surefoot.core.policy.people import PeoplePolicy
from surefoot.core.policy.terrain import TerrainPolicy


class GuardPolicy(Section):
    limits_lifetime_s: Positive = 0.05
    """How long a tick's limits hold."""
    stale_after_s: Positive = 0.04
    """A stream is stale once it is this much later than its rate and latency explain."""
    recovery_s: Positive = 2.0
    """A sensor that has failed must give good samples for this long before the limits come back."""
    drift_m: Positive = 0.3
    """A robot that strays this far from where it halted has run away."""
    hold_mps: NonNegative = 0.1
    """The fastest command that may hold a robot's place, where its walking trials showed that to work."""
    commissioning_speed_mps: Positive = 0.3
    """The cap on speed in commissioning."""
    commissioning_braking_mps2: Positive = 0.5
    """The braking assumed in commissioning, and in shadow mode where no trial gives one."""
    commissioning_mu: Positive = 0.15
    """The friction assumed in commissioning, where no trial gives one."""
    commissioning_frozen_mu: Positive = 0.04
    """The same, where the ground is or may be frozen: wet ice's 0.06, over the safety factor."""

    def untried_mu(self, condition: Condition) -> float:
        if condition in (Condition.FROZEN, Condition.FROZEN_POSSIBLE):
            return min(self.commissioning_mu, self.commissioning_frozen_mu)
        return self.commissioning_mu


class Policy(Description):
    guard: GuardPolicy = GuardPolicy()
    """Timing, and the caps of commissioning."""
    localisation: LocalisationPolicy = LocalisationPolicy()
    """When the position fix is trusted."""
    feet: FeetPolicy = FeetPolicy()
    """What each foot measures."""
    terrain: TerrainPolicy = TerrainPolicy()
    """Depth, surface condition, footholds and speed."""
    payload: PayloadPolicy = PayloadPolicy()
    """Weighing, and a load's own motion."""
    carry: CarryPolicy = CarryPolicy()
    """The grasp, heat, posture and release."""
    people: PeoplePolicy = PeoplePolicy()
    """Tracks, separation, contact and falls."""


def load_policy(path: str | PathLike[str] | None) -> Policy:
    return Policy() if path is None else load(Policy, Path(path))
