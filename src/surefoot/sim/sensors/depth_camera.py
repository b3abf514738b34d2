"""A stereo depth camera: rays against the terrain's visible surface and its walls, degraded by the weather."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import DepthSample
from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot.sensors import DepthCamera
from surefoot.core.units import Array, to_ns
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.terrain import (
    CANOPY,
    GRADE_X,
    GRADE_Y,
    RIM,
    Terrain,
    edges_near,
    next_crossing,
    piece_at,
    plane_height,
    rim_height,
)
from surefoot.sim.world.world import World

NEAREST_M, FARTHEST_M = 0.2, 6.0
SAME_BORDER_M = 1e-9
"""Two pieces that meet each have an edge there, and a ray crosses both at once."""
JUDGED_TO_M = 1.9
"""The true multiplier is that of the returns within this depth."""
ODOMETRY_EXPONENT = 0.5
"""Odometry pools many features, so it degrades more slowly than one pixel's depth."""


@dataclass(frozen=True, slots=True)
class Visibility:
    """What the weather does to the camera. The defaults are indoors."""

    noise_gain: float = 1.0
    extinction_per_m: float = 0.0
    """In fog, noise grows and returns fail with range."""
    dropout: float = 0.0
    droplets: float = 0.0
    """The share of pixels that return from a drop in the air."""
    contrast: float = 1.0


@dataclass(frozen=True, slots=True)
class TrueDepthNoise:
    t_ns: int
    multiplier: float
    """The RMS error of the image's ground returns, over the indoor model's."""


def render(
    camera: DepthCamera,
    world_rays: Array,
    position_m: Array,
    terrain: Terrain,
    optics: Visibility,
    random: np.random.Generator,
) -> tuple[NDArray[np.float32], float]:
    """The image, and its true multiplier."""
    under_m = (position_m.item(0), position_m.item(1))
    # A ray has unit depth, not unit length, and the longest is at a corner of the image.
    reach_m = FARTHEST_M * math.hypot(*world_rays[0, 0].tolist())
    borders = edges_near(terrain.edges, under_m, reach_m)
    walls = edges_near(terrain.wall_faces, under_m, reach_m)
    depth = _cast(world_rays, position_m, terrain.pieces, terrain.edges, borders, walls, terrain.footprints)
    normal = random.standard_normal((camera.rows, camera.columns + 1))
    uniform = random.random(depth.shape)
    harm = (optics.noise_gain, optics.extinction_per_m, optics.dropout, optics.droplets)
    multiplier = _degrade(depth, normal, uniform, camera.stereo_constant_m, *harm)
    return depth.astype(np.float32), multiplier


class DepthCameraPart(WorldPart):
    def __init__(self, camera: DepthCamera, optics: Visibility, starts_s: float) -> None:
        self._camera, self._optics, self._starts_ns = camera, optics, to_ns(starts_s)
        self._channel: SensorChannel[DepthSample] = SensorChannel(camera)
        self._rays = pixel_rays(camera).reshape(-1, 3)
        self._truth: list[object] = []

    def start(self, world: World) -> None:
        self._random = world.random("depth")

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        camera = self._camera
        terrain = world.terrain
        if self._channel.due(t_ns):
            site = world.sites["depth"]
            position = world.data.site_xpos[site]
            sheltered = t_ns < self._starts_ns or terrain.area_at(position[0], position[1]).indoor
            optics = Visibility() if sheltered else self._optics
            rays = (self._rays @ world.data.site_xmat[site].reshape(3, 3).T).reshape(
                camera.rows, camera.columns, 3
            )
            depth, multiplier = render(camera, rays, position, terrain, optics, self._random)
            self._channel.post(
                t_ns, DepthSample(t_ns, depth, optics.contrast * self._random.normal(1.0, 0.02))
            )
            self._truth = [TrueDepthNoise(t_ns, multiplier)]
            world.odometry_degradation = (
                optics.noise_gain * math.exp(optics.extinction_per_m)
            ) ** ODOMETRY_EXPONENT
        if sample := self._channel.arrived(t_ns):
            samples["depth"] = sample
        self.idle_until_ns = self._channel.wake_ns()

    def truth(self, world: World) -> list[object]:
        new, self._truth = self._truth, []
        return new


@kernel
def _cast(
    rays: Array, origin: Array, pieces: Array, edges: Array, borders: Array, walls: Array, footprints: Array
) -> Array:
    """Each ray walks from piece to piece until it meets a top, a riser or a wall. The robot is not drawn.

    `borders` are those of the `edges` that a ray can reach.
    """
    depth = np.empty((rays.shape[0], rays.shape[1]))
    under = (origin[0], origin[1])
    for row in range(rays.shape[0]):
        for column in range(rays.shape[1]):
            dx = rays[row, column, 0]
            dy = rays[row, column, 1]
            entered = 0.0
            hit = math.inf
            while entered < FARTHEST_M:
                leaves = next_crossing(borders, under, (dx, dy), entered + SAME_BORDER_M)
                midway = (entered + min(leaves, FARTHEST_M)) / 2
                piece = pieces[piece_at(pieces, edges, origin[0] + midway * dx, origin[1] + midway * dy)]
                above = origin[2] - (plane_height(piece, origin[0], origin[1]) + piece[CANOPY])
                closing = piece[GRADE_X] * dx + piece[GRADE_Y] * dy - rays[row, column, 2]
                if above <= closing * entered:
                    hit = entered
                    break
                if closing > 0 and above / closing <= leaves:
                    hit = above / closing
                    if piece[RIM] > 0:
                        hit -= rim_height(footprints, origin[0] + hit * dx, origin[1] + hit * dy) / closing
                    break
                entered = leaves
            hit = min(hit, next_crossing(walls, under, (dx, dy), 0.0))
            depth[row, column] = hit if NEAREST_M < hit < FARTHEST_M else math.nan
    return depth


@kernel
def _degrade(
    depth: Array,
    normal: Array,
    uniform: Array,
    stereo_m: float,
    gain: float,
    extinction: float,
    dropout: float,
    droplets: float,
) -> float:
    """The noise is in disparity, and neighbours share some of it, as a matching window makes them."""
    squares, count = 0.0, 0
    for row in range(depth.shape[0]):
        for column in range(depth.shape[1]):
            z, luck = depth[row, column], uniform[row, column]
            haze = math.exp(extinction * z) if extinction > 0 else 1.0
            returns = (1.0 - dropout) * min(1.0, 4.0 / haze)
            if luck < droplets:
                depth[row, column] = NEAREST_M + (min(z, 1.5) - NEAREST_M) * luck / droplets
            elif luck <= returns and z > 0:
                error = gain * haze * (0.8 * normal[row, column] + 0.6 * normal[row, column + 1])
                depth[row, column] = 1.0 / (1.0 / z + error / stereo_m)
                if z < JUDGED_TO_M:
                    squares, count = squares + error * error, count + 1
            else:
                depth[row, column] = math.nan
    return math.sqrt(squares / count) if count else math.nan
