"""Runs the guard's own sensor monitor, state estimator and feet estimator over a log's body columns."""

from collections.abc import Callable, Iterable

from surefoot.analysis.survey.table_survey import NO_ZONE, SurveyFindings, in_order
from surefoot.core.frame import Frame, Intent
from surefoot.core.records.feet import Step
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import Footing
from surefoot.core.robot.sensors import Localisation
from surefoot.core.units import NS_PER_S
from surefoot.guard.feet.feet_estimator import FeetEstimator
from surefoot.guard.feet.unjudged import unjudged
from surefoot.guard.health.monitor import SensorMonitor
from surefoot.guard.localisation.localiser import Localiser
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.terrain.zones import ZoneAtlas
from surefoot.logs.mapping.problems import Problems, Severity

ZONE_TICKS = 10
"""How many frames pass between looks at which zone each foot is in."""


def survey_body(
    setup: Setup,
    frames: Iterable[Frame],
    watch: Callable[[BodyState], None] = lambda _: None,
) -> SurveyFindings:
    """Each zone counts as being in the condition that the site last attested. Steps keep the guard's numbers."""
    estimator = StateEstimator(setup.body, setup.site.start, setup.policy.guard.stale_after_s)
    monitor = SensorMonitor(setup.body, setup.policy)
    health = monitor.view
    faults: list[SensorHealth] = []
    state = estimator.step(Frame(t_ns=0))
    feet = FeetEstimator(setup, Schedule())
    atlas = ZoneAtlas(setup.site) if setup.site.zones else None
    sensor = setup.robot.sensors.localisation or Localisation()
    localiser = Localiser(sensor, setup.policy.localisation, setup.site.start, attended=False)
    intent = Intent()
    underfoot = (Footing(), Footing())
    findings: list[object] = []
    steps: list[Step] = []
    t_ns = 0
    for tick, given in enumerate(frames):
        t_ns = given.t_ns
        frame = monitor.step(given, state, estimator.innovation)
        if monitor.view is not health:
            health = monitor.view
            faults += [each for each in monitor.findings if each.status is not SensorStatus.OK]
            feet.heed(health, t_ns, state, findings)
            if (since_ns := health.doubted_since_ns) is not None:
                reason = next(each.reason for each in monitor.findings if each.retracts)
                steps = [_retracted(step, since_ns, t_ns, reason) for step in steps]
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
    feet.finish(findings)
    steps += [finding for finding in findings if isinstance(finding, Step)]
    traction = feet.traction.bounds(t_ns) if atlas else ()
    weight_n = setup.body.mass_kg * setup.body.gravity_mps2
    traction = traction or (feet.traction.bound(NO_ZONE, t_ns),)
    return SurveyFindings(tuple(in_order(steps)), traction, weight_n, tuple(faults))


def _retracted(step: Step, since_ns: int, t_ns: int, reason: str) -> Step:
    """A finished step loses its verdicts if it ended after the sensor began to lie."""
    return unjudged(step, reason) if since_ns < step.slip.t_ns <= t_ns else step


def report_contradictions(faults: Iterable[SensorHealth], problems: Problems) -> None:
    """Odometry in another frame shows only against the state estimate, so no check of its columns can find it."""
    contradicted = (each for each in faults if each.status is SensorStatus.CONTRADICTED)
    if first := next((each for each in contradicted if each.sensor == "odometry"), None):
        message = f"From t = {first.since_ns / NS_PER_S:.3f} s: {first.reason}"
        problems.add("frame", Severity.FAIL, "odometry", message)


def _footing(atlas: ZoneAtlas, x: float, y: float) -> Footing:
    inside = atlas.near(x, y, 0.0)
    zone = atlas.areas[inside[0]].zone if inside else None
    return Footing(zone.name, zone.ground, zone.condition) if zone else Footing()
