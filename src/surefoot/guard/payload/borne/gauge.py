"""What the arms, the waist and the legs read beyond the empty robot, kept for the last few seconds."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.records.payload import WeighingSource
from surefoot.core.robot.hold import HOLD_SITES, HoldKind
from surefoot.core.units import Array, Vec3
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.intervals import Interval
from surefoot.guard.payload.weighing.rigid_wrench import skew

KEPT_INTERVALS = 80
_RISE = {HoldKind.FOREARMS: 0.5, HoldKind.RACK: 0.5, HoldKind.HANDLES: -0.5}
"""How far the container's middle lies above the supports, as a share of its height."""
VALUE, EMPTY, TORQUE, TURNING, RESTING, DOUBT = range(6)
DESIGN = slice(6, 10)
SQUEEZE = slice(10, 16)
"""The columns of a channel's row. `Stretch` explains each."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """The mean of some intervals. There is a channel for each joint, in N·m, and a last one for the feet, in N."""

    start_s: float
    end_s: float
    table: Array
    scatter: Array
    """The σ of one interval's value about the mean, once the load's own dynamics are taken off."""
    count: int

    @property
    def value(self) -> Array:
        """What the channel reads beyond the empty model."""
        return self.table[:, VALUE]

    @property
    def empty(self) -> Array:
        """What the empty model needs."""
        return self.table[:, EMPTY]

    @property
    def torque(self) -> Array:
        return self.table[:, TORQUE]

    @property
    def turning(self) -> Array:
        """The mean of sign(q̇). It is zero for a joint that moved as long one way as the other."""
        return self.table[:, TURNING]

    @property
    def resting(self) -> Array:
        """The share of the time for which the joint did not move, and so could hold any part of its friction."""
        return self.table[:, RESTING]

    @property
    def doubt(self) -> Array:
        """The σ that the channel's source gives of itself."""
        return self.table[:, DOUBT]

    @property
    def design(self) -> Array:
        """What a unit of the load's mass, and of each axis of its first moment, adds to the channel."""
        return self.table[:, DESIGN]

    @property
    def squeeze(self) -> Array:
        """What a unit wrench of one support on the other adds."""
        return self.table[:, SQUEEZE]


class Gauge:
    """The first moment is taken about the container's middle, along the hold's axes."""

    def __init__(self, arms: ArmModel, container_m: Vec3) -> None:
        hold = arms.body.robot.hold
        assert hold is not None
        self.arms = arms
        self.middle_m = np.array((0.0, 0.0, _RISE.get(hold.kind, 0.0) * container_m[2]))
        """From the supports."""
        self.channels = len(arms.joints) + 1
        self.count = 0
        """How many intervals in a row it holds."""
        self._rows = np.zeros((2 * KEPT_INTERVALS, self.channels, SQUEEZE.stop))
        self._spans_s = np.zeros((2 * KEPT_INTERVALS, 2))
        self._end = 0

    def add(self, interval: Interval, feet_n: float, sigma_feet_n: float) -> bool:
        """`feet_n` is the weight that the feet bore beyond the empty robot. Returns False if a sensor failed."""
        arms = self.arms
        reading = None
        if interval.motion and interval.directions is not None:
            arms.move(interval.motion)
            reading = arms.readings(WeighingSource.JOINT_TORQUE, interval)
        if reading is None or interval.torques_nm is None:
            self.count = 0
            return False
        if self._end == len(self._rows):
            self._rows[:KEPT_INTERVALS] = self._rows[KEPT_INTERVALS:]
            self._spans_s[:KEPT_INTERVALS] = self._spans_s[KEPT_INTERVALS:]
            self._end = KEPT_INTERVALS
        joints = self._rows[self._end, :-1]
        joints[:, VALUE] = reading.value[0]
        joints[:, EMPTY] = reading.value[0] + interval.torques_nm
        joints[:, TORQUE] = interval.torques_nm
        joints[:, TURNING : RESTING + 1] = interval.directions
        # Each side takes its half of the force at its own support, r from the middle, which is a squeeze of r × F/2.
        to_left_m = (arms.body.position(HOLD_SITES[0]) - arms.origin_m) @ arms.axes
        wrench = reading.regressor[0, :, :4]
        design = reading.sees[0] @ wrench + reading.squeeze[0, :, 3:] @ skew(to_left_m / 2) @ wrench[:3]
        design[:, 0] += design[:, 1:] @ self.middle_m
        joints[:, DESIGN] = design
        joints[:, SQUEEZE] = reading.squeeze[0]
        feet = self._rows[self._end, -1]
        is_felt = np.isfinite(feet_n + sigma_feet_n)
        feet[VALUE] = feet_n if is_felt else 0.0
        feet[DOUBT] = sigma_feet_n if is_felt else 1e6
        feet[DESIGN.start] = arms.body.gravity_mps2
        self._spans_s[self._end] = reading.span_s[0]
        self._end += 1
        self.count = min(self.count + 1, KEPT_INTERVALS)
        return True

    @property
    def latest(self) -> Array:
        """The last interval's value on each channel."""
        return self._rows[self._end - 1, :, VALUE]

    def stretch(self, count: int, load: Array, skipped: int = 0) -> Stretch:
        """The `count` intervals before the last `skipped`. `load` is the mass and first moment believed so far."""
        span = slice(self._end - skipped - count, self._end - skipped)
        rows = self._rows[span]
        scatter = (rows[:, :, VALUE] - rows[:, :, DESIGN] @ load).std(axis=0)
        start_s = self._spans_s.item(span.start, 0)
        return Stretch(start_s, self._spans_s.item(span.stop - 1, 1), rows.mean(axis=0), scatter, count)
