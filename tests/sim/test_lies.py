"""Six things that are easy to believe outdoors. `label` believes each, and `measured` does not."""

from functools import cache

from pytest import approx

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.feet import GroundPatch
from surefoot.core.records.terrain import DepthDegradation, TouchdownCheck
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, stage

PAVED = {"length": 9, "ground": "PAVED"}
SCENARIOS = {
    "sand": {"course": [{"length": 9, "ground": "SAND", "label": "PAVED"}], "time_limit": 6},
    "leaf": {
        "course": [PAVED | {"truth": {"slicks": [{"at": 0.6, "length": 2, "friction": 0.04}]}}],
        "time_limit": 5,
    },
    "rain": {"course": [PAVED], "weather": {"rain": 1}, "time_limit": 1},
    "frost": {
        "course": [PAVED | {"shaded": True, "truth": {"condition": "FROZEN"}}],
        "weather": {"forecast": "DRY"},
        "time_limit": 1,
    },
}


@cache
def walk(name, strategy):
    """The run, and the limits of every tick after the sensors have first reported."""
    run, limits = (
        Run(stage(Scenario(robot="porter", speed=0.7, **SCENARIOS[name])), 0, Strategy(strategy)),
        [],
    )
    run.finish(watch=lambda run: limits.append(run.limits))
    return run, limits[250:]


def found(name, strategy, kind):
    return [finding for finding in walk(name, strategy)[0].findings if isinstance(finding, kind)]


def test_a_label_does_not_say_what_the_ground_is():
    label, measured = (walk("sand", strategy)[1] for strategy in ("label", "measured"))
    truth = walk("sand", "measured")[0].world.terrain.ground_at(0)
    assert all(limits.forward_mps < label[0].forward_mps for limits in measured)
    assert label[0].mu > truth.friction / 1.5 >= max(limits.mu for limits in measured)
    assert found("sand", "measured", GroundPatch)[-1].k_n_per_m == approx(truth.stiffness, rel=0.3)


def test_the_ground_is_not_rigid():
    label, measured = (walk("sand", strategy)[1] for strategy in ("label", "measured"))
    assert {limits.swing_clearance_m for limits in label} == {0.04}
    assert measured[-1].swing_clearance_m > 0.04 + 0.025
    verdicts = [
        check.verdict for check in found("sand", "measured", TouchdownCheck) if check.verdict != "UNKNOWN"
    ]
    assert verdicts[0] == "LATE" and verdicts[-2:] == ["CONSISTENT"] * 2


def test_steps_that_held_do_not_show_that_the_ground_grips():
    (believer, label), (_, measured) = (walk("leaf", strategy) for strategy in ("label", "measured"))
    assert believer.max_slide_m > 0.02 and label[-1].mu == label[0].mu
    frictions = [limits.mu for limits in measured]
    assert frictions == sorted(frictions, reverse=True) and frictions[-1] < 0.15 < frictions[0]


def test_depth_is_worse_in_the_rain():
    label, measured = (found("rain", strategy, DepthDegradation)[-1] for strategy in ("label", "measured"))
    assert (label.r_max_m, measured.r_max_m) == (approx(1.9), approx(0.95, rel=0.12))
    for strategy, beyond in (("label", True), ("measured", False)):
        footholds = [each for limits in walk("rain", strategy)[1] for each in limits.footholds]
        assert (max(x for foothold in footholds for x, _ in foothold.polygon) > 1.2) is beyond


def test_a_dry_forecast_does_not_thaw_the_shade():
    label, measured = (walk("frost", strategy)[1][0] for strategy in ("label", "measured"))
    assert label.mu > 0.3 and label.forward_mps > 0.5
    assert measured.mu < 0.06 and measured.forward_mps < 0.15


def test_the_ankle_does_not_work_on_sand():
    label, measured = (walk("sand", strategy)[1][-1] for strategy in ("label", "measured"))
    assert max(x for x, _ in label.cop_left) == approx(0.11)
    # k·L²/12 holds only within a sixth of the sole's length.
    assert max(x for x, _ in measured.cop_left) < 0.22 / 6


def test_slow_keeps_one_set_of_limits_for_the_worst_zone():
    course = [PAVED, {"length": 1, "ground": "SAND"}]
    run, seen = (
        Run(stage(Scenario(robot="porter", speed=1, course=course, time_limit=1)), 0, Strategy.SLOW),
        set(),
    )
    run.finish(watch=lambda run: seen.add((run.limits.forward_mps, run.limits.mu, run.limits.cop_left)))
    ((speed, mu, _),) = seen
    sand = run.staging.admitted.friction_for(GroundClass.SAND, Condition.DRY)
    assert 0 < speed < 1 and mu == approx(sand.mu_p05 / 1.5)
    assert not any(isinstance(finding, GroundPatch) for finding in run.findings)
