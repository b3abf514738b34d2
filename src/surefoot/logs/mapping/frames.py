"""A log's body columns as `Frame`s, one for each joint sample."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import (
    Frame,
    ImuSample,
    JointSample,
    OdometrySample,
    PoseSample,
    WindingSample,
    WrenchSample,
)
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import FootForceTorque
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.mapping import odometry
from surefoot.logs.mapping.columns import (
    ACCELERATION,
    BASE_POSE,
    FEET,
    GYRO,
    WRENCH,
    WRISTS,
    prefixed,
)
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.mapping.samples import MappedSamples
from surefoot.logs.mapping.stream import OdometryFrames
from surefoot.logs.run.reader import RunLog

T = TypeVar("T")

IMU = prefixed("imu_", ACCELERATION + GYRO)
WINDING_PERIOD_NS = NS_PER_S // 10
_WRENCHES = [prefixed(prefix, WRENCH) for prefix in FEET + WRISTS]
_VERTICAL = [f"{prefix}fz" for prefix in FEET]


def has_body(log: Log) -> bool:
    """Whether there is enough to estimate the robot's state."""
    return log.timed and log.has(*IMU) and any(name.startswith("q_") for name in log.columns)


def as_logged(robot: Robot, log: Log) -> Robot:
    """The description with the foot sensors that `frames` gives it: at the soles, or none."""
    if log.run is not None:
        return robot
    feet = None
    if any(map(log.has, _VERTICAL)):
        at_sole = {"position_m": (0.0, 0.0, 0.0), "quat": (1.0, 0.0, 0.0, 0.0)}
        feet = (robot.sensors.feet or FootForceTorque()).model_copy(update=at_sole)
    return robot.model_copy(update={"sensors": robot.sensors.model_copy(update={"feet": feet})})


def frames(log: Log, joints: Sequence[str], odometry_sigma_mps: float = 0.02) -> Iterator[Frame]:
    """`joints` are the model's, in its order. Time may jump between two frames, back as well as forward.

    A joint that the log lacks stays at zero with an unknown torque, and is reported among the log's
    problems. Missing joint speeds are differences of the positions.
    """
    if log.run is not None and tuple(joints) == log.run.joint_names:
        yield from RunLog(log.path).frames()
        return
    q, dq, tau = ([f"{prefix}{joint.lower()}" for joint in joints] for prefix in ("q_", "dq_", "tau_"))
    logged = np.array([log.has(name) for name in q], bool)
    _report_missing(log, [joint for joint, there in zip(joints, logged, strict=True) if not there], joints)
    names = [*q, *dq, *tau, *IMU, *(name for wrench in _WRENCHES for name in wrench)]
    differenced = np.array([not log.has(name) for name in dq], bool)
    has_torque = any(map(log.has, tau))
    velocities = _SlowSamples(_odometry(log, odometry_sigma_mps))
    windings = _SlowSamples(_windings(log, joints))
    posed = _pose_columns(log)
    fixes = _SlowSamples((epoch, t, _pose(t, row)) for epoch, t, row in _new_rows(log, posed, posed))
    for part in log.chunks(names, q[int(logged.argmax())]):
        angles, speeds = np.where(logged, part.stack(q), 0.0), part.stack(dq)
        if differenced.any():
            speeds[:, differenced] = _rates(part, angles[:, differenced])
        torques = part.stack(tau) if has_torque else [None] * len(part)
        others = [_whole_rows(part, columns) for columns in (IMU, *_WRENCHES)]
        for t, angle, speed, torque, imu, *wrenches in zip(
            part.t_ns.tolist(), angles, speeds, torques, *others, strict=True
        ):
            samples = [None if wrench is None else WrenchSample(t, wrench) for wrench in wrenches]
            yield Frame(
                t_ns=t,
                joints=JointSample(t, angle, speed, torque),
                imu=None if imu is None else ImuSample(t, imu[:3], imu[3:]),
                odometry=velocities.due(part.epoch, t),
                windings=windings.due(part.epoch, t),
                pose=fixes.due(part.epoch, t),
                left_foot=samples[0],
                right_foot=samples[1],
                left_wrist=samples[2],
                right_wrist=samples[3],
            )


class _SlowSamples(Generic[T]):
    """Each sample once, at its own stamp. Interpolated or repeated ones would pass for more evidence."""

    def __init__(self, rows: Iterator[tuple[int, int, T]]) -> None:
        """`rows` holds each sample after its epoch and the time at which it came."""
        self._rows = rows
        self._next = next(self._rows, None)

    def due(self, epoch: int, t_ns: int) -> T | None:
        """The newest sample up to this time that has not been given yet."""
        newest = None
        while self._next and self._next[:2] <= (epoch, t_ns):
            newest = self._next
            self._next = next(self._rows, None)
        return newest[2] if newest and newest[0] == epoch else None


def has_odometry(log: Log) -> bool:
    return log.has(*odometry.LINEAR) or log.has(*odometry.POSE)


def _odometry(log: Log, least_sigma_mps: float) -> Iterator[tuple[int, int, OdometrySample]]:
    needed = odometry.LINEAR if log.has(*odometry.LINEAR) else odometry.POSE
    if not log.has(*needed):
        return
    reader = odometry.OdometryReader(log.stream_of(needed[0]).odometry or OdometryFrames(), least_sigma_mps)
    for epoch, t_ns, row in _new_rows(log, odometry.COLUMNS, needed):
        if sample := reader.read(t_ns, row):
            yield epoch, t_ns, sample


def _windings(log: Log, joints: Sequence[str]) -> Iterator[tuple[int, int, WindingSample]]:
    """Ten a second. A row of zeros is a driver's filler."""
    names = [f"winding_{joint.lower()}" for joint in joints]
    for part in log.chunks(names) if any(map(log.has, names)) else ():
        rows = part.rows(np.diff(part.t_ns // WINDING_PERIOD_NS, prepend=-1) != 0)
        for t_ns, temperatures_c in zip(rows.t_ns.tolist(), rows.stack(names), strict=True):
            if np.nan_to_num(temperatures_c).any():
                yield part.epoch, t_ns, WindingSample(t_ns, temperatures_c)


def _new_rows(log: Log, names: Sequence[str], needed: Sequence[str]) -> Iterator[tuple[int, int, Array]]:
    """The epoch, stamp and values of each row that differs from the one before. None without the `needed` columns."""
    last = np.full((1, len(names)), np.inf)
    for part in log.chunks(names, needed[0]) if log.has(*needed) else ():
        values = part.stack(names)
        known = np.nan_to_num(values)
        is_new = (known != np.vstack((last, known[:-1]))).any(axis=1)
        last = known[-1:]
        for t_ns, row in zip(part.t_ns[is_new].tolist(), values[is_new], strict=True):
            yield part.epoch, t_ns, row


def has_pose(log: Log) -> bool:
    return log.has(*_pose_columns(log))


def _pose_columns(log: Log) -> list[str]:
    """A planar localiser gives no height."""
    return [name for name in BASE_POSE if name != "base_z" or log.has(name)]


def _pose(t_ns: int, row: Array) -> PoseSample:
    position_m = row[:3] if len(row) == len(BASE_POSE) else np.append(row[:2], np.nan)
    return PoseSample(t_ns, position_m, row[-4:])


def _report_missing(log: Log, missing: Sequence[str], joints: Sequence[str]) -> None:
    if len(missing) == len(joints):
        cause = f"has no column for any joint of this robot, such as q_{joints[0] if joints else 'JOINT'}"
        raise InputError(
            cause, "Give the --robot that made the log, or name the joints in a --map.", log.path
        )
    if missing:
        message = f"The log has no position for {', '.join(missing)}; these joints are taken to stay at zero."
        log.found.add("missing_joints", Severity.NOTE, None, message)


def _whole_rows(part: MappedSamples, names: Sequence[str]) -> list[Array | None]:
    """A foot needs only its vertical force. Its other axes may be NaN."""
    needed = [name for name in names if name in _VERTICAL] or names
    if not all(name in part for name in needed):
        return [None] * len(part)
    holes = np.isnan(part.stack(needed)).sum(axis=1)
    return [None if hole else row for row, hole in zip(part.stack(names), holes, strict=True)]


def _unwrapped(angles: Array) -> Array:
    """A joint that turns without end may wrap from π to −π, which is no speed. An empty cell spoils no other."""
    turns = np.rint(np.nan_to_num(np.diff(angles, axis=0, prepend=angles[:1])) / (2 * np.pi))
    unwrapped: Array = angles - 2 * np.pi * np.cumsum(turns, axis=0)
    return unwrapped


def _rates(part: MappedSamples, values: Array) -> Array:
    rates = np.zeros_like(values)
    edges = [0, *np.flatnonzero(part.breaks).tolist(), len(part)]
    for start, end in pairwise(edges):
        if end - start > 1:
            seconds = (part.t_ns[start:end] - part.t_ns[start]) / NS_PER_S
            rates[start:end] = np.gradient(_unwrapped(values[start:end]), seconds, axis=0)
    return rates
