"""What theory says of one pulse in each beam, before the fit corrects it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array
from surefoot.sim.devices.lidar.geiger import COUNTER_BUDGET, SATURATED_SHARE, cell_load
from surefoot.sim.devices.lidar.likelihood import TINY, Shape
from surefoot.sim.devices.lidar.link import background_rate_hz, echo_photoelectrons

_SATURATING_LOAD = -math.log1p(-SATURATED_SHARE)


@dataclass(frozen=True, slots=True)
class Expectation:
    load: Array
    variance: Array
    """The Cramér–Rao bound on the echo's time, in bins²."""
    sigmas: Array
    """Of the echo over the background."""
    fullest: Array
    """The count in the fullest counter."""
    armed: Array
    """Cells that daylight leaves for the echo."""
    survival: Array
    """The share of those that outlive it."""

    def pulses(self, receiver: Receiver, noise: Array | float = 0.0) -> Array:
        """How many the beam takes. `noise` is that of its fullest counter, in σ."""
        budget = COUNTER_BUDGET * receiver.ceiling
        allowed = np.floor((budget + noise * budget**0.5) / self.fullest)
        return np.asarray(np.minimum(np.maximum(allowed, 1.0), receiver.max_pulses))


def expect(receiver: Receiver, range_m: Array, reflectivity: Array, ambient_lux: ArrayLike) -> Expectation:
    shape = Shape.of(receiver)
    load = cell_load(echo_photoelectrons(receiver, range_m, reflectivity), receiver.cells)
    background = cell_load(background_rate_hz(receiver, ambient_lux, reflectivity), receiver.cells)
    rows = np.empty((5, len(load)))
    pulse = (shape.sigma, shape.core, shape.reach)
    _fill(
        rows,
        range_m / receiver.bin_m,
        load,
        background * receiver.bin_s,
        receiver.cells,
        receiver.bins,
        pulse,
    )
    return Expectation(load, *rows)


@kernel
def _fill(
    rows: Array,
    times: Array,
    loads: Array,
    backgrounds: Array,
    cells: int,
    bins: int,
    pulse: tuple[float, int, int],
) -> None:
    """The estimator's own statistics (see likelihood.py), taken on the expected counts."""
    sigma, core, reach = pulse
    for beam in range(len(times)):
        time, load, background = min(times[beam], 2.0 * bins), loads[beam], backgrounds[beam] + TINY
        peak = int(time) if time > 0.0 else 0
        first, last = max(peak - reach, 0), min(peak + reach + 1, bins)
        chance = -math.expm1(-background)
        waiting = armed = cells * math.exp(-background * first)
        fullest, core_fired, core_armed, exposure = cells * chance, 0.0, 0.0, 0.0
        by_time, mixed, by_load = TINY, 0.0, TINY
        for index in range(first, last):
            start, end = (index - time) / sigma, (index + 1 - time) / sigma
            share = 0.5 * (math.erf(end / math.sqrt(2.0)) - math.erf(start / math.sqrt(2.0)))
            slope = math.exp(-0.5 * start * start) - math.exp(-0.5 * end * end)
            slope *= load / (sigma * math.sqrt(2.0 * math.pi))
            rate = background + load * share
            weight, fired = armed / math.expm1(min(rate, 100.0)), -armed * math.expm1(-rate)
            by_time += weight * slope * slope
            mixed += weight * slope * share
            by_load += weight * share * share
            # A saturating echo spends the cells on its leading edge, so that is where it shows.
            if abs(index - peak) <= core or (load > _SATURATING_LOAD and index < peak):
                core_fired, core_armed = core_fired + fired, core_armed + armed
            fullest, exposure, armed = max(fullest, fired), exposure + rate, armed - fired

        quiet_fired = cells - waiting - armed * math.expm1(-background * (bins - last))
        quiet_armed = quiet_fired / chance
        statistic = _log_likelihood(core_fired, core_armed) + _log_likelihood(quiet_fired, quiet_armed)
        statistic -= _log_likelihood(core_fired + quiet_fired, core_armed + quiet_armed)
        rows[0, beam] = 1.0 / max(by_time - mixed * mixed / by_load, TINY)
        rows[1, beam] = math.sqrt(2.0 * max(statistic, 0.0))
        rows[2, beam], rows[3, beam], rows[4, beam] = fullest, waiting, math.exp(-exposure)


@kernel
def _log_likelihood(fired: float, armed: float) -> float:
    if not 0.0 < fired < armed:
        return 0.0
    return fired * math.log(fired / armed) + (armed - fired) * math.log1p(-fired / armed)
