"""What differs between the MuJoCo releases that Surefoot runs on.

The package asks for any MuJoCo from 3 on, so that installing Surefoot never upgrades one. pip's own upgrade
from 3 to 4 writes `mujoco-core` first, and then deletes those files along with the old release.
"""

from typing import Any

import mujoco

from surefoot.core.errors import InputError
from surefoot.core.units import Array

EDITS_MODELS = (3, 3, 5)
RAYS_GIVE_NORMALS = (3, 5, 0)

_FULL_M_TAKES_DATA = "MjData" in mujoco.mj_fullM.__doc__


def require_mujoco(least: tuple[int, int, int], needed_by: str) -> None:
    installed = mujoco.mj_versionString()
    if tuple(map(int, installed.split(".")[:3])) < least:
        cause = f"{needed_by} needs MuJoCo {'.'.join(map(str, least))} or later, and {installed} is installed"
        remedy = "Run `pip uninstall mujoco`, then `pip install mujoco`; or give Surefoot an environment of its own."
        raise InputError(cause, remedy)


def dense_inertia(model: Any, data: Any, inertia: Array) -> None:
    """Write the joint-space inertia matrix into `inertia`."""
    mujoco.mj_makeM(model, data)
    if _FULL_M_TAKES_DATA:
        mujoco.mj_fullM(model, data, inertia)
    else:
        mujoco.mj_fullM(model, inertia, data.qM)


def set_damping(joint: Any, damping_nms: float) -> None:
    """Set a joint's damping in an `MjSpec`. Later releases hold a polynomial, whose first term is the linear one."""
    if isinstance(joint.damping, float):
        joint.damping = damping_nms
    else:
        joint.damping[0] = damping_nms
