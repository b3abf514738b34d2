import numpy as np
import pytest

from surefoot.core.robot import load_robot
from surefoot.state import kalman
from surefoot.state.heading_drift import HeadingDrift

IMU = load_robot("porter").sensors.imu


def test_the_drift_is_what_a_bias_of_one_sigma_does_to_dead_reckoning():
    drift, t_s = HeadingDrift(IMU), np.arange(0.1, 100.05, 0.1)
    for _ in range(1000):
        assert drift.sigma_m(0.1, 0j, standing=True) == 0
    true = 0.8 * np.exp(1j * np.where(t_s < 60, 0.0, 2.0))
    sigma_m = [drift.sigma_m(0.1, velocity, standing=False) for velocity in true][-1]
    error_m = abs(np.sum(true * (np.exp(1j * IMU.gyro_bias_radps * t_s) - 1)) * 0.1)
    assert sigma_m == pytest.approx(error_m, rel=0.03)


def test_a_doubtful_heading_is_no_doubt_of_the_speed():
    state, turned = np.zeros(kalman.NOMINAL), np.zeros(kalman.ERRORS)
    state[kalman.VELOCITY : kalman.VELOCITY + 2] = (0.8, 0.3)
    turned[[kalman.VELOCITY, kalman.VELOCITY + 1, kalman.ATTITUDE + 2]] = (-0.3, 0.8, 1.0)
    covariance = 0.25 * np.outer(turned, turned)
    covariance[kalman.VELOCITY, kalman.VELOCITY] += 1e-4
    assert kalman.speed_variance(state, covariance) == pytest.approx(1e-4)
