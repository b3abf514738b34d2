"""The position fix, from a topic of poses or from tf."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import PoseSample
from surefoot.core.units import NS_PER_S
from surefoot.live.decoding.messages import MalformedError
from surefoot.live.inputs.frame_tree import rigid
from surefoot.logs.mapping.base_pose import POSE_TYPES, sensor_from_base
from surefoot.logs.mapping.map_file import PoseFrames, SampleInput, SensorPlacement
from surefoot.logs.mapping.source import Channel
from surefoot.logs.mapping.transform_chain import RigidPose, TransformChain, compose
from surefoot.logs.run.standard import SITE

TRANSFORMS_HZ = 5000.0
"""tf carries every joint too. It floods only well above this rate."""


class PoseInput(SampleInput):
    """A stream of the map that has a `pose` key."""

    frames: PoseFrames = PoseFrames()
    sensor: SensorPlacement | None = None
    is_tf: bool = False


def pose_reader(given: PoseInput, base: str, channel: Channel) -> Callable[[int, Any], PoseSample]:
    has_covariance = "pose.pose.position.x" in channel.fields
    if "header.stamp" not in channel.fields or not (has_covariance or "pose.position.x" in channel.fields):
        raise InputError(f"pose cannot be read from {channel.type}", f"Publish {POSE_TYPES}.")
    to_base = sensor_from_base(given.sensor)

    def read(t_ns: int, message: Any) -> PoseSample:
        parent = message.header.frame_id.lstrip("/")
        child = getattr(message, "child_frame_id", "").lstrip("/")
        if parent not in (given.frames.parent, SITE):
            raise MalformedError(
                f"its frame is {parent[:40]!r}, and the map's 'parent' is {given.frames.parent!r}"
            )
        if child not in (given.frames.child, base, ""):
            raise MalformedError(f"it tracks {child[:40]!r}, and the map's 'child' is {given.frames.child!r}")
        pose = message.pose.pose if has_covariance else message.pose
        site_from_base = compose(rigid(pose.position, pose.orientation), to_base)
        return _sample(t_ns, site_from_base, *(_sigmas(message.pose.covariance) if has_covariance else ()))

    return read


class TransformReader:
    """Both tf topics feed one of these."""

    def __init__(self, given: PoseInput) -> None:
        self._chain = TransformChain(given.frames.parent, given.frames.child)
        self._to_base = sensor_from_base(given.sensor)

    def read(self, message: Any, static: bool) -> PoseSample | None:
        """The stamp is on ROS's clock."""
        newest = None
        for each in message.transforms:
            stamp_ns = None if static else each.header.stamp.sec * NS_PER_S + each.header.stamp.nanosec
            frames = (each.header.frame_id.lstrip("/"), each.child_frame_id.lstrip("/"))
            pose = rigid(each.transform.translation, each.transform.rotation)
            newest = self._chain.take(*frames, stamp_ns, pose) or newest
        return newest and _sample(newest[0], compose(newest[1], self._to_base))


def _sample(t_ns: int, pose: RigidPose, *sigmas: float) -> PoseSample:
    return PoseSample(t_ns, np.array(pose[:3]), np.array(pose[3:]), *sigmas)


def _sigmas(covariance: Any) -> tuple[float, float]:
    """Along the worse level direction, and of the heading. By ROS's convention a negative variance means invalid."""
    xx, xy, yy, heading = covariance[[0, 1, 7, 35]].tolist()
    if not (xx >= 0.0 and yy >= 0.0 and heading >= 0.0):
        return (math.inf, math.inf)
    return math.sqrt((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)), math.sqrt(heading)
