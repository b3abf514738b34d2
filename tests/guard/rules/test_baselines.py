"""The strategies that the guard is compared against."""

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.guard.physics.gait import Walker, gait_within
from surefoot.guard.rules.baselines import constant_speed_bound, rigid_clearance_bound, softness_bound
from tests.guard.glide import porter

WALKER = Walker(0.9, 3.3, 0.3, 0.12, 0.5, (0.5, 2.6), 1.8)


@pytest.mark.parametrize(("snow", "rim"), [(False, 1.0), (True, 1.4)])
def test_soft_ground_takes_authority_and_asks_for_clearance(snow, rim):
    """The sole tilts by 0.05 rad under the moment k·L²·θ/12, and sinks by W/k = 30 mm."""
    bound = softness_bound(porter().robot, porter().policy, 600.0, 20e3, snow)
    reach_m = approx([20e3 * side_m**2 * 0.05 / 12 / 600 for side_m in (0.22, 0.095)])
    assert (bound.name, list(bound.cop_m[0]), list(bound.cop_m[1])) == ("softest", reach_m, reach_m)
    assert bound.swing_clearance_m == approx(0.03 * rim + 0.04)


def test_rigid_ground_asks_for_the_margin_alone():
    assert rigid_clearance_bound(porter().policy) == Bound("clearance", swing_clearance_m=0.04)


@pytest.mark.parametrize("speed_mps", [0.05, 0.2, 0.6])
def test_a_constant_speed_takes_the_least_friction_that_reaches_it(speed_mps):
    bound = constant_speed_bound(speed_mps, WALKER, 0.6, 3.7)
    gait = gait_within(bound.mu, WALKER)
    assert gait_within(bound.mu - 1e-6, WALKER).speed_mps < speed_mps <= gait.speed_mps
    assert (bound.name, bound.speed_mps, bound.acceleration_mps2) == ("slow", speed_mps, bound.mu * 3.7)
    shape = (bound.step_length_m, bound.step_width_m, bound.double_support_s)
    assert shape == (gait.step_length_m, gait.step_width_m, gait.double_support_s)


def test_a_speed_that_no_gait_reaches_gets_all_the_friction():
    assert constant_speed_bound(9.0, WALKER, 0.6, 9.81).mu == 0.6
