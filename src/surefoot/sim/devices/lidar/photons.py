"""The photon-level Monte Carlo: one beam, through one frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array, Integers
from surefoot.sim.devices.lidar.geiger import COUNTER_BUDGET, pulse_sigma_s
from surefoot.sim.devices.lidar.link import background_rate_hz, echo_photoelectrons, round_trip_s

_ENOUGH_LOAD = 30.0
"""A cell outlives this many photons once in 10¹³, so later ones are not drawn."""
_MOST_CELLS = 2**20
"""Of all the pulses that are drawn at once, to bound the memory."""


@dataclass(frozen=True, slots=True)
class Surface:
    range_m: float
    reflectivity: float
    """Times the cosine of incidence, and times the share of the beam that the surface fills."""


@dataclass(frozen=True, slots=True)
class Exposure:
    """Every stamp of one beam in one frame."""

    pulses: int
    stamp_pulse: Integers
    stamp_bin: Integers

    def histogram(self, receiver: Receiver) -> Integers:
        return np.minimum(np.bincount(self.stamp_bin, minlength=receiver.bins), receiver.ceiling)


def expose(
    receiver: Receiver, surfaces: Sequence[Surface], ambient_lux: float, random: np.random.Generator
) -> Exposure:
    """Count pulses until the next would overfill a counter: one for a near wall, all for a far one."""
    budget = COUNTER_BUDGET * receiver.ceiling
    pulse = bin_ = np.empty(0, dtype=np.int64)
    fired, batch = 0, 1
    while True:
        new_pulse, new_bin = _fire(receiver, surfaces, ambient_lux, batch, random)
        pulse, bin_ = np.append(pulse, new_pulse + fired), np.append(bin_, new_bin)
        fired += batch
        counts = np.bincount(pulse * receiver.bins + bin_, minlength=fired * receiver.bins)
        fullest = counts.reshape(fired, -1).cumsum(axis=0).max(axis=1)
        taken = np.arange(1, fired + 1)
        stop = (fullest * (taken + 1) > budget * taken) | (taken == receiver.max_pulses)
        if stop.any():
            pulses = int(stop.argmax()) + 1
            return Exposure(pulses, pulse[pulse < pulses], bin_[pulse < pulses])
        likely = int(1.05 * budget * fired / (fullest[-1] + 1)) + 1
        batch = max(min(likely, receiver.max_pulses) - fired, 1)
        batch = min(batch, _MOST_CELLS // receiver.cells)


def _fire(
    receiver: Receiver,
    surfaces: Sequence[Surface],
    ambient_lux: float,
    pulses: int,
    random: np.random.Generator,
) -> tuple[Integers, Integers]:
    """The pulse and the bin of each stamp. The cells are armed as the pulse's peak leaves."""
    cells = pulses * receiver.cells
    window_s = receiver.bins * receiver.bin_s
    rate_hz = background_rate_hz(receiver, ambient_lux, sum(s.reflectivity for s in surfaces))
    load = float(rate_hz) * window_s / receiver.cells
    drawn = _drawn_share(load)
    arrivals = [random.uniform(0.0, drawn * window_s, random.poisson(drawn * load * cells))]
    arrivals += [_echo(receiver, surface, cells, random) for surface in surfaces]
    arrival_s = np.concatenate(arrivals)

    first_s = np.full(cells, np.inf)
    np.minimum.at(first_s, random.integers(cells, size=len(arrival_s)), arrival_s)
    fired = np.flatnonzero(first_s < window_s)
    pulse = fired // receiver.cells
    stamp_s = first_s[fired] + random.normal(0.0, receiver.cell_jitter_s, len(fired))
    stamp_s += random.normal(0.0, receiver.trigger_jitter_s, pulses)[pulse]
    bin_ = np.maximum(stamp_s / receiver.bin_s, 0.0).astype(np.int64)
    return pulse[bin_ < receiver.bins], bin_[bin_ < receiver.bins]


def _echo(receiver: Receiver, surface: Surface, cells: int, random: np.random.Generator) -> Array:
    """When the photoelectrons of one surface arrive."""
    load = float(echo_photoelectrons(receiver, surface.range_m, surface.reflectivity)) / receiver.cells
    centre_s, sigma_s = float(round_trip_s(surface.range_m)), pulse_sigma_s(receiver)
    too_early = ndtr(-centre_s / sigma_s)
    share = min(_drawn_share(load), 1.0 - too_early)
    quantiles = random.uniform(too_early, too_early + share, random.poisson(share * load * cells))
    return np.asarray(centre_s + sigma_s * ndtri(quantiles))


def _drawn_share(load: float) -> float:
    return _ENOUGH_LOAD / max(load, _ENOUGH_LOAD)
