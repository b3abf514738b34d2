"""An ordinary LiDAR in the simulator: rings of rays round the link that carries it."""

import math

import mujoco
import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.frame import LidarSample
from surefoot.core.robot.sensors import LidarScan, Mount
from surefoot.core.units import Array
from surefoot.guard.physics.lidar_cloud import Points, sector_sample
from surefoot.sim.world.scene import Scene
from surefoot.sim.world.world import World

RINGS_DEG = (-45, -35, -27, -21, -16, -12, -9, -7, -5, -3.5, -2, -1, 0, 2, 5, 8)
RAYS_A_SECTOR = 4


class ScanningLidar:
    """The whole sweep is taken at one instant, and the robot casts no shadow in it."""

    def __init__(self, mount: Mount, scan: LidarScan, world: World) -> None:
        links = [world.model.body(index).name for index in range(1, world.model.nbody)]
        if mount.body not in links:
            cause = f"the model has no link called '{mount.body}'"
            raise InputError(cause, suggest(mount.body, links), place="sensors.lidar.mount.body")
        self._link = links.index(mount.body) + 1
        self._scan = scan
        self._random = world.random("lidar")
        self._origin_m = np.array(mount.position_m)
        turn = np.empty(9)
        mujoco.mju_quat2Mat(turn, np.divide(mount.quat, np.linalg.norm(mount.quat)))
        self._link_from_sensor = turn.reshape(3, 3)
        count = RAYS_A_SECTOR * scan.sectors
        shares = (np.arange(count) + 0.5) / count - 0.5
        bearing, rise = np.meshgrid(shares * math.radians(scan.field_of_view_deg), np.radians(RINGS_DEG))
        rays = [np.cos(rise) * np.cos(bearing), np.cos(rise) * np.sin(bearing), np.sin(rise)]
        self._rays_in_link: Array = np.column_stack([each.ravel() for each in rays])

    def sweep(self, world: World, scene: Scene) -> tuple[LidarSample, Points]:
        """The sectors, levelled as by a perfect attitude, and the echoes in the sensor's own frame."""
        data = world.data
        world_from_link = data.xmat[self._link].reshape(3, 3)
        origin_m = data.xpos[self._link] + world_from_link @ self._origin_m
        range_m = scene.cast(origin_m, self._rays_in_link @ world_from_link.T).range_m
        echoed = (range_m >= 0.0) & (range_m <= 2.0 * self._scan.range_m)
        measured_m = range_m[echoed] + self._random.normal(0.0, self._scan.sigma_m, int(echoed.sum()))
        points_m = (self._link_from_sensor.T @ self._rays_in_link[echoed].T * measured_m).astype(np.float32)

        x_m, y_m, _ = data.xpos[world.base].tolist()
        heading_rad = math.atan2(data.xmat[world.base, 3], data.xmat[world.base, 0])
        cos = math.cos(heading_rad)
        sin = math.sin(heading_rad)
        level_from_world = np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
        from_ground_m = origin_m - (x_m, y_m, world.terrain.height_at(x_m, y_m))
        in_world = np.column_stack([world_from_link @ self._link_from_sensor, from_ground_m])
        return sector_sample(world.t_ns, self._scan, points_m, level_from_world @ in_world), points_m
