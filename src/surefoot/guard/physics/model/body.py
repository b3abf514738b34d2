"""A robot's rigid-body model, posed, with whatever payload has been published for it."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.records.payload import BodyShare
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.model.spec import SITE_PREFIX, mounts, robot_spec

BASE_DOFS = 6
BASE_COORDINATES = 7
"""The floating base takes the first 7 entries of `qpos` and the first 6 (`BASE_DOFS`) of `qvel`."""


class Body:
    """A MuJoCo model of the robot, and its pose.

    Velocities are the base's (linear in the world, angular in the base frame), then the joints'.
    """

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self.robot = robot
        self.gravity_mps2 = gravity_mps2
        self.model = model = robot_spec(robot, gravity_mps2).compile()
        self.data = mujoco.MjData(model)
        self.base: int = model.body(robot.base).id
        if model.jnt_bodyid[0] != self.base or model.nq != BASE_COORDINATES + model.njnt - 1:
            cause = f"'{robot.base}' must be the only link that floats, with one-axis joints under it"
            raise InputError(cause, "Set 'base' to the model's root link.", robot.name, "base")
        self.joint_names: tuple[str, ...] = tuple(model.joint(j).name for j in range(1, model.njnt))
        self.sites: dict[str, int] = {name: model.site(SITE_PREFIX + name).id for name in mounts(robot)}
        """By the names of `spec.mounts`: imu, left_sole, left_palm, left_wrist, depth, head and so on."""
        self.empty_mass_kg = float(model.body_subtreemass[self.base])
        self.mass_kg = self.empty_mass_kg
        drives = [robot.actuator(name) for name in self.joint_names]
        self.torque_limits_nm = np.array([drive.torque_limit_nm if drive else math.inf for drive in drives])
        self._empty = [
            a.copy() for a in (model.body_mass, model.body_ipos, model.body_iquat, model.body_inertia)
        ]
        self._shares: Sequence[BodyShare] = ()
        self.place()

    def chain(self, site: str) -> list[int]:
        """The joints between the base and a site, base first, as indices into `joint_names`."""
        model = self.model
        joints = list[int]()
        link = model.site_bodyid[self.sites[site]]
        while link != self.base:
            first = model.body_jntadr[link] - 1
            joints[:0] = range(first, first + model.body_jntnum[link])
            link = model.body_parentid[link]
        return joints

    def place(self) -> None:
        """Bring every link's pose and velocity up to date with `data.qpos` and `data.qvel`."""
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_comPos(self.model, self.data)
        mujoco.mj_comVel(self.model, self.data)

    def position(self, site: str) -> Array:
        position: Array = self.data.site_xpos[self.sites[site]].copy()
        return position

    def rotation(self, site: str) -> Array:
        """World from site."""
        rotation: Array = self.data.site_xmat[self.sites[site]].reshape(3, 3).copy()
        return rotation

    def jacobian(self, site: str) -> Array:
        """Six rows, linear then angular velocity in the world, by every velocity of the model."""
        jacobian = np.empty((6, self.model.nv))
        mujoco.mj_jacSite(self.model, self.data, jacobian[:3], jacobian[3:], self.sites[site])
        return jacobian

    def carry(self, shares: Sequence[BodyShare]) -> None:
        """Make the model the empty one plus these shares. Passing the same object again costs nothing."""
        if shares is self._shares:
            return
        self._shares = shares
        model = self.model
        model.body_mass[:], model.body_ipos[:], model.body_iquat[:], model.body_inertia[:] = self._empty
        for share in shares:
            self._add_mass(model.body(share.body).id, share)
        subtree = model.body_mass.copy()
        for link, parent in reversed(list(enumerate(model.body_parentid.tolist()))[1:]):
            subtree[parent] += subtree[link]
        model.body_subtreemass[:] = subtree
        self.mass_kg = float(subtree[self.base])

    def _add_mass(self, link: int, share: BodyShare) -> None:
        """Merge a share of the payload into a link's mass, centre of mass and inertia."""
        model = self.model
        own_kg = model.body_mass[link]
        total_kg = own_kg + share.mass_kg
        axes = np.empty(9)
        mujoco.mju_quat2Mat(axes, model.body_iquat[link])
        own = axes.reshape(3, 3) @ np.diag(model.body_inertia[link]) @ axes.reshape(3, 3).T
        apart = np.asarray(share.com_m) - model.body_ipos[link]
        # Parallel axes, about the common centre: (m₁m₂ / (m₁ + m₂))·(|d|²·1 − d·dᵀ).
        parallel = own_kg * share.mass_kg / total_kg * (apart @ apart * np.eye(3) - np.outer(apart, apart))
        inertia = own + np.diag(share.inertia_kgm2) + parallel
        mujoco.mju_eig3(model.body_inertia[link], axes, model.body_iquat[link], inertia.ravel())
        model.body_ipos[link] += share.mass_kg / total_kg * apart
        model.body_mass[link] = total_kg
        # MuJoCo skips the inertial frame of a link that was compiled with none of its own.
        model.body_sameframe[link] = 0
