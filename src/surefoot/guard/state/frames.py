"""Kernels that carry poses between the model, whose root is the base, and the filter, whose root is the IMU."""

import math
from typing import Any

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, dot, point_velocity, put, rotate, scale, sub, take
from surefoot.core.units import Array, Quat, Vec3
from surefoot.guard.state.filter_bank import (
    SOLE_AGE,
    SOLE_POSITION,
    SOLE_SIGMA,
    SOLE_SIGMA_VELOCITY,
    SOLE_VELOCITY,
)
from surefoot.guard.state.kalman import ACCEL_BIAS, GYRO_BIAS, POSITION, ROTATION, VELOCITY, level_variance
from surefoot.guard.state.limbs import IMU_POSITION, IMU_ROTATION, IMU_TURNING, IMU_VELOCITY

BASE_POSITION = 0
BASE_ROTATION = 1
BASE_VELOCITY = 4
BASE_TURNING = 5
BASE_FORCE = 6
COM, COM_VELOCITY, SOLE_POSITIONS = range(7, 10)
WHOLE = SOLE_POSITIONS + 2
"""The number of rows, of three numbers each, that hold the whole body's state. The names above index them."""

SoleNumbers = tuple[Vec3, Vec3, Vec3, Vec3, Quat, Vec3, float]


@lean_kernel
def quaternion(r: Array) -> Quat:
    """The unit quaternion of a rotation matrix, worked from its largest component so that no digits are lost."""
    w = 1 + r[0] + r[4] + r[8]
    x = 1 + r[0] - r[4] - r[8]
    y = 1 - r[0] + r[4] - r[8]
    z = 1 - r[0] - r[4] + r[8]
    largest = max(w, x, y, z)
    if largest == w:
        found = (w, r[7] - r[5], r[2] - r[6], r[3] - r[1])
    elif largest == x:
        found = (r[7] - r[5], x, r[1] + r[3], r[2] + r[6])
    elif largest == y:
        found = (r[2] - r[6], r[1] + r[3], y, r[5] + r[7])
    else:
        found = (r[3] - r[1], r[2] + r[6], r[5] + r[7], z)
    size = 2.0 * math.sqrt(largest)
    return (found[0] / size, found[1] / size, found[2] / size, found[3] / size)


@lean_kernel
def place_model(
    state: Array,
    imu: Array,
    accel: Array,
    gyro: Array,
    q: Array,
    dq: Array,
    ahead_s: float,
    qpos: Array,
    qvel: Array,
    out: Array,
) -> None:
    """Put the base where the filter has it, and the joints as they are `ahead_s` later."""
    base_from_imu = imu[IMU_ROTATION:]
    offset = take(imu, IMU_POSITION)
    world_from_base = out[BASE_ROTATION:BASE_VELOCITY].reshape(9)
    for row in range(3):
        put(world_from_base, 3 * row, rotate(base_from_imu, take(state, ROTATION + 3 * row)))
    turning = sub(rotate(base_from_imu, sub(take(gyro, 0), take(state, GYRO_BIAS))), take(imu, IMU_TURNING))
    carried = add(cross(turning, offset), take(imu, IMU_VELOCITY))
    put(qpos, 0, sub(take(state, POSITION), rotate(world_from_base, offset)))
    qpos[3], qpos[4], qpos[5], qpos[6] = quaternion(world_from_base)
    put(qvel, 0, sub(take(state, VELOCITY), rotate(world_from_base, carried)))
    put(qvel, 3, turning)
    for joint in range(len(q)):
        qpos[7 + joint] = q[joint] + dq[joint] * ahead_s
        qvel[6 + joint] = dq[joint]
    put(out[BASE_POSITION], 0, take(qpos, 0))
    put(out[BASE_VELOCITY], 0, take(qvel, 0))
    put(out[BASE_TURNING], 0, turning)
    put(out[BASE_FORCE], 0, rotate(base_from_imu, sub(take(accel, 0), take(state, ACCEL_BIAS))))


@lean_kernel
def read_whole(
    soles: Any,
    site_xpos: Array,
    site_xmat: Array,
    cvel: Array,
    origin: Array,
    xipos: Array,
    masses: Array,
    quats: Array,
    out: Array,
) -> None:
    """From the model posed in the world: the centre of mass, its velocity, and the soles."""
    momentum: Vec3 = (0.0, 0.0, 0.0)
    mass = 0.0
    for link in range(1, len(masses)):
        velocity = point_velocity(cvel[link], take(origin, 0), take(xipos[link], 0))
        momentum = add(momentum, scale(velocity, masses[link]))
        mass += masses[link]
    put(out[COM], 0, take(origin, 0))
    put(out[COM_VELOCITY], 0, scale(momentum, 1.0 / mass))
    for foot in range(2):
        put(out[SOLE_POSITIONS + foot], 0, take(site_xpos[soles[foot]], 0))
        quats[foot, 0], quats[foot, 1], quats[foot, 2], quats[foot, 3] = quaternion(site_xmat[soles[foot]])


@lean_kernel
def _sole_numbers(wrench: Array, seen: Array, quat: Array) -> SoleNumbers:
    """The fields of a `SoleObservation`, from its force to the σ of its velocity."""
    return (
        take(wrench, 0),
        take(wrench, 3),
        take(seen, SOLE_POSITION),
        take(seen, SOLE_VELOCITY),
        (quat[0], quat[1], quat[2], quat[3]),
        take(seen, SOLE_SIGMA),
        seen[SOLE_SIGMA_VELOCITY],
    )


@lean_kernel
def _unfelt_mps2(whole: Array, wrenches: Array, quats: Array, mass_kg: float) -> float:
    """The upward acceleration that the feet's forces give, less that which the IMU feels.

    Both are signed, so that a stumbling robot's shaking averages out and is not taken for a fault.
    """
    unfelt = -dot(take(whole[BASE_ROTATION + 2], 0), take(whole[BASE_FORCE], 0))
    for foot in range(2):
        w = quats[foot, 0]
        x, y, z = take(quats[foot], 1)
        fx, fy, fz = take(wrenches[foot], 0)
        # A sensor that gives only the normal force has NaN for the shear.
        shear = 2 * (x * z - w * y) * fx + 2 * (y * z + w * x) * fy
        unfelt += ((1 - 2 * (x * x + y * y)) * fz + (0.0 if math.isnan(shear) else shear)) / mass_kg
    return unfelt


@lean_kernel
def summary(
    whole: Array, wrenches: Array, seen: Array, quats: Array, covariance: Array, mass_kg: float
) -> tuple[SoleNumbers, SoleNumbers, bool, bool, float, float, float, float]:
    """All that a `BodyState` still needs, in one call.

    In order: both soles' numbers, whether each one's reference is new, the heading, the σ of position and of
    velocity, and `_unfelt_mps2`.
    """
    return (
        _sole_numbers(wrenches[0], seen[0], quats[0]),
        _sole_numbers(wrenches[1], seen[1], quats[1]),
        not seen[0, SOLE_AGE] > 0.0,
        not seen[1, SOLE_AGE] > 0.0,
        math.atan2(whole[BASE_ROTATION + 1, 0], whole[BASE_ROTATION, 0]),
        math.sqrt(level_variance(covariance, POSITION)),
        math.sqrt(level_variance(covariance, VELOCITY)),
        _unfelt_mps2(whole, wrenches, quats, mass_kg),
    )


@lean_kernel
def imu_velocity(
    base_velocity: Array, world_from_base: Array, turning: Array, imu: Array, gained: Vec3
) -> Vec3:
    """The IMU's velocity in the world, from the base's in its own frame at an earlier time and that `gained` since."""
    local = add(take(base_velocity, 0), cross(take(turning, 0), take(imu, IMU_POSITION)))
    local = add(local, take(imu, IMU_VELOCITY))
    return add(rotate(world_from_base, local), gained)


@lean_kernel
def bounded(first: Array, second: Array) -> bool:
    """Whether two arrays of one length hold only numbers that a sensor could give."""
    total = 0.0
    for i in range(len(first)):
        total += abs(first[i]) + abs(second[i])
    return total < 1e4
