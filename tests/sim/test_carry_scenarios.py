"""Closed-loop carries. For each of seven lies, `label` believes it and `measured` does not."""

import pytest
import shapely

from bench._carries import carry, staged
from bench.carry_scenarios import REQUIRED
from surefoot.core.frame import Grasp
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.people import FallFinding
from surefoot.guard.gates.walk_trials import pick_walk_trial
from surefoot.sim.loads.load import SimulatedLoad

SHORT = [{"length": 1.5, "ground": "PAVED"}]


def modelled(result):
    model = result.run.limits.loaded_model
    return model is not None and model.blend == 1.0


def mass_kg(result):
    return sum(share.mass_kg for share in result.run.limits.loaded_model.shares)


def beyond_palms_m(result):
    shares = result.run.limits.loaded_model.shares
    return sum(share.mass_kg * (share.com_m[0] - 0.08) for share in shares) / mass_kg(result)


@pytest.fixture(scope="module")
def mislabelled():
    staging = staged("mislabelled-box", course=SHORT)
    return carry(staging, 0), carry(staging, 0, "label", modelled)


@pytest.fixture(scope="module")
def tripped_where_nothing_may_be_dropped():
    staging = staged("trip-with-box", course=[{"length": 6.0, "ground": "PAVED"}])
    return [carry(staging, 0, strategy) for strategy in ("measured", "label")]


def test_the_manifest_lie(mislabelled):
    measured, believed = mislabelled
    assert REQUIRED["mislabelled-box"](measured)
    assert (mass_kg(measured), mass_kg(believed)) == pytest.approx((11.0, 4.0), abs=0.15)


def test_the_point_at_the_hand_lie():
    measured, believed = (
        carry(staged("long-box"), 0, strategy, modelled) for strategy in ("measured", "label")
    )
    assert (beyond_palms_m(measured), beyond_palms_m(believed)) == pytest.approx((0.2, 0.0), abs=0.02)


def test_the_rigid_lie():
    staging = staged("water-jug")
    measured = carry(staging, 0, until=lambda result: "SLOSHING" in result.motions and result.walked > 20)
    believed = carry(staging, 0, "label", modelled)
    low, high = measured.run.limits.cadence_hz
    assert high <= 0.75 * 1.83 or low >= 1.25 * 1.83
    assert believed.run.limits.cadence_hz[0] < 1.83 < believed.run.limits.cadence_hz[1]
    assert all(pose.down[2] < -0.999 for pose in measured.identities[0].poses)


def test_the_same_bounds_lie(mislabelled):
    measured, believed = (result.run.limits for result in mislabelled)
    empty = pick_walk_trial(staged().admitted, GroundClass.PAVED, Condition.DRY)
    assert believed.acceleration_mps2 == empty.braking_mps2
    assert measured.acceleration_mps2 <= empty.braking_mps2 * 62 / 73


def test_the_heavier_is_grippier_lie(mislabelled):
    measured, believed = (result.run for result in mislabelled)
    while believed.duration_s < measured.duration_s / 2:
        believed.tick()
    empty = staged().admitted.friction_for(GroundClass.PAVED, Condition.DRY).mu_p05 / 1.5
    assert (measured.limits.mu, believed.limits.mu) == pytest.approx((empty, empty * 66 / 62))


def test_the_just_drop_it_lie(tripped_where_nothing_may_be_dropped):
    measured, believed = tripped_where_nothing_may_be_dropped
    assert measured.outcome == believed.outcome == "FELL"
    assert (Grasp.RELEASE in measured.grasp_actions, Grasp.RELEASE in believed.grasp_actions) == (False, True)


def test_the_arms_are_free_lie(tripped_where_nothing_may_be_dropped):
    measured, believed = (
        result.found(FallFinding)[0].plans for result in tripped_where_nothing_may_be_dropped
    )
    assert "FOREARMS" in {plan.mode for plan in believed} - {plan.mode for plan in measured}
    assert measured[0].keeps_load


def test_a_box_that_may_be_dropped_comes_to_rest_in_its_polygon():
    """Whether it is let go depends on where in the step the shove comes, so more than one may be needed."""
    shove = staged("trip-with-box").scenario.shoves[0].model_dump()
    times = (shove["at_s"] + 0.11 * later for later in range(4))
    trips = (carry(staged("trip-with-box", shoves=[{**shove, "at_s": at_s}]), 0) for at_s in times)
    result = next(result for result in trips if Grasp.RELEASE in result.grasp_actions)
    result.run.load.come_to_rest()
    polygon = shapely.Polygon(result.run.limits.release.landing_zone_polygon)
    assert polygon.covers(shapely.MultiPoint(result.run.load.footprint_m()))


def test_a_slip_is_seen_at_once_and_ends_on_a_surface():
    truth = {"mass": 7.0, "slick": {"after": 0.2, "friction": 0.28, "over": 0.3}}
    staging = staged("slippery-grip", payload={"truth": truth})
    result = carry(staging, 0, until=lambda result: result.grasp_actions[-2:] == [Grasp.RELEASE, Grasp.NONE])
    assert result.last_holding_s - result.slip_s < 0.1
    assert result.run.load.whereabouts == "ON_STAND"


@pytest.mark.parametrize("bears", [0.0, 1.0])
def test_only_a_pull_that_bears_the_weight_takes_the_load(bears, monkeypatch):
    take = SimulatedLoad.take
    monkeypatch.setattr(SimulatedLoad, "take", lambda load: None)  # The person waits, and the test pulls.
    person = {"start": [2.0, 0.0], "route": [{"meet": 0.65, "wait": 30.0}]}
    staging = staged("handover", people=[person])
    result = carry(staging, 0, until=lambda result: result.run.controller.arms.grasp is Grasp.HAND_OVER)
    run, load = result.run, result.run.load

    def holds_on(seconds):
        until_s = run.duration_s + seconds
        while run.duration_s < until_s:
            run.tick()
        return load.offered

    load.bump(80.0)
    assert holds_on(0.8)
    take(load, pull_n=30.0, bears=bears)
    assert holds_on(1.4) == (not bears)
    assert load.taken == bool(bears)


@pytest.mark.parametrize(("held_well_s", "grasps"), [(0.0, 2), (1000.0, 1)])
def test_a_load_that_slides_late_is_grasped_again_and_one_that_slides_soon_is_left(
    held_well_s, grasps, monkeypatch
):
    monkeypatch.setattr("surefoot.sim.controller.arms.routine.HELD_WELL_S", held_well_s)
    truth = {"mass": 7.0, "slick": {"after": 0.2, "friction": 0.28, "over": 0.3}}
    staging = staged("slippery-grip", payload={"truth": truth}, time_limit=16.0)
    result = carry(staging, 0, until=lambda result: result.grasp_actions.count(Grasp.CLOSE) == 2)
    assert Grasp.SET_DOWN in result.grasp_actions and result.grasp_actions.count(Grasp.CLOSE) == grasps
