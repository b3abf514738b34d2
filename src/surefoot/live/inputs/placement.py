"""Where a message's frame was, seen from the robot: by tf, the description's mounts and the guard's estimate."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Mount
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_COORDINATES, Body
from surefoot.live.decoding.encoding import stamp_ns
from surefoot.live.decoding.messages import MalformedError
from surefoot.live.inputs.frame_tree import Attachment, FrameTree
from surefoot.logs.mapping.rotations import matrices
from surefoot.logs.mapping.transform_chain import IDENTITY, RigidPose, compose, inverse

BASE_LINK = "base_link"
MOUNT_TOLERANCE_M = 0.03
MOUNT_TOLERANCE_DEG = 2.0
STATES = 16
"""How many of the guard's estimates are kept, for a message that arrives late."""


def as_pose(mount: Mount) -> RigidPose:
    return (*mount.position_m, *np.divide(mount.quat, np.linalg.norm(mount.quat)).tolist())


def _matrix(pose: RigidPose) -> Array:
    return np.column_stack([matrices(np.array([pose[3:]]))[0], pose[:3]])


class Placement:
    def __init__(self, robot: Robot, base_aliases: Iterable[str] = ()) -> None:
        """`base_aliases`, like `base_link`, stand for the base where tf joins them to no link of the model."""
        # Only its kinematics are used, so it needs no gravity.
        self._body = body = Body(robot, 0.0)
        self.joint_names = body.joint_names
        self.links = [body.model.body(index).name for index in range(1, body.model.nbody)]
        base = Attachment(robot.base, IDENTITY, True)
        self.tree = FrameTree(self.links, dict.fromkeys((BASE_LINK, *base_aliases), base))
        self._soles = [body.sites["left_sole"], body.sites["right_sole"]]
        self._states: deque[BodyState] = deque(maxlen=STATES)

    def remember(self, state: BodyState) -> None:
        if state.valid:
            self._states.append(state)

    def level_from_frame(self, header: Any, t_ns: int, mount: Mount | None = None) -> Array:
        """3 by 4, into the heading frame with its origin on the ground under the base.

        A sensor's `mount` stands for a frame that tf does not place. Before the first estimate, the robot is upright.
        """
        frame = header.frame_id.lstrip("/")
        found = self.tree.attachment(frame, stamp_ns(header) or None)
        if mount and frame not in self.tree:
            self.check(frame, mount)
            found = found or Attachment(mount.body, as_pose(mount), True)
        if found is None:
            raise MalformedError(f"tf does not join its frame, {frame[:40]!r}, to the robot at its stamp")
        return _matrix(compose(self._level_from_link(found.link, t_ns), found.link_from_frame))

    def level_from_mount(self, mount: Mount) -> Array:
        return _matrix(compose(self._level_from_link(mount.body), as_pose(mount)))

    def base_from(self, found: Attachment) -> RigidPose:
        level_from_frame = compose(self._level_from_link(found.link), found.link_from_frame)
        return compose(inverse(self._level_from_link(self._body.robot.base)), level_from_frame)

    def check(self, frame: str, mount: Mount) -> None:
        """The evidence was earned with the described mount, so a sensor that tf puts elsewhere is not read."""
        found = self.tree.attachment(frame)
        if found is None or not found.fixed or frame in self.tree:
            return
        by_tf = compose(self._level_from_link(found.link), found.link_from_frame)
        described = compose(self._level_from_link(mount.body), as_pose(mount))
        between = compose(inverse(described), by_tf)
        apart_m = math.hypot(*between[:3])
        turned_deg = math.degrees(2.0 * math.atan2(math.hypot(*between[4:]), abs(between[3])))
        if not (apart_m <= MOUNT_TOLERANCE_M and turned_deg <= MOUNT_TOLERANCE_DEG):
            raise MalformedError(
                f"tf puts {frame[:40]!r} {apart_m:.2f} m and {turned_deg:.0f}° from the description's mount. "
                "Correct one of them; `surefoot live doctor` drafts the mount from tf"
            )

    def _level_from_link(self, link: str, t_ns: int = 0) -> RigidPose:
        model = self._body.model
        data = self._body.data
        if state := min(self._states, key=lambda each: abs(each.t_ns - t_ns), default=None):
            cos = math.cos(state.heading_rad)
            sin = math.sin(state.heading_rad)
            level_from_base = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ state.world_from_base
            mujoco.mju_mat2Quat(data.qpos[3:BASE_COORDINATES], level_from_base.ravel())
            data.qpos[BASE_COORDINATES:] = state.q
        data.qpos[:3] = 0.0
        mujoco.mj_kinematics(model, data)
        index = self.links.index(link) + 1
        x, y, z = data.xpos[index].tolist()
        return (x, y, z - data.site_xpos[self._soles, 2].min(), *data.xquat[index].tolist())
