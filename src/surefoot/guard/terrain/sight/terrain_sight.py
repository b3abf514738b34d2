"""From depth images to footholds: the degrader, the height map and the shaper, in that order."""

import math
from collections import deque
from collections.abc import Callable

import mujoco
import numpy as np

from surefoot.core.frame import DepthSample
from surefoot.core.policy.terrain import DepthPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import DepthCamera
from surefoot.core.units import NS_PER_S, Array, Vec2, Vec3, to_ns
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.guard.terrain.sight.depth_degrader import WeatherDepthDegrader
from surefoot.guard.terrain.sight.foothold_shaper import DeformableFootholdShaper, Ground, Stance
from surefoot.guard.terrain.sight.height_map import HeightMap

POSES_KEPT = 256
POSE_GAP_NS = 15_000_000
"""An image is placed only if the base was estimated this close to its stamp."""
FROZEN_M = 0.02
"""An image that stays the same while the camera moves this far is a stuck one."""
NEAR_SINE = 0.7
"""Pixels that look down more steeply than this show the ground by the feet."""
REUSE_WITHIN = 0.06
"""In metres and radians."""
LOGGED_EVERY_M = 0.6
LOGGED_RADIUS_M = 0.6


class DepthMapper:
    def __init__(
        self,
        setup: Setup,
        camera: DepthCamera,
        policy: DepthPolicy,
        heights: HeightMap,
        shaper: DeformableFootholdShaper,
    ) -> None:
        self.degrader = WeatherDepthDegrader(camera, policy)
        self._poses: deque[tuple[int, bool, Array, Array, Array]] = deque(maxlen=POSES_KEPT)
        self.ground = Ground((), (), 0.0)
        self.camera_m: Vec2 = (math.nan, math.nan)
        self._setup = setup
        self._camera = camera
        self._heights = heights
        self._shaper = shaper
        self._rays = pixel_rays(camera).reshape(-1, 3)
        self._steep = -NEAR_SINE * np.linalg.norm(self._rays, axis=1).reshape(camera.rows, camera.columns)
        self._patience_ns = to_ns(camera.latency_s + policy.missed_images / camera.rate_hz)
        self._r_max_m = 0.0
        self._reusable: Vec3 | None = None
        self._last: tuple[DepthSample, Array] | None = None
        self._logged_m: Vec2 = (math.inf, math.inf)
        rotation = np.empty(9)
        mujoco.mju_quat2Mat(rotation, np.array(camera.mount.quat) / math.hypot(*camera.mount.quat))
        self._mount = (np.array(camera.mount.position_m), rotation.reshape(3, 3))

    def remember(self, state: BodyState) -> None:
        """Only what places an image. Whole states, freed so long after, would cost more than the images do."""
        self._poses.append(
            (state.t_ns, state.valid, state.position_m, state.world_from_base, state.sole_positions_m)
        )

    def r_max_m(self, t_ns: int) -> float:
        """Zero once the images have stopped."""
        fresh = self._last is not None and abs(t_ns - self._last[0].t_ns) <= self._patience_ns
        return self._r_max_m if fresh else 0.0

    def look(self, t_ns: int, sample: DepthSample, findings: list[object]) -> bool:
        """Put an image into the height map. False if it is unusable."""
        camera = self._camera
        last = self._last
        if last is not None and 0 <= last[0].t_ns - sample.t_ns < NS_PER_S:
            return False
        pose = next((pose for pose in reversed(self._poses) if pose[0] <= sample.t_ns), None)
        if pose is None:
            return False
        posed_ns, valid, base_m, world_from_base, soles_m = pose
        if not valid or sample.t_ns - posed_ns > POSE_GAP_NS:
            return False
        if np.shape(sample.depth_m) != (camera.rows, camera.columns):
            return False
        offset, base_from_camera = self._mounting()
        position = base_m + world_from_base @ offset
        world_from_camera = world_from_base @ base_from_camera
        if not abs(sum(position.tolist() + world_from_camera.ravel().tolist())) < 1e8:
            return False
        # A fresh array, so that the kernels see one type whatever the caller's is.
        depth = np.array(sample.depth_m, dtype=np.float32, order="C")
        if last is not None and depth.tobytes() == last[0].depth_m.tobytes():
            if math.dist(position, last[1]) > FROZEN_M:
                return False
            self._last = (DepthSample(sample.t_ns, depth), last[1])
        else:
            self._last = (DepthSample(sample.t_ns, depth), position)
        rays = (self._rays @ world_from_camera.T).reshape(camera.rows, camera.columns, 3)
        found = self.degrader.observe(
            t_ns, DepthSample(sample.t_ns, depth, sample.contrast), rays[..., 2] < self._steep
        )
        findings.append(found)
        self._r_max_m = found.r_max_m
        self.camera_m = (float(position[0]), float(position[1]))
        legs = np.concatenate((base_m[None], soles_m))
        inverse_sigma = found.multiplier_m / camera.stereo_constant_m
        self._heights.fuse(sample.t_ns, depth, rays, position, legs, inverse_sigma, found.r_max_m)
        if math.dist(self.camera_m, self._logged_m) > LOGGED_EVERY_M:
            self._logged_m = self.camera_m
            findings.append(self._heights.around(t_ns, *self.camera_m, LOGGED_RADIUS_M))
        return True

    def shape(self, state: BodyState, soft_edge_m: float, canopy_at: Callable[[float, float], float]) -> bool:
        """Find the footholds again. On one plane, a slow robot keeps them for a second image."""
        x, y, _ = state.position_m.tolist()
        last = self._reusable
        self._reusable = None
        if last and math.dist((x, y, state.heading_rad), last) < REUSE_WITHIN:
            corners = self.ground.footholds[0].polygon
            if max(math.dist(corner, self.camera_m) for corner in corners) + REUSE_WITHIN < self._r_max_m:
                return False
        stance = Stance((x, y), state.heading_rad, self.camera_m, state.sole_positions_m.tolist())
        self.ground = self._shaper.shape(self._heights, stance, self._r_max_m, soft_edge_m, canopy_at)
        if len(self.ground.footholds) == 1:
            self._reusable = (x, y, state.heading_rad)
        return True

    def _mounting(self) -> tuple[Array, Array]:
        """The camera in the base frame. On a link that moves, it is taken as it is when the image arrives."""
        if self._camera.mount.body == self._setup.robot.base:
            return self._mount
        body = self._setup.body
        base_from_world = body.data.xmat[body.base].reshape(3, 3).T
        offset = base_from_world @ (body.position("depth") - body.data.xpos[body.base])
        return offset, base_from_world @ body.rotation("depth")
