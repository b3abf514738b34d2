"""Cutting the stream of frames into short intervals, by each sample's own stamp."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import Frame, ImuSample, JointSample, WrenchSample
from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.numerics.quick import quick
from surefoot.core.numerics.samples import mean_and_peak, stacked
from surefoot.core.robot.sensors import Sensor, Sensors
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S

S = TypeVar("S", ImuSample, JointSample, WrenchSample)

PERIOD_NS = to_ns(PERIOD_S)
LARGEST_READING = 1e6
"""A value beyond this is a fault, and spoils its interval."""
LEAST_DELIVERED = 0.6
"""The share of its samples that a stream must deliver for an interval to count, unless they are evenly spread."""
LONGEST_SKIP_NS = to_ns(0.015)
"""A period of the slowest control loop, 100 Hz, with half a period of jitter."""
RESTING_RADPS = 0.02


@quick
@dataclass(frozen=True, slots=True)
class Motion:
    """The robot's mean motion over an interval. Accelerations come from the change in velocity."""

    specific_force_mps2: Array
    gyro_radps: Array
    gyro_radps2: Array
    q: Array
    dq: Array
    ddq: Array


@quick
@dataclass(frozen=True, slots=True)
class Interval:
    """None marks a stream that was missing, not finite or saturated."""

    start_s: float
    end_s: float
    motion: Motion | None = None
    wrenches: Array | None = None
    """One row for each wrist that has a sensor."""
    torques_nm: Array | None = None
    """The torques of the arms' joints."""
    saturated: bool = False
    wrist_hz: float = math.inf
    joints_hz: float = math.inf
    """How fast the samples came. A mean of fewer than described is noisier."""
    directions: Array | None = None
    """For each of the arms' joints: the mean of sign(q̇), and the share of the samples in which it rested."""


class IntervalSampler:
    """Averages the IMU, joints and wrists over the same `PERIOD_S`, though each arrives with its own latency."""

    def __init__(self, sensors: Sensors, joints: int, arm_joints: NDArray[np.intp]) -> None:
        self._sensors = sensors
        self.wants_directions = False
        self._joint_count = joints
        self._arm_joints = arm_joints
        wrists = sensors.wrists
        self._sides = (
            [side for side, mount in enumerate((wrists.left, wrists.right)) if mount] if wrists else []
        )
        self._ranges = (
            (0.999 * wrists.force_range_n, 0.999 * wrists.moment_range_nm) if wrists else (0.0, 0.0)
        )
        used = [sensor for sensor in (sensors.imu, sensors.encoders, wrists) if sensor]
        self._wait_ns = PERIOD_NS + to_ns(max(sensor.latency_s for sensor in used))
        self.wants_torques = True
        self.restart(0)

    def restart(self, t_ns: int) -> None:
        """Drop the samples in hand, and begin the next interval at `t_ns`."""
        self._start_ns = t_ns
        self._imu: list[ImuSample] = []
        self._joints: list[JointSample] = []
        self._wrists: tuple[list[WrenchSample], list[WrenchSample]] = ([], [])
        self._before: tuple[ImuSample, JointSample] | None = None

    def add(self, frame: Frame, grant: Callable[[int], bool] = lambda _: True) -> Interval | None:
        """Take a frame. Returns an interval once its slowest stream has had time to arrive.

        `grant` is told how overdue the work is, in nanoseconds, and may put it off to a later tick.
        """
        if frame.imu is not None:
            self._imu.append(frame.imu)
        if frame.joints is not None:
            self._joints.append(frame.joints)
        if frame.left_wrist is not None:
            self._wrists[0].append(frame.left_wrist)
        if frame.right_wrist is not None:
            self._wrists[1].append(frame.right_wrist)
        elapsed_ns = frame.t_ns - self._start_ns
        if 0 <= elapsed_ns < self._wait_ns or not grant(elapsed_ns - self._wait_ns):
            return None
        start_s = self._start_ns / NS_PER_S
        # The frames stopped or their clock jumped: report an empty interval.
        if not 0 <= elapsed_ns < self._wait_ns + 2 * PERIOD_NS:
            self.restart(frame.t_ns)
            return Interval(start_s, frame.t_ns / NS_PER_S)
        interval = self._close(start_s, (self._start_ns + PERIOD_NS) / NS_PER_S)
        self._start_ns += PERIOD_NS
        return interval

    def _close(self, start_s: float, end_s: float) -> Interval:
        sensors = self._sensors
        end_ns = self._start_ns + PERIOD_NS
        due = [self._take_due(samples, sensors.wrists or sensors.imu, end_ns) for samples in self._wrists]
        # Ending on a wrist's sample keeps a heel strike in the same interval for every stream.
        end_ns = max((samples[-1].t_ns for samples in due if samples), default=end_ns)
        imu = self._take_due(self._imu, sensors.imu, end_ns)
        joints = self._take_due(self._joints, sensors.encoders, end_ns)
        means = []
        saturated = False
        for side in self._sides:
            if found := _mean([sample.wrench for sample in due[side]], 6):
                means.append(found[0])
                saturated |= _saturates(found[1], *self._ranges)
        wrenches = np.array(means) if means and len(means) == len(self._sides) and not saturated else None
        torques = self._torques(joints) if self.wants_torques else None
        wrist_hz = min((len(due[side]) for side in self._sides), default=0) / PERIOD_S
        motion = self._motion(imu, joints)
        rates = (
            stacked([sample.dq for sample in joints], self._joint_count) if self.wants_directions else None
        )
        directions = None if rates is None else _directions(rates, self._arm_joints)
        return Interval(
            start_s, end_s, motion, wrenches, torques, saturated, wrist_hz, len(joints) / PERIOD_S, directions
        )

    def _torques(self, joints: list[JointSample]) -> Array | None:
        """The mean torque of the arms' joints, or None if too few samples have one."""
        shape = (self._joint_count,)
        arms = self._arm_joints
        whole = [
            sample.tau[arms] for sample in joints if sample.tau is not None and sample.tau.shape == shape
        ]
        found = _mean(whole, len(arms)) if len(whole) >= LEAST_DELIVERED * len(joints) else None
        return found and found[0]

    def _take_due(self, samples: list[S], sensor: Sensor, end_ns: int) -> list[S]:
        """Takes this interval's samples off the list. Too few count as none."""
        start_ns = self._start_ns - PERIOD_NS // 2
        due: list[S] = [sample for sample in samples if start_ns < sample.t_ns <= end_ns]
        samples[:] = [sample for sample in samples[len(due) :] if end_ns < sample.t_ns < end_ns + NS_PER_S]
        is_full = len(due) >= int(LEAST_DELIVERED * sensor.rate_hz * PERIOD_S)
        # A loop that is slower than the sensor skips samples evenly, which a gap does not.
        stamps = [self._start_ns, *(sample.t_ns for sample in due), end_ns]
        return due if is_full or max(b - a for a, b in pairwise(stamps)) <= LONGEST_SKIP_NS else []

    def _motion(self, imu: list[ImuSample], joints: list[JointSample]) -> Motion | None:
        """Velocities are those at the middle, and accelerations their change since the last interval ended."""
        before = self._before
        self._before = None
        if not (imu and joints):
            return None
        first_imu, first_joints = before or (imu[0], joints[0])
        middle = joints[(len(joints) - 1) // 2]
        last = joints[-1]
        forces = _mean([sample.accel_mps2 for sample in imu], 3)
        gyros = _mean([first_imu.gyro_radps, imu[(len(imu) - 1) // 2].gyro_radps, imu[-1].gyro_radps], 3)
        arms = _mean([middle.q, middle.dq, first_joints.dq, last.dq], self._joint_count)
        if forces is None or gyros is None or arms is None:
            return None
        self._before = (imu[-1], last)
        imu_s = (imu[-1].t_ns - first_imu.t_ns) / NS_PER_S
        joints_s = (last.t_ns - first_joints.t_ns) / NS_PER_S
        if not (imu_s > 0 and joints_s > 0):
            return None
        rates = gyros[1]
        angles = arms[1]
        angular_acceleration = (rates[2] - rates[0]) / imu_s
        ddq = (angles[3] - angles[2]) / joints_s
        return Motion(forces[0], rates[1], angular_acceleration, angles[0], angles[1], ddq)


def _mean(rows: list[Array], width: int) -> tuple[Array, Array] | None:
    """Their mean, and the rows as one table. None unless every row has that width and is finite."""
    if (table := stacked(rows, width)) is None:
        return None
    mean, peak = mean_and_peak(table)
    return (mean, table) if peak < LARGEST_READING else None


@kernel
def _directions(rates_radps: Array, joints: NDArray[np.intp]) -> Array:
    shares = np.zeros((len(joints), 2))
    for rates in rates_radps:
        for row, joint in enumerate(joints):
            if abs(rates[joint]) < RESTING_RADPS:
                shares[row, 1] += 1.0
            else:
                shares[row, 0] += math.copysign(1.0, rates[joint])
    return shares / len(rates_radps)


@lean_kernel
def _saturates(wrenches: Array, force_n: float, moment_nm: float) -> bool:
    """Whether any force or moment reaches the sensor's range."""
    for wrench in wrenches:
        for axis in range(6):
            if abs(wrench[axis]) >= (force_n if axis < 3 else moment_nm):
                return True
    return False
