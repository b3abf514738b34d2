import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot import Limits
from surefoot.core.bound import Bound
from surefoot.core.robot import load_robot
from surefoot.guard.rules.intersection import CEILINGS, FLOORS, SPEEDS, intersect
from surefoot.guard.rules.robot import controller_bound

ROBOT = controller_bound(load_robot("porter"))


def limits(*bounds):
    return Limits(t_ns=0, valid_until_ns=50_000_000, **intersect([*bounds, ROBOT]))


def test_each_limit_names_its_own_bound():
    found = limits(Bound("a", speed_mps=0.25, mu=0.5), Bound("b", forward_mps=0.1, swing_clearance_m=0.1))
    assert (found.forward_mps, found.backward_mps, found.sideways_mps) == (0.1, 0.25, 0.2)
    names = ("forward_mps", "backward_mps", "sideways_mps", "mu", "swing_clearance_m")
    assert [found.binding[name] for name in names] == ["b", "a", "robot", "a", "b"]
    assert found.speed_bounds == {"a": 0.25, "b": 0.1, "robot": 1.0}


def test_a_stop_zeroes_every_speed_and_gives_its_reason():
    found = limits(Bound("slow", speed_mps=0.0), Bound("halt", stop=True, reason="Why."))
    assert (found.forward_mps, found.yaw_radps, found.binding["forward_mps"], found.reason) == (
        0,
        0,
        "halt",
        "Why.",
    )


def test_the_margin_shrinks_the_polygon_until_it_is_empty():
    soft = Bound("soft", cop_m=((0.007, 0.002), (0.05, 0.02)))
    assert limits(soft, Bound("load", cop_margin_m=0.004)).cop_left[2] == pytest.approx((0.003, 0.0))
    assert limits(soft, Bound("load", cop_margin_m=0.008)).cop_left == ()


@pytest.mark.parametrize(
    "bound",
    [
        Bound("x", cadence_hz=(3.0, 4.0)),
        Bound("x", cadence_hz=(math.nan, 2)),
        Bound("x", double_support_s=math.nan),
    ],
)
def test_what_no_gait_can_meet_is_a_stop(bound):
    assert limits(bound).binding["stop"] == "x"


numbers = st.floats(-1, 3) | st.sampled_from([math.nan, math.inf])
bounds = st.builds(
    Bound, st.just("any"), **dict.fromkeys(("speed_mps", *SPEEDS, *CEILINGS, *FLOORS), numbers)
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(bounds, max_size=3), bounds)
def test_another_bound_never_loosens(some, another):
    before, after = limits(*some), limits(*some, another)
    assert all(0 <= getattr(after, name) <= getattr(before, name) for name in (*SPEEDS, *CEILINGS))
    assert all(getattr(after, name) >= getattr(before, name) for name in FLOORS)


def test_clamp_keeps_a_command_inside_the_ellipse():
    found = limits()
    assert found.clamp((0.5, 0.1, -0.2)) == (0.5, 0.1, -0.2)
    assert found.clamp((-2.0, 0.0, 5.0)) == pytest.approx((-0.24, 0.0, 0.6))
    assert found.clamp((1.0, 0.2, 0.0)) == pytest.approx((1.0 / math.sqrt(2), 0.2 / math.sqrt(2), 0.0))
    assert found.clamp((math.nan, 0.0, 0.0)) == replace(found, stop=True).clamp((1.0, 0.0, 0.0)) == (0, 0, 0)


@pytest.mark.parametrize(("late_s", "speed"), [(0.0, 1.0), (0.25, 0.5), (0.5, 0.0), (9.0, 0.0)])
def test_expired_limits_ramp_to_zero_at_the_admitted_braking(late_s, speed):
    assert limits().clamp((1.0, 0.0, 0.0), round((0.05 + late_s) * 1e9))[0] == pytest.approx(speed)


def test_the_centre_of_pressure_keeps_to_the_smallest_rectangle_less_the_margin():
    narrow = Bound("narrow", cop_m=((0.05, 0.2), (0.001, 0.02)))
    assert limits().cop_left == ((-0.11, -0.0475), (0.11, -0.0475), (0.11, 0.0475), (-0.11, 0.0475))
    found = limits(narrow, Bound("doubt", cop_margin_m=0.01))
    assert (found.cop_left[2], found.binding["cop_left"]) == (pytest.approx((0.04, 0.0375)), "narrow")
    assert found.cop_right[2] == pytest.approx((0.0, 0.01))


def test_the_bound_that_narrows_or_empties_the_cadence_is_named():
    assert limits(Bound("wide")).binding["cadence_hz"] == "robot"
    assert limits(Bound("slosh", cadence_hz=(0.0, 2.0))).binding["cadence_hz"] == "slosh"
    found = limits(Bound("later", cadence_hz=(4.0, 5.0)), Bound("fast", cadence_hz=(3.0, 5.0)))
    assert (found.stop, found.binding["stop"], found.forward_mps) == (True, "fast", 0.0)


def test_a_bound_that_stops_allows_no_speed_and_the_reason_is_that_of_the_one_that_binds():
    assert limits(Bound("halt", stop=True)).speed_bounds["halt"] == 0.0
    other, slow = Bound("other", reason="Not this."), Bound("slow", speed_mps=0.1)
    assert limits(other, slow, replace(slow, speed_mps=0.5, reason="This.")).reason == "This."
