"""A stereo depth camera: rays against the course's visible surface, degraded by the weather."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import DepthSample
from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot.sensors import DepthCamera
from surefoot.core.units import Array, to_ns
from surefoot.guard.terrain.camera import pixel_rays
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.world.course import CANOPY, GRADE, HEIGHT, RIM, START, Course, piece_at, rim_height
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

NEAREST_M, FARTHEST_M = 0.2, 6.0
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
    course: Course,
    optics: Visibility,
    random: np.random.Generator,
) -> tuple[NDArray[np.float32], float]:
    """The image, and its true multiplier."""
    depth = _cast(world_rays, position_m, course.pieces, course.footprints)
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
        t_ns, camera, course = world.t_ns, self._camera, world.course
        if self._channel.due(t_ns):
            site = world.sites["depth"]
            position = world.data.site_xpos[site]
            sheltered = t_ns < self._starts_ns or course.segments[course.index_at(position[0])].indoor
            optics = Visibility() if sheltered else self._optics
            rays = (self._rays @ world.data.site_xmat[site].reshape(3, 3).T).reshape(
                camera.rows, camera.columns, 3
            )
            depth, multiplier = render(camera, rays, position, course, optics, self._random)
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
def _cast(rays: Array, origin: Array, pieces: Array, footprints: Array) -> Array:
    """Each ray walks from piece to piece until it meets a top or a riser. The robot itself is not drawn."""
    depth = np.empty((rays.shape[0], rays.shape[1]))
    first = piece_at(pieces, origin[0])
    for row in range(rays.shape[0]):
        for column in range(rays.shape[1]):
            dx, dy, dz = rays[row, column, 0], rays[row, column, 1], rays[row, column, 2]
            index, entered, hit = first, 0.0, math.inf
            while entered < FARTHEST_M:
                grade = pieces[index, GRADE]
                top = (
                    pieces[index, HEIGHT] + pieces[index, CANOPY] + grade * (origin[0] - pieces[index, START])
                )
                above, closing = origin[2] - top, grade * dx - dz
                onward = index + 1 if dx > 0 else index - 1
                leaves = math.inf
                if dx != 0 and 0 <= onward < len(pieces):
                    leaves = (pieces[max(index, onward), START] - origin[0]) / dx
                if above <= closing * entered:
                    hit = entered
                    break
                if closing > 0 and above / closing <= leaves:
                    hit = above / closing
                    if pieces[index, RIM] > 0:
                        hit -= rim_height(footprints, origin[0] + hit * dx, origin[1] + hit * dy) / closing
                    break
                index, entered = onward, leaves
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
