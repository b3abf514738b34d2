"""The base filter's state and covariance, from the first samples."""

import math

import numpy as np

from surefoot.core.frame import ImuSample, JointSample
from surefoot.core.units import Array, Vec3
from surefoot.guard.physics.model.body import Body
from surefoot.guard.state import kalman

STILL_RADPS = 0.05
JOLT_GRAVITIES = 2.0
MOVING_TILT_RAD = 0.1
MOVING_SPEED_MPS = 0.7
"""With `MOVING_TILT_RAD`, the σ to start from when the robot is already moving."""


def is_still(imu: ImuSample, joints: JointSample, gravity_mps2: float) -> bool:
    fastest_radps = max(np.abs(imu.gyro_radps).max(), np.abs(joints.dq).max())
    return bool(fastest_radps < STILL_RADPS and abs(np.linalg.norm(imu.accel_mps2) / gravity_mps2 - 1) < 0.1)


def is_jolt(imu: ImuSample, gravity_mps2: float) -> bool:
    """A filter that starts in one, with only joint torques to tell contact by, settles on a wrong velocity."""
    return math.hypot(*imu.accel_mps2.tolist()) > JOLT_GRAVITIES * gravity_mps2


def first_guess(
    body: Body,
    imu: ImuSample,
    joints: JointSample,
    levers_m: Array,
    base_from_imu: Array,
    between_feet_m: Vec3,
    heading_rad: float,
) -> tuple[Array, Array]:
    """The nominal state and its covariance, with the soles' midpoint at `between_feet_m`.

    A robot that is still is levelled from the accelerometer. One that moves is taken as upright, with a wide σ.
    """
    sensor = body.robot.sensors.imu
    gravity = body.gravity_mps2
    force = base_from_imu @ imu.accel_mps2
    size = float(np.linalg.norm(force))
    still = is_still(imu, joints, gravity)
    up = force / size if still else np.array((0.0, 0.0, 1.0))
    roll = math.atan2(up[1], up[2])
    pitch = math.atan2(-up[0], math.hypot(up[1], up[2]))
    state = np.zeros(kalman.NOMINAL)
    state[kalman.ROTATION :] = base_from_imu.ravel()
    for angle in ((roll, 0.0, 0.0), (0.0, pitch, 0.0), (0.0, 0.0, heading_rad)):
        kalman.turn(state, angle)
    soles = levers_m @ state[kalman.ROTATION :].reshape(3, 3).T
    state[:3] = np.subtract(between_feet_m, (*soles[:, :2].mean(axis=0), soles[:, 2].min()))
    one_sample = math.hypot(sensor.accel_noise_density * math.sqrt(sensor.rate_hz), sensor.accel_bias_mps2)
    tilt, speed = (one_sample / gravity, 0.005) if still else (MOVING_TILT_RAD, MOVING_SPEED_MPS)
    sigmas = np.zeros(kalman.ERRORS)
    sigmas[kalman.VELOCITY : kalman.ANCHORS] = (
        *(speed, speed, speed),
        *(tilt, tilt, 1e-4),
        *[sensor.accel_bias_mps2] * 3,
        *[sensor.gyro_bias_radps] * 3,
    )
    return state, np.diag(sigmas**2)
