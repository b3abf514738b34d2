"""A box of a room: Sabine's estimate, and its image sources, by surface and octave band.

pyroomacoustics places the images of the first moments. A hard room has millions more, so those are summed
as a continuum: one image to a room's volume, each weakened by the walls that its direction crosses.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyroomacoustics as pra

from surefoot.core.robot.design import Room
from surefoot.core.units import Array

BANDS_HZ = np.array([125.0, 250.0, 500.0, 1000.0, 2000.0, 4000.0])
MIDDLE = [2, 3]
RATE_HZ = 16_000
SOUND_MPS = 343.0
EARLY_S = 0.06
"""After the direct sound, how long the images are taken one by one."""
_CLARITY_S = 0.05
_AIR = pra.parameters.Physics(temperature=20.0, humidity=40.0).get_air_absorption()
_AIR_PER_M = np.array(_AIR["coeffs"][: len(BANDS_HZ)])
"""Of energy."""


class Acoustics:
    """Energies are relative to the direct sound at one metre. The last axis is the band."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.size_m = np.array([room.length_m, room.width_m, room.height_m])
        self.volume_m3 = float(self.size_m.prod())
        walls, floor, ceiling = (np.array(each) for each in (room.walls, room.floor, room.ceiling))
        areas_m2 = self.volume_m3 / self.size_m
        surfaces_m2 = 2 * areas_m2[:2].sum() * walls + areas_m2[2] * (floor + ceiling)
        self.absorption_m2: Array = surfaces_m2 + 4 * _AIR_PER_M * self.volume_m3
        kept = np.array([1 - walls, 1 - walls, np.sqrt((1 - floor) * (1 - ceiling))])
        directions, self._weights = _octant()
        self._loss_per_m = directions @ (-np.log(kept) / self.size_m[:, None]) + _AIR_PER_M

    @property
    def sabine_s(self) -> Array:
        """T = 24·ln 10·V/(c·A)."""
        return 24 * math.log(10) * self.volume_m3 / (SOUND_MPS * self.absorption_m2)

    def arriving_after(self, time_s: Array) -> Array:
        """Schroeder's integral of the continuum: 4π/V·⟨exp(−k·c·t)/k⟩ over directions, k being the loss."""
        left = np.exp(-np.multiply.outer(SOUND_MPS * time_s, self._loss_per_m)) / self._loss_per_m
        return np.asarray(4 * math.pi / self.volume_m3 * np.einsum("d,tdb->tb", self._weights, left))

    def decay_db(self, time_s: Array) -> Array:
        energy = self.arriving_after(time_s) / self.arriving_after(np.zeros(1))
        return np.asarray(10 * np.log10(np.maximum(energy, 1e-30)))

    @property
    def reverberation_s(self) -> Array:
        """T30: the line through the decay from −5 to −35 dB, carried on to −60."""
        times = []
        for band, slowest in enumerate(self._loss_per_m.min(axis=0)):
            time_s = np.linspace(0.0, 1.0, 60) ** 2 * 3.6 * math.log(10) / (slowest * SOUND_MPS)
            ends_s = np.interp([5.0, 35.0], -self.decay_db(time_s)[:, band], time_s)
            time_s = np.linspace(ends_s[0], ends_s[1], 30)
            times.append(-60.0 / np.polyfit(time_s, self.decay_db(time_s)[:, band], 1)[0])
        return np.array(times)

    @property
    def critical_m(self) -> Array:
        """Where the direct sound equals all the rest."""
        return np.asarray(self.arriving_after(np.zeros(1))[0] ** -0.5)

    def images(self, sources_m: Sequence[Array], microphones_m: Array, until_s: float) -> Any:
        """A pyroomacoustics room that holds every image heard by that time."""
        order = math.ceil(SOUND_MPS * until_s * np.linalg.norm(1 / self.size_m)) + 2
        surfaces = dict.fromkeys(("east", "west", "north", "south"), self.room.walls)
        surfaces |= {"floor": self.room.floor, "ceiling": self.room.ceiling}
        centres = [*BANDS_HZ, 2 * BANDS_HZ[-1]]
        materials = {
            name: pra.Material({"coeffs": [*shares, shares[-1]], "center_freqs": centres})
            for name, shares in surfaces.items()
        }
        box = pra.ShoeBox(self.size_m, fs=RATE_HZ, materials=materials, max_order=order)
        box.set_air_absorption(_AIR["coeffs"])
        for source_m in sources_m:
            box.add_source(source_m)
        box.add_microphone_array(microphones_m.T)
        box.image_source_model()
        return box

    def arrivals(self, source_m: Array, listener_m: Array, until_s: float) -> tuple[Array, Array]:
        """The time and the energies of each image heard by then."""
        source = self.images([source_m], listener_m[None], until_s).sources[0]
        range_m = np.linalg.norm(source.images.T - listener_m, axis=1)[:, None]
        energy = source.damping[: len(BANDS_HZ)].T ** 2 * np.exp(-_AIR_PER_M * range_m) / range_m**2
        time_s = range_m[:, 0] / SOUND_MPS
        return time_s[time_s <= until_s], energy[time_s <= until_s]

    def clarity_db(self, source_m: Array, listener_m: Array) -> Array:
        """C50: what arrives within 50 ms of the direct sound, over what comes later."""
        direct_s = math.dist(source_m, listener_m) / SOUND_MPS
        time_s, energy = self.arrivals(source_m, listener_m, direct_s + EARLY_S)
        early = time_s <= direct_s + _CLARITY_S
        late = energy[~early].sum(axis=0) + self.arriving_after(np.array([direct_s + EARLY_S]))[0]
        return np.asarray(10 * np.log10(energy[early].sum(axis=0) / np.maximum(late, 1e-30)))


def diffuse_critical_m(volume_m3: float, reverberation_s: float) -> float:
    """r = √(A/16π), with Sabine's A."""
    return math.sqrt(24 * math.log(10) * volume_m3 / (SOUND_MPS * reverberation_s) / (16 * math.pi))


def _octant(count: int = 20) -> tuple[Array, Array]:
    """Gauss's points on an eighth of the sphere. They crowd toward the axes, along which sound lasts longest."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    around, up = np.meshgrid((nodes + 1) * math.pi / 4, (nodes + 1) * math.pi / 4)
    directions = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=-1)
    shares = (np.outer(weights, weights) * np.cos(up)).ravel()
    return directions.reshape(-1, 3), shares / shares.sum()
