"""What the ground exerts on each sole: from its force sensor."""

import math

import mujoco
import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, put, rotate, take
from surefoot.core.robot.sensors import FootForceTorque
from surefoot.core.units import Array


class SensedWrenches:
    """From force sensors. `wrenches` has a row for each sole, in its frame. A clipped or stale axis is NaN."""

    def __init__(self, sensor: FootForceTorque, stale_ns: int) -> None:
        self.wrenches = np.full((2, 6), math.nan)
        self._mount = np.array(
            [*np.zeros(9), *sensor.position_m, sensor.force_range_n, sensor.moment_range_nm]
        )
        mujoco.mju_quat2Mat(self._mount[:9], np.array(sensor.quat) / np.linalg.norm(sensor.quat))
        self._stale_ns = stale_ns
        self._rows = list(self.wrenches)
        self._stamps = [0, 0]
        self.stale: list[int] = []
        """The feet whose sensors give nothing."""

    def update(self, frame: Frame) -> None:
        self.stale = []
        for foot, sample in enumerate((frame.left_foot, frame.right_foot)):
            # A sample with no normal force counts as none, so the last one bridges to the stand-in.
            if sample is not None and sample.wrench.shape == (6,) and not math.isnan(sample.wrench.item(2)):
                _to_sole(sample.wrench, self._mount, self._rows[foot])
                self._stamps[foot] = sample.t_ns
            if abs(frame.t_ns - self._stamps[foot]) > self._stale_ns:
                self.wrenches[foot] = math.nan
                self.stale.append(foot)


@lean_kernel
def _to_sole(measured: Array, mount: Array, out: Array) -> None:
    """Move a sensor's wrench to the sole's centre. `mount` holds its rotation (9), position (3) and two ranges."""
    for axis in range(6):
        out[axis] = measured[axis] if abs(measured[axis]) < mount[12 + axis // 3] else math.nan
    # Left alone when the sensor is the sole's own frame, so that one missing axis spoils no other.
    if mount[0] + mount[4] + mount[8] < 3.0:
        put(out, 0, rotate(mount, take(out, 0)))
        put(out, 3, rotate(mount, take(out, 3)))
    if mount[9] or mount[10] or mount[11]:
        put(out, 3, add(take(out, 3), cross(take(mount, 9), take(out, 0))))
