"""The fast model: a frame's readings drawn from their statistics, without photons."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.errors import InputError
from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array
from surefoot.guard.physics.lidar_scan import Scan, report
from surefoot.sim.devices.lidar.expectation import Expectation, expect
from surefoot.sim.devices.lidar.geiger import SATURATED_SHARE
from surefoot.sim.devices.lidar.likelihood import DETECTION_SIGMAS, range_sigma_m

_FEW_PHOTONS = 10.0


@dataclass(frozen=True, slots=True)
class FastModel:
    """Made by `fit_fast_model`. Without coefficients it is the bare theory."""

    receiver: Receiver
    bias_m: float = 0.0
    bias_per_load_m: float = 0.0
    log_variance: float = 0.0
    """Of a range's variance over its Cramér–Rao bound. The next two are added where they apply."""
    log_variance_near_threshold: float = 0.0
    log_variance_few_photons: float = 0.0
    detection_offset: float = 0.0
    detection_spread: float = 1.0

    def scan(
        self, range_m: Array, reflectivity: Array, ambient_lux: ArrayLike, random: np.random.Generator
    ) -> Scan:
        """One reading for each true range. A beam that hits nothing has an infinite range."""
        receiver = self.receiver
        if range_m.shape != reflectivity.shape or not np.minimum(range_m, reflectivity).min() >= 0.0:
            raise InputError("ranges and reflectivities do not pair up", "Give one of each, not negative.")
        pulse = expect(receiver, range_m, reflectivity, ambient_lux)
        counting, detecting, timing = random.standard_normal((3, len(range_m)))
        pulses = pulse.pulses(receiver, counting)
        sigmas = pulse.sigmas * np.sqrt(pulses)
        found = sigmas + self.detection_spread * detecting > DETECTION_SIGMAS - self.detection_offset

        armed = pulse.armed * pulses
        spent = random.poisson(armed * pulse.survival) < (1.0 - SATURATED_SHARE) * armed
        saturated = (spent & (found | (range_m < receiver.min_range_m))) | (pulse.fullest >= receiver.ceiling)

        bias_m, sigma_m = self.error(pulse, pulses)
        return report(receiver, range_m + bias_m + sigma_m * timing, sigma_m, found, saturated)

    def error(self, pulse: Expectation, pulses: Array) -> tuple[Array, Array]:
        """The mean and the σ of the error of a range that is given out."""
        near_threshold = DETECTION_SIGMAS**2 / np.maximum(pulse.sigmas**2 * pulses, DETECTION_SIGMAS**2)
        few_photons = _FEW_PHOTONS / np.maximum(pulse.load * pulse.armed * pulses, _FEW_PHOTONS)
        excess = np.exp(
            self.log_variance
            + self.log_variance_near_threshold * near_threshold
            + self.log_variance_few_photons * few_photons
        )
        sigma_m = range_sigma_m(self.receiver, excess * pulse.variance / pulses, pulses)
        return self.bias_m + self.bias_per_load_m * pulse.load, sigma_m
