"""Which of a robot's sensors can weigh, and how wrong its description lets each be."""

import math

import numpy as np

from surefoot.core.records.payload import WeighingSource
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.payload.weighing.load_fit import ANY_BIAS, Tare
from surefoot.guard.payload.weighing.readings import Channels

TORQUE_GAIN_ERROR = {"sensor": 0.01, "current": 0.03}
TORQUE_DRIFT_NM = 0.01
"""The random walk of a joint's torque bias, for each √s."""
UNSTEADY_BIAS = 0.7
"""The share of a joint's bias that differs from pose to pose, so that no tare removes it."""
POSE_FLOOR = 0.2
"""The share of one sample's noise that a wrist sensor is taken to keep in a whole pose."""
HAND_ERROR = 0.1
"""How wrong the model's hands may be: as a share of their mass, and in metres for its place."""


def wrist_sites(robot: Robot) -> list[str]:
    wrists = robot.sensors.wrists
    mounts = {"left_wrist": wrists.left, "right_wrist": wrists.right} if wrists else {}
    return [name for name, mount in mounts.items() if mount]


def weighing_sources(robot: Robot) -> tuple[WeighingSource, ...]:
    """The sources, the better first. One wrist sees only its share of a load, so it is used only as a last resort."""
    wrists = 0 if robot.hold else len(wrist_sites(robot))
    torques = robot.sensors.joint_torque is not None
    by_wrist = (WeighingSource.WRIST_FT,) if wrists == 2 or (wrists and not torques) else ()
    return by_wrist + ((WeighingSource.JOINT_TORQUE,) if torques else ())


def described_channels(robot: Robot, source: WeighingSource, joints: list[str], gravity: float) -> Channels:
    """A source's errors, from the robot's description. `joints` names the arms' joints."""
    sensors = robot.sensors
    scale_error = sensors.imu.accel_bias_mps2 / gravity
    if source is WeighingSource.WRIST_FT and (sensor := sensors.wrists):
        floor = POSE_FLOOR * _each_wrist(robot, sensor.force_noise_n, sensor.moment_noise_nm)
        return Channels(floor, _each_wrist(robot, sensor.force_drift_n, sensor.moment_drift_nm), scale_error)
    assert sensors.joint_torque is not None
    # A motor's current includes the gearbox's friction, whose sign depends on the last move.
    drives = [robot.actuator(joint) if sensors.joint_torque.source == "current" else None for joint in joints]
    unsteady = max(UNSTEADY_BIAS * sensors.joint_torque.bias_nm, 0.02)
    floor = np.maximum([drive.friction_nm if drive else 0.0 for drive in drives], unsteady)
    return Channels(floor, np.full(len(joints), TORQUE_DRIFT_NM), math.hypot(scale_error, 0.01))


def hand_prior(hand_mass_kg: float) -> Array:
    """A σ for each parameter of what the model's hands leave out."""
    return np.repeat([HAND_ERROR**power * max(hand_mass_kg, 0.5) for power in (1, 2, 3)], [1, 3, 6])


def described_tare(robot: Robot, source: WeighingSource, count: int, hand_mass_kg: float) -> Tare:
    """What is known of the empty hands without measuring them: the model, and the size of the bias."""
    wrists = robot.sensors.wrists
    torque = robot.sensors.joint_torque
    if source is WeighingSource.WRIST_FT and wrists:
        bias = _each_wrist(robot, wrists.force_bias_n, wrists.moment_bias_nm)
    else:
        bias = np.full(count, torque.bias_nm if torque else 0.0)
    sigmas = np.concatenate((3 * hand_prior(hand_mass_kg), bias / ANY_BIAS))
    return Tare(np.zeros(len(sigmas)), np.diag(sigmas), math.nan)


def _each_wrist(robot: Robot, force: float, moment: float) -> Array:
    """One value for each channel: three of force, then three of moment, for each wrist."""
    return np.tile(np.repeat([force, moment], 3), len(wrist_sites(robot)))
