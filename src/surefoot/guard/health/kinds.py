"""Which kind each stream is of."""

from collections.abc import Callable, Sequence

from surefoot.core.health.streams import FEET, TORQUE
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.guard.health.body_kinds import (
    foot_kind,
    imu_kind,
    joints_kind,
    odometry_kind,
    torque_kind,
    touch_kind,
    windings_kind,
    wrist_kind,
)
from surefoot.guard.health.kind import Kind
from surefoot.guard.health.outside_kinds import (
    beacon_kind,
    depth_rows,
    lidar_ranges,
    people_kind,
    pose_kind,
    ranges_kind,
    surface_kind,
)
from surefoot.guard.health.witness import Witness


def kind_of(stream: str, robot: Robot, policy: Policy, joint_names: Sequence[str], witness: Witness) -> Kind:
    if stream in FEET:
        return foot_kind(FEET.index(stream), witness, has_torques=robot.sensors.joint_torque is not None)
    makers: dict[str, Callable[[], Kind]] = {
        "imu": imu_kind,
        "joints": lambda: joints_kind(joint_names, witness),
        TORQUE: lambda: torque_kind(len(joint_names), witness),
        "odometry": lambda: odometry_kind(witness),
        "people": lambda: people_kind(robot.sensors.people.range_m if robot.sensors.people else 0.0, witness),
        "lidar": lambda: ranges_kind(lidar_ranges, witness, faces_ground=False),
        "depth": lambda: ranges_kind(depth_rows, witness, faces_ground=True),
        "surface": surface_kind,
        "windings": lambda: windings_kind(len(joint_names)),
        "wrist": wrist_kind,
        "touch": touch_kind,
        "beacon": lambda: beacon_kind(witness),
        "pose": lambda: pose_kind(policy.localisation.worst_sigma_m, witness),
    }
    return makers[stream.removeprefix("left_").removeprefix("right_")]()
