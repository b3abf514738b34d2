"""Hazards from one picture: where the floor, followed outward, stops looking like itself."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from surefoot.autonomy.perception.channel import GAMMA, Picture
from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot.camera import Camera
from surefoot.core.units import Array, Vec2, Vec3

BAND_M = (1.0, 4.5)
"""Any farther, and dark doors and strata on a far wall read as a standing threat."""
BRIGHTNESS_STEP, COLOUR_STEP = 0.75, 0.2
"""The least change of log brightness, and of the log of red over blue or green, that is not shading."""
NOISE_SIGMAS = 5.0
TOO_DARK = 0.08
"""Floor whose brightness is known no better than this share is unseen."""
SMEAR_PX = 2.0
_LAG_ROWS = 2

Places = NDArray[np.complex128]
"""Points in the plane, as x + iy."""
Mask = NDArray[np.bool_]

_LIGHT = (np.arange(256) / 255.0) ** GAMMA


@dataclass(frozen=True, slots=True)
class Percept:
    t_ns: int
    hazard: Vec3
    """The share of the band's pixels that are not floor: left, centre and right."""
    seen: float
    """The share of the band that is bright enough to judge."""
    exposure_s: float
    feet_m: Places
    """Where each hazard meets the floor."""
    origin_m: Array
    world_from_optical: Array
    floor: Mask
    """The pixels that show open floor."""

    @property
    def blind(self) -> bool:
        return self.seen < 0.5


class Perception:
    def __init__(self, camera: Camera, band_m: Vec2 = BAND_M) -> None:
        self._camera, self._band_m, self._rays = camera, band_m, camera.rays()

    def perceive(self, picture: Picture, base_m: Array, world_from_base: Array) -> Percept:
        """`base_m` has its height above the floor. Both are the machine's own estimates."""
        camera = self._camera
        origin_m, rays = base_m + world_from_base @ camera.position_m, self._rays @ world_from_base.T
        reach = origin_m[2] / np.maximum(-rays[..., 2], 1e-6)
        ground_m = (rays[..., 0] + 1j * rays[..., 1]) * reach
        range_m = np.abs(ground_m)
        light = _LIGHT[picture.rgba[..., :3]]
        kinds, edges = _classify(
            light, _shot_noise(light[range_m <= self._band_m[1]]), range_m, self._band_m[1]
        )
        band = (range_m >= self._band_m[0]) & (range_m <= self._band_m[1])
        thirds = zip(np.array_split(band & (kinds == _HAZARD), 3, 1), np.array_split(band, 3, 1), strict=True)
        left, centre, right = (float(hazard.sum() / max(every.sum(), 1)) for hazard, every in thirds)
        columns = np.flatnonzero(edges >= 0)
        return Percept(
            picture.t_ns,
            (left, centre, right),
            float((band & (kinds != _UNSEEN)).sum() / max(band.sum(), 1)),
            picture.exposure_s,
            complex(*origin_m[:2]) + ground_m[edges[columns], columns],
            origin_m,
            world_from_base @ camera.base_from_optical(),
            # With something at the very foot of the picture, the floor may have been taken for the obstacle.
            (kinds == _FLOOR) & (edges.max() < camera.height - _LAG_ROWS),
        )

    def shows_floor(self, percept: Percept, places_m: Places) -> Mask:
        """Whether open floor was seen at each place, and for two pixels all round it."""
        camera = self._camera
        points_m = np.column_stack([places_m.real, places_m.imag, np.zeros(len(places_m))])
        right, down, ahead = ((points_m - percept.origin_m) @ percept.world_from_optical).T
        scale = camera.focal_px / np.maximum(ahead, 1e-6)
        rows, columns = down * scale + camera.height / 2, right * scale + camera.width / 2
        found: Mask = (rows >= 2) & (rows < camera.height - 2) & (columns >= 2) & (columns < camera.width - 2)
        row, column = rows[found].astype(int), columns[found].astype(int)
        around = [
            percept.floor[row + up, column + side] for up, side in ((-2, 0), (2, 0), (0, -2), (0, 2), (0, 0))
        ]
        found[found] = np.all(around, axis=0)
        return found


def blur_limits(camera: Camera, height_m: float, exposure_s: float) -> Vec2:
    """The speed and the turn rate that smear the band's near edge by SMEAR_PX.

    A turn moves the picture at ω. Walking at v moves floor at a distance d, seen from a height h, at
    v·h/(d² + h²).
    """
    if not exposure_s > 0.0:
        return (math.inf, math.inf)
    turn_radps = SMEAR_PX / camera.focal_px / exposure_s
    return (turn_radps * (BAND_M[0] ** 2 + height_m**2) / height_m, turn_radps)


def _shot_noise(light: Array) -> float:
    """The s of σ = s·√light. The square root evens out photon noise, and neighbours mostly differ by it alone."""
    if len(light) < 2:
        return math.inf
    return float(2.0 * 1.4826 * np.median(np.abs(np.diff(np.sqrt(light), axis=0))) / math.sqrt(2.0))


_UNSEEN, _FLOOR, _HAZARD, _BEYOND = range(4)
_CLIPPED = math.log(0.9)
_BLACK = 0.003
"""Of full scale. It stands for the read noise, and keeps the logarithm finite."""


@kernel
def _classify(
    light: Array, noise: float, range_m: Array, farthest_m: float
) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
    """Each pixel's kind, and each column's row at the foot of its nearest hazard, or -1.

    Each pixel is compared with the floor just before it, so a pool of lamplight is no hazard. The threshold
    rises with the noise, so neither is darkness.
    """
    rows, columns = range_m.shape
    logs = np.empty((rows, columns, 3))
    for row in range(rows):
        for column in range(columns):
            before, after = max(column - 1, 0), min(column + 1, columns - 1)
            for colour in range(3):
                mean = (
                    light[row, before, colour] + light[row, column, colour] + light[row, after, colour]
                ) / 3
                logs[row, column, colour] = math.log(mean + _BLACK)
    nearest = np.array([np.median(logs[-1, :, colour]) for colour in range(3)])
    kinds, edges = np.zeros((rows, columns), np.int8), np.full(columns, -1)
    for column in range(columns):
        floor, slack, run = nearest, 1.5, 0
        for row in range(rows - 1, -1, -1):
            if range_m[row, column] > farthest_m:
                break
            here = logs[row, column]
            level = (floor[0] + floor[1] + floor[2]) / 3
            sigma = max(noise * math.exp(-level / 2), _BLACK * math.exp(-level) / 2) / math.sqrt(3.0)
            if not sigma < TOO_DARK and edges[column] < 0:
                floor = logs[min(row + _LAG_ROWS - 1, rows - 1), column]
                continue
            red, green, blue = here[0] - floor[0], here[1] - floor[1], here[2] - floor[2]
            brightness = (red + green + blue) / 3
            # The darker of the two has the more noise.
            spread = NOISE_SIGMAS * sigma * math.sqrt(1.0 + math.exp(-min(brightness, 0.0)))
            odd = abs(brightness) > max(slack * BRIGHTNESS_STEP, spread / math.sqrt(3.0))
            # A clipped pixel has lost its colour.
            if max(here[0], here[1], here[2], floor[0], floor[1], floor[2]) < _CLIPPED:
                odd |= max(abs(red - blue), abs(red - green)) > max(COLOUR_STEP, spread * math.sqrt(2.0))
            if edges[column] >= 0:
                kinds[row, column] = _HAZARD if odd else _BEYOND
            elif odd:
                run += 1
                kinds[row, column] = _BEYOND
                if run == 2:
                    edges[column] = row + 1
                    kinds[row : row + 2, column] = _HAZARD
            else:
                kinds[row, column], run, slack = _FLOOR, 0, 1.0
                lagging = min(row + _LAG_ROWS - 1, rows - 1)
                floor = logs[lagging if kinds[lagging, column] == _FLOOR else row, column]
    return kinds, edges
