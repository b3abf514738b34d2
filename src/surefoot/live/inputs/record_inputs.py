"""The fields of `Frame` that a log has no columns for, from `surefoot_msgs`, standard messages or mapped fields."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.frame import (
    DepthSample,
    Intent,
    LidarSample,
    PeopleSample,
    SurfaceSample,
    TouchSample,
    WindingSample,
)
from surefoot.core.robot import Robot
from surefoot.core.robot.lidar import Receiver
from surefoot.core.robot.sensors import DepthCamera, PeopleSensor
from surefoot.live.decoding.messages import MalformedError, own_type
from surefoot.live.decoding.picking import Picker
from surefoot.live.inputs.position_inputs import PoseInput, pose_reader
from surefoot.logs.mapping.map_file import Input, MapEntry, PeopleInput, ScanInput, WindingInput
from surefoot.logs.mapping.recipes import linear, recipes_for
from surefoot.logs.mapping.source import Channel
from surefoot.logs.mapping.units import Kind
from surefoot.logs.run.derived import codec_for
from surefoot.logs.run.topics import STREAMS

Read = Callable[[int, Any], Any]
"""From a stamp and a message to the record."""

IMAGE, POSES, SCAN = "sensor_msgs/msg/Image", "geometry_msgs/msg/PoseArray", "sensor_msgs/msg/LaserScan"
_ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 1e-3), "mono16": ("u2", 1e-3)}
_KINDS = {"grip_n": Kind.FORCE, "slip_mps": Kind.SPEED, "forward": Kind.SPEED, "left": Kind.SPEED}
_KINDS["yaw"] = Kind.ANGULAR_RATE


def numbers(
    usual: Mapping[str, str], given: Mapping[str, MapEntry], channel: Channel, message: Any
) -> Picker:
    """Each of `usual` in its order: from the field that the map gives, else from the usual one."""
    for name in given.keys() - usual.keys():
        raise InputError(f"'{name}' is not one of its fields", suggest(name, usual))
    recipes = []
    for name, field in usual.items():
        entry = given.get(name) or MapEntry.model_validate({"from": field})
        recipes.append(linear((name,), entry.fields[:1], entry, channel, _KINDS.get(name, Kind.NUMBER)))
    return Picker(recipes, message)


def reader(
    field: str, given: Input, robot: Robot, joints: Sequence[str], channel: Channel, message: Any
) -> Read:
    record, sensors = STREAMS[field].record, robot.sensors
    if channel.type == own_type(record) and not given.fields:
        return _own(record)
    if isinstance(given, PoseInput):
        return pose_reader(given, robot.base, channel)
    if record is DepthSample and channel.type == IMAGE and sensors.depth:
        return _depth(sensors.depth)
    if isinstance(given, PeopleInput) and channel.type == POSES and sensors.people:
        return _people(given, sensors.people, robot.base)
    if isinstance(given, ScanInput) and channel.type == SCAN and sensors.lidar:
        return _scan(given, sensors.lidar.receiver)
    if isinstance(given, WindingInput):
        return _windings(given, joints, channel, message)
    if record is TouchSample:
        touch = numbers({name: name for name in ("grip_n", "slip_mps")}, given.fields, channel, message)
        return lambda t_ns, each: TouchSample(t_ns, *touch(each).tolist())
    if record is SurfaceSample:
        return _surface(given, channel, message)
    standard = {DepthSample: f"{IMAGE} or ", PeopleSample: f"{POSES} or ", LidarSample: f"{SCAN} or "}.get(
        record, ""
    )
    raise InputError(f"{field} cannot be read from {channel.type}", f"Publish {standard}{own_type(record)}.")


def _own(record: Any) -> Read:
    revive = codec_for(record).revive

    def read(t_ns: int, message: Any) -> Any:
        try:
            made = revive(message)
        except KeyError as error:
            raise MalformedError(f"{error} is not a name that {record.__name__} allows") from None
        if isinstance(made, Intent) and len(made.cop_m) != 2:
            raise MalformedError("cop_m needs one entry for each foot")
        return replace(made, t_ns=t_ns) if hasattr(made, "t_ns") else made

    return read


def _depth(camera: DepthCamera) -> Read:
    """A larger picture of the same view gives the pixel at the middle of each described one."""

    def read(t_ns: int, image: Any) -> DepthSample:
        if image.encoding not in _ENCODINGS:
            raise MalformedError(f"its encoding is not one of {', '.join(_ENCODINGS)}")
        if image.height < camera.rows or image.width < camera.columns:
            raise MalformedError(f"it is smaller than the described {camera.rows} by {camera.columns} pixels")
        code, scale = _ENCODINGS[image.encoding]
        kind = np.dtype((">" if image.is_bigendian else "<") + code)
        pixels = np.ndarray(
            (image.height, image.width), kind, image.data, strides=(image.step, kind.itemsize)
        )
        rows, columns = (
            (2 * np.arange(count) + 1) * size // (2 * count)
            for count, size in ((camera.rows, image.height), (camera.columns, image.width))
        )
        depth_m = pixels[np.ix_(rows, columns)].astype(np.float32) * np.float32(scale)
        return DepthSample(t_ns, np.where((depth_m > 0) & np.isfinite(depth_m), depth_m, np.float32("nan")))

    return read


def _people(given: PeopleInput, sensor: PeopleSensor, base: str) -> Read:
    if given.field_of_view_deg is None:
        remedy = "Add 'field_of_view_deg': the angle, centred ahead, in which nobody can be hidden."
        raise InputError("a PoseArray does not say where its sensor could see", remedy)
    edges = np.abs(np.linspace(-180.0, 180.0, sensor.sectors + 1))
    seen = np.maximum(edges[:-1], edges[1:]) <= given.field_of_view_deg / 2 + 1e-9
    visible_m = np.where(seen, sensor.range_m, 0.0)

    def read(t_ns: int, poses: Any) -> PeopleSample:
        if poses.header.frame_id.lstrip("/") not in (given.frame_id, base):
            raise MalformedError(f"its frame is {poses.header.frame_id[:40]!r}, not {given.frame_id!r}")
        places = [(pose.position.x, pose.position.y) for pose in poses.poses]
        return PeopleSample(t_ns, np.array(places, float).reshape(-1, 2), sensor.position_sigma_m, visible_m)

    return read


def _scan(given: ScanInput, receiver: Receiver) -> Read:
    """By ROS's convention, −∞ or a range under `range_min` is too near, and +∞ is no echo."""
    if given.sigma_m is None:
        raise InputError("a LaserScan does not say how good its ranges are", "Add 'sigma_m'.")
    sigma_m, half_rad = given.sigma_m, math.radians(receiver.fan_deg) / 2

    def read(t_ns: int, scan: Any) -> LidarSample:
        off_rad = abs(scan.angle_min + half_rad) + abs(scan.angle_max - half_rad)
        if len(scan.ranges) != receiver.beams or not off_rad < half_rad / receiver.beams:
            raise MalformedError(f"it is not the described {receiver.beams} beams over {receiver.fan_deg:g}°")
        near = scan.ranges < scan.range_min
        ranged = ~near & (scan.ranges <= scan.range_max)
        ranges_m = np.where(ranged, scan.ranges.astype(float), math.nan)
        return LidarSample(t_ns, ranges_m, np.where(ranged, sigma_m, math.nan), tuple(near.tolist()))

    return read


def _windings(given: WindingInput, joints: Sequence[str], channel: Channel, message: Any) -> Read:
    if list(given.fields) != ["temperature_c"]:
        remedy = "Give 'fields: {temperature_c: FIELD}', with * for the joint's index or name."
        raise InputError(f"the map does not say which field of {channel.type} is the temperature", remedy)
    recipes = recipes_for("q", given.fields["temperature_c"], channel, "", given.joints)
    pick = Picker(recipes, message)
    names = [f"q_{joint.lower()}" for joint in joints]
    rows = np.array([pick.columns.index(name) if name in pick.columns else -1 for name in names])
    return lambda t_ns, each: WindingSample(t_ns, np.append(pick(each), math.nan)[rows])


def _surface(given: Input, channel: Channel, message: Any) -> Read:
    flags = [name for name in ("raining", "ice_or_snow") if name in given.fields or name in channel.fields]
    pick = numbers(
        {name: name for name in ("temperature_c", "moisture", *flags)}, given.fields, channel, message
    )

    def read(t_ns: int, each: Any) -> SurfaceSample:
        temperature_c, moisture, *raised = pick(each).tolist()
        return SurfaceSample(
            t_ns, temperature_c, moisture, **dict(zip(flags, map(bool, raised), strict=True))
        )

    return read
