"""What the LiDAR reports for one frame."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from surefoot.core.robot.lidar import Receiver
from surefoot.core.robot.sensors import Lidar
from surefoot.core.units import SIGMAS, Array, Flags
from surefoot.guard.physics.lidar_cloud import sector_bearings_rad

GATE_MARGIN_M = 0.15
"""Outside the rated span, so that noise does not drop a surface that stands just on its edge."""


class Reading(IntEnum):
    RANGE = 0
    PROXIMITY = 1
    """Something is there, and is too near or too bright to be ranged."""
    UNSEEN = 2
    """No echo, which open space, black cloth and a mirror all give."""


@dataclass(frozen=True, slots=True)
class Scan:
    """One entry for each beam. Range and σ are NaN unless the reading is RANGE."""

    reading: NDArray[np.int64]
    range_m: Array
    sigma_m: Array

    @property
    def clear_m(self) -> Array:
        """How far each sector is known to be free. A saturated or unseen one is occupied."""
        return np.asarray(np.fmax(self.range_m - SIGMAS * self.sigma_m, 0.0))


def report(receiver: Receiver, range_m: Array, sigma_m: Array, found: Flags, saturated: Flags) -> Scan:
    """Give out only the ranges that can be trusted.

    A dark surface does not saturate even when near, so the near limit is also a gate on the range.
    """
    near = saturated | (found & (range_m < receiver.min_range_m - GATE_MARGIN_M))
    ranged = found & ~near & (range_m <= receiver.max_range_m + GATE_MARGIN_M)
    reading = np.where(ranged, Reading.RANGE.value, Reading.UNSEEN.value)
    reading[near] = Reading.PROXIMITY.value
    return Scan(reading, np.where(ranged, range_m, np.nan), np.where(ranged, sigma_m, np.nan))


def bearings_rad(receiver: Receiver) -> Array:
    """The bearing of each beam, counter-clockwise from straight ahead."""
    half = math.radians(receiver.fan_deg) / 2 if receiver.beams > 1 else 0.0
    return np.linspace(-half, half, receiver.beams)


def beam_directions(lidar: Lidar) -> Array:
    """A unit vector for each beam, in the frame of the link that carries it.

    An ordinary LiDAR has one for each sector, in the heading frame.
    """
    if lidar.scan:
        sectors_rad = sector_bearings_rad(lidar.scan)
        return np.column_stack([np.cos(sectors_rad), np.sin(sectors_rad), np.zeros(len(sectors_rad))])
    bearings = bearings_rad(lidar.receiver)
    in_fan = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(len(bearings))])
    w, *axis = np.array(lidar.mount.quat) / np.linalg.norm(lidar.mount.quat)
    return np.asarray(in_fan + 2.0 * np.cross(axis, np.cross(axis, in_fan) + w * in_fan))


def beam_gap_m(receiver: Receiver, range_m: float) -> float:
    """The gap between neighbouring beams at range r: 2·r·sin(Δθ/2). Anything narrower can stand unseen."""
    return 2 * range_m * math.sin(math.radians(receiver.fan_deg) / max(receiver.beams - 1, 1) / 2)
