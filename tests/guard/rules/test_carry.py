"""The bounds of heat, of the grasp, and of what else may end a carry."""

from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry.carry_heat import HeatView
from surefoot.guard.carry.carry_status import CarryStatus, LoadedLimits
from surefoot.guard.carry.grasp_trouble import GraspView, Trouble
from surefoot.guard.rules.carry import carry_bounds
from tests.guard.glide import porter

POLICY = porter().policy.carry
CALM = CarryStatus(HeatView(), GraspView(), 1.0)
STOP, SET_DOWN = {"stop": True}, {"stop": True, "set_down": True}


def bounds(loaded=None, braking_mps2=1.0, **status):
    terrain = TerrainView(braking_mps2=braking_mps2, latency_s=0.1)
    return carry_bounds(CALM._replace(**status), loaded, terrain, porter())


def grasp(trouble):
    return {"grasp": GraspView(trouble, "Why.", "grip_limit")}


@pytest.mark.parametrize(
    ("status", "expected", "words"),
    [
        ({"collided": True}, Bound("collision", **STOP), "pushed the robot"),
        ({"overdrawn_joint": "left_elbow"}, Bound("torque_budget", **SET_DOWN), "more torque at left_elbow"),
        ({"delicate_near_people": True}, Bound("delicate_load", **STOP), "neither dropped nor crushed"),
        ({"heat": HeatView(rest_reason="Why.")}, Bound("heat", **SET_DOWN), "Why."),
        ({"heat": HeatView(overheated=True)}, Bound("overheated", **STOP), "temperature limit"),
        ({"heat": HeatView(unread=True)}, Bound("heat_unknown", POLICY.heat.unread_mps), "not being read"),
        (grasp(Trouble.UNHELD), Bound("grasp", **STOP), "Why."),
        (grasp(Trouble.GIVEN_UP), Bound("grip_limit", **SET_DOWN), "Why."),
        (grasp(Trouble.SLIPPING), Bound("grasp", POLICY.grasp.slow_mps), "Why."),
        (grasp(Trouble.STRAINED), Bound("grip_limit", POLICY.grasp.strained_mps), "most of the grip"),
    ],
)
def test_each_trouble_has_its_own_bound_and_says_why(status, expected, words):
    (bound,) = bounds(**status)
    assert replace(bound, reason="") == expected and words in bound.reason


def test_a_calm_carry_has_only_the_loaded_bounds_and_they_hide_no_other():
    loaded = LoadedLimits(None, (Bound("loaded_torque", 0.5),))
    assert (bounds(), bounds(loaded)) == ((), loaded.bounds)
    assert [bound.name for bound in bounds(loaded, collided=True)] == ["collision", "loaded_torque"]


@pytest.mark.parametrize(
    ("ground_mps2", "braking_mps2", "speed_mps"),
    [(0.5, 0.29, 0.29 * (1.5 - 0.1)), (4.0, 2.32, (0.232**2 + 2 * 2.32 * 0.8) ** 0.5 - 0.232)],
)
def test_a_hot_leg_brakes_less_and_still_stops_in_the_site_s_time_and_distance(
    ground_mps2, braking_mps2, speed_mps
):
    (bound,) = bounds(braking_mps2=ground_mps2, heat=HeatView(leg_derate=0.599))
    assert (bound.name, bound.reason) == ("derate", "A leg's drive is hot.")
    assert (bound.acceleration_mps2, bound.speed_mps) == approx((braking_mps2, speed_mps))
