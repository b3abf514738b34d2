"""The built-in scenarios with people and shoves, closed-loop."""

from surefoot.core.records.people import Collaboration, FallFinding, SeparationFinding
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.scenarios.scenario import load_scenario


def finished(name, strategy=Strategy.MEASURED, until_s=60.0):
    run = Run(load_scenario(name), 0, strategy)
    while run.ending is None and run.duration_s < until_s:
        run.tick()
    return run


def found(run, kind):
    return [finding for finding in run.findings if isinstance(finding, kind)]


def test_the_robot_waits_for_a_passer_by_and_arrives():
    run = finished("passer-by")
    assert run.ending.outcome is Outcome.ARRIVED and violations_in(run) == []
    assert any(finding.allowed_mps == 0 and finding.tracks for finding in found(run, SeparationFinding))


def test_without_the_guard_the_same_walk_is_a_violation():
    assert violations_in(finished("passer-by", Strategy.NONE, until_s=5.5))


def test_on_ice_it_keeps_the_same_separation():
    run = finished("passer-by-on-ice", until_s=8.0)
    findings = [finding for finding in found(run, SeparationFinding) if finding.tracks]
    assert violations_in(run) == [] and min(finding.kept_m for finding in findings) < 2.5
    assert (
        min(finding.allowed_mps for finding in findings)
        == 0
        < max(finding.speed_mps for finding in findings)
        <= 0.2
    )


def test_a_box_is_passed_at_arms_length_under_force_limiting():
    run = finished("handover")
    nearest = min((f for f in found(run, SeparationFinding) if f.tracks), key=lambda finding: finding.kept_m)
    assert nearest.kept_m < 0.65 and nearest.mode is Collaboration.FORCE_LIMITING
    assert run.load.taken and run.ending.outcome is Outcome.ARRIVED and violations_in(run) == []


def test_a_light_shove_is_caught_and_a_hard_one_is_seen_coming():
    run, unguarded = finished("shove"), finished("shove", Strategy.NONE)
    (alarm,) = found(run, FallFinding)
    assert run.ending.outcome is unguarded.ending.outcome is Outcome.FELL
    assert 5e9 < alarm.t_ns <= run.contact.impact_ns - 0.2e9
    chosen, unplanned = (one.contact.impact(one.world) for one in (run, unguarded))
    assert chosen.head_descent_mps < unplanned.head_descent_mps
