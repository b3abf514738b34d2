"""A log's body columns as readings, through the same arm model that the guard uses."""

import itertools

import numpy as np

from surefoot.analysis.weigh.track_readings import Recording
from surefoot.core.errors import InputError
from surefoot.core.records.payload import WeighingSource
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import JointTorque, Sensor
from surefoot.core.units import NS_PER_S
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.intervals import IntervalSampler
from surefoot.guard.payload.weighing.readings import Readings, joined
from surefoot.guard.payload.weighing.sources import described_channels, wrist_sites
from surefoot.logs.mapping.columns import WRENCH, WRISTS, prefixed
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import Log

SLOWEST_HZ = 40.0


def logged_arms(robot: Robot, log: Log, gravity_mps2: float) -> ArmModel:
    """The robot with those of its sensors that the log has, at the log's rate."""
    if robot.hands is None:
        raise InputError("this robot has no hands to weigh with", "Describe 'hands'.", robot.name)
    arms, sensors = ArmModel(robot, gravity_mps2), robot.sensors
    stamps = [frame.t_ns for frame in itertools.islice(frames(log, arms.body.joint_names), 200)]
    step_ns = float(np.median(np.diff(stamps))) if len(stamps) > 2 else 0.0
    if not 0 < step_ns <= NS_PER_S / SLOWEST_HZ:
        cause = f"has too few joint samples: weighing needs {SLOWEST_HZ:g} a second, for some seconds"
        raise InputError(cause, "Record faster or for longer, or check the unit of time.", log.path)
    joints = [arms.body.joint_names[joint].lower() for joint in arms.joints]
    untorqued = [f"tau_{joint}" for joint in joints if not log.has(f"tau_{joint}")]
    sites = wrist_sites(robot)
    has_wrists = sites and all(log.has(*prefixed(p, WRENCH)) for p in WRISTS if p.rstrip("_") in sites)
    if untorqued and not has_wrists:
        raise log.lacks(f"the arms' torques, such as {untorqued[0]}, or the described wrists' wrenches")
    if unplaced := [f"q_{joint}" for joint in joints if not log.has(f"q_{joint}")]:
        raise log.lacks(f"the position of every arm joint, such as {unplaced[0]}")

    def at_rate(sensor: Sensor | None) -> Sensor | None:
        return sensor and sensor.model_copy(update={"rate_hz": min(sensor.rate_hz, NS_PER_S / step_ns)})

    logged = {
        "imu": at_rate(sensors.imu),
        "encoders": at_rate(sensors.encoders),
        "wrists": at_rate(sensors.wrists) if has_wrists else None,
        "joint_torque": None if untorqued else sensors.joint_torque or JointTorque(),
    }
    return ArmModel(robot.model_copy(update={"sensors": sensors.model_copy(update=logged)}), gravity_mps2)


def body_recordings(arms: ArmModel, log: Log) -> list[Recording]:
    """One for each of `arms.sources`. Intervals that any source lacks are left out."""
    body = arms.body
    sampler = IntervalSampler(body.robot.sensors, len(body.joint_names), arms.joints)
    blocks: list[list[Readings]] = [[] for _ in arms.sources]
    saturated = False
    for frame in frames(log, body.joint_names):
        if (interval := sampler.add(frame)) and interval.motion:
            arms.move(interval.motion)
            saturated |= interval.saturated
            parts = [part for source in arms.sources if (part := arms.readings(source, interval))]
            for own, part in zip(blocks, parts if len(parts) == len(blocks) else (), strict=False):
                own.append(part)
    if not blocks[0]:
        cause = (
            "has a saturated wrist throughout" if saturated else "has no stretch with every sensor's values"
        )
        raise InputError(cause, "Run `surefoot check` on it to see which stream fails.", log.path)
    joints = [body.joint_names[joint] for joint in arms.joints]

    def recording(source: WeighingSource, own: list[Readings]) -> Recording:
        channels = described_channels(body.robot, source, joints, body.gravity_mps2)
        return Recording(joined(own), channels, continuous=True, accel_known=True, described=True)

    return list(map(recording, arms.sources, blocks))
