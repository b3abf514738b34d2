"""The people's rules as a whole: what they make of the robot's motion, and of a sensor that says nothing."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import Collaboration, FallMode, FallPlan, PeopleView, Sensing
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.people.people_estimator import Encounter
from surefoot.guard.rules.collaboration.monitor import ALONE, RobotMotion
from surefoot.guard.rules.people import PeopleRules, fall_bounds, robot_motion
from tests.guard.glide import porter
from tests.guard.made_up import OPEN_VIEW, person_at, setup_with, state_at

FRESH = Encounter(7, Sensing.FRESH, (), OPEN_VIEW, True, False, among_staff=True)
GROUND = TerrainView(speed_mps=2.0, braking_mps2=9.0, latency_s=0.1)
MOVING = state_at(1.0, 2.0, heading_rad=0.5, com_velocity_mps=[0.3, 0.4, 9.0])
RULES = PeopleRules(porter())


def motion(state=MOVING, terrain=GROUND, limits=None):
    return robot_motion(FRESH, state, terrain, PayloadView(sigma_mass=0.5), limits, porter())


def applied(before=None, state=MOVING, rules=RULES, limits=None, **changes):
    return rules.apply(
        FRESH._replace(**changes), before or PeopleView(), state, GROUND, PayloadView(), limits
    )


def test_the_robot_is_taken_at_the_heavy_end_and_at_the_speed_that_it_can_stop_from():
    assert motion() == RobotMotion(7, (1.0, 2.0), 0.5, (0.3, 0.4), 1.0, 63.5, True, 0.0, among_staff=True)
    assert motion(terrain=replace(GROUND, speed_mps=0.7)).full_mps == 1.0
    loaded = motion(limits=SimpleNamespace(acceleration_mps2=0.5, double_support_s=0.3))
    assert (loaded.full_mps, loaded.double_support_s) == approx((0.5 * (1.5 - 0.1), 0.3))


@pytest.mark.parametrize(
    "broken",
    [{"position_m": [0, math.nan, 0]}, {"com_velocity_mps": [0, math.inf, 0]}, {"mass_kg": math.nan}],
)
def test_an_estimate_that_is_not_finite_stops_the_robot(broken):
    found = applied(state=state_at(**broken))
    assert found.bounds[0].stop and math.isnan(found.findings[0].speed_mps)


@pytest.mark.parametrize(
    ("stable", "mode"), [(True, Collaboration.FORCE_LIMITING), (False, Collaboration.BRAKING)]
)
@pytest.mark.parametrize(
    ("lacking", "sample_ns"), [({"sensing": Sensing.UNKNOWN}, 3), ({"sight": None}, None)]
)
def test_without_a_fresh_scan_the_robot_stops_and_says_so_once(stable, mode, lacking, sample_ns):
    given = {"stable_stance": stable, "was_standing": True, "tracks": (person_at(9, 0),), **lacking}
    found = applied(**given)
    (bound,), (finding,) = found.bounds, found.findings
    assert (bound.name, bound.speed_mps, bound.stop) == ("person_sensing", 0.0, True)
    assert "no fresh scan" in bound.reason and (found.mode, found.must_stand) == (mode, True)
    assert (finding.t_ns, finding.sample_ns, finding.mode, finding.tracks) == (
        7,
        sample_ns,
        mode,
        given["tracks"],
    )
    assert (finding.speed_mps, finding.allowed_mps, finding.stable_stance) == (0.5, 0.0, stable)
    assert math.isnan(finding.kept_m)
    assert applied(PeopleView(finding.sensing, mode=mode), **given).findings == ()


def test_a_robot_with_no_sensor_walks_only_where_people_cannot_be():
    rules = PeopleRules(setup_with(sensors={"people": None}))
    assert "has no sensor" in applied(rules=rules, sensing=Sensing.UNKNOWN).bounds[0].reason
    (finding,) = applied(rules=rules, sensing=Sensing.CLOSED).findings
    assert (finding.sensing, finding.kept_m, finding.allowed_mps) == (Sensing.CLOSED, math.inf, math.inf)
    # 1.6 m/s for 0.45 s and then 0.6 s or 1.5 s, a margin of 1.1 m, and at full speed the budget of 0.8 m.
    assert (finding.owed_m, finding.envelope_m) == approx((2.78, 5.02))
    assert applied(PeopleView(Sensing.CLOSED), rules=rules, sensing=Sensing.CLOSED) is ALONE


def test_the_last_limits_and_an_earlier_stand_reach_the_choice():
    someone = {"tracks": (person_at(1.0 + 3.1, 2.0),), "among_staff": False}
    assert [applied(**someone, was_standing=each).must_stand for each in (False, True)] == [False, True]
    assert applied(**someone, limits=SimpleNamespace(acceleration_mps2=9.0, double_support_s=0.5)).must_stand


def test_a_fall_stops_the_robot():
    (bound,) = fall_bounds(PeopleView(fall=FallPlan(FallMode.SIT, 0.0)))
    assert (bound.name, bound.speed_mps, bound.stop, bound.reason) == (
        "fall",
        0.0,
        True,
        "No step can catch the robot.",
    )
    assert fall_bounds(PeopleView()) == ()


@pytest.mark.parametrize("sensor", [True, False])
def test_without_a_scan_the_robot_stands_and_is_told_why(sensor):
    rules = PeopleRules(setup_with(sensors=None if sensor else {"people": None}))
    (bound,) = applied(rules=rules, sensing=Sensing.UNKNOWN).bounds
    assert (bound.name, bound.speed_mps, bound.stop) == ("person_sensing", 0.0, True)
    assert ("no fresh scan" if sensor else "no sensor for people") in bound.reason
