"""Runs the guard's own state estimator and feet estimator over a log's body columns."""

from collections.abc import Callable, Iterable

from surefoot.analysis.survey.table_survey import NO_ZONE, SurveyFindings, numbered
from surefoot.core.frame import Frame, Intent
from surefoot.core.records.feet import Step
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import Footing
from surefoot.core.robot.sensors import Localisation
from surefoot.guard.feet.feet_estimator import FeetEstimator
from surefoot.guard.localisation.localiser import Localiser
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.terrain.zones import ZoneAtlas

ZONE_TICKS = 10
"""How many frames pass between looks at which zone each foot is in."""


def survey_body(
    setup: Setup,
    frames: Iterable[Frame],
    told: Callable[[int], None] = lambda _: None,
    watch: Callable[[BodyState], None] = lambda _: None,
) -> SurveyFindings:
    """Each zone counts as being in the condition that the site last attested."""
    estimator = StateEstimator(setup.body, setup.site.start, setup.policy.guard.stale_after_s)
    feet = FeetEstimator(setup, Schedule())
    atlas = ZoneAtlas(setup.site) if setup.site.zones else None
    sensor = setup.robot.sensors.localisation or Localisation()
    localiser = Localiser(sensor, setup.policy.localisation, setup.site.start, attended=False)
    intent = Intent()
    underfoot = (Footing(), Footing())
    findings: list[object] = []
    steps: list[Step] = []
    t_ns = 0
    for tick, frame in enumerate(frames):
        t_ns = frame.t_ns
        state = estimator.step(frame, feet.advice)
        intent = frame.intent or intent
        if atlas and localiser.update(frame, state, estimator.drift.doubt, []):
            atlas.position = localiser.position
        if atlas and tick % ZONE_TICKS == 0 and state.valid:
            left, right = (_footing(atlas, x, y) for x, y, _ in state.sole_positions_m.tolist())
            underfoot = (left, right)
        feet.update(frame, state, intent, underfoot, findings)
        watch(state)
        if findings:
            steps += [finding for finding in findings if isinstance(finding, Step)]
            findings.clear()
            told(len(steps))
    feet.finish(findings)
    steps += [finding for finding in findings if isinstance(finding, Step)]
    traction = feet.traction.bounds(t_ns) if atlas else ()
    weight_n = setup.body.mass_kg * setup.body.gravity_mps2
    return SurveyFindings(tuple(numbered(steps)), traction or (feet.traction.bound(NO_ZONE, t_ns),), weight_n)


def _footing(atlas: ZoneAtlas, x: float, y: float) -> Footing:
    inside = atlas.near(x, y, 0.0)
    zone = atlas.areas[inside[0]].zone if inside else None
    return Footing(zone.name, zone.ground, zone.condition) if zone else Footing()
