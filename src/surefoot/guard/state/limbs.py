"""The soles as the IMU sees them, from the joints alone.

A frame's pose is its pose at rest, turned about each joint's resting axis, from the tip inward (the product of
exponentials). That spares posing the whole model twice on each tick.
"""

import math
from typing import Any

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, column, cross, dot, put, scale, sub, take, unrotate
from surefoot.core.units import Array, Vec3
from surefoot.guard.physics.model.body import BASE_COORDINATES, Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state.filter_bank import LEVER, LEVER_RATE

AXIS = 0
ANCHOR = 3
REST = 6
SLIDES = 7
"""The fields above describe a joint at rest: its axis, a point on it, its angle, and whether it is prismatic."""
IMU_POSITION, IMU_VELOCITY, IMU_TURNING, IMU_ROTATION = range(0, 12, 3)
IMU_MOTION = IMU_ROTATION + 9
"""The length of the array that holds the IMU's pose and motion relative to the base, in the base frame."""


def at_rest(body: Body) -> tuple[Any, Array, Array]:
    """For the IMU and each sole, its joints from the tip inward (then −1) and its pose; and each joint's axis."""
    model = body.model
    names = ("imu", *SOLES)
    data = mujoco.MjData(model)
    data.qpos[:BASE_COORDINATES] = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
    mujoco.mj_kinematics(model, data)
    chains = np.full((len(names), model.njnt), -1, dtype=np.int64)
    for row, chain in zip(chains, map(body.chain, names), strict=True):
        row[: len(chain)] = chain[::-1]
    sites = [body.sites[name] for name in names]
    slides = model.jnt_type[1:] == mujoco.mjtJoint.mjJNT_SLIDE
    joints = np.column_stack((data.xaxis[1:], data.xanchor[1:], data.qpos[BASE_COORDINATES:], slides))
    return chains, np.hstack((data.site_xpos[sites], data.site_xmat[sites])), joints


@lean_kernel
def _turned(a: Vec3, axis: Vec3, cos: float, sin: float) -> Vec3:
    """The vector `a` turned about a unit axis, by Rodrigues' formula."""
    return add(add(scale(a, cos), scale(cross(axis, a), sin)), scale(axis, dot(axis, a) * (1.0 - cos)))


@lean_kernel
def _tip(chain: Any, point: Vec3, joints: Array, q: Array, dq: Array, ahead_s: float) -> tuple[Vec3, Vec3]:
    """Where a point at the end of a chain is, and its velocity."""
    velocity = (0.0, 0.0, 0.0)
    for joint in chain:
        if joint < 0:
            break
        axis = take(joints[joint], AXIS)
        anchor = take(joints[joint], ANCHOR)
        moved = q[joint] + dq[joint] * ahead_s - joints[joint, REST]
        if joints[joint, SLIDES]:
            point = add(point, scale(axis, moved))
            velocity = add(velocity, scale(axis, dq[joint]))
        else:
            cos = math.cos(moved)
            sin = math.sin(moved)
            arm = _turned(sub(point, anchor), axis, cos, sin)
            point = add(anchor, arm)
            velocity = add(_turned(velocity, axis, cos, sin), scale(cross(axis, arm), dq[joint]))
    return point, velocity


@lean_kernel
def soles_from_imu(
    chains: Any, poses: Array, joints: Array, q: Array, dq: Array, ahead_s: float, given: Array, imu: Array
) -> None:
    """Each sole's lever and its rate, and the IMU's motion, with the joints as they are `ahead_s` later."""
    rotation = imu[IMU_ROTATION:]
    turning = (0.0, 0.0, 0.0)
    for i in range(9):
        rotation[i] = poses[0, 3 + i]
    for joint in chains[0]:
        if joint >= 0 and not joints[joint, SLIDES]:
            axis = take(joints[joint], AXIS)
            moved = q[joint] + dq[joint] * ahead_s - joints[joint, REST]
            cos = math.cos(moved)
            sin = math.sin(moved)
            turning = add(_turned(turning, axis, cos, sin), scale(axis, dq[joint]))
            for i in range(3):
                rotation[i], rotation[3 + i], rotation[6 + i] = _turned(column(rotation, i), axis, cos, sin)
    at, velocity = _tip(chains[0], take(poses[0], 0), joints, q, dq, ahead_s)
    put(imu, IMU_POSITION, at)
    put(imu, IMU_VELOCITY, velocity)
    put(imu, IMU_TURNING, turning)
    for foot in range(2):
        sole, own = _tip(chains[1 + foot], take(poses[1 + foot], 0), joints, q, dq, ahead_s)
        lever = sub(sole, at)
        put(given[foot], LEVER, unrotate(rotation, lever))
        put(given[foot], LEVER_RATE, unrotate(rotation, sub(own, add(velocity, cross(turning, lever)))))
