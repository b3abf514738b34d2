"""Whole frames through the photon model and the estimator."""

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Integers
from surefoot.sim.devices.lidar.photons import Surface, expose
from surefoot.sim.devices.lidar.ranging import RangedFrame, range_histograms


def histograms(
    receiver: Receiver,
    range_m: ArrayLike,
    reflectivity: ArrayLike,
    ambient_lux: ArrayLike,
    random: np.random.Generator,
) -> tuple[Integers, Integers]:
    """The counters and the pulses taken, for one beam at each of the ranges."""
    counts, pulses = [], []
    for distance, albedo, lux in zip(*np.broadcast_arrays(range_m, reflectivity, ambient_lux), strict=True):
        exposure = expose(receiver, [Surface(distance, albedo)], lux, random)
        counts.append(exposure.histogram(receiver))
        pulses.append(exposure.pulses)
    return np.array(counts), np.array(pulses)


def measure(
    receiver: Receiver,
    range_m: ArrayLike,
    reflectivity: ArrayLike,
    ambient_lux: ArrayLike,
    random: np.random.Generator,
) -> RangedFrame:
    return range_histograms(receiver, *histograms(receiver, range_m, reflectivity, ambient_lux, random))
