import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import Grip
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.slip.slip_signals import planar_sigmas
from tests.guard.feet.synthetic_walk import TOUCH_S, during, listen, only_step, pitch, stance


def verdict(rows, **options):
    return only_step(rows, **options).slip.verdict


@pytest.mark.parametrize(
    ("slide_m", "expected"),
    [(0.0, Grip.STICK), (0.002, Grip.STICK), (0.0046, Grip.CREEP), (0.0056, Grip.SLIP), (0.05, Grip.SLIP)],
)
def test_both_sides_of_each_band(slide_m, expected):
    slip = only_step(stance(slide_m=slide_m, sigma_m=0.0005)).slip
    assert slip.verdict is expected and slip.displacement_m == pytest.approx(slide_m, abs=3e-4)


def test_the_planar_test_is_as_strict_as_three_sigma_on_one_axis():
    # A radius of 3σ would be passed by 1.1% of samples.
    assert math.exp(-(planar_sigmas(3) ** 2) / 2) == pytest.approx(0.0027, rel=0.001)


def test_the_band_is_the_trials_or_else_grows_with_sigma():
    assert verdict(stance(slide_m=0.008), band_m=0.01) is Grip.CREEP
    assert verdict(stance(slide_m=0.008, sigma_m=0.003)) is not Grip.SLIP
    ignored = {"slip": {"creep_band_source": "default"}}
    assert verdict(stance(slide_m=0.008), band_m=0.01, policy=ignored) is Grip.SLIP


def test_a_slip_is_confirmed_quickly_with_the_friction_at_its_onset():
    rows = stance(slide_m=0.03, mu=0.18)
    rows[during(rows, 0.19, 1), column.FX] *= 0.14 / 0.18
    assert listen(rows[rows[:, column.T] < TOUCH_S + 0.27]).slips
    slip = only_step(rows).slip
    assert slip.mu_utilized == pytest.approx(0.14, abs=0.003)
    assert slip.onset_ns / 1e9 == pytest.approx(TOUCH_S + 0.2, abs=0.025)


def test_a_foot_that_shoots_away_as_it_unloads_is_a_slip():
    slip = only_step(stance(slide_m=0.2, slide_s=(0.455, 0.6), sigma_m=0.003)).slip
    assert slip.verdict is Grip.SLIP and slip.displacement_m < 0.012


def test_a_long_slide_under_a_light_load_is_not_stick():
    heard = listen(stance(slide_m=0.02, slide_s=(0.15, 0.19), ramp_s=0.6, stance_s=1.0))
    assert heard.steps[0].slip.verdict is Grip.CREEP and not heard.slips


def test_a_landing_scuff_is_reported_apart():
    slip = only_step(stance(slide_m=0.008, slide_s=(0.004, 0.034), ramp_s=0.01)).slip
    assert slip.verdict is Grip.STICK and slip.scuff_m == pytest.approx(0.008, abs=0.001)


def test_rolling_off_the_toe_is_not_a_slide():
    rows = stance()
    angle = 0.5 * np.clip((rows[:, column.T] - TOUCH_S - 0.25) / 0.15, 0, 1)
    pitch(rows, angle)
    rows[:, column.X] += 0.11 * (1 - np.cos(angle))
    rows[:, column.Z] += 0.11 * np.sin(angle)
    rows[:, column.TY] = -0.11 * rows[:, column.FZ] * (angle > 0)
    assert verdict(rows) is Grip.STICK


@pytest.mark.parametrize(
    ("cop_m", "mu", "on_corners", "expected"),
    [
        (0.0, 0.06, False, Grip.SLIP),
        (0.0, 0.06, True, Grip.SLIP),
        (0.0, 0.22, False, Grip.SLIP),
        (0.0, 0.3, False, Grip.CREEP),
        (0.11, 0.06, False, Grip.STICK),
    ],
)
def test_a_flat_sole_that_spins_easily_slips_and_any_other_pivots(cop_m, mu, on_corners, expected):
    rows = stance(mu=0.0)
    yaw = 0.3 * np.clip((rows[:, column.T] - TOUCH_S - 0.2) / 0.15, 0, 1)
    rows[:, column.QW], rows[:, column.QZ] = np.cos(yaw / 2), np.sin(yaw / 2)
    rows[:, column.X], rows[:, column.Y] = cop_m * (1 - np.cos(yaw)), -cop_m * np.sin(yaw)
    rows[:, column.VX : column.VY + 1] = np.nan
    rows[:, column.TY] = -cop_m * rows[:, column.FZ]
    x, y = np.meshgrid(np.linspace(-0.11, 0.11, 200), np.linspace(-0.0475, 0.0475, 200))
    radius_m = np.hypot(x, y).max() if on_corners else np.hypot(x, y).mean()
    rows[:, column.TZ] = -mu * rows[:, column.FZ] * radius_m
    slip = only_step(rows).slip
    assert slip.verdict is expected
    assert expected is not Grip.SLIP or 0.6 * mu < slip.mu_utilized < (1.2 if on_corners else 1.0) * mu


def test_sinking_into_a_slope_is_not_a_slide():
    rows = stance(k=8e3, ramp_s=0.25)
    pitch(rows, np.full(len(rows), 0.25))
    rows[:, column.X] = rows[:, column.Z] * math.sin(0.25)
    rows[:, column.Z] *= math.cos(0.25)
    assert verdict(rows) is Grip.STICK


def test_a_marginal_slide_teaches_nothing():
    assert verdict(stance(slide_m=0.006, mu=0.1, sigma_m=0.0015)) is Grip.UNKNOWN
    heard = listen(stance(slide_m=0.008, mu=-0.1, sigma_m=0.0015))
    assert heard.steps[0].slip.verdict is Grip.UNKNOWN and not heard.slips
    assert verdict(stance(slide_m=0.008, mu=0.1, sigma_m=0.0015)) is Grip.SLIP
    assert verdict(stance(slide_m=0.03, mu=-0.1, sigma_m=0.0015)) is Grip.SLIP


def test_a_short_slide_the_way_that_the_ground_pushes_is_unknown():
    assert verdict(stance(slide_m=0.012, mu=-0.1, sigma_m=0.0005)) is Grip.UNKNOWN
    assert verdict(stance(slide_m=0.012, mu=0.1, sigma_m=0.0005)) is Grip.SLIP


def test_a_sole_that_wobbles_fast_on_a_drifted_reference_does_not_slip():
    rows = stance(slide_m=0.0045, slide_s=(0.06, 0.2), mu=0.1, sigma_m=0.003)
    since_s = np.clip(rows[:, column.T] - TOUCH_S - 0.22, 0, 0.15)
    wobbling = (since_s > 0) & (since_s < 0.15)
    rows[:, column.X] += np.sign(rows[-1, column.X]) * 0.0018 * (1 - np.cos(70 * since_s))
    rows[:, column.Y] += 0.0018 * np.sin(70 * since_s)
    rows[:, column.VX] += np.sign(rows[-1, column.X]) * 0.126 * np.sin(70 * since_s) * wobbling
    rows[:, column.VY] += 0.126 * np.cos(70 * since_s) * wobbling
    assert verdict(rows) in (Grip.CREEP, Grip.UNKNOWN)


@pytest.mark.parametrize(("force_sensed", "ceiling"), [(True, 0.2), (False, 0.176)])
def test_a_slip_that_joint_torques_felt_teaches_a_friction_that_is_one_sigma_low(force_sensed, ceiling):
    policy = FeetPolicy().for_joints(force_sensed).model_dump()
    heard = listen(stance(slide_m=0.03, mu=0.2), policy)
    assert heard.slips == [pytest.approx(ceiling, abs=0.003)]
    assert heard.steps[0].slip.mu_utilized == pytest.approx(0.2, abs=0.003)


@pytest.mark.parametrize(
    ("force_sensed", "slide_m", "slips"), [(True, 0.0098, True), (False, 0.0098, False), (False, 0.013, True)]
)
def test_a_quick_run_within_a_gearbox_s_play_is_no_slip_by_joint_torques(force_sensed, slide_m, slips):
    rows = stance(slide_m=slide_m, slide_s=(0.2, 0.2 + slide_m / 0.1), mu=0.1, sigma_m=0.003)
    assert bool(listen(rows, FeetPolicy().for_joints(force_sensed).model_dump()).slips) == slips


def test_a_marginal_slide_under_no_shear_is_unknown_and_a_clear_one_is_a_slip():
    assert verdict(stance(slide_m=0.008, mu=0.012, sigma_m=0.0015)) is Grip.UNKNOWN
    assert verdict(stance(slide_m=0.008, mu=0.04, sigma_m=0.0015)) is Grip.SLIP
    assert verdict(stance(slide_m=0.03, mu=0.012, sigma_m=0.0015)) is Grip.SLIP


@pytest.mark.parametrize(("sigma_mps", "expected"), [(0.0165, Grip.STICK), (0.0168, Grip.UNKNOWN)])
def test_both_sides_of_blindness(sigma_mps, expected):
    assert verdict(stance(sigma_mps=sigma_mps)) is expected


def test_a_clear_slide_is_a_slip_even_when_blind():
    assert verdict(stance(slide_m=0.1, sigma_m=0.01, sigma_mps=0.05)) is Grip.SLIP


def test_a_disputed_contact_comes_before_a_slip():
    rows = stance(slide_m=0.03)
    rows[:, column.DISPUTED] = 1
    assert verdict(rows) is Grip.UNKNOWN


def test_cop_drift_alone_is_unknown():
    rows = stance()
    rows[:, column.ASKED_X : column.ASKED_Y + 1] = 0.0
    assert verdict(rows) is Grip.STICK
    rows[:, column.TY] -= 0.06 * rows[:, column.FZ] * during(rows, 0.2, 0.4)
    slip = only_step(rows).slip
    assert slip.verdict is Grip.UNKNOWN and slip.cop_drift_m == pytest.approx(0.06, abs=0.003)


def test_without_a_reference_friction_is_still_reported():
    rows = stance(mu=0.2)
    rows[:, column.X : column.VZ + 1] = np.nan
    slip = only_step(rows).slip
    assert slip.verdict is Grip.UNKNOWN and "no reference" in slip.reason
    assert slip.mu_utilized == pytest.approx(0.2, abs=0.015) and math.isnan(slip.displacement_m)


def test_a_gap_never_passes_and_is_never_a_slip():
    rows = stance(slide_m=0.3, slide_s=(0.2, 0.3))
    assert verdict(rows[~during(rows, 0.19, 0.31)]) is Grip.UNKNOWN


def test_one_wild_sample_is_not_a_slip():
    rows = stance()
    rows[280, column.X] += 0.05
    assert verdict(rows) is Grip.STICK


def test_a_jump_of_the_reference_is_unknown():
    rows = stance()
    rows[280:, column.X] += 0.5
    assert verdict(rows) is Grip.UNKNOWN


def test_a_slow_slide_adds_up_across_renewed_references():
    rows = stance(slide_m=0.016, slide_s=(0.0, 6.0), stance_s=6.2, sigma_m=0.0003)
    rows[:, column.REFERENCE] = np.floor(rows[:, column.T])
    assert verdict(rows) is Grip.SLIP


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    some.floats(0, 0.012),
    some.floats(0.01, 0.3),
    some.floats(1e-4, 0.006),
    some.floats(1e-3, 0.02),
    some.floats(1, 8),
    some.floats(1, 8),
)
def test_a_larger_sigma_never_makes_stick_easier(slide_m, lasts_s, sigma_m, sigma_mps, wider, faster):
    slide = {"slide_m": slide_m, "slide_s": (0.1, 0.1 + lasts_s), "noise_m": 0.0005}
    if verdict(stance(**slide, sigma_m=wider * sigma_m, sigma_mps=faster * sigma_mps)) is Grip.STICK:
        assert verdict(stance(**slide, sigma_m=sigma_m, sigma_mps=sigma_mps)) is Grip.STICK


def test_a_renewed_reference_does_not_confirm_an_old_slide_at_the_friction_now_in_use():
    rows = stance(slide_m=0.02, mu=0.06, stance_s=1.6, sigma_m=0.0003)
    rows[:, column.REFERENCE] = np.floor(rows[:, column.T])
    rows[during(rows, 0.5, 2), column.FX] *= 0.1
    assert listen(rows).slips == [pytest.approx(0.06, abs=0.003)]


@pytest.mark.parametrize(("mu", "slips"), [(0.06, [pytest.approx(0.06, abs=0.004)]), (0.005, [])])
def test_a_slide_over_two_references_is_judged_by_the_shear_that_both_met(mu, slips):
    """Most of it is under the first. The rest comes as the foot unloads sideways, to a tenth of that shear."""
    rows = stance(slide_m=0.016, slide_s=(0.05, 0.44), mu=mu, stance_s=1.6, sigma_m=0.0001)
    rows[during(rows, 0.45, 2), column.FX] *= 0.1
    renewed = rows[:, column.T] >= 1.0
    rows[renewed, column.REFERENCE] += 1
    rows[~renewed, column.SIGMA_X : column.SIGMA_Y + 1] = 0.0042
    rows[:, column.X] += np.sign(rows[-1, column.X]) * 0.02 * np.clip(rows[:, column.T] - 1.05, 0, 0.15)
    assert listen(rows).slips == slips


def test_a_slow_slide_shows_its_friction_at_the_peaks_of_the_force_ratio():
    rows = stance(slide_m=0.012, slide_s=(0.1, 1.3), mu=0.06, stance_s=1.5, sigma_m=0.0015)
    rows[rows[:, column.T] % 0.25 > 0.045, column.FX] *= 0.3
    assert listen(rows).slips == [pytest.approx(0.06, abs=0.004)]


def test_a_renewed_reference_does_not_forget_the_error_of_the_one_before():
    """The first reference drifts 14.5 mm, which is under 4 of its σ, and across the way that the sole pushes."""
    rows = stance(stance_s=1.6, sigma_m=0.004)
    rows[:, column.Y] += 0.0145 * np.clip((rows[:, column.T] - 0.5) / 0.4, 0, 1)
    renewed = rows[:, column.T] >= 1.0
    rows[renewed, column.REFERENCE] += 1
    rows[renewed, column.SIGMA_X : column.SIGMA_Y + 1] = 1e-4
    assert listen(rows).slips == []
