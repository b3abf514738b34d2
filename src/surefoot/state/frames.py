"""Kernels that carry poses between the model, whose root is the base, and the filter, whose root is the IMU."""

import math
from typing import Any

from surefoot.core.compiled import kernel
from surefoot.core.units import Array, Quat, Vec3
from surefoot.core.vectors import add, cross, point_velocity, put, rotate, scale, sub, take, unrotate
from surefoot.state.filter_bank import LEVER, LEVER_RATE
from surefoot.state.kalman import ACCEL_BIAS, GYRO_BIAS, POSITION, ROTATION, VELOCITY

IMU, LEFT_SOLE = 0, 1
"""Columns of `links`, whose rows are each frame's site and link. The right sole follows the left."""

BASE_POSITION, BASE_ROTATION, BASE_VELOCITY, BASE_TURNING, BASE_FORCE = 0, 3, 12, 15, 18
COM, COM_VELOCITY, SOLE_POSITIONS, SOLE_QUATS, WHOLE = 21, 24, 27, 33, 41


@kernel
def hold_base_still(q: Array, dq: Array, ahead_s: float, qpos: Array, qvel: Array) -> None:
    """Pose the model with its base at rest at the origin, and the joints as they are `ahead_s` later."""
    for i in range(7):
        qpos[i] = 1.0 if i == 3 else 0.0
    for i in range(6):
        qvel[i] = 0.0
    for joint in range(len(q)):
        qpos[7 + joint], qvel[6 + joint] = q[joint] + dq[joint] * ahead_s, dq[joint]


@kernel
def soles_from_imu(
    links: Any, site_xpos: Array, site_xmat: Array, cvel: Array, origin: Array, given: Array, imu: Array
) -> None:
    """From a model with its base still: each sole's lever and its rate, and the IMU's pose and motion."""
    site, link = links[0, IMU], links[1, IMU]
    at, rotation = take(site_xpos[site], 0), site_xmat[site]
    put(imu, 0, at)
    put(imu, 3, point_velocity(cvel[link], take(origin, 0), at))
    put(imu, 6, take(cvel[link], 0))
    for i in range(9):
        imu[9 + i] = rotation[i]
    for foot in range(2):
        sole = take(site_xpos[links[0, LEFT_SOLE + foot]], 0)
        own = point_velocity(cvel[links[1, LEFT_SOLE + foot]], take(origin, 0), sole)
        put(given[foot], LEVER, unrotate(rotation, sub(sole, at)))
        put(
            given[foot],
            LEVER_RATE,
            unrotate(rotation, sub(own, point_velocity(cvel[link], take(origin, 0), sole))),
        )


@kernel
def quaternion(r: Array) -> Quat:
    """Of a rotation matrix, from whichever component is largest."""
    w, x, y, z = (
        1 + r[0] + r[4] + r[8],
        1 + r[0] - r[4] - r[8],
        1 - r[0] + r[4] - r[8],
        1 - r[0] - r[4] + r[8],
    )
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


@kernel
def place_base(
    state: Array, imu: Array, accel: Array, gyro: Array, qpos: Array, qvel: Array, out: Array
) -> None:
    """Put the model's base where the filter has it. `imu` is from `soles_from_imu`."""
    base_from_imu, world_from_base = imu[9:], out[BASE_ROTATION:]
    for row in range(3):
        put(world_from_base, 3 * row, rotate(base_from_imu, take(state, ROTATION + 3 * row)))
    turning = sub(rotate(base_from_imu, sub(take(gyro, 0), take(state, GYRO_BIAS))), take(imu, 6))
    carried = add(cross(turning, take(imu, 0)), take(imu, 3))
    put(qpos, 0, sub(take(state, POSITION), rotate(world_from_base, take(imu, 0))))
    qpos[3], qpos[4], qpos[5], qpos[6] = quaternion(world_from_base)
    put(qvel, 0, sub(take(state, VELOCITY), rotate(world_from_base, carried)))
    put(qvel, 3, turning)
    put(out, BASE_POSITION, take(qpos, 0))
    put(out, BASE_VELOCITY, take(qvel, 0))
    put(out, BASE_TURNING, turning)
    put(out, BASE_FORCE, rotate(base_from_imu, sub(take(accel, 0), take(state, ACCEL_BIAS))))


@kernel
def read_whole(
    links: Any,
    site_xpos: Array,
    site_xmat: Array,
    cvel: Array,
    origin: Array,
    xipos: Array,
    masses: Array,
    out: Array,
) -> None:
    """From the model posed in the world: the centre of mass, its velocity, and the soles."""
    momentum: Vec3 = (0.0, 0.0, 0.0)
    mass = 0.0
    for link in range(1, len(masses)):
        velocity = point_velocity(cvel[link], take(origin, 0), take(xipos[link], 0))
        momentum, mass = add(momentum, scale(velocity, masses[link])), mass + masses[link]
    put(out, COM, take(origin, 0))
    put(out, COM_VELOCITY, scale(momentum, 1.0 / mass))
    for foot in range(2):
        site, at = links[0, LEFT_SOLE + foot], SOLE_QUATS + 4 * foot
        put(out, SOLE_POSITIONS + 3 * foot, take(site_xpos[site], 0))
        out[at], out[at + 1], out[at + 2], out[at + 3] = quaternion(site_xmat[site])


@kernel
def imu_velocity(
    base_velocity: Array, world_from_base: Array, turning: Array, imu: Array, gained: Vec3
) -> Vec3:
    """In the world, from the base's velocity in its own frame at an earlier time, and what was gained since."""
    local = add(add(take(base_velocity, 0), cross(take(turning, 0), take(imu, 0))), take(imu, 3))
    return add(rotate(world_from_base, local), gained)


@kernel
def bounded(first: Array, second: Array) -> bool:
    """Whether two arrays of one length hold only numbers that a sensor could give."""
    total = 0.0
    for i in range(len(first)):
        total += abs(first[i]) + abs(second[i])
    return total < 1e4
