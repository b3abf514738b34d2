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
from surefoot.live.decoding.messages import MalformedError, own_type
from surefoot.live.decoding.picking import Picker
from surefoot.live.inputs.depth_inputs import IMAGE, DepthReader
from surefoot.live.inputs.lidar_inputs import CLOUD, SCAN, lidar_reader, prepare_lidar
from surefoot.live.inputs.people_inputs import DETECTIONS, POSES, people_reader
from surefoot.live.inputs.placement import Placement
from surefoot.live.inputs.position_inputs import PoseInput, pose_reader
from surefoot.logs.mapping.map_file import Input, MapEntry, PeopleInput, ScanInput, WindingInput
from surefoot.logs.mapping.recipes import linear, recipes_for
from surefoot.logs.mapping.source import Channel
from surefoot.logs.mapping.units import Kind
from surefoot.logs.run.derived import codec_for
from surefoot.logs.run.topics import STREAMS

Read = Callable[[int, Any], Any]
"""From a stamp and a message to the record."""

_STANDARD: dict[type, tuple[str, ...]] = {
    DepthSample: (IMAGE,),
    PeopleSample: (DETECTIONS, POSES),
    LidarSample: (CLOUD, SCAN),
}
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


class RecordReaders:
    def __init__(self, robot: Robot, joints: Sequence[str], placement: Placement) -> None:
        self._robot = robot
        self._joints = joints
        self._placement = placement
        self.depth = DepthReader(robot.sensors.depth, placement) if robot.sensors.depth else None
        if robot.sensors.lidar:
            prepare_lidar(robot.sensors.lidar, placement)

    def reader(self, field: str, given: Input, channel: Channel, message: Any) -> Read:
        """For one field of `Frame`, on a topic whose first message is this one."""
        record = STREAMS[field].record
        sensors = self._robot.sensors
        kind = channel.type
        if kind == own_type(record) and not given.fields:
            return _own(record)
        if isinstance(given, PoseInput):
            return pose_reader(given, self._robot.base, channel)
        if record is DepthSample and kind == IMAGE and self.depth:
            return self.depth.read
        if isinstance(given, PeopleInput) and kind in (POSES, DETECTIONS) and sensors.people:
            return people_reader(given, sensors.people, kind, self._placement)
        if isinstance(given, ScanInput) and kind in (CLOUD, SCAN) and sensors.lidar:
            return lidar_reader(given, sensors.lidar, kind, self._placement)
        if isinstance(given, WindingInput):
            return _windings(given, self._joints, channel, message)
        if record is TouchSample:
            touch = numbers({name: name for name in ("grip_n", "slip_mps")}, given.fields, channel, message)
            return lambda t_ns, each: TouchSample(t_ns, *touch(each).tolist())
        if record is SurfaceSample:
            return _surface(given, channel, message)
        readable = " or ".join((*_STANDARD.get(record, ()), own_type(record)))
        raise InputError(f"{field} cannot be read from {kind}", f"Publish {readable}.")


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
