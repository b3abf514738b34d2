"""Fitting the fast model to the photon-level Monte Carlo."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array, Flags
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.devices.lidar.expectation import Expectation, expect
from surefoot.sim.devices.lidar.fast import FastModel
from surefoot.sim.devices.lidar.geiger import SATURATED_SHARE
from surefoot.sim.devices.lidar.likelihood import DETECTION_SIGMAS
from surefoot.sim.devices.lidar.monte_carlo import histograms
from surefoot.sim.devices.lidar.ranging import range_histograms

_FEWEST = 50
"""With fewer frames than this to learn from, a part of the model keeps its theoretical value."""

REFERENCE_FIT = FastModel(
    Receiver(),
    bias_m=-0.000104003,
    bias_per_load_m=0.000354684,
    log_variance=-0.0361792,
    log_variance_near_threshold=0.0611567,
    log_variance_few_photons=-0.121371,
    detection_offset=0.0815844,
    detection_spread=1.27724,
)
"""What `fit_fast_model` gives for the default receiver, kept because the fit takes 4 s. A test repeats it."""


def fast_model(receiver: Receiver) -> FastModel:
    return REFERENCE_FIT if receiver == REFERENCE_FIT.receiver else fit_fast_model(receiver)


@lru_cache(maxsize=8)
def fit_fast_model(receiver: Receiver, frames: int = 6000, seed: int = 0) -> FastModel:
    """By maximum likelihood, over frames of random range, reflectivity and daylight."""
    random = np.random.default_rng(seed)
    range_m, reflectivity, ambient_lux = _conditions(receiver, frames, random)
    counts, pulses = histograms(receiver, range_m, reflectivity, ambient_lux, random)
    ranging = range_histograms(receiver, counts, pulses)
    pulse = expect(receiver, range_m, reflectivity, ambient_lux)
    sigmas = pulse.sigmas * np.sqrt(pulses)

    model = FastModel(receiver)
    doubtful = sigmas < 2 * DETECTION_SIGMAS
    if min((ranging.found & doubtful).sum(), (~ranging.found & doubtful).sum()) >= _FEWEST:
        model = _fit_detection(model, sigmas[doubtful], ranging.found[doubtful])
    ranged = ranging.scan.reading == Reading.RANGE
    if ranged.sum() >= _FEWEST:
        pulse = expect(receiver, range_m[ranged], reflectivity[ranged], ambient_lux[ranged])
        model = _fit_error(model, pulse, pulses[ranged], (ranging.scan.range_m - range_m)[ranged])
    return model


def _conditions(receiver: Receiver, frames: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """A third each: faint echoes for the threshold, strong ones for the walk, and ordinary ones."""
    candidates = 20 * frames
    near, far = np.log([receiver.min_range_m, receiver.max_range_m])
    range_m = np.exp(random.uniform(near, far, candidates))
    reflectivity = 10 ** random.uniform(-4.0, 0.0, candidates)
    ambient_lux = 10 ** random.uniform(1.0, 5.2, candidates)
    pulse = expect(receiver, range_m, reflectivity, ambient_lux)
    sigmas = pulse.sigmas * np.sqrt(pulse.pulses(receiver))
    faint = np.flatnonzero((sigmas > 0.5 * DETECTION_SIGMAS) & (sigmas < 3 * DETECTION_SIGMAS))
    strong = np.flatnonzero((pulse.load > 1.0) & (pulse.survival > 2 * (1.0 - SATURATED_SHARE)))
    special = np.append(faint[: frames // 3], np.resize(strong, frames // 3 if len(strong) else 0))
    chosen = np.append(special, np.flatnonzero(reflectivity > 0.1)[: frames - len(special)])
    return range_m[chosen], reflectivity[chosen], ambient_lux[chosen]


def _fit_detection(model: FastModel, sigmas: Array, found: Flags) -> FastModel:
    def cost(guess: Array) -> float:
        margin = (sigmas + guess[0] - DETECTION_SIGMAS) / guess[1]
        return -float(log_ndtr(np.where(found, margin, -margin)).mean())

    offset, spread = minimize(cost, [0.0, 1.0], bounds=[(-3.0, 3.0), (0.3, 3.0)]).x.tolist()
    return replace(model, detection_offset=offset, detection_spread=spread)


def _fit_error(model: FastModel, pulse: Expectation, pulses: Array, error_m: Array) -> FastModel:
    # The optimiser wants numbers of one size, so biases are counted in typical errors.
    unit_m = float(np.median(np.abs(error_m)))

    def candidate(guess: Array) -> FastModel:
        bias, bias_per_load, overall, near_threshold, few_photons = guess.tolist()
        return replace(
            model,
            bias_m=bias * unit_m,
            bias_per_load_m=bias_per_load * unit_m,
            log_variance=overall,
            log_variance_near_threshold=near_threshold,
            log_variance_few_photons=few_photons,
        )

    def cost(guess: Array) -> float:
        bias_m, sigma_m = candidate(guess).error(pulse, pulses)
        return float((0.5 * ((error_m - bias_m) / sigma_m) ** 2 + np.log(sigma_m)).mean())

    return candidate(minimize(cost, np.zeros(5), bounds=[(-5.0, 5.0)] * 5).x)
