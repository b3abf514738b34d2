"""Limits that a controller cannot take. The expected speeds are read off the gait below by hand."""

import math

import pytest

from surefoot.core.bound import Bound
from surefoot.core.evidence.admitted import AdmittedSet, FrictionTrial
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import ControllerTraits, load_robot
from surefoot.core.site import Zone, load_site
from surefoot.guard.assumptions import assumptions
from surefoot.guard.rules.governor import GroundConditions, SpeedGovernor
from surefoot.guard.rules.speed_caps import SpeedCaps
from surefoot.guard.terrain.zones import ZoneAtlas

FIGURES = "speed_mps mu step_length_m step_width_m cadence_hz double_support_s clearance_m liftoff_mps"
ROWS = ((0.0, 0.1, 0.0, 0.2, 2.0, 0.1, 0.05, 0.2), (0.8, 0.3, 0.4, 0.2, 2.4, 0.02, 0.03, 0.6))
PACES = [dict(zip(FIGURES.split(), row, strict=True), strides=9) for row in ROWS]
PORTER, YARD = load_robot("porter"), load_site("yard")


def learned(measured_for="abc"):
    gait = {"digest": measured_for, "paces": PACES}
    traits = ControllerTraits(name="learned", digest="abc", com_height_m=0.92, gait=gait)
    return PORTER.model_copy(update={"controller": traits})


LIMITS = [
    ({"step_length_m": 0.1}, 0.2),
    ({"step_length_m": 0.5}, 1.0),
    ({"step_width_m": 0.19}, 0.0),
    ({"double_support_s": 0.06}, 0.4),
    ({"cadence_hz": (1.5, 2.1)}, 0.2),
    ({"cadence_hz": (2.1, 3.0)}, 0.0),
    ({"liftoff_mps": 0.15}, 0.0),
    ({"liftoff_mps": math.nan}, 0.0),
    ({"liftoff_mps": 0.5, "step_length_m": 0.35}, 0.6),
]


@pytest.mark.parametrize(("limit", "speed_mps"), [*LIMITS, ({"swing_clearance_m": 0.08}, 0.4)])
def test_a_limit_becomes_the_speed_at_which_the_gait_meets_it(limit, speed_mps):
    (cap,) = SpeedCaps(learned(), Policy()).of([Bound("mud", **limit)])
    assert (cap.name, cap.speed_mps, cap.stop) == ("mud.gait", pytest.approx(speed_mps), speed_mps == 0)
    assert "cannot be told" in cap.reason
    assert SpeedCaps(PORTER, Policy()).of([Bound("mud", **limit)]) == []


@pytest.mark.parametrize("limit", [limit for limit, _ in LIMITS])
def test_the_gait_of_other_weights_counts_for_nothing(limit):
    (cap,) = SpeedCaps(learned("old"), Policy()).of([Bound("mud", **limit)])
    assert cap.stop and "not measured" in cap.reason


def test_a_limit_that_the_gait_meets_caps_nothing():
    met = Bound("easy", step_width_m=0.2, cadence_hz=(2.0, 2.4), swing_clearance_m=0.06)
    assert SpeedCaps(learned(), Policy()).of([met, Bound("probe", speed_mps=0.15, step_length_m=0.2)]) == []


def bounds(robot, tried=None, **going):
    where = {"ground": GroundClass.PAVED, "condition": Condition.DRY}
    trials = [FrictionTrial(origin="measured", mu_p05=tried, **where)] if tried else []
    admitted = AdmittedSet.empty(robot, YARD).holding(trials)
    governor = SpeedGovernor(robot, 62.0, YARD, Policy(), admitted, Mode.SHADOW)
    return {
        b.name: b
        for b in governor.allow(GroundConditions(GroundClass.PAVED, (Condition.DRY,), **going)).bounds
    }


def test_measured_friction_caps_the_speed_after_the_safety_factor():
    assert bounds(learned(), tried=0.3)["gait"].speed_mps == pytest.approx(0.4)
    assert bounds(learned(), tried=0.9, mu_ceiling=0.225)["gait"].speed_mps == pytest.approx(0.2)
    refused = bounds(learned(), tried=0.9, mu_ceiling=0.14)["gait"]
    assert refused.stop and "0.10 at its slowest" in refused.reason


def test_with_no_gait_a_slip_is_a_refusal_and_an_assumed_friction_is_not():
    assert bounds(learned("old"), tried=0.9, mu_ceiling=0.6)["gait"].stop
    assert bounds(learned("old"))["gait"].speed_mps == bounds(PORTER)["gait"].speed_mps > 0


def test_an_ankle_that_cannot_be_commanded_earns_no_speed():
    stepping_only = bounds(PORTER)["capture"].speed_mps
    assert bounds(learned(), cop_authority_m=0.08)["capture"].speed_mps == stepping_only
    assert bounds(PORTER, cop_authority_m=0.08)["capture"].speed_mps > stepping_only


def room(**signed):
    zone = Zone(name="room", polygon=((0, 0), (4, 0), (4, 4), (0, 4)), ground=GroundClass.PAVED, indoor=True)
    return YARD.model_copy(update={"zones": (zone,), **signed})


def test_in_an_enclosed_site_a_drifted_position_is_still_in_the_nearest_zone():
    assert ZoneAtlas(room()).distances(7.0, 2.0, 4.0) == pytest.approx({0: 3.0, 1: -2.995})
    assert ZoneAtlas(room(enclosed=True)).distances(7.0, 2.0, 0.0) == {0: 0.0, 1: math.inf}
    assert ZoneAtlas(room(enclosed=True)).distances(1.0, 2.0, 0.0) == {0: -1.0, 1: math.inf}


def test_only_what_a_robot_lacks_is_assumed():
    assert assumptions(PORTER, room()) == ()
    numb = PORTER.model_copy(update={"sensors": PORTER.sensors.model_copy(update={"surface": None})})
    (assumed,) = assumptions(numb, room())
    assert assumed.name == "indoor" and "room (DRY)" in assumed.statement


def test_a_controller_that_takes_step_limits_needs_no_cap_for_them():
    traits = learned().controller
    robot = PORTER.model_copy(
        update={"controller": traits.model_copy(update={"accepts": (*traits.accepts, "step")})}
    )
    bounds = [Bound("short", step_length_m=0.1), Bound("slow", cadence_hz=(1.5, 2.1))]
    assert [cap.speed_mps for cap in SpeedCaps(robot, Policy()).of(bounds)] == [pytest.approx(0.2)]


def test_each_refusal_says_whether_any_speed_would_do_and_a_free_bound_makes_no_cap():
    caps = SpeedCaps(learned(), Policy())
    slow, never = caps.of([Bound("a", step_length_m=0.1), Bound("b", liftoff_mps=0.15), Bound("free")])
    assert "only up to 0.20 m/s" in slow.reason and "at no speed" in never.reason
    assert SpeedCaps(learned("another"), Policy()).of([Bound("free")]) == []


@pytest.mark.parametrize(
    ("kind", "limit"),
    [
        ("cadence", {"cadence_hz": (2.1, 3)}),
        ("liftoff", {"liftoff_mps": 0.1}),
        ("clearance", {"swing_clearance_m": 0.2}),
    ],
)
def test_a_limit_that_the_controller_takes_is_not_capped_beside_one_that_it_cannot(kind, limit):
    robot = learned()
    robot = robot.model_copy(
        update={"controller": robot.controller.model_copy(update={"accepts": ("velocity", kind)})}
    )
    assert SpeedCaps(robot, Policy()).of([Bound("mud", **limit)]) == []
