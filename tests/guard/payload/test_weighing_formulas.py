"""Worked values, through the functions that the product uses."""

import math

import numpy as np
import pytest
from pydantic import ValidationError

from surefoot.core.policy.payload import PayloadPolicy
from surefoot.core.records.payload import BodyShare, PayloadIdentity
from surefoot.guard.payload.motion.slosh import box_slosh_hz, container_band_hz, cylinder_slosh_hz
from surefoot.guard.payload.shares import blended, combined_offset_m
from surefoot.guard.payload.weighing.centre_of_mass import FLOOR_M, centre_of_mass
from surefoot.guard.payload.weighing.inertia import bounding_inertia, is_physical, load_parameters
from surefoot.guard.payload.weighing.load_fit import ANY_LOAD, FALSE_REFUSAL_SHARE, fit_load, fit_tare
from surefoot.guard.payload.weighing.readings import Channels, Readings
from surefoot.guard.payload.weighing.rigid_wrench import regressor

TILT = 0.6981317


def poses(angles, mass, coms, g=9.81):
    count = len(angles)
    up = g * np.column_stack((-np.sin(angles), np.zeros(count), np.cos(angles)))
    value = np.hstack((-mass * up, np.cross(coms, -mass * up)))
    none, motion = np.zeros((count, 6, 6)), regressor(up, 0 * up, 0 * up)
    return Readings(np.zeros((count, 2)), value, none, none + np.eye(6), none, motion, none, np.zeros(count))


def sensor(force_n, moment_nm):
    return Channels(np.repeat([force_n, moment_nm], 3), np.zeros(6), 0.0)


def fit(readings, channels):
    return fit_load(readings, channels, np.zeros((len(readings), 6, 0)))


@pytest.mark.parametrize(
    ("force_n", "g", "expected"), [(0.5, 9.81, 0.0509684), (0.5, 3.71, 0.134771), (0.8, 9.81, 0.0815494)]
)
def test_mass_sigma_of_one_reading(force_n, g, expected):
    found = fit(poses([0.0], 10.0, np.zeros(3), g), sensor(force_n, 0.02))
    assert math.sqrt(found.covariance[0, 0]) == pytest.approx(expected, rel=1e-4)


def test_an_equally_noisy_tare_adds_root_two():
    channels = sensor(0.5, 0.02)
    tare = fit_tare(poses([0.0], 0.0, np.zeros(3)), channels, 1e-6 * ANY_LOAD)
    readings, shared = tare.subtract(poses([0.0], 10.0, np.zeros(3)))
    assert math.sqrt(fit_load(readings, channels, shared).covariance[0, 0]) == pytest.approx(
        0.0720802, rel=1e-4
    )


def test_the_tare_turns_with_the_hand():
    level, tilted = poses([0.0], 1.0, np.zeros(3)), poses([TILT], 1.0, np.zeros(3))
    blind = fit_tare(level, sensor(0.5, 0.02), 1e-9 * ANY_LOAD)
    assert np.linalg.norm(blind.subtract(tilted)[0].value) == pytest.approx(6.71044, abs=0.00067)
    taught = fit_tare(poses([0.0, 1.5, -1.5], 1.0, np.zeros(3)), sensor(0.5, 0.02), ANY_LOAD)
    assert np.linalg.norm(taught.subtract(tilted)[0].value) < 0.001


@pytest.mark.parametrize(("torque_nm", "expected"), [(1.0, 0.254842), (2.0, 0.509684)])
def test_mass_sigma_from_a_shoulders_torque(torque_nm, expected):
    pose, none = poses([0.0], 10.0, np.zeros(3)), np.zeros((1, 1, 6))
    shoulder = np.array([[[0.0, 0.0, -0.4, 0.0, 0.0, 0.0]]])
    torque = (shoulder @ pose.value[0], none[:, :, :1], shoulder, none, pose.regressor, none, pose.turn_radps)
    found = fit_load(Readings(pose.span_s, *torque), Channels(np.array([torque_nm]), np.zeros(1), 0.0), none)
    assert math.sqrt(found.covariance[0, 0]) == pytest.approx(expected, rel=1e-4)


def sigma_com(found):
    centre = centre_of_mass(found.parameters, found.covariance, (1.0, 1.0, 1.0))
    return centre, np.sqrt(np.abs(np.linalg.eigvalsh(centre.covariance) - FLOOR_M**2))


@pytest.mark.parametrize(("force_n", "expected"), [(1e-6, 0.00135916), (0.8, 0.00353381)])
def test_centre_sigma(force_n, expected):
    centre, sigmas = sigma_com(fit(poses([0.0], 3.0, [0.12, 0, 0]), sensor(force_n, 0.04)))
    assert sigmas[1] == pytest.approx(expected, rel=1e-4)
    assert np.abs(centre.unseen) == pytest.approx(np.array([[0, 0, 1]]))


def test_two_poses_see_their_worst_axis_twice_as_badly():
    _, sigmas = sigma_com(fit(poses([0.0, TILT], 3.0, np.zeros(3)), sensor(0.8, 0.04)))
    assert sigmas[2] / 0.00135916 == pytest.approx(2.06744, abs=0.00021)


def test_two_poses_turn_a_slide_into_height_and_a_third_shows_it():
    found = fit(poses([0.0, TILT], 3.0, [[0, 0, 0], [0.05, 0, 0]]), sensor(0.5, 0.02))
    assert found.explained and sigma_com(found)[0].position_m[2] == pytest.approx(0.0595877, abs=6e-6)
    assert not fit(
        poses([0.0, TILT, 0.0], 3.0, [[0, 0, 0], [0.05, 0, 0], [0.05, 0, 0]]), sensor(0.5, 0.02)
    ).explained


def test_the_gates_together_refuse_no_more_good_data_than_three_sigma_does():
    assert pytest.approx(math.erfc(3 / math.sqrt(2)), rel=1e-3) == FALSE_REFUSAL_SHARE
    random, channels, refused = np.random.default_rng(0), sensor(0.5, 0.02), 0
    for _ in range(600):
        readings = poses([0.0, TILT, -TILT, 0.0], 3.0, [0.1, 0, 0])
        readings.value[:] += channels.floor * random.normal(size=(4, 6))
        refused += not fit(readings, channels).explained
    assert refused <= 5


@pytest.mark.parametrize(
    ("distance_m", "expected"),
    [(0.35, 0.0486111), (0.18, 0.025), (0.03, 0.00416667), (1.05 - 0.92, 0.938056 - 0.92)],
)
def test_combined_offset(distance_m, expected):
    assert combined_offset_m(10.0, distance_m, 62.0) == pytest.approx(expected, rel=1e-4)


def test_a_trays_offset():
    offsets = [combined_offset_m(6.0, reach_m, 62.0) for reach_m in (0.45, 0.283333)]
    assert offsets == pytest.approx([0.0397059, 0.025], rel=1e-4)


@pytest.mark.parametrize(
    ("formula", "size_m", "depth_m", "g", "expected"),
    [
        (box_slosh_hz, 0.3, 0.1, 9.81, 1.42533),
        (box_slosh_hz, 0.3, 0.1, 9.81, 8.9556 / math.tau),
        (box_slosh_hz, 0.3, 0.1, 3.71, 0.876531),
        (box_slosh_hz, 0.28, 0.12, 9.81, 1.5603),
        (cylinder_slosh_hz, 0.14, 0.12, 9.81, 1.73236),
    ],
)
def test_slosh_modes(formula, size_m, depth_m, g, expected):
    assert formula(size_m, depth_m, g) == pytest.approx(expected, rel=1e-4)


def test_a_containers_band_holds_both_shapes():
    bucket_kg = 1000 * math.pi * 0.14**2 * 0.12
    low, high = container_band_hz((0.28, 0.28, 0.3), bucket_kg, 9.81)
    assert low < 1.5603 and high == pytest.approx(1.73236, rel=1e-4)


def test_a_boxs_inertia_its_bound_and_its_parallel_axis_term():
    box = {
        "mass_kg": 10.0,
        "sigma_mass": 0.1,
        "bbox_m": (0.4, 0.3, 0.3),
        "verdict": "IDENTIFIED",
        "reason": "",
    }
    own, away = (load_parameters(PayloadIdentity(**box, com_m=(x, 0.0, 0.0)))[0][6] for x in (0.0, 0.35))
    assert (own, away - own, (away - own) / own) == pytest.approx((0.208333, 1.225, 5.88), rel=1e-4)
    assert bounding_inertia(10.0, (0.4, 0.3, 0.3))[2] == pytest.approx(0.625)
    assert [is_physical(np.diag(moments)) for moments in ([1, 1, 1.9], [1, 1, 2.1], [-0.1, 1, 1])] == [
        True,
        False,
        False,
    ]


def test_a_blend_is_linear_in_mass_and_first_moment():
    old, new = (BodyShare("hand", kg, (x, 0.0, 0.0), (0.0, 0.0, 0.0)) for kg, x in ((2.0, 0.1), (6.0, 0.3)))
    (share,) = blended([old], [new], 0.25)
    assert (share.mass_kg, share.mass_kg * share.com_m[0]) == pytest.approx((3.0, 0.6))


@pytest.mark.parametrize(
    "setting",
    [
        {"identify": {"static_poses": 2}},
        {"identify": {"manifest": "trusted"}},
        {"identify": {"sources_disagree": "average"}},
        {"model": {"remove_only_after_ft_confirms": False}},
        {"motion": {"states": ["RIGID"]}},
    ],
)
def test_no_policy_switches_a_rule_off(setting):
    with pytest.raises(ValidationError):
        PayloadPolicy.model_validate(setting)
