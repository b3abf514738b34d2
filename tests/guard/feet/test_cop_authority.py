import numpy as np
import pytest

from surefoot.core.policy.feet import AuthorityPolicy, FeetPolicy
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.authority.cop_authority import authority_from_stiffness, soft_end, tilt_stiffness
from surefoot.guard.feet.authority.expected_authority import ExpectedAuthority
from tests.guard.feet.synthetic_walk import SOLE_M, TOUCH_S, WEIGHT_N, only_step, pitch, stance


def patch(k, sigma_k=float("nan"), class_=PatchClass.COMPLIANT):
    naming = {"foot": "L", "touchdown_id": 0, "t_start_ns": 0, "t_ns": 0}
    return GroundPatch(**naming, class_=class_, k_n_per_m=k, sigma_k=sigma_k, load_n=WEIGHT_N)


def test_tilt_stiffness_matches_the_worked_values():
    assert tilt_stiffness(20e3, 0.22) == pytest.approx(80.6667, rel=1e-4)
    assert tilt_stiffness(20e3, 0.22) * 0.05 == pytest.approx(4.03333, rel=1e-4)
    assert tilt_stiffness(soft_end(patch(30e3, 5e3), AuthorityPolicy()), 0.22) == pytest.approx(
        100.833, rel=1e-4
    )


@pytest.mark.parametrize(
    ("k", "span_m", "expected"),
    [
        (20e3, 0.22, 0.00663137),
        (20e3, 0.095, 0.00123653),
        (67580, 0.22, 0.0224074),
        (110585, 0.22, 0.22 / 6),
        (300e3, 0.22, 0.0654764),
    ],
)
def test_authority_matches_the_worked_values(k, span_m, expected):
    assert authority_from_stiffness(k, span_m, WEIGHT_N, 0.05) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("sigmas", "expected"), [(1, 0.00828922), (3, 0.00497353)])
def test_the_soft_end_of_the_stiffness_is_used(sigmas, expected):
    k = soft_end(patch(30e3, 5e3), AuthorityPolicy(k_sigmas=sigmas))
    assert authority_from_stiffness(k, 0.22, WEIGHT_N, 0.05) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("k", [float("nan"), 0.0, -5e3])
def test_unknown_ground_gives_no_authority(k):
    assert authority_from_stiffness(k, 0.22, WEIGHT_N, 0.05) == 0


def leaning(offset_m, tilt_rad, **ground):
    rows = stance(stance_s=0.7, **ground)
    lean = np.clip((rows[:, column.T] - TOUCH_S - 0.2) / 0.1, 0, 1)
    rows[:, column.TY] -= offset_m * lean * rows[:, column.FZ]
    pitch(rows, tilt_rad * lean)
    return rows


def test_torque_without_tilt_widens_firm_ground_on_that_axis_alone():
    assert only_step(leaning(0.02, 0.001)).cop_authority_m == pytest.approx((0.06, 0.0042), rel=0.05)
    assert only_step(leaning(0.06, 0.001)).cop_authority_m[0] == pytest.approx(0.8 * 0.11)
    from_stiffness = {"authority": {"cop_authority_from": "stiffness"}}
    assert only_step(leaning(0.02, 0.001), from_stiffness).cop_authority_m[0] == pytest.approx(
        0.0224, rel=0.02
    )


def test_sand_is_widened_only_as_far_as_its_tilt_allows():
    assert only_step(leaning(0.02, 0.15, k=20e3)).cop_authority_m[0] <= 0.00664
    assert only_step(leaning(0.01, 0.01, k=20e3)).cop_authority_m[0] == pytest.approx(0.0125, rel=0.05)


def test_what_paving_showed_does_not_carry_onto_sand():
    expected = ExpectedAuthority(FeetPolicy(), SOLE_M, None)
    expected.shown((0.08, 0.03), (False, False), WEIGHT_N)
    expected.measured(patch(67580, class_=PatchClass.FIRM), WEIGHT_N)
    assert expected.authority(WEIGHT_N) == pytest.approx((0.08, 0.03))
    assert expected.authority(2 * WEIGHT_N) == pytest.approx((0.04, 0.015))
    expected.measured(patch(30e3, 5e3), WEIGHT_N)
    assert expected.authority(WEIGHT_N)[0] == pytest.approx(0.00828922, rel=1e-4)
