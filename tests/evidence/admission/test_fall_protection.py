"""A signed tether stands in for fall trials in its own zone, and nowhere else."""

from dataclasses import replace

import pytest

from surefoot.core.kinds import Condition, FallProtection, GroundClass, PayloadClass
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

SAND, DRY, TETHER = GroundClass.SAND, Condition.DRY, FallProtection.TETHER
BOX = Load(PayloadClass.RIGID, 5.0, 0.3)


def gates(depot, *lacking, **second_zone):
    pit = depot.site.zones[0].model_dump()
    site = depot.site_with(zones=[pit, {**pit, "name": "rail", "fall_protection": TETHER, **second_zone}])
    trials = [trial for name, trial in depot.trials.items() if name not in lacking]
    return Gates(depot.robot, site, depot.signed(trials, site=site))


def test_it_is_a_restriction_only_where_a_fall_trial_is_missing(depot):
    free, tethered = Case(SAND, DRY), Case(SAND, DRY, protection=TETHER)
    untried, tried = gates(depot, "fall"), gates(depot)
    assert not untried.modes(free) and untried.modes(tethered)[0] == "WALK_FLAT"
    assert (untried.restrictions(free), untried.restrictions(tethered)) == ((), (TETHER,))
    assert tried.modes(tethered)[0] == "FALL_SAFE" and tried.restrictions(tethered) == ()
    assert not tried.in_force().protected_only
    assert not gates(depot, "fall", "dummy").modes(tethered)


@pytest.mark.parametrize(("lacking", "confined"), [("fall", [Load(), BOX]), ("loaded-fall", [BOX])])
def test_the_guard_uses_such_a_walk_only_under_protection(depot, lacking, confined):
    kept = gates(depot, lacking).in_force()
    for load in (Load(), BOX):
        assert not isinstance(pick_walk_trial(kept, SAND, DRY, load=load, protected=True), str)
        bare = pick_walk_trial(kept, SAND, DRY, load=load)
        assert (isinstance(bare, str) and f"missing: {lacking}" in bare) is (load in confined)
    assert not kept.outdoor_refusal(SAND, DRY)


def test_a_tether_over_other_ground_is_no_help(depot):
    assert not gates(depot, "fall", ground="PAVED").in_force().walks


def test_a_tether_and_a_roof_must_be_in_one_zone(depot):
    assert not gates(depot, "fall", "frost").in_force().walks
    kept = gates(depot, "fall", "frost", indoor=True).in_force()
    assert kept.protected_only == kept.walks != () and "frost" in kept.outdoor_refusal(SAND, DRY)


def test_the_robot_halts_where_the_tether_ends():
    course = [{"length": 1.2, "ground": "PAVED", "fall_protection": TETHER}, {"length": 2, "ground": "PAVED"}]
    staging = stage(Scenario(robot="porter", speed=0.6, course=course, time_limit=5))
    admitted = staging.admitted.holding(
        t for t in staging.admitted.records if getattr(t, "kind", "") != "fall"
    )
    run = Run(replace(staging, admitted=admitted), seed=0)
    run.finish()
    assert 0.4 < max(stance.position_m[0] for stance in run.stances.all) < 1.2 - 0.11
    assert "missing: fall (DRY PAVED)" in run.limits.reason
