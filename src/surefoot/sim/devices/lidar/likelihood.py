"""The statistics of a histogram, which the estimator and the fast model share. Times are in bins.

A cell that is still armed at bin b fires there with probability p = 1 − exp(−λ), where
λ = β + μ·f_b(t): β is the background, μ the echo's load and f_b the share of the pulse in that bin.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, xlogy

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array
from surefoot.sim.devices.lidar.geiger import pulse_sigma_s

DETECTION_SIGMAS = 6.0
"""Noise alone passes this in about one bin in 10⁹."""
TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Shape:
    """The echo, as the histogram sees it."""

    sigma: float
    core: int
    """The bins on each side of the peak that are summed to detect it."""
    reach: int
    """The bins on each side of the peak that are fitted."""

    @classmethod
    def of(cls, receiver: Receiver) -> "Shape":
        jitter_s = math.hypot(receiver.cell_jitter_s, receiver.trigger_jitter_s)
        sigma = math.hypot(pulse_sigma_s(receiver), jitter_s) / receiver.bin_s
        return cls(sigma, max(round(1.2 * sigma), 1), math.ceil(4 * sigma) + 1)

    def shares(self, first_bin: Array, time: Array) -> tuple[Array, Array]:
        """f_b and ∂f_b/∂t, for the 2·reach + 1 bins from `first_bin`: one row for each echo."""
        edges = ((first_bin - time)[:, None] + np.arange(2 * self.reach + 2)) / self.sigma
        arrived = ndtr(edges)
        density = np.exp(-0.5 * edges * edges) / (self.sigma * math.sqrt(2 * math.pi))
        return arrived[:, 1:] - arrived[:, :-1], density[:, :-1] - density[:, 1:]


def covariance(armed: Array, rate: Array, by_time: Array, by_load: Array) -> tuple[Array, Array, Array]:
    """The tt, tμ and μμ terms of the inverse of the Fisher information, Σ n·∂λ·∂λ / (exp(λ) − 1)."""
    weight = armed / np.expm1(np.minimum(rate, 100.0))
    weighted = weight * by_time
    tt, mixed = (weighted * by_time).sum(axis=1) + TINY, (weighted * by_load).sum(axis=1)
    ll = (weight * by_load * by_load).sum(axis=1) + TINY
    determinant = np.maximum(tt * ll - mixed * mixed, TINY * tt * ll)
    return ll / determinant, -mixed / determinant, tt / determinant


def excess_sigmas(fired: Array, armed: Array, quiet_fired: Array, quiet_armed: Array) -> Array:
    """By how many σ cells fire more often here than in the quiet bins: the root of a G-test."""
    successes = np.array([fired, quiet_fired, fired + quiet_fired])
    trials = np.array([armed, quiet_armed, armed + quiet_armed]) + TINY
    share = np.minimum(successes / trials, 1.0)
    likelihood = xlogy(successes, share) + xlogy(trials - successes, 1.0 + TINY - share)
    statistic = 2 * np.maximum(likelihood[0] + likelihood[1] - likelihood[2], 0.0)
    return np.asarray(np.sqrt(statistic * (share[0] > share[1])))


def range_sigma_m(receiver: Receiver, variance: Array, pulses: Array) -> Array:
    """Shot noise, given in bins², with the trigger's jitter, which only more pulses average away."""
    jitter = receiver.trigger_jitter_s / receiver.bin_s
    return np.asarray(receiver.bin_m * np.sqrt(variance + jitter * jitter / pulses))
