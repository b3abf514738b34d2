"""What the guard's stages are given: the fixed set-up, and what is known on this tick."""

from dataclasses import dataclass, field

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Hints, Intent
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.policy import Policy
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.state import BodyState, ContactAdvice
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.physics.model.body import Body
from surefoot.guard.turns import Turns


@dataclass(frozen=True, slots=True)
class Setup:
    robot: Robot
    site: Site
    policy: Policy
    admitted: AdmittedSet
    mode: Mode
    body: Body
    """The robot's model, which the state estimator poses before the stages run. Stages only read it."""


@dataclass(slots=True)
class Situation:
    """Each stage replaces its own view. That of a later stage is one tick old."""

    state: BodyState
    hints: Hints = field(default_factory=Hints)
    intent: Intent = field(default_factory=Intent)
    feet: FeetView = field(default_factory=FeetView)
    terrain: TerrainView = field(default_factory=TerrainView)
    people: PeopleView = field(default_factory=PeopleView)
    payload: PayloadView = field(default_factory=PayloadView)
    carry: CarryView = field(default_factory=CarryView)
    advice: tuple[ContactAdvice, ContactAdvice] = (ContactAdvice(), ContactAdvice())
    """From the feet to the base filter."""
    turns: Turns = field(default_factory=Turns)
    limits: Limits | None = None
    """Those of the tick before."""
    findings: list[object] = field(default_factory=list)
    """Frozen records made on this tick, for the log. Each names the stamps of the samples behind it."""
