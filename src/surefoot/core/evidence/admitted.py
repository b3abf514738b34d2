"""Trial records, and the admitted set: the only source of a limit that lets the robot move."""

from collections.abc import Iterable
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import AwareDatetime, Field

from surefoot.core.evidence.change_set import Approval, SignatureText
from surefoot.core.evidence.key import Key, Sky, TrialKind, key_of
from surefoot.core.files.description import (
    Description,
    Fraction,
    NonNegative,
    Positive,
    Section,
    load,
    locate,
    validate,
)
from surefoot.core.files.digest import Sha256
from surefoot.core.files.values import over_signed
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.quantity import Origin
from surefoot.core.robot import Robot
from surefoot.core.site import Site

Band = tuple[NonNegative, NonNegative]


class Trial(Section):
    origin: Origin
    trials: int = 0
    """How many repetitions stand behind the record."""
    note: str = ""
    logs: tuple[Sha256, ...] = ()
    """The tables and logs that it was worked out from."""
    key: Key | None = None
    """Given in an admitted set where the set's own key does not give it, as for a record older than a sensor."""


class FrictionTrial(Trial):
    ground: GroundClass
    condition: Condition
    mu_p05: Positive
    """The 5th percentile of friction at slip onset, before the safety factor."""
    creep_band_m: Positive | None = None


class WalkTrial(Trial):
    """What the robot was shown to do on one ground, empty or with one band of loads."""

    ground: GroundClass
    conditions: tuple[Condition, ...]
    min_stiffness_n_per_m: Positive | None = None
    """The softest ground that it covers. None covers FIRM ground alone."""
    payload_class: PayloadClass | None = None
    """The class of the load that was carried. None for the empty robot."""
    mass_band_kg: Band = (0.0, 0.0)
    offset_band_m: Band = (0.0, 0.0)
    """The horizontal distance of the payload's centre of mass from the pelvis."""
    speed_mps: Positive
    braking_mps2: Positive
    slope_deg: NonNegative = 0.0
    step_m: NonNegative = 0.0
    """The highest curb or stair that it covers, up and down."""
    holds_station: bool = False
    """After each stop, the velocity filter held the robot's place."""


class DropTrial(Trial):
    """How far one class and band of loads bounced and slid when dropped."""

    payload_class: PayloadClass
    mass_band_kg: Band
    height_m: Positive
    """The highest drop."""
    restitution: Fraction
    """The highest seen."""
    sliding_friction: Positive
    """The lowest seen."""


class CheckTrial(Trial):
    """A trial that sets no limit: it shows that an estimator or a reaction works."""

    kind: TrialKind
    ground: GroundClass | None = None
    condition: Condition | None = None
    sky: Sky | None = None
    mass_kg: NonNegative = 0.0
    """The heaviest load that the trial covers."""
    step_m: NonNegative = 0.0
    released: bool = False
    """Whether the load was let go, in a loaded fall."""


class Attestation(Trial):
    """The signed word of an outside system, such as a fleet's canary."""

    name: str
    statement: str
    signature: SignatureText


AnyTrial = FrictionTrial | WalkTrial | DropTrial | CheckTrial | Attestation
GROUPS: dict[str, type[AnyTrial]] = {
    "friction": FrictionTrial,
    "walks": WalkTrial,
    "drops": DropTrial,
    "checks": CheckTrial,
    "attestations": Attestation,
}
"""The list of an admitted set that holds each type."""


class Refusal(Section):
    """Why the gates did not pass a walking trial."""

    ground: GroundClass
    condition: Condition
    payload_class: PayloadClass | None
    reason: str
    outdoors_only: bool = False
    """The trial still holds in the site's indoor zones."""


class AdmittedSet(Description):
    """The records for one robot at one site, under the fields of their `Key`."""

    robot: str
    sensor_suite: str = ""
    sole_material: str
    end_effector: str = ""
    controller: str
    gravity_mps2: Positive
    site: str
    parts: dict[str, str] | None = None
    friction: tuple[FrictionTrial, ...] = ()
    walks: tuple[WalkTrial, ...] = ()
    drops: tuple[DropTrial, ...] = ()
    checks: tuple[CheckTrial, ...] = ()
    attestations: tuple[Attestation, ...] = ()
    approval: Approval | None = None
    """The change set that put these records in force."""
    read_at: AwareDatetime | None = None
    """When a set that expires was read. The guard reads no clock, so it judges the expiry by this."""
    refusals: tuple[Refusal, ...] = Field((), exclude=True)
    protected_only: tuple[WalkTrial, ...] = Field((), exclude=True)
    """The walks that hold only in a zone with fall protection. The gates fill in these two."""

    @classmethod
    def empty(cls, robot: Robot, site: Site) -> Self:
        return cls(**key_of(robot, site).model_dump())

    @property
    def key(self) -> Key:
        return Key(**{name: getattr(self, name) for name in Key.model_fields})

    @property
    def records(self) -> tuple[AnyTrial, ...]:
        return (*self.friction, *self.walks, *self.drops, *self.checks, *self.attestations)

    def holding(self, trials: Iterable[AnyTrial]) -> Self:
        """A copy of this set that has these records in place of its own."""
        given = list(trials)
        groups = {name: tuple(t for t in given if isinstance(t, kind)) for name, kind in GROUPS.items()}
        return self.model_copy(update=groups)

    def read_now(self) -> Self:
        expires = self.approval and self.approval.change.expires
        return self.model_copy(update={"read_at": datetime.now(UTC) if expires else None})

    def policy_with(self, given: Policy) -> Policy:
        """The policy in force: the signed one, under whatever keys `given` sets. The gates judge those keys."""
        if self.approval is None or self.approval.change.policy is None:
            return given
        return validate(Policy, over_signed(given, self.approval.change.policy), "the signed policy")

    def refusal(self, ground: GroundClass, condition: Condition, payload_class: PayloadClass | None) -> str:
        """Why the gates took out a trial for this going. Empty if they took none out."""
        return self._first(ground, condition, payload_class, outdoors_only=False)

    def outdoor_refusal(self, ground: GroundClass, condition: Condition) -> str:
        """Why a trial that holds in indoor zones does not hold in the others."""
        return self._first(ground, condition, None, outdoors_only=True)

    def _first(self, *going: object, outdoors_only: bool) -> str:
        found = (
            each.reason
            for each in self.refusals
            if (each.ground, each.condition, each.payload_class) == going
            and each.outdoors_only == outdoors_only
        )
        return next(found, "")

    def friction_for(self, ground: GroundClass, condition: Condition) -> FrictionTrial | None:
        """The lowest record for that ground and condition."""
        found = (trial for trial in self.friction if trial.ground is ground and trial.condition is condition)
        return min(found, key=lambda trial: trial.mu_p05, default=None)


def load_admitted(name: str | PathLike[str], beside: Path | None = None) -> AdmittedSet:
    """A built-in admitted set by name, or a YAML file."""
    return load(AdmittedSet, locate(name, "admitted", beside)).read_now()
