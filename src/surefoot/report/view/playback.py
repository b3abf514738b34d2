"""A run log as things that can be looked up by time. It knows nothing of how they are drawn."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import Body
from surefoot.logs.run.reader import RunLog
from surefoot.report.placement import Placement

T = TypeVar("T")
_DRAWN = ("t_ns", "forward_mps", "binding", "cop_left", "cop_right", "footholds", "loaded_model")

Show = Callable[[int], None]
"""Brings what a layer has drawn to a time, in nanoseconds."""


class Series(Generic[T]):
    """Values in order of time. Each holds until the next."""

    def __init__(self, stamped: Iterable[tuple[int, T]]) -> None:
        pairs = list(stamped)
        self.times_ns, self.values = [t_ns for t_ns, _ in pairs], [value for _, value in pairs]

    def count(self, t_ns: int) -> int:
        """How many have come by then."""
        return bisect_right(self.times_ns, t_ns)

    def at(self, t_ns: int) -> T | None:
        return self.values[count - 1] if (count := self.count(t_ns)) else None


@dataclass(frozen=True, slots=True)
class ShownPose:
    position_m: Array
    world_from_base: Array
    q: Array


class LogPlayback:
    """A simulated robot is shown where it truly was, and a real one where it believed it was."""

    def __init__(self, log: RunLog) -> None:
        self.log, self.header = log, log.header
        self.size_m = log.header.robot.controller.com_height_m
        """The scale of the view."""
        self._limits: dict[tuple[str, ...], list[Any]] = {}
        truths = zip(log.true_base(), log.true_joints(), strict=False)
        self.estimates = Series((state.t_ns, state) for state in log.states())
        self.placement = Placement(log)
        stamped = [
            (base.t_ns, ShownPose(base.position_m, base.world_from_base, q)) for base, q in truths
        ] or [
            (state.t_ns, ShownPose(*self.placement.base(state), state.q)) for state in self.estimates.values
        ]
        self.poses = Series((t_ns, pose) for t_ns, pose in stamped if self._whole(pose))
        if not self.poses.values:
            remedy = (
                "Give a log that holds /state, as those of `simulate` and `live` do, and a range within it."
            )
            raise InputError("holds no pose of the robot", remedy, log.path)
        self.start_ns, self.end_ns = self.poses.times_ns[0], self.poses.times_ns[-1]
        with self.header.loadable_robot() as robot:
            self.body = Body(robot, self.header.site.gravity_mps2)
        if self.body.joint_names != self.header.joint_names:
            raise InputError("its joints are not its own model's", "Give it as Surefoot wrote it.", log.path)

    def pose(self, t_ns: int) -> ShownPose:
        return self.poses.at(t_ns) or self.poses.values[0]

    def qpos(self, t_ns: int) -> Array:
        """The pose, as the robot's MuJoCo model takes it."""
        pose, quat = self.pose(t_ns), np.empty(4)
        mujoco.mju_mat2Quat(quat, pose.world_from_base.ravel())
        return np.concatenate([pose.position_m, quat, pose.q])

    def floor_m(self, t_ns: int) -> float:
        """The height of the lower sole, to the nearest 5 cm."""
        state = self.estimates.at(t_ns)
        if state is None:
            return 0.0
        height_m = state.sole_positions_m[:, 2].min() + self.placement.at(t_ns).offset_m[2]
        return round(20 * float(np.nan_to_num(height_m))) / 20

    def limits(self, *fields: str) -> Series[tuple[Any, ...]]:
        """Those fields of the limits. Decoding is slow, so the ones that the layers use are decoded together."""
        known = _DRAWN if set(fields) <= set(_DRAWN) else ("t_ns", *fields)
        if known not in self._limits:
            self._limits[known] = self.log.limits(*known)
        columns = [known.index(field) for field in fields]
        return Series((row[0], tuple(row[column] for column in columns)) for row in self._limits[known])

    def findings(self, record: type[T]) -> Series[T]:
        return Series(self.log.findings(record))

    def truth(self, name: str) -> Series[Any]:
        """The JSON records of one simulated part. Empty for a real robot."""
        return Series(self.log.truth(name))

    def _whole(self, pose: ShownPose) -> bool:
        numbers = np.concatenate([pose.position_m, pose.world_from_base.ravel(), pose.q])
        return len(pose.q) == len(self.header.joint_names) and bool(np.isfinite(numbers).all())
