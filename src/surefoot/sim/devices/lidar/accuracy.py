"""How well a receiver ranges, measured on the photon model."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.devices.lidar.link import echo_photoelectrons
from surefoot.sim.devices.lidar.monte_carlo import measure

GREY = 0.5
FIRST_DESIGN_CELLS = 64
FIRST_DESIGN_PHOTOELECTRONS = 5500.0

_LIGHTING = ((0.1, 0.0), (GREY, 1000.0), (0.9, 10_000.0))
"""Reflectivity and lux, for the sweep of range."""
_FEWEST = 10


@dataclass(frozen=True, slots=True)
class Accuracy:
    """An error is None where too few frames gave one."""

    range_m: float
    reflectivity: float
    ambient_lux: float
    pulse_energy_j: float
    ranged_share: float
    proximity_share: float
    bias_m: float | None
    rms_m: float | None
    uncorrected_bias_m: float | None
    """The range walk: what the mean stamp would have said, saturated or not."""


@dataclass(frozen=True, slots=True)
class Study:
    frames: int
    """Behind each point."""
    against_range: tuple[Accuracy, ...]
    against_energy: tuple[Accuracy, ...]
    first_design: Accuracy


def accuracy(
    receiver: Receiver,
    range_m: float,
    reflectivity: float,
    ambient_lux: float,
    frames: int,
    random: np.random.Generator,
) -> Accuracy:
    ranging = measure(receiver, np.full(frames, range_m), reflectivity, ambient_lux, random)
    error_m = ranging.scan.range_m - range_m
    mean_square = _mean(error_m**2)
    return Accuracy(
        range_m,
        reflectivity,
        ambient_lux,
        receiver.pulse_energy_j,
        ranged_share=float(np.mean(ranging.scan.reading == Reading.RANGE)),
        proximity_share=float(np.mean(ranging.scan.reading == Reading.PROXIMITY)),
        bias_m=_mean(error_m),
        rms_m=None if mean_square is None else mean_square**0.5,
        uncorrected_bias_m=_mean(ranging.uncorrected_m - range_m),
    )


def first_design() -> Receiver:
    """The reference receiver with 64 cells, and the light to put 5,500 photoelectrons on them from afar."""
    receiver = Receiver()
    gain = FIRST_DESIGN_PHOTOELECTRONS / float(echo_photoelectrons(receiver, receiver.max_range_m, GREY))
    return Receiver(cells=FIRST_DESIGN_CELLS, pulse_energy_j=gain * receiver.pulse_energy_j)


def study(receiver: Receiver, frames: int, random: np.random.Generator) -> Study:
    near_m, far_m = receiver.min_range_m, receiver.max_range_m
    against_range = tuple(
        accuracy(receiver, range_m, reflectivity, lux, frames, random)
        for reflectivity, lux in _LIGHTING
        for range_m in [0.4 * near_m, 0.8 * near_m, *np.geomspace(near_m, far_m, 12).tolist()]
    )
    energies_j = (receiver.pulse_energy_j * np.logspace(-3, 3, 19)).tolist()
    against_energy = tuple(
        accuracy(receiver.model_copy(update={"pulse_energy_j": energy}), range_m, GREY, 1e3, frames, random)
        for range_m in (near_m, (near_m * far_m) ** 0.5, far_m)
        for energy in energies_j
    )
    first = first_design()
    return Study(
        frames, against_range, against_energy, accuracy(first, first.max_range_m, GREY, 0.0, frames, random)
    )


def _mean(values: Array) -> float | None:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) >= _FEWEST else None
