import math

import numpy as np
import pytest

from surefoot.core.records.feet import PatchClass
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.compliance.patch_fit import dug_in, firm_floor
from tests.guard.feet.synthetic_walk import (
    TOUCH_S,
    WEIGHT_N,
    during,
    joined,
    listen,
    only_step,
    pitch,
    stance,
)


@pytest.mark.parametrize(
    ("load_n", "sinkage_m", "expected"),
    [(608.22, 0.0, 67580.0), (608.22, 0.009, 33790.0), (706.32, 0.0, 78480.0)],
)
def test_firm_floor_matches_the_worked_values(load_n, sinkage_m, expected):
    assert firm_floor(load_n, sinkage_m, 0.003, 0.003, 3) == pytest.approx(expected, rel=1e-4)


def test_firm_is_a_floor_that_a_precise_source_cannot_raise():
    patch = only_step(stance(k=1e5, sigma_m=1e-5)).patch
    assert patch.class_ is PatchClass.FIRM and math.isnan(patch.sigma_k)
    assert patch.k_n_per_m == pytest.approx(67580, rel=0.01)


def test_sand_sinks_by_the_worked_value():
    step = only_step(stance(k=20e3))
    assert step.sinkage.s0_m == pytest.approx(0.030411, abs=0.0005)
    assert step.curve[-1] == pytest.approx((0.0304, WEIGHT_N), rel=0.02)


@pytest.mark.parametrize("k", [10e3, 20e3, 45e3])
@pytest.mark.parametrize(
    "soil", [{}, {"exponent": 1.5, "plastic": True}, {"exponent": 2.0}, {"noise_m": 0.001}]
)
@pytest.mark.parametrize("rate_hz", [100, 1000])
def test_secant_stiffness_is_found_and_covered(k, soil, rate_hz):
    patch = only_step(stance(k=k, rate_hz=rate_hz, **soil)).patch
    assert patch.class_ is PatchClass.COMPLIANT
    assert abs(patch.k_n_per_m - k) < min(3 * patch.sigma_k, 0.2 * k)


def test_damping_is_fitted_and_kept_out_of_the_stiffness():
    patch = only_step(stance(k=20e3, damping=500)).patch
    assert (patch.k_n_per_m, patch.c_ns_per_m) == pytest.approx((20e3, 500), rel=0.05)
    assert math.isnan(only_step(stance(k=20e3), {"compliance": {"fit": ["stiffness"]}}).patch.c_ns_per_m)


@pytest.mark.parametrize("canopy_m", [0.02, 0.05, 0.08])
@pytest.mark.parametrize("under", [{}, {"k": 20e3, "exponent": 1.4}])
def test_a_canopy_is_measured_though_it_never_reaches_the_contact_threshold(canopy_m, under):
    patch = only_step(stance(canopy_m=canopy_m, canopy_n=25, **under)).patch
    assert patch.class_ is PatchClass.LAYERED
    assert patch.canopy_m == pytest.approx(canopy_m, abs=min(0.008, 3 * patch.sigma_canopy))


def test_layers_can_be_switched_off():
    patch = only_step(stance(canopy_m=0.05), {"compliance": {"layered_detection": "off"}}).patch
    assert patch.class_ is PatchClass.COMPLIANT


def test_a_light_touch_is_unknown():
    patch = only_step(stance(k=20e3, load_n=120)).patch
    assert patch.class_ is PatchClass.UNKNOWN and "20%" in patch.reason


def test_a_stance_on_the_toe_is_unknown():
    rows = stance(k=20e3)
    rows[:, column.TY] = -0.108 * rows[:, column.FZ]
    assert "toe" in only_step(rows).patch.reason


@pytest.mark.parametrize("how", ["flagged", "rising"])
def test_a_disputed_contact_is_unknown(how):
    rows = stance(k=20e3)
    if how == "flagged":
        rows[:, column.DISPUTED] = 1
    else:
        rows[:, column.Z] *= -1
    patch = only_step(rows).patch
    assert patch.class_ is PatchClass.UNKNOWN and "disagree" in patch.reason


def test_a_poor_height_is_never_called_firm():
    for k in (20e3, 2e6):
        assert only_step(stance(k=k, sigma_m=0.015)).patch.class_ is PatchClass.UNKNOWN


def test_a_gap_in_the_ramp_and_an_unseen_landing_are_unknown():
    rows = stance(k=20e3)
    assert "missing" in only_step(rows[~during(rows, 0.03, 0.09)]).patch.reason
    assert "already down" in only_step(rows[rows[:, column.T] > TOUCH_S + 0.2]).patch.reason


def test_leg_flex_from_a_hard_floor_is_taken_off():
    rows = stance(k=50e3)
    assert only_step(rows).patch.class_ is PatchClass.COMPLIANT
    assert only_step(rows, {"compliance": {"flex_m_per_n": 1 / 50e3}}).patch.class_ is PatchClass.FIRM


@pytest.mark.parametrize(("moments", "expected"), [(True, PatchClass.FIRM), (False, PatchClass.UNKNOWN)])
def test_rolling_down_from_the_heel_is_not_sinkage(moments, expected):
    rows = stance()
    toe_up = 0.2 * np.clip(1 - (rows[:, column.T] - TOUCH_S - 0.02) / 0.06, 0, 1)
    pitch(rows, -toe_up)
    rows[:, column.Z] += 0.11 * np.sin(toe_up)
    rows[:, column.TY] = 0.11 * rows[:, column.FZ] * (toe_up > 0) if moments else np.nan
    assert only_step(rows).patch.class_ is expected


def test_a_patch_under_half_the_weight_is_made_again_under_all_of_it():
    rows = stance(load_n=WEIGHT_N / 2, stance_s=1.2)
    rows[:, column.FZ] *= 1 + np.clip((rows[:, column.T] - 0.9) / 0.1, 0, 1)
    rows[:, column.Z] -= 0.03 * (np.maximum(rows[:, column.FZ], 0) / WEIGHT_N) ** 0.7
    first, second = listen(rows).patches
    assert first.load_n == pytest.approx(304, rel=0.03) and second.k_n_per_m == pytest.approx(20e3, rel=0.05)


def test_stiff_sand_under_half_the_weight_is_not_called_firm():
    assert only_step(stance(k=42e3, load_n=300)).patch.class_ is PatchClass.COMPLIANT
    assert only_step(stance(k=100e3, load_n=300)).patch.class_ is PatchClass.FIRM


@pytest.mark.parametrize(
    ("x_m", "z_m", "expected"), [(0, -0.03, "COMPLIANT"), (0.3, -0.03, "FIRM"), (0, 0, "FIRM")]
)
def test_a_foot_in_its_own_print_does_not_call_sand_firm(x_m, z_m, expected):
    again = stance()
    again[:, column.X : column.Z + 1] += (x_m, 0, z_m)
    patch = listen(joined(stance(k=20e3, plastic=True), again)).steps[1].patch
    assert patch.class_ == expected and patch.own_print == (expected == "COMPLIANT")


def test_the_patch_is_ready_soon_after_full_load():
    assert only_step(stance(k=20e3, ramp_s=0.08)).patch.age_ms < 130


@pytest.mark.parametrize("tilt_rad", [0.0, 0.1, 0.25, -0.4, 0.8])
def test_the_correction_for_a_sole_that_digs_in_matches_a_bed_of_springs(tilt_rad):
    along = np.linspace(-0.11, 0.11, 4001)
    depth = np.maximum(0.02 + tilt_rad * along, 0.0)
    cop_m = along @ depth / depth.sum()
    assert dug_in(cop_m / 0.22) == pytest.approx((0.02 + tilt_rad * cop_m) / depth.mean(), rel=1e-3)


def test_a_heel_that_digs_in_does_not_make_the_ground_softer():
    """With the pressure at L/6, the heel is a third deeper than the 30 mm of a level sole."""
    rows = stance(k=20e3 * 3 / 4)
    rows[:, column.TY] = 0.22 / 6 * rows[:, column.FZ]
    assert only_step(rows).patch.k_n_per_m == pytest.approx(20e3, rel=0.04)


@pytest.mark.parametrize("seed", range(5))
def test_the_sigma_of_a_canopy_covers_what_a_noisy_force_hides_of_it(seed):
    rows = stance(canopy_m=0.04, canopy_n=48, seed=seed)
    patch = only_step(rows, {"compliance": {"noise_share": 0.015}}).patch
    assert abs(patch.canopy_m - 0.04) < 3 * patch.sigma_canopy and patch.sigma_canopy > 0.01
