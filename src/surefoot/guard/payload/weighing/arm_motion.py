"""Compiled kernels of `ArmModel`, which run on every interval of a live robot.

They work out for one interval what `wrists` and `rigid_wrench` work out for a stack of them in a log.
"""

from typing import Any

import numpy as np

from surefoot.core.numerics import vectors
from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.numerics.vectors import add, cross, norm, put, rotate, scale, sub, take, unrotate
from surefoot.core.units import Array, Vec3
from surefoot.guard.payload.weighing.rigid_wrench import INERTIA_INDEX
from surefoot.guard.payload.weighing.wrists import ALIKE
from surefoot.guard.physics.model.body import BASE_DOFS

_UNITS = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@lean_kernel
def drive_base(
    lever: Array,
    mounting: Array,
    qvel: Array,
    qacc: Array,
    waist: Array,
    force: Array,
    gyro: Array,
    gyro_rate: Array,
    dq: Array,
    ddq: Array,
) -> None:
    """Set the base's velocity and acceleration so that the model's IMU reads what the real one did.

    `waist` is the IMU's Jacobian, by which the motion of any joints between it and the base is taken off. With r
    the lever from base to IMU, a_base = a_imu − α × r − ω × (ω × r).
    """
    omega = rotate(mounting, take(gyro, 0))
    alpha = rotate(mounting, take(gyro_rate, 0))
    accel = rotate(mounting, take(force, 0))
    for joint in range(len(dq)):
        dof = BASE_DOFS + joint
        qvel[dof] = dq[joint]
        qacc[dof] = ddq[joint]
        turn = (waist[3, dof], waist[4, dof], waist[5, dof])
        omega = sub(omega, scale(turn, dq[joint]))
        alpha = sub(alpha, scale(turn, ddq[joint]))
        accel = sub(accel, scale((waist[0, dof], waist[1, dof], waist[2, dof]), ddq[joint]))
    arm = take(lever, 0)
    put(qacc, 0, sub(accel, add(cross(alpha, arm), cross(omega, cross(omega, arm)))))
    put(qvel, 3, omega)
    put(qacc, 3, alpha)


@lean_kernel
def _mean_rotation(left: Array, right: Array, axes: Array) -> None:
    """`wrists.grasp_axes` for one pair: their mean, made a rotation again by R ← 1.5·R − 0.5·R·Rᵀ·R."""
    likeness = 0.0
    for i in range(9):
        likeness += left[i] * right[i]
    for i in range(9):
        axes[i] = (left[i] + right[i]) / 2 if likeness > ALIKE else left[i]
    for _ in range(2):
        old = (take(axes, 0), take(axes, 3), take(axes, 6))
        cubed = (
            unrotate(axes, rotate(axes, old[0])),
            unrotate(axes, rotate(axes, old[1])),
            unrotate(axes, rotate(axes, old[2])),
        )
        for row in range(3):
            put(axes, 3 * row, sub(scale(old[row], 1.5), scale(cubed[row], 0.5)))


@lean_kernel
def _fill_regressor(accel: Vec3, omega: Vec3, alpha: Vec3, out: Array) -> None:
    """`rigid_wrench.regressor` for one motion, added to `out`, which must start at zero."""
    for i in range(3):
        unit = _UNITS[i]
        by_moment = add(cross(alpha, unit), cross(omega, cross(omega, unit)))
        out[i, 0] = -accel[i]
        for row in range(3):
            out[row, 1 + i] = -by_moment[row]
            out[3 + row, 1 + i] = cross(accel, unit)[row]
            for j in range(3):
                out[3 + row, 4 + INERTIA_INDEX[i, j]] -= (
                    unit[row] * alpha[j] + cross(omega, unit)[row] * omega[j]
                )


@kernel
def grasp_frame(
    palms: Any, site_xpos: Array, site_xmat: Array, cvel: Array, cacc: Array, centre: Array
) -> tuple[Array, Array, Array, float, float]:
    """The frame midway between the palms: its origin, axes, load regressor, turning rate and speed.

    The rows of `palms` are the first and last palm's site and link.
    """
    origin = np.empty(3)
    axes = np.empty(9)
    regressor = np.zeros((6, 10))
    place = omega = velocity = alpha = accel = (0.0, 0.0, 0.0)
    for hand in range(2):
        at = take(site_xpos[palms[hand, 0]], 0)
        link = palms[hand, 1]
        turning = take(cvel[link], 0)
        moving = vectors.point_velocity(cvel[link], take(centre, 0), at)
        accelerating = add(vectors.point_velocity(cacc[link], take(centre, 0), at), cross(turning, moving))
        place = add(place, at)
        omega = add(omega, turning)
        velocity = add(velocity, moving)
        alpha = add(alpha, take(cacc[link], 0))
        accel = add(accel, accelerating)
    put(origin, 0, scale(place, 0.5))
    _mean_rotation(site_xmat[palms[0, 0]], site_xmat[palms[1, 0]], axes)
    omega = unrotate(axes, scale(omega, 0.5))
    velocity = unrotate(axes, scale(velocity, 0.5))
    _fill_regressor(unrotate(axes, scale(accel, 0.5)), omega, unrotate(axes, scale(alpha, 0.5)), regressor)
    return origin, axes.reshape(3, 3), regressor, norm(omega), norm(velocity)


@kernel
def unexplained_wrench(
    wrists: Any,
    site_xpos: Array,
    site_xmat: Array,
    cfrc_int: Array,
    centre: Array,
    origin: Array,
    axes: Array,
    regressor: Array,
    wrenches: Array,
    bias: Array,
    parameters: Array,
) -> Array:
    """w − Y·φ in the grasp frame, where w is what the wrists read together, less their bias and the hands."""
    force = moment = (0.0, 0.0, 0.0)
    for wrist in range(len(wrists)):
        site = wrists[wrist, 0]
        link = wrists[wrist, 1]
        grasp = take(origin, 0)
        push = rotate(site_xmat[site], sub(take(wrenches[wrist], 0), take(bias, 6 * wrist)))
        twist = rotate(site_xmat[site], sub(take(wrenches[wrist], 3), take(bias, 6 * wrist + 3)))
        # MuJoCo gives what the arm exerts on the hand, moment first, about the centre of mass.
        own = take(cfrc_int[link], 3)
        levers = add(
            cross(sub(take(site_xpos[site], 0), grasp), push), cross(sub(take(centre, 0), grasp), own)
        )
        force = add(force, add(push, own))
        moment = add(moment, add(add(twist, take(cfrc_int[link], 0)), levers))
    residual = np.empty(6)
    put(residual, 0, unrotate(axes.reshape(9), force))
    put(residual, 3, unrotate(axes.reshape(9), moment))
    for row in range(6):
        for parameter in range(10):
            residual[row] -= regressor[row, parameter] * parameters[parameter]
    return residual
