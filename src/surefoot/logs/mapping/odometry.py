"""From odometry as a driver sends it to the base's velocity in its own frame. Logs and `live` share it.

With R and p the rotation and position of the tracked frame in the base's, and v and ω its twist along its own axes:

    v_base = R·v − (R·ω) × p

A source that has never filled its twist is read from its poses instead.
"""

import math
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import OdometrySample
from surefoot.core.health.streams import is_flagged
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.logs.mapping.columns import GYRO, POSITION, QUATERNION, VELOCITY, prefixed
from surefoot.logs.mapping.map_file import MapEntry, StreamMap
from surefoot.logs.mapping.recipes import linear
from surefoot.logs.mapping.source import Channel
from surefoot.logs.mapping.stream import OdometryFrames, Recipe
from surefoot.logs.mapping.transform_chain import IDENTITY, RigidPose, compose, inverse

LINEAR = prefixed("odometry_", VELOCITY)
ANGULAR = prefixed("odometry_", GYRO)
POSE = prefixed("odometry_", POSITION + QUATERNION)
VARIANCES = prefixed("odometry_var_", (*VELOCITY, "x"))
COLUMNS = (*LINEAR, *ANGULAR, *POSE, *VARIANCES)
"""The order of the row that `OdometryReader.read` takes."""

LOST_VARIANCE = 9000.0
"""A pose's variance grows without end in sound odometry, so only a driver's 9999 or 10⁶ marks it as lost."""
POSE_JITTER_M = 0.005
STRIDE_MPS2 = 0.3
"""The mean velocity over a time T differs from that at its middle by about this times T, on a walking base."""
SHORTEST_SPAN_NS = to_ns(0.08)
LONGEST_SPAN_NS = to_ns(0.5)
"""Poses are differenced over a time between these."""

_BASE_FRAME = re.compile(r"(.*/)?(base|base_link|pelvis|pelvis_link)")


def odometry_frames(entry: StreamMap, channel: Channel) -> OdometryFrames:
    """From the map and from the frames that the messages name. A twist is along the axes of `child_frame_id`."""
    child = channel.child_frame.lstrip("/")
    names_world = bool(child) and child == channel.frame.lstrip("/")
    declared = any(key.endswith("velocity") and each.frame == "world" for key, each in entry.columns.items())
    if sensor := entry.sensor:
        quat = np.divide(sensor.quat, np.linalg.norm(sensor.quat)).tolist()
        return OdometryFrames((*sensor.position_m, *quat), declared or names_world)
    doubt = ""
    if child and not names_world and not _BASE_FRAME.fullmatch(child):
        doubt = f"{channel.name} tracks the frame {child!r}, which is taken to be the base. Give its 'sensor' in a map."
    return OdometryFrames(IDENTITY, declared or names_world, doubt)


def with_whole_odometry(recipes: Sequence[Recipe], channel: Channel, frames: OdometryFrames) -> list[Recipe]:
    """The recipes, and those for whatever else a standard message holds beside the twist or the pose."""
    fields = {name: recipe.fields[0] for recipe in recipes for name in recipe.columns}
    twist = fields.get(LINEAR[0], "")
    beside: dict[tuple[str, ...], list[str]] = {}
    if twist.endswith("linear.x"):
        beside[ANGULAR] = [f"{twist.removesuffix('linear.x')}angular.{axis}" for axis in "xyz"]
    if twist == "twist.twist.linear.x":
        beside[VARIANCES[:3]] = [f"twist.covariance[{index}]" for index in (0, 7, 14)]
    if twist == "twist.twist.linear.x" or fields.get(POSE[0]) == "pose.pose.position.x":
        beside[POSE[:3]] = [f"pose.pose.position.{axis}" for axis in "xyz"]
        beside[POSE[3:]] = [f"pose.pose.orientation.{axis}" for axis in "wxyz"]
        beside[VARIANCES[3:]] = ["pose.covariance[0]"]
    # The reader turns the twist, by the pose of the same message.
    whole = [replace(each, in_world=False) if each.columns == LINEAR else each for each in recipes]
    for columns, names in beside.items():
        if fields.keys().isdisjoint(columns) and set(names) <= set(channel.fields):
            whole.append(linear(columns, names, MapEntry.model_validate({"from": names}), channel))
    given = {name for recipe in whole for name in recipe.columns}
    if frames.twist_in_world and not given.issuperset(POSE[3:]):
        cause = "the odometry is along the world's axes, and has no orientation to turn it by"
        raise InputError(cause, "Map odometry_quaternion in the same stream.")
    if any(frames.base_from_tracked[:3]) and not (given.issuperset(ANGULAR) or given.issuperset(POSE)):
        cause = "odometry that is not at the base's origin needs its rate of turn, or its pose"
        raise InputError(cause, "Map odometry_gyro, or odometry_position and odometry_quaternion.")
    return whole


class OdometryReader:
    """`least_sigma_mps` is the robot description's. A stated covariance can only widen it."""

    def __init__(self, frames: OdometryFrames, least_sigma_mps: float) -> None:
        self._frames = frames
        self._least_sigma_mps = least_sigma_mps
        self._poses: deque[tuple[int, RigidPose]] = deque()
        self._has_twist = False
        self._differenced: OdometrySample | None = None

    @property
    def reads_poses(self) -> bool:
        return self._differenced is not None and not self._has_twist

    def read(self, t_ns: int, row: Array) -> OdometrySample | None:
        """`row` has the `COLUMNS`, with NaN for those that the source lacks. None until there is a velocity."""
        linear_mps, angular_radps, pose, variances = np.split(row, (3, 6, 13))
        is_posed = abs(pose[:3].sum()) < math.inf and abs(pose[3:] @ pose[3:] - 1.0) < 0.1
        needs_turn = any(self._frames.base_from_tracked[:3])
        is_filled = _is_filled(linear_mps) and (_is_filled(angular_radps) or not needs_turn)
        self._has_twist |= is_filled
        if is_posed and not self._has_twist:
            return self._from_poses(t_ns, tuple(pose.tolist()), variances.item(3))
        # Zeros and NaN go on as they are, for the guard to judge.
        velocity = self._from_twist(linear_mps, angular_radps, pose) if is_filled else 0.0 * linear_mps
        stated = np.nan_to_num(variances[:3], posinf=math.inf)
        sigma_mps = max(self._least_sigma_mps, math.sqrt(stated.max())) if stated.min() >= 0 else math.nan
        return OdometrySample(t_ns, velocity, sigma_mps)

    def _from_twist(self, linear_mps: Array, angular_radps: Array, pose: Array) -> Array:
        mount = self._frames.base_from_tracked
        base_from_axes = compose(mount, inverse(pose.tolist())) if self._frames.twist_in_world else mount
        velocity = _turned(base_from_axes, linear_mps)
        if any(mount[:3]):
            velocity -= np.cross(_turned(base_from_axes, angular_radps), mount[:3])
        return velocity

    def _from_poses(self, t_ns: int, world_from_tracked: RigidPose, variance: float) -> OdometrySample | None:
        """The mean velocity since an earlier pose, stamped at the middle of that time."""
        poses = self._poses
        pose = compose(world_from_tracked, inverse(self._frames.base_from_tracked))
        if poses and not 0 < t_ns - poses[-1][0] <= LONGEST_SPAN_NS:
            poses.clear()
        if poses and pose == poses[-1][1]:
            # A repeated pose gives a repeated velocity, so that the guard can tell a frozen source from a silent one.
            last = self._differenced
            return last and replace(last, t_ns=last.t_ns + t_ns - poses[-1][0])
        while len(poses) > 1 and t_ns - poses[1][0] >= SHORTEST_SPAN_NS:
            poses.popleft()
        poses.append((t_ns, pose))
        earlier_ns, earlier = poses[0]
        if t_ns - earlier_ns < SHORTEST_SPAN_NS:
            return None
        span_s = (t_ns - earlier_ns) / NS_PER_S
        moved_m = np.subtract(pose[:3], earlier[:3])
        velocity = (_turned(inverse(pose), moved_m) + _turned(inverse(earlier), moved_m)) / (2 * span_s)
        sigma_mps = math.hypot(
            self._least_sigma_mps, math.sqrt(2) * POSE_JITTER_M / span_s, STRIDE_MPS2 * span_s
        )
        # Spans that overlap share their evidence.
        sigma_mps *= math.sqrt(len(poses) - 1)
        if marks_lost(variance, of_pose=True):
            sigma_mps = math.sqrt(variance) if variance > 0 else math.nan
        self._differenced = OdometrySample((t_ns + earlier_ns) // 2, velocity, sigma_mps)
        return self._differenced


def marks_lost(variance: float, of_pose: bool) -> bool:
    """A variance of zero, or none at all, is one that the driver does not state."""
    if of_pose:
        return variance < 0 or variance >= LOST_VARIANCE
    return variance < 0 or (variance > 0 and is_flagged(math.sqrt(variance)))


def _is_filled(vector: Array) -> bool:
    return bool(np.isfinite(vector).all() and vector.any())


def _turned(pose: RigidPose, vector: Array) -> Array:
    """By the pose's rotation alone."""
    return np.array(compose((0.0, 0.0, 0.0, *pose[3:]), (*vector.tolist(), *IDENTITY[3:]))[:3])
