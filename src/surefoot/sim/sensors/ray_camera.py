"""A navigation camera: rays into the scene, then exposure, motion blur, photon noise and eight bits."""

import numpy as np

from surefoot.autonomy.perception.channel import GAMMA, Picture
from surefoot.core.numerics.mujoco_versions import RAYS_GIVE_NORMALS, require_mujoco
from surefoot.core.robot.camera import Camera
from surefoot.core.units import Array
from surefoot.sim.world.scene import Scene

FULL_WELL_E, READ_NOISE_E = 4000.0, 4.0
ELECTRONS_PER_LUX_S = 2450.0
"""From a white card, through f/1. These three are assumed, for a small colour sensor."""
METERED = 0.22
"""The share of full scale that the exposure puts the ground at."""
LASER_SPOT_LUX = 100.0
_STILL = np.zeros(3)


def metered_exposure_s(camera: Camera, ground_lux: float) -> float:
    """`ground_lux` would make a white card as bright as the ground is."""
    wanted_s = METERED * FULL_WELL_E * camera.f_number**2 / (ELECTRONS_PER_LUX_S * ground_lux)
    return min(wanted_s, camera.longest_exposure_s, 1 / camera.rate_hz)


class RayCamera:
    def __init__(
        self, camera: Camera, scene: Scene, random: np.random.Generator, overlays: bool = False
    ) -> None:
        """Only a camera for debugging is given `overlays`."""
        require_mujoco(RAYS_GIVE_NORMALS, "a simulated camera")
        self._camera, self._scene, self._random, self._overlays = camera, scene, random, overlays
        self._rays = camera.rays().reshape(-1, 3)
        self._base_from_optical = camera.base_from_optical()

    def render(
        self,
        t_ns: int,
        base_m: Array,
        world_from_base: Array,
        velocity_mps: Array = _STILL,
        turning_radps: Array = _STILL,
        laser_spots_m: Array | None = None,
    ) -> Picture:
        """The velocity is in the world, and the angular velocity in the base frame."""
        camera, scene = self._camera, self._scene
        origin_m, directions = base_m + world_from_base @ camera.position_m, self._rays @ world_from_base.T
        hits = scene.cast(origin_m, directions, self._overlays)
        lux = scene.radiance(origin_m, directions, hits).reshape(camera.height, camera.width, 3)
        if laser_spots_m is not None and not camera.infrared_cut:
            rows, columns = np.floor(self._pixels((laser_spots_m - origin_m) @ world_from_base) + 0.5).astype(
                int
            )
            inside = (rows >= 0) & (rows < camera.height) & (columns >= 0) & (columns < camera.width)
            lux[rows[inside], columns[inside]] += LASER_SPOT_LUX
        gain = ELECTRONS_PER_LUX_S / camera.f_number**2
        ground_lux = max(float(np.median(lux[camera.height // 4 :: 2, ::2, 1])), 1e-9)
        exposure_s = metered_exposure_s(camera, ground_lux)
        nearness = np.where(hits.geoms >= 0, 1.0 / np.maximum(hits.range_m, 1e-3), 0.0)[:, None]
        drift = -np.cross(turning_radps, self._rays) - nearness * (velocity_mps @ world_from_base)
        electrons = gain * exposure_s * self._smeared(lux, drift * exposure_s)
        electrons += np.sqrt(electrons + READ_NOISE_E**2) * self._random.standard_normal(electrons.shape)
        rgba = np.full((camera.height, camera.width, 4), 255, dtype=np.uint8)
        rgba[..., :3] = np.rint(255.0 * np.clip(electrons / FULL_WELL_E, 0.0, 1.0) ** (1.0 / GAMMA))
        return Picture(t_ns, camera.name, rgba, exposure_s)

    def _pixels(self, in_base: Array) -> Array:
        """Rows, then columns."""
        camera = self._camera
        right, down, ahead = (in_base @ self._base_from_optical).T
        scale = camera.focal_px / np.maximum(ahead, 1e-6)
        return np.array([down * scale + (camera.height - 1) / 2, right * scale + (camera.width - 1) / 2])

    def _smeared(self, lux: Array, drift: Array) -> Array:
        """Each pixel is the mean along the track that its ray's end takes while the shutter is open."""
        height, width, _ = lux.shape
        start = self._pixels(self._rays)
        flow = self._pixels(self._rays + drift) - start
        samples = min(int(np.abs(flow).max()) + 1, 32)
        if samples == 1:
            return lux
        total = np.zeros((height * width, 3))
        for share in np.linspace(-0.5, 0.5, samples + 1):
            rows, columns = np.rint(start + share * flow).astype(int)
            total += lux[np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)]
        return total.reshape(lux.shape) / (samples + 1)
