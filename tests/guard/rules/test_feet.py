"""The bounds that the feet's findings set."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.policy import Policy
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.feet.feet_estimator import FootReview
from surefoot.guard.rules.feet import foot_bounds, slip_ceiling_bounds
from tests.guard.glide import porter

COP_M = ((0.05, 0.02), (0.04, 0.01))
SURE = FootReview(COP_M, math.inf, False)


def bounds(terrain=None, policy=None, **found):
    setup = replace(porter(), policy=policy or Policy())
    authority, *others = foot_bounds(SURE._replace(**found), terrain or TerrainView(), setup)
    assert authority == Bound("cop_authority", cop_m=COP_M)
    return others


def test_suction_slows_the_lift_and_the_walk():
    assert bounds() == []
    assert bounds(liftoff_mps=0.1) == [Bound("suction", 0.4, liftoff_mps=0.1)]


@pytest.mark.parametrize(("ground", "own"), [((0.6, 0.1), (0.6, 2 * 0.92 * 0.1)), ((9.0, 0.9), (1.0, 0.5))])
def test_a_suspected_slip_takes_a_share_of_the_speed_and_of_the_step(ground, own):
    terrain = TerrainView(speed_mps=ground[0], mu_admitted=ground[1])
    (bound,) = bounds(terrain, Policy(feet={"slip": {"reaction_share": 0.4}}), slip_suspected=True)
    assert (bound.name, bound.reason) == ("slip_reaction", "A foot slipped, or may have.")
    assert (bound.speed_mps, bound.step_length_m) == approx((0.4 * own[0], 0.4 * own[1]))


def test_a_policy_may_leave_the_step_as_it_is():
    reactions = [each for each in Policy().feet.slip.on_slip if each != "shorten_next_step"]
    (bound,) = bounds(policy=Policy(feet={"slip": {"on_slip": reactions}}), slip_suspected=True)
    assert bound.step_length_m == math.inf


def test_a_slip_s_friction_is_divided_by_the_safety_factor():
    assert slip_ceiling_bounds(0.3, porter()) == (Bound("slip_ceiling", mu=approx(0.2)),)
    assert slip_ceiling_bounds(math.inf, porter()) == ()
