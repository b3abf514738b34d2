"""Runs one subject of the guard, its estimator and its rules, on views that a test makes up."""

from dataclasses import dataclass, field, replace

from surefoot.core.frame import Hints, Intent
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.rules.intersection import SUBJECTS
from surefoot.guard.stages import Stages


@dataclass
class Given:
    """What a subject is given. `Subject.step` puts that subject's own view back here."""

    state: object
    hints: Hints = field(default_factory=Hints)
    intent: Intent = field(default_factory=Intent)
    feet: FeetView = field(default_factory=FeetView)
    terrain: TerrainView = field(default_factory=TerrainView)
    people: PeopleView = field(default_factory=PeopleView)
    payload: PayloadView = field(default_factory=PayloadView)
    carry: CarryView = field(default_factory=CarryView)
    position: SitePosition | None = None
    """By default the world frame is the site's, with the state's σ."""
    limits: object = None
    findings: list = field(default_factory=list)


class Subject:
    def __init__(self, name, setup):
        self.name = name
        self.stages = Stages(setup)
        self.estimator = getattr(self.stages, name, None)
        self.bounds = ()

    def step(self, frame, now, busy=None):
        """Its bounds: one tuple until one changes. With `busy`, jobs take turns: True gives a scan the tick."""
        stages, grasp = self.stages, now.intent.grasp
        stages.findings = now.findings
        if busy is not None:
            stages.schedule.begin(replace(frame, people="scan") if busy else frame)
        common = (frame, now.state, now.hints)
        match self.name:
            case "feet":
                now.feet = stages.step_feet(frame, now.state, now.intent, now.terrain)
            case "terrain":
                position = now.position or SitePosition(sigma_m=now.state.sigma_position_m)
                now.terrain = stages.step_terrain(
                    frame, now.state, position, now.hints, now.feet, now.payload, now.carry
                )
            case "people":
                now.people = stages.step_people(
                    *common, now.feet, now.terrain, now.payload, now.carry, now.limits
                )
            case "obstacles":
                stages.step_obstacles(frame, now.state, now.terrain, now.limits)
            case "payload":
                now.payload = stages.step_payload(*common, grasp, now.terrain, now.people, now.carry)
            case "carry":
                now.carry = stages.step_carry(
                    *common, grasp, now.terrain, now.people, now.payload, now.limits
                )
        bounds = tuple(bound for subject in SUBJECTS for bound in stages.bounds[subject])
        if bounds != self.bounds:
            self.bounds = bounds
        return self.bounds
