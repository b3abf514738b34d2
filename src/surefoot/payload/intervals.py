"""Cutting the stream of frames into short intervals, by each sample's own stamp."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import Frame, ImuSample, JointSample, WrenchSample
from surefoot.core.robot.sensors import Sensor, Sensors
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.payload.shifting_load_detector import PERIOD_S

S = TypeVar("S", ImuSample, JointSample, WrenchSample)

PERIOD_NS = to_ns(PERIOD_S)
LARGEST = 1e6
WHOLE = 0.6
"""The share of its samples that a stream must deliver."""


@dataclass(frozen=True, slots=True)
class Motion:
    """The robot's mean motion over an interval. Accelerations come from the change in velocity."""

    specific_force_mps2: Array
    gyro_radps: Array
    gyro_radps2: Array
    q: Array
    dq: Array
    ddq: Array


@dataclass(frozen=True, slots=True)
class Interval:
    """None marks a stream that was missing, not finite or saturated."""

    start_s: float
    end_s: float
    motion: Motion | None = None
    wrenches: Array | None = None
    """One row for each wrist that has a sensor."""
    torques_nm: Array | None = None
    """Of the arms' joints."""
    saturated: bool = False


class IntervalSampler:
    def __init__(self, sensors: Sensors, joints: int, arm_joints: NDArray[np.intp]) -> None:
        self._sensors, self._joint_count, self._arm_joints = sensors, joints, arm_joints
        wrists = sensors.wrists
        self._sides = (
            [side for side, mount in enumerate((wrists.left, wrists.right)) if mount] if wrists else []
        )
        self._ranges = (
            0.999 * np.repeat([wrists.force_range_n, wrists.moment_range_nm], 3) if wrists else np.zeros(6)
        )
        used = [sensor for sensor in (sensors.imu, sensors.encoders, wrists) if sensor]
        self._wait_ns = PERIOD_NS + to_ns(max(sensor.latency_s for sensor in used))
        self.wants_torques = True
        self.restart(0)

    def restart(self, t_ns: int) -> None:
        self._start_ns = t_ns
        self._imu: list[ImuSample] = []
        self._joints: list[JointSample] = []
        self._wrists: tuple[list[WrenchSample], list[WrenchSample]] = ([], [])
        self._before: tuple[ImuSample, JointSample] | None = None

    def add(self, frame: Frame) -> Interval | None:
        """Gives each interval once its slowest stream has had time to arrive."""
        if frame.imu is not None:
            self._imu.append(frame.imu)
        if frame.joints is not None:
            self._joints.append(frame.joints)
        if frame.left_wrist is not None:
            self._wrists[0].append(frame.left_wrist)
        if frame.right_wrist is not None:
            self._wrists[1].append(frame.right_wrist)
        elapsed_ns = frame.t_ns - self._start_ns
        if 0 <= elapsed_ns < self._wait_ns:
            return None
        start_s = self._start_ns / NS_PER_S
        if not 0 <= elapsed_ns < self._wait_ns + 2 * PERIOD_NS:
            self.restart(frame.t_ns)
            return Interval(start_s, frame.t_ns / NS_PER_S)
        interval = self._close(start_s, (self._start_ns + PERIOD_NS) / NS_PER_S)
        self._start_ns += PERIOD_NS
        return interval

    def _close(self, start_s: float, end_s: float) -> Interval:
        sensors = self._sensors
        end_ns = self._start_ns + PERIOD_NS
        due = [self._due(samples, sensors.wrists or sensors.imu, end_ns) for samples in self._wrists]
        # Ending on a wrist's sample keeps a heel strike in the same interval for every stream.
        end_ns = max((samples[-1].t_ns for samples in due if samples), default=end_ns)
        imu, joints = (
            self._due(self._imu, sensors.imu, end_ns),
            self._due(self._joints, sensors.encoders, end_ns),
        )
        tables = [_table([sample.wrench for sample in due[side]], 6) for side in self._sides]
        wrists = [table for table in tables if table is not None]
        saturated = any((np.abs(table) >= self._ranges).any() for table in wrists)
        usable = wrists and len(wrists) == len(tables) and not saturated
        wrenches = np.array([_mean(table) for table in wrists]) if usable else None
        torques = self._torques(joints) if self.wants_torques else None
        mean_torques = None if torques is None else _mean(torques)
        return Interval(start_s, end_s, self._motion(imu, joints), wrenches, mean_torques, saturated)

    def _torques(self, joints: list[JointSample]) -> Array | None:
        shape, arms = (self._joint_count,), self._arm_joints
        whole = [
            sample.tau[arms] for sample in joints if sample.tau is not None and sample.tau.shape == shape
        ]
        return _table(whole, len(arms)) if len(whole) >= WHOLE * len(joints) else None

    def _due(self, samples: list[S], sensor: Sensor, end_ns: int) -> list[S]:
        """Takes this interval's samples off the list. Too few count as none."""
        start_ns = self._start_ns - PERIOD_NS // 2
        due = [sample for sample in samples if start_ns < sample.t_ns <= end_ns]
        samples[:] = [sample for sample in samples[len(due) :] if end_ns < sample.t_ns < end_ns + NS_PER_S]
        return due if len(due) >= int(WHOLE * sensor.rate_hz * PERIOD_S) else []

    def _motion(self, imu: list[ImuSample], joints: list[JointSample]) -> Motion | None:
        before, self._before = self._before, None
        if not (imu and joints):
            return None
        first_imu, first_joints = before or (imu[0], joints[0])
        middle, last = joints[(len(joints) - 1) // 2], joints[-1]
        forces = _table([sample.accel_mps2 for sample in imu], 3)
        gyros = _table([first_imu.gyro_radps, imu[(len(imu) - 1) // 2].gyro_radps, imu[-1].gyro_radps], 3)
        arms = _table([middle.q, middle.dq, first_joints.dq, last.dq], self._joint_count)
        if forces is None or gyros is None or arms is None:
            return None
        self._before = (imu[-1], last)
        imu_s, joints_s = (
            (imu[-1].t_ns - first_imu.t_ns) / NS_PER_S,
            (last.t_ns - first_joints.t_ns) / NS_PER_S,
        )
        if not (imu_s > 0 and joints_s > 0):
            return None
        turning, ddq = (gyros[2] - gyros[0]) / imu_s, (arms[3] - arms[2]) / joints_s
        return Motion(_mean(forces), gyros[1], turning, arms[0], arms[1], ddq)


def _table(rows: list[Array], width: int) -> Array | None:
    """None unless every row has that width and is finite."""
    try:
        table = np.array(rows, dtype=float)
    except (TypeError, ValueError):
        return None
    return table if table.shape[1:] == (width,) and np.abs(table).max() < LARGEST else None


def _mean(table: Array) -> Array:
    mean: Array = np.add.reduce(table) / len(table)
    return mean
