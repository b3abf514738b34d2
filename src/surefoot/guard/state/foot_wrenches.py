"""What the ground exerts on each sole: from its force sensor, or from the leg's joint torques."""

import math
from typing import Any

import mujoco
import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, put, rotate, take, unrotate
from surefoot.core.robot.sensors import FootForceTorque, JointTorque
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state.torque_offsets import MEMORY_S, MOST_BIASES, in_the_air, learn_offsets

SMOOTHING_S = 0.008
"""Accelerations come from differences, so the wrench that rests on them is low-passed."""
ROUGHNESS_S = 0.5
"""The noise in the normal force is averaged over this long."""
SURE_ROUGHNESSES = 3.0
"""A change well beyond the recent noise passes at once, or a foot in the air would still seem to bear load."""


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
            if sample is not None and sample.wrench.shape == (6,):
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


class TorqueWrenches:
    """From joint torques: solves Jᵀ·w = M·q̈ + h − τ for the ground's wrench w, over each leg's joints.

    J is the sole's Jacobian, M the mass matrix, h gravity and the Coriolis terms, and τ the measured torque. The
    base's acceleration comes from the filter.
    """

    def __init__(self, body: Body) -> None:
        self.wrenches = np.full((2, 6), math.nan)
        self._body = body
        self._legs = np.array([body.chain(sole) for sole in SOLES]) + BASE_DOFS
        drives = [body.robot.actuator(name) for name in body.joint_names]
        friction_nm = [0.0] * BASE_DOFS + [d.friction_nm if d else 0.0 for d in drives]
        self._drives = np.array([body.model.dof_armature, body.model.dof_damping, friction_nm])
        self._sites = [body.sites[sole] for sole in SOLES]
        self._last_ns: int | None = None
        self._last_qvel = np.zeros(body.model.nv)
        self._needed = np.zeros(body.model.nv)
        self._jacobian = np.zeros((6, body.model.nv))
        self._system = np.zeros((6, 7))
        self._roughness = np.zeros((2, 2))
        self._offsets_nm = np.zeros(body.model.nv)
        self._swung_s = [0.0, 0.0]
        self._most_nm = MOST_BIASES * (body.robot.sensors.joint_torque or JointTorque()).bias_nm

    def update(self, t_ns: int, torque_nm: Array | None, specific_force: Array) -> None:
        """Call with the body posed in the world. `specific_force` is the base's, in the world."""
        model = self._body.model
        data = self._body.data
        step_s = (t_ns - self._last_ns) / NS_PER_S if self._last_ns is not None else math.inf
        if step_s <= 0.0:
            return
        data.qacc[:] = (data.qvel - self._last_qvel) / step_s
        data.qacc[:3] = specific_force + model.opt.gravity
        self._last_ns = t_ns
        self._last_qvel[:] = data.qvel
        if torque_nm is None:
            self.wrenches[:] = math.nan
            return
        mujoco.mj_rne(model, data, 1, self._needed)
        _less_the_drives(self._needed, data.qvel, data.qacc, self._drives, torque_nm)
        self._needed -= self._offsets_nm
        heights_m = data.site_xpos[self._sites, 2].tolist()
        weight_n = self._body.mass_kg * self._body.gravity_mps2
        for foot, site in enumerate(self._sites):
            mujoco.mj_jacSite(model, data, self._jacobian[:3], self._jacobian[3:], site)
            _solve(self._jacobian, self._legs[foot], self._needed, data.site_xmat[site], self._system)
            _smooth(self._system[:, 6], step_s, self._roughness[foot], self.wrenches[foot])
            above_m = heights_m[foot] - heights_m[1 - foot]
            if in_the_air(above_m, self._jacobian[:3] @ data.qvel, self.wrenches[foot], weight_n):
                # A plain mean at first, so that the very first landing is measured with them.
                self._swung_s[foot] = min(self._swung_s[foot] + step_s, MEMORY_S)
                share = min(step_s / (self._swung_s[foot] + SMOOTHING_S), 1.0) if step_s < MEMORY_S else 0.0
                learn_offsets(self._legs[foot], self._needed, share, self._most_nm, self._offsets_nm)


@lean_kernel
def _less_the_drives(needed: Array, qvel: Array, qacc: Array, drives: Array, torque_nm: Array) -> None:
    """Add what the drives themselves need, and take off the measured torque. What is left is the ground's doing.

    `drives` has rows of armature, damping and Coulomb friction.
    """
    for joint in range(len(torque_nm)):
        at = BASE_DOFS + joint
        dragging = drives[1, at] * qvel[at] + drives[2, at] * min(max(qvel[at] / 0.05, -1.0), 1.0)
        needed[at] += drives[0, at] * qacc[at] + dragging - torque_nm[joint]


@lean_kernel
def _solve(jacobian: Array, leg: Any, needed: Array, rotation: Array, system: Array) -> None:
    """(J·Jᵀ + λ)·w = J·needed. It leaves w, in the sole's frame, in the last column of `system`."""
    for i in range(6):
        for j in range(7):
            # A straight knee cannot feel force along the leg; λ keeps that from blowing up.
            system[i, j] = 1e-6 if i == j else 0.0
            for joint in leg:
                system[i, j] += jacobian[i, joint] * (jacobian[j, joint] if j < 6 else needed[joint])
    # Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero.
    for pivot in range(6):
        for i in range(6):
            factor = system[i, pivot] / system[pivot, pivot] if i != pivot else 0.0
            for j in range(pivot, 7):
                system[i, j] -= factor * system[pivot, j]
    wrench = system[:, 6]
    for i in range(6):
        wrench[i] /= system[i, i]
    put(wrench, 0, unrotate(rotation, take(wrench, 0)))
    put(wrench, 3, unrotate(rotation, take(wrench, 3)))


@lean_kernel
def _smooth(raw: Array, step_s: float, roughness: Array, wrench: Array) -> None:
    """Low-pass `raw` into `wrench`, less and less as the normal force's change stands out from its noise.

    `roughness` keeps the last raw normal force, and the mean size of its change between samples.
    """
    share = 1.0
    if math.isfinite(wrench[2] + step_s + raw[2]):
        roughness[1] += (abs(raw[2] - roughness[0]) - roughness[1]) * step_s / (step_s + ROUGHNESS_S)
        miss = (raw[2] - wrench[2]) ** 2
        noise = (SURE_ROUGHNESSES * roughness[1]) ** 2
        share -= SMOOTHING_S / (step_s + SMOOTHING_S) * noise / (noise + miss + 1e-9)
    roughness[0] = raw[2]
    for axis in range(6):
        wrench[axis] = wrench[axis] + share * (raw[axis] - wrench[axis]) if share < 1.0 else raw[axis]
