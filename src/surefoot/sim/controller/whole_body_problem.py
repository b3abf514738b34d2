"""The whole-body quadratic programme, over the base's and legs' accelerations and the two foot wrenches.

Each foot's acceleration is prescribed, which gives the legs' accelerations from the base's. The base's six
equations of motion then give its acceleration from the wrenches w, so only the twelve of w are left:

    q̈ = A·w + b,    τ = M·q̈ + h − Jᵀ·w

Wrenches are in the sole frames, in units of the robot's weight.
"""

import math
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.numerics.vectors import (
    add,
    column,
    cross,
    dot,
    norm,
    point_velocity,
    put,
    scale,
    sub,
    take,
    unrotate,
)
from surefoot.core.units import Array, Vec3

SHARE, COP, HALF, POSITION, VELOCITY, ACCELERATION, YAW, GRADIENT, MU = 0, 1, 3, 5, 8, 11, 14, 15, 17
FOOT_TASK = 18
"""A foot's task. SHARE is its part of the load; a negative one means swing, along the reference that follows."""
LIFT, HEADING, TURN_RATE, TORSION_M, WEIGHT = range(2 * FOOT_TASK, 2 * FOOT_TASK + 5)
"""LIFT is the vertical force wanted from both feet, in weights."""
TASK = WEIGHT + 1

ROWS_PER_FOOT = 14
SWING_STIFFNESS, SWING_DAMPING = 900.0, 55.0
STANCE_DAMPING = 50.0
TRUNK_STIFFNESS, TRUNK_DAMPING = 150.0, 24.0
YAW_STIFFNESS = 50.0
"""Low, because the sole's twist saturates at speed, and a stiff spring then resonates with the stride."""
STRAIGHT_KNEE_DAMPING = 2e-5
_OCTAGON = tuple((math.cos((k + 0.5) * math.pi / 4), math.sin((k + 0.5) * math.pi / 4)) for k in range(8))


@lean_kernel
def solve(matrix: Array, sides: Array) -> None:
    """Gauss–Jordan elimination in place: `sides` becomes the solution. LAPACK costs more than this at 6 × 6."""
    size = len(matrix)
    for k in range(size):
        pivot = k
        for i in range(k + 1, size):
            if abs(matrix[i, k]) > abs(matrix[pivot, k]):
                pivot = i
        for j in range(k, size):
            matrix[k, j], matrix[pivot, j] = matrix[pivot, j], matrix[k, j]
        for j in range(sides.shape[1]):
            sides[k, j], sides[pivot, j] = sides[pivot, j], sides[k, j]
        for i in range(size):
            if i != k:
                factor = matrix[i, k] / matrix[k, k]
                for j in range(k + 1, size):
                    matrix[i, j] -= factor * matrix[k, j]
                for j in range(sides.shape[1]):
                    sides[i, j] -= factor * sides[k, j]
    for i in range(size):
        for j in range(sides.shape[1]):
            sides[i, j] /= matrix[i, i]


@lean_kernel
def _normal(foot_task: Array) -> Vec3:
    upward = (-foot_task[GRADIENT], -foot_task[GRADIENT + 1], 1.0)
    return scale(upward, 1.0 / norm(upward))


@lean_kernel
def _turn_error(rotation: Array, yaw: float, normal: Vec3) -> Vec3:
    """The small rotation, in the world, that takes a frame to this heading and this z axis."""
    left = cross(normal, (math.cos(yaw), math.sin(yaw), 0.0))
    left = scale(left, 1.0 / norm(left))
    ahead = cross(left, normal)
    turns = add(cross(column(rotation, 0), ahead), cross(column(rotation, 1), left))
    return scale(add(turns, cross(column(rotation, 2), normal)), 0.5)


@lean_kernel
def _foot(
    task: Array,
    dofs: Any,
    at: Vec3,
    rotation: Array,
    motion: Array,
    origin: Vec3,
    axes: Array,
    axes_rate: Array,
    qvel: Array,
    jacobian: Array,
    wanted: Array,
) -> None:
    """The sole's Jacobian over the base and its leg, and the J·q̈ that its task asks for."""
    arm = sub(at, origin)
    angular = linear = (0.0, 0.0, 0.0)
    for k in range(12):
        dof = dofs[k]
        put(jacobian[k], 0, add(take(axes[dof], 3), cross(take(axes[dof], 0), arm)))
        put(jacobian[k], 3, take(axes[dof], 0))
        angular = add(angular, scale(take(axes_rate[dof], 0), qvel[dof]))
        linear = add(linear, scale(take(axes_rate[dof], 3), qvel[dof]))
    velocity, turning = point_velocity(motion, origin, at), take(motion, 0)
    linear = add(add(linear, cross(angular, arm)), cross(turning, velocity))
    if task[SHARE] >= 0.0:
        # Damped, not pinned: a foot that sinks or slides is not fought.
        move, turn = scale(velocity, -STANCE_DAMPING), scale(turning, -STANCE_DAMPING)
    else:
        move = add(take(task, ACCELERATION), scale(sub(take(task, POSITION), at), SWING_STIFFNESS))
        move = add(move, scale(sub(take(task, VELOCITY), velocity), SWING_DAMPING))
        error = _turn_error(rotation, task[YAW], _normal(task))
        turn = sub(scale(error, SWING_STIFFNESS), scale(turning, SWING_DAMPING))
    put(wanted, 0, sub(move, linear))
    put(wanted, 3, sub(turn, angular))


@kernel
def _legs_from_base(jacobian: Array, wanted: Array, dofs: Any, response: Array) -> None:
    """Rows of `response` for one leg: q̈ = response[:, :6]·(base's q̈) + response[:, 6]."""
    normal, sides = np.zeros((6, 6)), np.zeros((6, 7))
    for i in range(6):
        normal[i, i] = STRAIGHT_KNEE_DAMPING
        for axis in range(6):
            sides[i, 6] += jacobian[6 + i, axis] * wanted[axis]
            for j in range(6):
                normal[i, j] += jacobian[6 + i, axis] * jacobian[6 + j, axis]
                sides[i, j] -= jacobian[6 + i, axis] * jacobian[j, axis]
    solve(normal, sides)
    for i in range(6):
        for j in range(7):
            response[dofs[6 + i], j] = sides[i, j]


@lean_kernel
def _penalise(row: Array, target: float, weight: float, cost: Array, slope: Array) -> None:
    """Add weight·(row·w − target)², and clear the row."""
    for i in range(12):
        if row[i] != 0.0:
            slope[i] -= weight * target * row[i]
            for j in range(12):
                cost[i, j] += weight * row[i] * row[j]
    for i in range(12):
        row[i] = 0.0


@kernel
def _wrench_terms(
    task: Array,
    foot: int,
    rotation: Array,
    cost: Array,
    slope: Array,
    rows: Array,
    upper: Array,
    lower: Array,
) -> None:
    """One foot's costs, and its friction, centre-of-pressure and torsion limits."""
    own, at, row = task[foot * FOOT_TASK :], 6 * foot, np.zeros(12)
    share = max(own[SHARE], 0.0)
    put(row, at, take(rotation, 6))
    _penalise(row, share * task[LIFT], 30.0, cost, slope)
    for axis, sign in ((0, 1.0), (1, -1.0)):
        # My = −x·Fz and Mx = y·Fz put the centre of pressure at (x, y).
        row[at + 4 - axis], row[at + 2] = 1.0, sign * own[COP + axis]
        _penalise(row, 0.0, 3000.0, cost, slope)
        put(row, at, take(rotation, 3 * axis))
        _penalise(row, 0.0, 0.01 / (share + 0.01), cost, slope)
    # Twist is taken about the centre of pressure: Mz − x·Fy + y·Fx.
    row[at + 5], row[at + 1], row[at] = 1.0, -own[COP], own[COP + 1]
    _penalise(row, 0.0, 3.0 / (share + 0.01), cost, slope)
    for axis in range(6):
        upper[at + axis] = 3.0 if own[SHARE] >= 0.0 else 0.0
        lower[at + axis] = -upper[at + axis] if axis != 2 else 0.0
    limits = rows[ROWS_PER_FOOT * foot :]
    slant = scale(_normal(own), own[MU] * math.cos(math.pi / 8))
    for k in range(8):
        # An octagon inside the friction cone. The cone stands on the ground, not on a sole that may have tilted.
        cos, sin = _OCTAGON[k]
        tangent = (cos, sin, cos * own[GRADIENT] + sin * own[GRADIENT + 1])
        put(limits[k], at, unrotate(rotation, sub(tangent, slant)))
    # The nearer the centre of pressure is to the toe or heel, the less of the sole is left to resist twist.
    radius_m = max(task[TORSION_M] - 0.3 * abs(own[COP]), 0.01)
    for k, sign in ((8, 1.0), (11, -1.0)):
        for j, reach in enumerate((own[HALF + 1], own[HALF], own[MU] * radius_m)):
            limits[k + j, at + 3 + j], limits[k + j, at + 2] = sign, -reach - 1e-5
        limits[k + 2, at + 1], limits[k + 2, at] = -sign * own[COP], sign * own[COP + 1]


@kernel
def build(
    task: Array,
    spin: Array,
    links: Any,
    dofs: Any,
    site_xpos: Array,
    site_xmat: Array,
    trunk: Array,
    cvel: Array,
    origin: Array,
    axes: Array,
    axes_rate: Array,
    qvel: Array,
    inertia: Array,
    needed: Array,
    response: Array,
    pushes: Array,
    base: Array,
    cost: Array,
    slope: Array,
    rows: Array,
    upper: Array,
    lower: Array,
) -> None:
    """Fill in the programme. `needed` is h; `pushes` becomes Jᵀ, and `base` becomes [A b] for the base."""
    jacobian, wanted, apparent = np.empty((12, 6)), np.empty(6), np.zeros((6, 6))
    cost[:], slope[:] = 0.0, 0.0
    for foot in range(2):
        site, own = links[0, foot], task[foot * FOOT_TASK :]
        rotation = site_xmat[site]
        at, centre = take(site_xpos[site], 0), take(origin, 0)
        _foot(
            own,
            dofs[foot],
            at,
            rotation,
            cvel[links[1, foot]],
            centre,
            axes,
            axes_rate,
            qvel,
            jacobian,
            wanted,
        )
        _legs_from_base(jacobian, wanted, dofs[foot], response)
        for k in range(12):
            for axis in range(6):
                along = dot(take(jacobian[k], 3 * (axis // 3)), column(rotation, axis % 3))
                pushes[dofs[foot, k], 6 * foot + axis] = task[WEIGHT] * along
        _wrench_terms(task, foot, rotation, cost, slope, rows, upper, lower)
    for i in range(6):
        base[i, 12] = -needed[i]
        for j in range(12):
            base[i, j] = pushes[i, j]
        for dof in range(len(qvel)):
            base[i, 12] -= inertia[i, dof] * response[dof, 6]
            for j in range(6):
                apparent[i, j] += inertia[i, dof] * response[dof, j]
    solve(apparent, base)
    error, row = _turn_error(trunk, task[HEADING], (0.0, 0.0, 1.0)), np.empty(12)
    for axis in range(3):
        rate = (task[TURN_RATE] if axis == 2 else 0.0) - qvel[3 + axis]
        target = (YAW_STIFFNESS if axis == 2 else TRUNK_STIFFNESS) * dot(
            error, column(trunk, axis)
        ) + TRUNK_DAMPING * rate
        if not math.isnan(spin[axis]):
            target = spin[axis]
        for j in range(12):
            row[j] = base[3 + axis, j]
        _penalise(row, target - base[3 + axis, 12], 2e-4 if axis == 2 else 2e-3, cost, slope)


@kernel
def torques(
    wrenches: Array,
    inertia: Array,
    needed: Array,
    response: Array,
    pushes: Array,
    base: Array,
    limits: Array,
    torque_scale: float,
) -> Array:
    count = len(needed)
    acceleration, torque = np.empty(count), np.empty(count - 6)
    for i in range(6):
        acceleration[i] = base[i, 12]
        for j in range(12):
            acceleration[i] += base[i, j] * wrenches[j]
    for dof in range(6, count):
        acceleration[dof] = response[dof, 6]
        for j in range(6):
            acceleration[dof] += response[dof, j] * acceleration[j]
    for dof in range(6, count):
        total = needed[dof]
        for j in range(count):
            total += inertia[dof, j] * acceleration[j]
        for j in range(12):
            total -= pushes[dof, j] * wrenches[j]
        most = limits[dof - 6] * torque_scale
        torque[dof - 6] = min(max(total, -most), most)
    return torque
