"""`Limits.clamp` exactly on its edges."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from surefoot import Limits
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.robot import controller_bound
from tests.guard.glide import porter
from tests.guard.made_up import MS

FREE = Limits(t_ns=100 * MS, valid_until_ns=150 * MS, **intersect([controller_bound(porter().robot)]))


@pytest.mark.parametrize("fastest", ["forward_mps", "backward_mps", "sideways_mps"])
@pytest.mark.parametrize(("late_ms", "share"), [(0, 1.0), (250, 0.75), (1000, 0.0), (1500, 0.0)])
def test_expired_limits_ramp_down_as_the_fastest_direction_brakes(fastest, late_ms, share):
    limits = replace(FREE, **{fastest: 2.0})
    assert limits.clamp((0.1, 0.1, -0.2), (150 + late_ms) * MS) == approx(
        (0.1 * share, 0.1 * share, -0.2 * share)
    )


def test_expired_limits_that_cannot_brake_give_zero_at_once():
    assert replace(FREE, acceleration_mps2=0.0).clamp((0.1, 0, 0), 151 * MS) == (0, 0, 0)


def test_a_clock_may_fall_back_by_the_limits_lifetime_and_no_more():
    assert [FREE.clamp((0.1, 0.1, 0.1), 50 * MS - early) for early in (0, 1)] == [(0.1, 0.1, 0.1), (0, 0, 0)]


def test_a_planner_s_noise_along_a_closed_direction_is_dropped_and_more_halts_the_robot():
    closed = replace(FREE, sideways_mps=0.0)
    assert [closed.clamp((0.5, left, 0.1)) for left in (-0.02, 0.021)] == [(0.5, 0, 0.1), (0, 0, 0)]


@pytest.mark.parametrize("command", [(math.nan, 0, 0), (0.1, math.inf, 0), (0.1, 0, math.nan)])
def test_a_command_that_is_not_finite_gives_zero(command):
    assert FREE.clamp(command) == (0, 0, 0)
