"""The `base_*` columns from a stream that has a `pose` key: a topic of poses, or tf."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import Array
from surefoot.logs.formats.ros_wire import name_code
from surefoot.logs.mapping.columns import BASE_POSE
from surefoot.logs.mapping.map_file import PoseFrames, SensorPlacement
from surefoot.logs.mapping.source import Batch, Channel, Source
from surefoot.logs.mapping.stream import Recipe
from surefoot.logs.mapping.transform_chain import (
    STATIC_SUFFIX,
    RigidPose,
    TransformChain,
    compose,
    inverse,
)

POSE_TYPES = "PoseWithCovarianceStamped, PoseStamped, Odometry or TFMessage"
MOST_TRANSFORMS = 128
"""Of one message."""

_POSE = (*(f"position.{axis}" for axis in "xyz"), *(f"orientation.{axis}" for axis in "wxyz"))
_TRANSFORM = (
    *("header.frame_id", "child_frame_id", "header.stamp"),
    *(f"transform.translation.{axis}" for axis in "xyz"),
    *(f"transform.rotation.{axis}" for axis in "wxyz"),
)


def sensor_from_base(sensor: SensorPlacement | None) -> RigidPose:
    """What turns the pose of the frame that the localiser tracks into the base's."""
    sensor = sensor or SensorPlacement()
    quat = np.divide(sensor.quat, np.linalg.norm(sensor.quat)).tolist()
    return inverse((*sensor.position_m, *quat))


def pose_recipe(channel: Channel, frames: PoseFrames, sensor: SensorPlacement | None) -> Recipe:
    stem = next((stem for stem in ("pose.pose.", "pose.") if stem + _POSE[0] in channel.fields), None)
    if stem is None:
        raise InputError(f"{channel.name} holds no pose", f"Give a topic of {POSE_TYPES}.")
    if channel.frame.lstrip("/") not in ("", frames.parent):
        cause = f"{channel.name} is in the frame {channel.frame!r}, not {frames.parent!r}"
        raise InputError(cause, "If that is the site's frame, give it as 'parent'.")
    to_base = sensor_from_base(sensor)

    def convert(values: Array) -> Array:
        return np.column_stack(compose(list(values.T), to_base))

    return Recipe(BASE_POSE, tuple(stem + field for field in _POSE), convert)


class TransformPoses:
    """A bag's tf topic, and its static twin, as a source with one channel of poses."""

    def __init__(self, bag: Source, topic: str, frames: PoseFrames) -> None:
        self.path = bag.path
        self._bag = bag
        self._topic = topic
        self._frames = frames
        self.channels = {topic: Channel(topic, ("t_ns", *(f"pose.{field}" for field in _POSE)))}
        if next(self.read(topic, ["t_ns"]), None) is None:
            cause = f"no moving transform of {topic} joins {frames.child!r} to {frames.parent!r}"
            raise InputError(cause, "Give 'parent' and 'child' as tf names them, the child below the parent.")

    def count(self, channel: str) -> int:
        return sum(len(batch["t_ns"]) for batch in self.read(channel, ["t_ns"]))

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        child = name_code(self._frames.child)
        chain = TransformChain(name_code(self._frames.parent), child)
        parents: dict[float, float] = {}
        static = self._bag.channels.get(self._topic + STATIC_SUFFIX)
        for rows in self._transforms(static.name) if static and static.fields else ():
            for parent, own, _, *pose in rows.tolist():
                parents[own] = parent
                chain.take(parent, own, None, tuple(pose))
        for rows in self._transforms(self._topic):
            # Most transforms are of the robot's joints, so only the child's ancestors go through the chain.
            firsts = np.unique(rows[:, 1], return_index=True)[1]
            parents.update(rows[firsts, 1::-1].tolist())
            rows = rows[np.isin(rows[:, 1], _ancestry(child, parents))]
            made = (chain.take(row[0], row[1], int(row[2]), tuple(row[3:])) for row in rows.tolist())
            if poses := [each for each in made if each]:
                columns: list[Any] = [
                    np.array([t_ns for t_ns, _ in poses]),
                    *np.array([p for _, p in poses]).T,
                ]
                yield dict(zip(self.channels[channel].fields, columns, strict=True))

    def _transforms(self, topic: str) -> Iterator[Array]:
        """Rows of `_TRANSFORM` in order of arrival. Each frame is given by its name's code."""
        slots = [[f"transforms[{index}].{field}" for field in _TRANSFORM] for index in range(MOST_TRANSFORMS)]
        for batch in self._bag.read(topic, [field for slot in slots for field in slot]):
            used = [slot for slot in slots if not np.isnan(batch[slot[0]]).all()]
            values = np.array([[batch[field] for field in slot] for slot in used], np.float64)
            rows = values.transpose(2, 0, 1).reshape(-1, len(_TRANSFORM)) if used else np.empty((0, 10))
            yield rows[~np.isnan(rows[:, 0])]


def _ancestry(frame: float, parents: dict[float, float]) -> list[float]:
    line = [frame]
    while line[-1] in parents and parents[line[-1]] not in line:
        line.append(parents[line[-1]])
    return line
