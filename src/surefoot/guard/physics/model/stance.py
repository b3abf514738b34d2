"""The pose in which a robot stands: soles flat, knees bent, centre of mass between the feet."""

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body

SOLES = ("left_sole", "right_sole")
NEAR_ENOUGH = 0.01
"""In metres or radians."""


def standing_pose(robot: Robot, gravity_mps2: float, upper_q: Array | None = None) -> Array:
    """`qpos` with the base upright and the soles' midpoint at the origin, facing along x.

    `upper_q` holds the angles of the joints that are in neither leg.
    """
    body = Body(robot, gravity_mps2)
    model = body.model
    data = body.data
    legs = [joint for sole in SOLES for joint in body.chain(sole)]
    half_width = abs(body.position(SOLES[0])[1] - body.position(SOLES[1])[1]) / 2
    data.qpos[:BASE_COORDINATES] = (0.0, 0.0, robot.controller.com_height_m, 1.0, 0.0, 0.0, 0.0)
    if upper_q is not None:
        data.qpos[BASE_COORDINATES:][np.setdiff1d(range(len(body.joint_names)), legs)] = upper_q
    # A straight knee is singular. The middle of a knee's travel is on the side that it bends to.
    for joint in legs:
        if model.jnt_limited[joint + 1] and abs(model.jnt_axis[joint + 1][1]) > 0.9:
            data.qpos[BASE_COORDINATES + joint] = 0.5 * model.jnt_range[joint + 1].mean()
        # A knee without stops, or with the same travel both ways, bends as a person's does.
        if "knee" in body.joint_names[joint].lower() and not data.qpos[BASE_COORDINATES + joint]:
            data.qpos[BASE_COORDINATES + joint] = 0.5 * np.sign(data.xaxis[joint + 1, 1])
    free = [0, 1, 2, *(BASE_DOFS + joint for joint in legs)]
    com_jacobian = np.empty((3, model.nv))
    # Damped Gauss-Newton on the base's position and the legs' joints, until the centre of mass and both soles are in
    # place.
    for _ in range(100):
        body.place()
        mujoco.mj_jacSubtreeCom(model, data, com_jacobian, body.base)
        errors = [np.array((0.0, 0.0, robot.controller.com_height_m)) - data.subtree_com[body.base]]
        for sole, sign in zip(SOLES, (1.0, -1.0), strict=True):
            turn = body.rotation(sole)
            errors.append(np.array((0.0, sign * half_width, 0.0)) - body.position(sole))
            errors.append(0.5 * np.cross(turn.T, np.eye(3)).sum(axis=0))
        error = np.concatenate(errors)
        jacobian = np.vstack([com_jacobian, *(body.jacobian(sole) for sole in SOLES)])[:, free]
        step = np.zeros(model.nv)
        step[free] = np.linalg.solve(jacobian.T @ jacobian + 1e-6 * np.eye(len(free)), jacobian.T @ error)
        # Legs with under six joints cannot meet every condition, so they settle for the nearest pose.
        is_nearest = np.abs(step).max() < 1e-7 and np.abs(error).max() < NEAR_ENOUGH
        if np.abs(error).max() < 1e-7 or is_nearest:
            pose: Array = data.qpos.copy()
            return pose
        mujoco.mj_integratePos(model, data.qpos, step, min(1.0, 0.3 / np.abs(step).max()))
    if (count := len(body.chain(SOLES[0]))) < 6 and abs(error[2]) < NEAR_ENOUGH:
        cause = f"legs with {count} joints cannot put both soles flat under the centre of mass"
        raise InputError(cause, "Check the soles' frames and the links' masses.", robot.name, "soles")
    cause = f"the legs cannot hold the centre of mass at {robot.controller.com_height_m} m with flat soles"
    raise InputError(cause, "Lower it, or check the soles' frames.", robot.name, "controller.com_height_m")
