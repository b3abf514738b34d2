"""An error-state Kalman filter for the IMU's frame, with an anchor for each foot.

The nominal state is position p, velocity v, world-from-IMU rotation R, the two biases and the anchors. The
error state has a world-frame rotation vector in place of R:

    δṗ = δv        δv̇ = −[R·f]× δθ − R·δb_a        δθ̇ = −R·δb_g
"""

import math

import numpy as np

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.numerics.vectors import add, column, cross, norm, put, rotate, scale, sub, take
from surefoot.core.units import Array, Vec3

POSITION = 0
"""With the next five, where each three-vector starts in the state. ANCHORS holds two: left, then right."""
VELOCITY = 3
ATTITUDE = 6
ACCEL_BIAS = 9
GYRO_BIAS = 12
ANCHORS = 15
ERRORS = 21
"""The length of the error state."""
ROTATION = ERRORS
"""The nominal state has the error state's layout, with ATTITUDE unused and R at the end."""
NOMINAL = ROTATION + 9


@lean_kernel
def turn(state: Array, angle: Vec3) -> None:
    """R ← exp([angle]×)·R, by Rodrigues' formula."""
    size = norm(angle)
    if size < 1e-12:
        return
    rotation = state[ROTATION:]
    first = math.sin(size) / size
    second = (1.0 - math.cos(size)) / size**2
    for axis in range(3):
        old = column(rotation, axis)
        once = cross(angle, old)
        new = add(old, add(scale(once, first), scale(cross(angle, once), second)))
        rotation[axis], rotation[3 + axis], rotation[6 + axis] = new


@lean_kernel
def _transition(error: Array, rotation: Array, force: Vec3, step_s: float) -> None:
    """δx ← F·δx, in place: one Euler step of the error dynamics in this module's docstring."""
    drift = sub(cross(take(error, ATTITUDE), force), rotate(rotation, take(error, ACCEL_BIAS)))
    put(error, POSITION, add(take(error, POSITION), scale(take(error, VELOCITY), step_s)))
    put(error, VELOCITY, add(take(error, VELOCITY), scale(drift, step_s)))
    put(error, ATTITUDE, sub(take(error, ATTITUDE), scale(rotate(rotation, take(error, GYRO_BIAS)), step_s)))


@lean_kernel
def propagate(state: Array, covariance: Array, accel: Vec3, gyro: Vec3, step_s: float, noise: Array) -> Vec3:
    """Advance by one IMU sample, and return the change of velocity.

    `noise` holds the variance per second of v, θ and the two biases, then gravity.
    """
    rotation = state[ROTATION:]
    half_turn = scale(rotate(rotation, sub(gyro, take(state, GYRO_BIAS))), 0.5 * step_s)
    turn(state, half_turn)
    force = rotate(rotation, sub(accel, take(state, ACCEL_BIAS)))
    turn(state, half_turn)
    velocity_gained = scale(sub(force, (0.0, 0.0, noise[4])), step_s)
    velocity = take(state, VELOCITY)
    put(
        state, POSITION, add(take(state, POSITION), scale(add(velocity, scale(velocity_gained, 0.5)), step_s))
    )
    put(state, VELOCITY, add(velocity, velocity_gained))
    # P ← F·P·Fᵀ: apply F to every row, transpose, and do it again. F leaves the biases and anchors alone.
    for i in range(ERRORS):
        _transition(covariance[i], rotation, force, step_s)
    for i in range(ACCEL_BIAS):
        for j in range(i + 1, ACCEL_BIAS):
            covariance[i, j], covariance[j, i] = covariance[j, i], covariance[i, j]
        for j in range(ACCEL_BIAS, ERRORS):
            covariance[i, j] = covariance[j, i]
    for i in range(ACCEL_BIAS):
        _transition(covariance[i], rotation, force, step_s)
        for j in range(i):
            covariance[i, j] = covariance[j, i]
    for i in range(VELOCITY, ANCHORS):
        covariance[i, i] += noise[i // 3 - 1] * step_s
    return velocity_gained


@lean_kernel
def _measured(error: Array, first: int, lever: Vec3, axis: int, minus: int) -> float:
    """h·δx for one axis of a measurement: (δx[first:] + δθ × lever − δx[minus:])[axis].

    A foot's position less its anchor has `first` = POSITION and `minus` = that anchor. A velocity has `first` =
    VELOCITY, and a negative `minus`, which leaves that term out.
    """
    value = error[first + axis] + cross(take(error, ATTITUDE), lever)[axis]
    return float(value - error[minus + axis] if minus >= 0 else value)


@lean_kernel
def _sensitivity(covariance: Array, first: int, lever: Vec3, axis: int, minus: int, out: Array) -> float:
    """P·hᵀ into `out`, and h·P·hᵀ, for the h of `_measured`. P is symmetric, so its rows serve as columns."""
    second = (axis + 1) % 3
    third = (axis + 2) % 3
    by_second = lever[third]
    by_third = lever[second]
    taken = 1.0 if minus >= 0 else 0.0
    for i in range(ERRORS):
        turned = covariance[ATTITUDE + second, i] * by_second - covariance[ATTITUDE + third, i] * by_third
        out[i] = covariance[first + axis, i] + turned - taken * covariance[max(minus, 0) + axis, i]
    return _measured(out, first, lever, axis, minus)


@kernel
def correct(
    state: Array, covariance: Array, residual: Vec3, first: int, lever: Vec3, minus: int, variance: float
) -> None:
    """Take in a three-axis measurement of the form in `_measured`, one axis at a time.

    With s = h·P·hᵀ + `variance`, each axis gives δx += P·hᵀ·innovation/s and P −= P·hᵀ·h·P/s.
    """
    gain = np.empty(ERRORS)
    error = np.zeros(ERRORS)
    for axis in range(3):
        total = _sensitivity(covariance, first, lever, axis, minus, gain) + variance
        innovation = residual[axis] - _measured(error, first, lever, axis, minus)
        # An outlier past 5σ counts as a sample with enough noise to lie at 5σ.
        weight = 1.0 / max(total, innovation**2 / 25.0)
        for i in range(ERRORS):
            row = covariance[i]
            own = gain[i]
            error[i] += own * innovation * weight
            for j in range(ERRORS):
                row[j] -= own * gain[j] * weight
    for i in range(ERRORS):
        state[i] += error[i]
    turn(state, take(error, ATTITUDE))


@kernel
def plant(state: Array, covariance: Array, foot: int, lever: Vec3) -> None:
    """Put a foot's anchor where the foot is now, `lever` from the IMU in the world.

    The anchor's error is then δp + δθ × lever, so its rows of the covariance are copied from those.
    """
    anchor = ANCHORS + 3 * foot
    put(state, anchor, add(take(state, POSITION), lever))
    shared = np.empty((3, ERRORS))
    for axis in range(3):
        _sensitivity(covariance, POSITION, lever, axis, -1, shared[axis])
    for axis in range(3):
        row = shared[axis]
        put(row, anchor, add(take(row, POSITION), cross(take(row, ATTITUDE), lever)))
        for i in range(ERRORS):
            covariance[anchor + axis, i] = covariance[i, anchor + axis] = shared[axis, i]


@kernel
def displacement_variance(covariance: Array, foot: int, lever: Vec3) -> Vec3:
    """The variance of the foot's position less its anchor's, along each axis of the world."""
    scratch = np.empty(ERRORS)
    anchor = ANCHORS + 3 * foot
    return (
        _sensitivity(covariance, POSITION, lever, 0, anchor, scratch),
        _sensitivity(covariance, POSITION, lever, 1, anchor, scratch),
        _sensitivity(covariance, POSITION, lever, 2, anchor, scratch),
    )


@lean_kernel
def level_variance(covariance: Array, first: int) -> float:
    """The variance of POSITION or VELOCITY (`first`), along the worse horizontal axis."""
    return float(max(covariance[first, first], covariance[first + 1, first + 1], 0.0))
