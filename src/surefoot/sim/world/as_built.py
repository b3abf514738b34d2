"""One robot as it was built: its errors against the description, drawn once and put into the simulator's model."""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.sim.scenarios.physics import ModelError


@dataclass(frozen=True, slots=True)
class AsBuilt:
    """Simulator truth. Arrays are by link of the robot's own model, or by joint."""

    mass_factors: Array
    centre_shifts_m: Array
    armature_factors: Array
    friction_nm: Array
    friction_shares: Array
    backlash_rad: Array
    torque_gains: Array
    imu_tilt_rad: Array
    """A rotation vector, in the IMU's described frame."""
    imu_offset_m: Array
    imu_delay_s: float

    def alter(self, model: Any, imu_site: int) -> None:
        """Change a compiled model whose first links and joints are the robot's."""
        links = slice(len(self.mass_factors))
        model.body_mass[links] *= self.mass_factors
        model.body_inertia[links] *= self.mass_factors[:, None]
        model.body_ipos[links] += self.centre_shifts_m
        model.dof_armature[BASE_DOFS : BASE_DOFS + len(self.armature_factors)] *= self.armature_factors
        model.site_pos[imu_site] += self.imu_offset_m
        mujoco.mju_quatIntegrate(model.site_quat[imu_site], self.imu_tilt_rad, 1.0)
        # MuJoCo skips a frame that was compiled as the same as its link's.
        model.body_sameframe[1 : links.stop] = 0
        model.site_sameframe[:] = 0
        model.geom_sameframe[:] = 0
        mujoco.mj_setConst(model, mujoco.MjData(model))


def draw_robot(body: Body, bounds: ModelError, random: np.random.Generator) -> AsBuilt:
    links = body.model.nbody
    joints = len(body.joint_names)
    drives = [body.robot.actuator(name) for name in body.joint_names]
    described_nm = np.array([drive.friction_nm if drive else 0.0 for drive in drives])

    def either_way(bound: float, *shape: int) -> Array:
        return random.uniform(-bound, bound, shape)

    shifts_m = either_way(bounds.link_centre_m, links, 3)
    shifts_m[0] = 0.0
    return AsBuilt(
        mass_factors=1.0 + either_way(bounds.link_mass, links),
        centre_shifts_m=shifts_m,
        armature_factors=1.0 + either_way(bounds.rotor_inertia, joints),
        friction_nm=random.uniform(described_nm, np.maximum(described_nm, bounds.friction_nm)),
        friction_shares=random.uniform(0.0, bounds.friction_share, joints),
        backlash_rad=random.uniform(0.0, bounds.backlash_rad, joints),
        torque_gains=1.0 + either_way(bounds.torque_gain, joints),
        imu_tilt_rad=either_way(bounds.imu_tilt_rad, 3),
        imu_offset_m=either_way(bounds.imu_offset_m, 3),
        imu_delay_s=random.uniform(0.0, bounds.imu_delay_s),
    )
