"""Golden vectors: frames from the photon model, in the order in which their stamps arrive."""

from collections.abc import Iterator

import numpy as np

from surefoot.core.robot.lidar import Receiver
from surefoot.design.silicon.reference import Action, Vector
from surefoot.sim.devices.lidar.photons import Exposure, Surface, expose

LEAST_STAMPS = 4809
AMBIENT_LUX = 1000.0
_MOST_FRAMES = 200


def scene(receiver: Receiver) -> list[Surface]:
    """A surface for each beam, from well inside the near limit to the far one."""
    ranges_m = np.geomspace(receiver.max_range_m, receiver.min_range_m / 2, receiver.beams)
    return [Surface(range_m, (0.2, 0.5, 0.9)[beam % 3]) for beam, range_m in enumerate(ranges_m)]


def golden_vectors(receiver: Receiver, random: np.random.Generator) -> list[Vector]:
    """Whole frames, each read out and cleared, until they hold enough stamps."""
    vectors: list[Vector] = []
    stamps = 0
    for _ in range(_MOST_FRAMES):
        frame = arrivals([expose(receiver, [surface], AMBIENT_LUX, random) for surface in scene(receiver)])
        stamps += len(frame)
        if frame or not vectors:
            vectors += [*frame, *readout(receiver), Vector(Action.CLEAR)]
        if stamps >= LEAST_STAMPS:
            break
    return vectors


def arrivals(exposures: list[Exposure]) -> list[Vector]:
    stamps = sorted(
        (pulse, bin_, channel)
        for channel, exposure in enumerate(exposures)
        for pulse, bin_ in zip(exposure.stamp_pulse.tolist(), exposure.stamp_bin.tolist(), strict=True)
    )
    return [Vector(Action.STAMP, channel, bin_) for _, bin_, channel in stamps]


def readout(receiver: Receiver) -> Iterator[Vector]:
    return (
        Vector(Action.READ, beam, bin_) for beam in range(receiver.beams) for bin_ in range(receiver.bins)
    )
