"""A LiDAR's sample, from a `PointCloud2` or a `LaserScan`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.frame import LidarSample
from surefoot.core.robot.lidar import Receiver
from surefoot.core.robot.sensors import Lidar
from surefoot.guard.physics.lidar_cloud import Points, sector_sample
from surefoot.live.decoding.messages import MalformedError
from surefoot.live.inputs.placement import Placement
from surefoot.logs.mapping.map_file import ScanInput

CLOUD = "sensor_msgs/msg/PointCloud2"
SCAN = "sensor_msgs/msg/LaserScan"
_FLOATS = {7: "f4", 8: "f8"}
"""By `PointField.datatype`."""


def prepare_lidar(lidar: Lidar, placement: Placement) -> None:
    """Check its mount, and compile the kernel before a tick needs it."""
    if lidar.mount.body not in placement.links:
        cause = f"the model has no link '{lidar.mount.body}'"
        raise InputError(cause, suggest(lidar.mount.body, placement.links), place="sensors.lidar.mount.body")
    if lidar.scan:
        sector_sample(0, lidar.scan, np.ones((3, 2), np.float32), np.eye(3, 4))


def lidar_reader(
    given: ScanInput, lidar: Lidar, ros_type: str, placement: Placement
) -> Callable[[int, Any], LidarSample]:
    scan = lidar.scan
    if scan is None:
        if ros_type == CLOUD:
            remedy = "Add 'scan: {}' under 'sensors.lidar', as `surefoot live doctor` does."
            raise InputError("the description has a flash LiDAR, which gives no cloud", remedy)
        return _flash_reader(given, lidar.receiver)

    def read(t_ns: int, message: Any) -> LidarSample:
        level_from_sensor = placement.level_from_frame(message.header, t_ns, lidar.mount)
        if ros_type == CLOUD:
            return sector_sample(t_ns, scan, cloud_points(message), level_from_sensor)
        says_no_echo = bool((message.ranges > message.range_max).any())
        return sector_sample(t_ns, scan, scan_points(message), level_from_sensor, says_no_echo)

    return read


def cloud_points(cloud: Any) -> Points:
    """Whatever else each point holds, and however it is padded."""
    fields = {field.name: field for field in cloud.fields}
    points_m = np.empty((3, cloud.height * cloud.width if cloud.data.size else 0), np.float32)
    if points_m.shape[1] > cloud.data.size:
        raise MalformedError("it holds fewer points than it claims")
    for row, axis in zip(points_m, "xyz", strict=True):
        if axis not in fields or fields[axis].datatype not in _FLOATS:
            raise MalformedError(f"it has no field {axis} of floats")
        if row.size:
            kind = (">" if cloud.is_bigendian else "<") + _FLOATS[fields[axis].datatype]
            strides = (cloud.row_step, cloud.point_step)
            shape = (cloud.height, cloud.width)
            row.reshape(shape)[:] = np.ndarray(shape, kind, cloud.data, fields[axis].offset, strides)
    return points_m


def scan_points(scan: Any) -> Points:
    """By ROS's convention −∞ is too near to range, and +∞ had no echo. Many drivers give 0 for a failed beam."""
    ranges_m = np.where(scan.ranges == -math.inf, max(scan.range_min, 1e-3), scan.ranges)
    ranged = (ranges_m > 0.0) & (ranges_m <= scan.range_max)
    angles_rad = scan.angle_min + scan.angle_increment * np.flatnonzero(ranged)
    directions = np.array([np.cos(angles_rad), np.sin(angles_rad), np.zeros_like(angles_rad)])
    return np.asarray(ranges_m[ranged] * directions, np.float32)


def _flash_reader(given: ScanInput, receiver: Receiver) -> Callable[[int, Any], LidarSample]:
    """Beam by beam, for the flash LiDAR that `receiver` describes."""
    if given.sigma_m is None:
        raise InputError("a LaserScan gives no σ", "Add 'sigma_m' under 'lidar' in the map.")
    sigma_m = given.sigma_m
    half_rad = math.radians(receiver.fan_deg) / 2

    def read(t_ns: int, scan: Any) -> LidarSample:
        off_rad = abs(scan.angle_min + half_rad) + abs(scan.angle_max - half_rad)
        if len(scan.ranges) != receiver.beams or not off_rad < half_rad / receiver.beams:
            raise MalformedError(
                f"it is not the described {receiver.beams} beams over {receiver.fan_deg:g}°. "
                "For an ordinary LiDAR, add 'scan: {}' under 'sensors.lidar'"
            )
        near = scan.ranges < scan.range_min
        ranged = ~near & (scan.ranges <= scan.range_max)
        ranges_m = np.where(ranged, scan.ranges.astype(float), math.nan)
        return LidarSample(t_ns, ranges_m, np.where(ranged, sigma_m, math.nan), tuple(near.tolist()))

    return read
