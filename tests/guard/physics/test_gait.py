import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from surefoot.guard.physics.gait import Walker, gait_within, peak_lean_shares

OMEGA = math.sqrt(9.81 / 0.92)
WALKER = Walker(
    0.92, OMEGA, 0.3, narrowest_m=0.12, longest_m=0.5, cadence_hz=(1.0, 2.6), nominal_cadence_hz=2
)


def peak_lean(length, width, single_s, double_s):
    """From the pendulum's response to a long train of steps, c = p * (ω/2)·e^(−ω|t|), on a fine grid."""
    period, steps = single_s + double_s, np.arange(-30, 31)
    knots = np.ravel([steps * period, steps * period + single_s], order="F")
    t = np.arange(knots[0], knots[-1], 5e-4)
    pressure = [
        np.interp(t, knots, np.repeat(feet, 2)) for feet in (steps * length, width / 2 * (-1.0) ** steps)
    ]
    leans = []
    for instant in np.linspace(0, period, 7).tolist() + [single_s]:  # noqa: RUF005
        weights = np.exp(-OMEGA * abs(t - instant))
        leans.append(
            math.hypot(*(np.average(p, weights=weights) - np.interp(instant, t, p) for p in pressure))
        )
    return max(leans)


@pytest.mark.parametrize("mu", [0.04, 0.06, 0.1, 0.2, 0.43])
def test_both_axes_together_use_all_of_the_friction_and_no_more(mu):
    gait = gait_within(mu, WALKER)
    lean = peak_lean(gait.step_length_m, gait.step_width_m, 0.3, gait.double_support_s)
    assert lean == approx(mu * 0.92, rel=0.01)


def test_an_instant_change_of_feet_leans_half_a_step():
    assert peak_lean_shares(OMEGA, 0.3, 1e-6) == approx((0.5, 0.5), rel=1e-4)


def test_ice_leaves_a_shuffle_with_long_double_support():
    gait = gait_within(0.04, WALKER)
    assert gait.step_length_m == approx(0.0736)
    assert 0.05 < gait.speed_mps <= 0.1472
    assert gait.double_support_s > 0.5


def test_there_is_no_gait_where_even_the_slowest_cadence_needs_too_much():
    assert gait_within(0.02, WALKER).speed_mps == 0
    assert gait_within(math.nan, WALKER).speed_mps == 0


def test_less_friction_never_loosens_a_limit_and_speed_fits_the_cadence_band():
    gaits = [gait_within(mu, WALKER) for mu in np.geomspace(0.005, 1.0, 400)]
    for less, more in pairwise(gaits):
        assert less.speed_mps <= more.speed_mps <= more.step_length_m * 2.6 + 1e-12
        assert less.step_length_m <= more.step_length_m
        assert less.step_width_m <= more.step_width_m
        assert less.double_support_s >= more.double_support_s
