"""Runs the guard's own state estimator and feet stage over a log's body columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from surefoot.analysis.survey.table_survey import NO_ZONE, SurveyFindings, numbered
from surefoot.core.frame import Frame
from surefoot.core.records.feet import Step
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import Footing
from surefoot.guard.feet.feet_stage import FeetStage
from surefoot.guard.situation import Setup, Situation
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
    stage, now = FeetStage(setup), Situation(estimator.step(Frame(t_ns=0)))
    atlas = ZoneAtlas(setup.site) if setup.site.zones else None
    steps: list[Step] = []
    t_ns = 0
    for tick, frame in enumerate(frames):
        now.state, now.intent, t_ns = (
            estimator.step(frame, now.advice),
            frame.intent or now.intent,
            frame.t_ns,
        )
        if atlas and tick % ZONE_TICKS == 0 and now.state.valid:
            left, right = (_footing(atlas, x, y) for x, y, _ in now.state.sole_positions_m.tolist())
            now.terrain = replace(now.terrain, underfoot=(left, right))
        stage.step(frame, now)
        watch(now.state)
        if now.findings:
            steps += [finding for finding in now.findings if isinstance(finding, Step)]
            now.findings.clear()
            told(len(steps))
    stage.finish(now)
    steps += [finding for finding in now.findings if isinstance(finding, Step)]
    traction = stage.traction.bounds(t_ns) if atlas else ()
    weight_n = setup.body.mass_kg * setup.body.gravity_mps2
    return SurveyFindings(
        tuple(numbered(steps)), traction or (stage.traction.bound(NO_ZONE, t_ns),), weight_n
    )


def _footing(atlas: ZoneAtlas, x: float, y: float) -> Footing:
    inside = atlas.within(atlas.distances(x, y), 0.0)
    zone = atlas.areas[inside[0]].zone if inside else None
    return Footing(zone.name, zone.ground, zone.condition) if zone else Footing()
