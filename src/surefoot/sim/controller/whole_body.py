"""Whole-body control: from what the feet, trunk and arms should do, to joint torques."""

import struct
from collections.abc import Sequence
from typing import Any

import daqp
import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.mujoco_versions import dense_inertia
from surefoot.core.numerics.vectors import add, cross, dot, put, sub, take
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, Vec3
from surefoot.guard.physics.model.arms import PALMS
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state.frames import quaternion
from surefoot.sim.controller import whole_body_problem as problem
from surefoot.sim.controller.active_set import solve_as_before
from surefoot.sim.controller.arms.command import ArmCommand, upper_joints

_fill_task = struct.Struct(f"{problem.TASK}d").pack_into


class WholeBody:
    def __init__(self, body: Body) -> None:
        self._body = body
        model, data, count = body.model, body.data, body.model.nv
        chains = [body.chain(sole) for sole in SOLES]
        if any(len(chain) != 6 for chain in chains):
            cause = f"its legs have {len(chains[0])} joints each, and the reference controller needs six"
            raise InputError(
                cause, "Simulate it with your own controller: give --controller.", body.robot.name
            )
        dofs = np.array([[*range(BASE_DOFS), *(BASE_DOFS + joint for joint in chain)] for chain in chains])
        soles = [body.sites[sole] for sole in SOLES]
        links = np.array([soles, model.site_bodyid[soles]], dtype=np.int64)
        palms = [name for name in PALMS if name in body.sites]
        moves_palm = np.zeros((len(palms), count), dtype=np.bool_)
        for row, palm in zip(moves_palm, palms, strict=True):
            row[[*range(BASE_DOFS), *(BASE_DOFS + joint for joint in body.chain(palm))]] = True
        origin = data.subtree_com[body.base]
        self._task_bytes = bytearray(8 * problem.TASK)
        self._task = np.frombuffer(self._task_bytes)
        self.spin_radps2 = np.full(3, np.nan)
        """The angular acceleration wanted of the trunk, about its own axes. NaN leaves it to be held level."""
        self._inertia, self._needed = np.zeros((count, count)), np.zeros(count)
        self._upper = np.array(upper_joints(body), dtype=np.int64)
        self._arm_inputs = (
            np.array([body.sites[palm] for palm in palms], dtype=np.int64),
            moves_palm,
            *(data.site_xpos, data.cdof, origin, data.qvel, model.dof_damping, self._needed),
        )
        self._coordinates = (data.qpos, data.qvel)
        self._links = (data.cinert, data.cvel)
        rows = 2 * problem.ROWS_PER_FOOT
        lower = np.full(12 + rows, -1e30)
        self._programme = (np.zeros((12, 12)), np.zeros(12), np.zeros((rows, 12)), np.zeros(12 + rows), lower)
        response = np.zeros((count, 7))
        response[:BASE_DOFS, :BASE_DOFS] = np.eye(BASE_DOFS)
        self._dynamics = (self._inertia, self._needed, response, np.zeros((count, 12)), np.zeros((6, 13)))
        motion = (
            data.site_xpos,
            data.site_xmat,
            data.xmat[body.base],
            data.cvel,
            origin,
            data.cdof,
            data.cdof_dot,
        )
        self._inputs = (
            self._task,
            self.spin_radps2,
            links,
            dofs,
            *motion,
            data.qvel,
            *self._dynamics,
            *self._programme,
        )
        self._wrenches, self._multipliers = np.zeros(12), np.zeros(12 + rows)
        scratch = (np.zeros((12 + rows, 13 + rows)), np.zeros(12 + rows, dtype=np.int64))
        self._guess = (*self._programme, self._multipliers, *scratch, self._wrenches)

    def pose(self, state: BodyState, arms: ArmCommand) -> tuple[Vec3, Vec3]:
        """Bring the model up to date.

        Returns the angular momentum about the centre of mass, and of the load on the palms, its moment
        about x and y there and its weight.
        """
        model, data = self._body.model, self._body.data
        motion = (
            state.position_m,
            state.world_from_base.ravel(),
            state.velocity_mps,
            state.angular_velocity_radps,
        )
        _set_coordinates(*motion, state.q, state.dq, *self._coordinates)
        self._body.place()
        dense_inertia(model, data, self._inertia)
        mujoco.mj_rne(model, data, 0, self._needed)
        load = _add_arms(*self._arm_inputs, arms.palm_wrenches)
        return _angular_momentum(*self._links), load

    def torques(self, task: Sequence[float], arms: ArmCommand, torque_scale: float) -> Array:
        """`task` is laid out as `whole_body_problem` says. If the solver fails, the last wrenches stand."""
        _fill_task(self._task_bytes, 0, *task)
        problem.build(*self._inputs)
        if not solve_as_before(*self._guess):
            wrenches, _, status, details = daqp.solve(*self._programme)
            if status > 0:
                self._wrenches[:], self._multipliers[:] = wrenches, details["lam"]
        _add_arm_servos(
            self._upper, arms.q, arms.dq, arms.stiffness, arms.damping, *self._coordinates, self._needed
        )
        return problem.torques(self._wrenches, *self._dynamics, self._body.torque_limits_nm, torque_scale)


@lean_kernel
def _set_coordinates(
    position: Array,
    rotation: Array,
    velocity: Array,
    turning: Array,
    q: Array,
    dq: Array,
    qpos: Array,
    qvel: Array,
) -> None:
    put(qpos, 0, take(position, 0))
    qpos[3], qpos[4], qpos[5], qpos[6] = quaternion(rotation)
    put(qvel, 0, take(velocity, 0))
    put(qvel, 3, take(turning, 0))
    for joint in range(len(q)):
        qpos[7 + joint], qvel[6 + joint] = q[joint], dq[joint]


@lean_kernel
def _angular_momentum(inertias: Array, velocities: Array) -> Vec3:
    """Σ(I·ω + m·c × v). MuJoCo keeps each link's inertia, first moment and velocity about the centre of mass."""
    total = (0.0, 0.0, 0.0)
    for link in range(1, len(inertias)):
        (xx, yy, zz), (xy, xz, yz) = take(inertias[link], 0), take(inertias[link], 3)
        turning = take(velocities[link], 0)
        spin = (dot((xx, xy, xz), turning), dot((xy, yy, yz), turning), dot((xz, yz, zz), turning))
        total = add(total, add(spin, cross(take(inertias[link], 6), take(velocities[link], 3))))
    return total


@lean_kernel
def _add_arms(
    palms: Any,
    moves_palm: Any,
    site_xpos: Array,
    axes: Array,
    origin: Array,
    qvel: Array,
    damping: Array,
    needed: Array,
    wrenches: Array,
) -> Vec3:
    """Add the joints' damping, and what the palms exert, to the generalised force that the motion needs."""
    total = (0.0, 0.0, 0.0)
    for dof in range(len(qvel)):
        needed[dof] += damping[dof] * qvel[dof]
    for hand in range(len(palms)):
        force = take(wrenches[hand], 0)
        moment = add(
            take(wrenches[hand], 3), cross(sub(take(site_xpos[palms[hand]], 0), take(origin, 0)), force)
        )
        total = add(total, (moment[0], moment[1], force[2]))
        for dof in range(len(qvel)):
            if moves_palm[hand, dof]:
                needed[dof] += dot(take(axes[dof], 0), moment) + dot(take(axes[dof], 3), force)
    return total


@lean_kernel
def _add_arm_servos(
    joints: Any,
    q: Array,
    dq: Array,
    stiffness: Array,
    damping: Array,
    qpos: Array,
    qvel: Array,
    needed: Array,
) -> None:
    for i, joint in enumerate(joints):
        needed[6 + joint] += stiffness[i] * (q[i] - qpos[7 + joint]) + damping[i] * (dq[i] - qvel[6 + joint])
