"""A robot's LiDAR in the simulator: one ray to a beam, with the errors of the fast model."""

import mujoco
import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.numerics.mujoco_versions import RAYS_GIVE_NORMALS, require_mujoco
from surefoot.core.robot.sensors import Lidar
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.lidar_scan import Scan, beam_directions
from surefoot.sim.devices.lidar.fitting import fast_model

OVERLAY_GROUP = 5
SOLID_GROUPS = (np.arange(mujoco.mjNGROUP) != OVERLAY_GROUP).astype(np.uint8)
"""Debug overlays are geoms of their own group, which no sensor's rays can hit."""


class LidarFan:
    """The fan lies in the x-y plane of its mount, about x. It sees all but the link that carries it."""

    def __init__(self, lidar: Lidar, model: mujoco.MjModel, random: np.random.Generator) -> None:
        require_mujoco(RAYS_GIVE_NORMALS, "a simulated LiDAR")
        self._model = model
        self._random = random
        self._link = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, lidar.mount.body)
        if self._link < 0:
            links = (model.body(index).name for index in range(model.nbody))
            cause = f"the model has no link called '{lidar.mount.body}'"
            raise InputError(cause, suggest(lidar.mount.body, links), place="sensors.lidar.mount.body")
        self._directions_in_link = beam_directions(lidar)
        self._origin_in_link_m = np.array(lidar.mount.position_m)
        self._fast = fast_model(lidar.receiver)
        self._farthest_m = lidar.receiver.max_range_m
        self.beams_m: tuple[Array, Array] = (np.zeros(3), np.zeros((0, 3)))
        """Truth: where the last frame's beams began, and where each ended."""
        self.period_ns = round(NS_PER_S / lidar.receiver.frame_rate_hz)
        self.reflectivity = _grey_levels(model)
        """Of each geom at the laser's wavelength. Its visible grey level stands in until this is set."""

    def scan(self, data: mujoco.MjData, ambient_lux: float) -> Scan:
        """One frame, from the poses in `data`."""
        world_from_link = data.xmat[self._link].reshape(3, 3)
        origin_m = data.xpos[self._link] + world_from_link @ self._origin_in_link_m
        directions = self._directions_in_link @ world_from_link.T
        beams = len(directions)
        geoms, range_m, normals = np.empty(beams, dtype=np.int32), np.empty(beams), np.zeros((beams, 3))
        mujoco.mj_multiRay(
            self._model,
            data,
            pnt=origin_m,
            vec=directions.ravel(),
            geomgroup=SOLID_GROUPS,
            flg_static=True,
            bodyexclude=self._link,
            geomid=geoms,
            dist=range_m,
            normal=normals.ravel(),
            nray=beams,
            cutoff=mujoco.mjMAXVAL,
        )
        hit = geoms >= 0
        self.beams_m = (origin_m, origin_m + directions * np.where(hit, range_m, self._farthest_m)[:, None])
        seen = np.zeros(beams)
        seen[hit] = self.reflectivity[geoms[hit]] * np.abs((normals * directions).sum(axis=1))[hit]
        return self._fast.scan(np.where(hit, range_m, np.inf), seen, ambient_lux, self._random)


def _grey_levels(model: mujoco.MjModel) -> Array:
    colours = np.array(model.geom_rgba, dtype=float)
    dressed = model.geom_matid >= 0
    colours[dressed] = model.mat_rgba[model.geom_matid[dressed]]
    return np.asarray(colours[:, :3].mean(axis=1))
