"""A description as a MuJoCo specification, with a site at every frame that it names."""

from typing import Any

import mujoco

from surefoot.core.errors import InputError, suggest
from surefoot.core.numerics.mujoco_versions import EDITS_MODELS, require_mujoco, set_damping
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Mount
from surefoot.guard.physics.model.files import load_spec
from surefoot.guard.physics.model.humanoid import humanoid_spec

SITE_PREFIX = "surefoot/"


def mounts(robot: Robot) -> dict[str, Mount]:
    """Every frame that the description names."""
    sensors = robot.sensors
    hands = robot.hands
    wrists = robot.sensors.wrists
    named = {
        "imu": sensors.imu.mount,
        "left_sole": robot.soles.left,
        "right_sole": robot.soles.right,
        "left_palm": hands.left if hands else None,
        "right_palm": hands.right if hands else None,
        "left_hold": robot.hold.left if robot.hold else None,
        "right_hold": robot.hold.right if robot.hold else None,
        "left_wrist": wrists.left if wrists else None,
        "right_wrist": wrists.right if wrists else None,
        "depth": sensors.depth.mount if sensors.depth else None,
        "head": robot.head,
    }
    return {name: mount for name, mount in named.items() if mount is not None}


def robot_spec(robot: Robot, gravity_mps2: float) -> Any:
    """The robot alone. Joints are driven through `qfrc_applied`, and MuJoCo's own contacts are off."""
    require_mujoco(EDITS_MODELS, "Surefoot")
    if robot.model.humanoid is not None:
        spec = humanoid_spec(robot.model.humanoid, robot.soles)
    else:
        assert robot.model.file is not None
        spec = load_spec(robot.model.file)
    spec.option.gravity = (0.0, 0.0, -gravity_mps2)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    off = mujoco.mjtDisableBit
    spec.option.disableflags |= int(off.mjDSBL_CONTACT) | int(off.mjDSBL_ACTUATION) | int(off.mjDSBL_SENSOR)
    links = {body.name: body for body in spec.bodies if body.name != "world"}
    for name, mount in {"base": Mount(body=robot.base), **mounts(robot)}.items():
        if mount.body not in links:
            cause = f"the model has no link '{mount.body}'"
            raise InputError(cause, suggest(mount.body, links), robot.name, name.replace("_", " "))
        links[mount.body].add_site(name=SITE_PREFIX + name, pos=mount.position_m, quat=mount.quat)
    for joint in spec.joints:
        if joint.type != mujoco.mjtJoint.mjJNT_FREE and (drive := robot.actuator(joint.name)):
            joint.armature = drive.armature_kgm2
            set_damping(joint, drive.damping_nms)
    return spec
