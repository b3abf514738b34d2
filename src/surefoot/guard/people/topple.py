"""The robot falling stiffly about its feet: how far it reaches and how hard it lands."""

import math
from dataclasses import dataclass
from typing import Self

import mujoco
import numpy as np

from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stature import stature


@dataclass(frozen=True, slots=True)
class Topple:
    mass_kg: float
    com_height_m: float
    reach_m: float
    """The height of the crown, which is how far from the feet it lands."""
    inertia_kgm2: float
    """About the level axis through the feet."""
    gravity_mps2: float

    @classmethod
    def of(cls, body: Body) -> Self:
        """In the model's reference pose, which for a humanoid is at its full height."""
        model = body.model
        data = mujoco.MjData(body.model)
        mujoco.mj_kinematics(model, data)
        feet = data.site_xpos[[body.sites["left_sole"], body.sites["right_sole"]]].mean(axis=0)
        links = np.flatnonzero(model.body_rootid == body.base)
        mass = model.body_mass[links]
        arm = data.xipos[links] - feet
        own = (data.ximat[links].reshape(-1, 3, 3)[:, 1] ** 2 * model.body_inertia[links]).sum()
        robot = body.robot
        built = stature(model, data, model.site_bodyid[body.sites["left_sole"]], float(feet[2]))
        # A model file has lost its meshes, so without a stated height its shapes may end far under its crown.
        unstated_m = built.height_m if robot.model.file else built.drawn_m
        return cls(
            float(mass.sum()),
            float(mass @ arm[:, 2] / mass.sum()),
            max(built.drawn_m, robot.height_m or unstated_m),
            float(own + mass @ (arm[:, 0] ** 2 + arm[:, 2] ** 2)),
            body.gravity_mps2,
        )

    @property
    def energy_j(self) -> float:
        """m·g·z: what the fall releases, from a centre of mass at height z."""
        return self.mass_kg * self.gravity_mps2 * self.com_height_m

    @property
    def landing_radps(self) -> float:
        """The rate of turn ω on reaching the ground, from m·g·z = I·ω²/2."""
        return math.sqrt(2.0 * self.energy_j / self.inertia_kgm2)

    @property
    def head_speed_mps(self) -> float:
        return self.landing_radps * self.reach_m

    @property
    def com_speed_mps(self) -> float:
        return self.landing_radps * self.com_height_m

    @property
    def effective_mass_kg(self) -> float:
        """I/H²: the mass that someone struck by the head feels."""
        return self.inertia_kgm2 / self.reach_m**2
