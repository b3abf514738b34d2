"""What the ground exerts on each sole: from its force sensor, or from the leg's joint torques."""

import math

import mujoco
import numpy as np

from surefoot.core.compiled import lean_kernel
from surefoot.core.frame import Frame
from surefoot.core.robot.sensors import FootForceTorque
from surefoot.core.units import NS_PER_S, Array
from surefoot.core.vectors import add, cross, put, rotate, take
from surefoot.model.body import BASE_DOFS, Body
from surefoot.model.stance import SOLES

SMOOTHING_S = 0.008
"""Accelerations come from differences, so the wrench that rests on them is low-passed."""


class SensedWrenches:
    """`wrenches` has a row for each sole, in its frame and about its centre. A clipped axis is NaN."""

    def __init__(self, sensor: FootForceTorque, stale_ns: int) -> None:
        self.wrenches = np.full((2, 6), math.nan)
        self._mount = np.array(
            [*np.zeros(9), *sensor.position_m, sensor.force_range_n, sensor.moment_range_nm]
        )
        mujoco.mju_quat2Mat(self._mount[:9], np.array(sensor.quat) / np.linalg.norm(sensor.quat))
        self._stale_ns = stale_ns
        self._rows = list(self.wrenches)
        self._stamps = [0, 0]

    def update(self, frame: Frame) -> None:
        for foot, sample in enumerate((frame.left_foot, frame.right_foot)):
            if sample is not None and sample.wrench.shape == (6,):
                _to_sole(sample.wrench, self._mount, self._rows[foot])
                self._stamps[foot] = sample.t_ns
            if abs(frame.t_ns - self._stamps[foot]) > self._stale_ns:
                self.wrenches[foot] = math.nan


@lean_kernel
def _to_sole(measured: Array, mount: Array, out: Array) -> None:
    for axis in range(6):
        out[axis] = measured[axis] if abs(measured[axis]) < mount[12 + axis // 3] else math.nan
    # Left alone when the sensor is the sole's own frame, so that one missing axis spoils no other.
    if mount[0] + mount[4] + mount[8] < 3.0:
        put(out, 0, rotate(mount, take(out, 0)))
        put(out, 3, rotate(mount, take(out, 3)))
    if mount[9] or mount[10] or mount[11]:
        put(out, 3, add(take(out, 3), cross(take(mount, 9), take(out, 0))))


class TorqueWrenches:
    """Solves Jᵀ·w = M·q̈ + h − τ over each leg's joints, with the base's acceleration from the filter."""

    def __init__(self, body: Body) -> None:
        self.wrenches = np.full((2, 6), math.nan)
        self._body = body
        self._legs = np.array([body.chain(sole) for sole in SOLES]) + BASE_DOFS
        drives = [body.robot.actuator(name) for name in body.joint_names]
        self._friction_nm = np.array([0.0] * BASE_DOFS + [d.friction_nm if d else 0.0 for d in drives])
        self._last_ns: int | None = None
        self._last_qvel = np.zeros(body.model.nv)
        self._needed = np.zeros(body.model.nv)
        self._jacobians = np.zeros((2, 6, body.model.nv))

    def update(self, t_ns: int, torque_nm: Array | None, specific_force: Array) -> None:
        """Call with the body posed in the world. `specific_force` is the base's, in the world."""
        model, data = self._body.model, self._body.data
        step_s = (t_ns - self._last_ns) / NS_PER_S if self._last_ns is not None else math.inf
        if step_s <= 0.0:
            return
        data.qacc[:] = (data.qvel - self._last_qvel) / step_s
        data.qacc[:3] = specific_force + model.opt.gravity
        self._last_ns, self._last_qvel[:] = t_ns, data.qvel
        if torque_nm is None:
            self.wrenches[:] = math.nan
            return
        mujoco.mj_rne(model, data, 1, self._needed)
        self._needed += model.dof_armature * data.qacc + model.dof_damping * data.qvel
        self._needed += self._friction_nm * np.clip(data.qvel / 0.05, -1.0, 1.0)
        self._needed[BASE_DOFS:] -= torque_nm
        for foot, sole in enumerate(SOLES):
            site, jacobian = self._body.sites[sole], self._jacobians[foot]
            mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], site)
            leg = jacobian[:, self._legs[foot]]
            # A straight knee cannot feel force along the leg; the damping keeps that from blowing up.
            world = np.linalg.solve(leg @ leg.T + 1e-6 * np.eye(6), leg @ self._needed[self._legs[foot]])
            local = (world.reshape(2, 3) @ data.site_xmat[site].reshape(3, 3)).ravel()
            share = step_s / (step_s + SMOOTHING_S) if math.isfinite(step_s) else 1.0
            old = self.wrenches[foot]
            self.wrenches[foot] = old + share * (local - old) if math.isfinite(old[2]) else local
