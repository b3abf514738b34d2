import cmath
import math

import numpy as np
import pytest

from surefoot.core.robot import load_robot
from surefoot.guard.state import kalman
from surefoot.guard.state.doubt import Doubt
from surefoot.guard.state.drift import Drift, forget_pose
from surefoot.guard.state.kalman import ANCHORS, ATTITUDE, GYRO_BIAS, POSITION, ROTATION, VELOCITY

SENSORS = load_robot("porter").sensors.model_copy(update={"odometry": None})
YAW, BIAS = ATTITUDE + 2, GYRO_BIAS + 2


def upright():
    state = np.zeros(kalman.NOMINAL)
    state[ROTATION:] = np.eye(3).ravel()
    return state, np.zeros((kalman.ERRORS, kalman.ERRORS))


def soles(yaw_rad):
    return np.array([[math.cos(yaw_rad / 2), 0, 0, math.sin(yaw_rad / 2)]] * 2)


def test_the_drift_is_what_a_bias_of_one_sigma_does_to_dead_reckoning():
    (state, covariance), drift, bias_radps = upright(), Drift(SENSORS, 0j, Doubt()), 5e-4
    covariance[BIAS, BIAS] = bias_radps**2
    t_s = np.arange(0.125, 100.05, 0.125)
    true = 0.8 * np.exp(1j * np.where(t_s < 60, 0.0, 2.0))
    for place in np.cumsum(true * 0.125):
        state[POSITION : POSITION + 2] = place.real, place.imag
        if drift.is_due(0.125):
            drift.collect(state, covariance, soles(0.0), stood_s=0.0)
    error_m = abs(np.sum(true * (np.exp(1j * bias_radps * t_s) - 1)) * 0.125)
    assert math.sqrt(drift.variance_m2) == pytest.approx(error_m, rel=0.03)


def test_a_doubt_of_the_place_height_and_heading_is_forgotten_and_no_other():
    state, covariance = upright()
    places = {POSITION: 3 + 1j, ANCHORS: 3.1 + 1.2j, ANCHORS + 3: 2.8 + 0.9j, VELOCITY: 0.8 + 0.3j}
    # The error of a small turn about the origin and a shift, by finite differences.
    moved, small = np.zeros(kalman.ERRORS), 1e-7
    moved[YAW] = 1.0
    for first, value in places.items():
        state[first : first + 2] = value.real, value.imag
        change = value * (cmath.exp(1j * small) - 1) / small + (0 if first == VELOCITY else 2 - 1j)
        moved[first : first + 2] = change.real, change.imag
    covariance += 0.25 * np.outer(moved, moved)
    heights = [POSITION + 2, ANCHORS + 2, ANCHORS + 5]
    covariance[np.ix_(heights, heights)] += 0.01
    covariance[VELOCITY, VELOCITY] += 1e-4
    forget_pose(state, covariance)
    assert covariance[VELOCITY, VELOCITY] == pytest.approx(1e-4)
    assert np.abs(covariance).sum() == pytest.approx(1e-4, rel=1e-3)


@pytest.mark.parametrize(("seen_rad", "left_rad"), [(0.002, 0.0), (0.3, 0.3)])
def test_standing_feet_hold_the_heading_unless_they_surely_twisted(seen_rad, left_rad):
    (state, covariance), drift = upright(), Drift(SENSORS, 0j, Doubt())
    assert drift.is_due(1.0)
    drift.collect(state, covariance, soles(0.0), stood_s=5.0)
    # A second of a gyro whose bias has a σ of 2 mrad/s.
    covariance[np.ix_([YAW, BIAS], [YAW, BIAS])] = 4e-6 * np.array([[1, -1], [-1, 1]])
    kalman.turn(state, (0.0, 0.0, seen_rad))
    assert drift.is_due(1.0)
    drift.collect(state, covariance, soles(seen_rad), stood_s=6.0)
    assert math.atan2(state[ROTATION + 3], state[ROTATION]) == pytest.approx(left_rad, abs=1e-9)
    assert (0 < state[BIAS] <= seen_rad) == (left_rad == 0)
