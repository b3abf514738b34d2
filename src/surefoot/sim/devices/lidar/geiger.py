"""What follows from microcells that fire once a pulse. `load` is the photoelectrons to a cell, μ."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array

SATURATED_SHARE = 0.99
"""With more of the armed cells fired than this, too few are left to say how strong the echo was."""
COUNTER_BUDGET = 0.9
"""A beam takes no pulse that it expects to fill a counter beyond this share."""

_WIDTH_IN_SIGMAS = 2 * math.sqrt(2 * math.log(2))
_GRID = np.linspace(-8.0, 8.0, 161)
_ARRIVED = ndtr(_GRID)


def pulse_sigma_s(receiver: Receiver) -> float:
    return receiver.pulse_width_s / _WIDTH_IN_SIGMAS


def cell_load(photoelectrons: ArrayLike, cells: int) -> Array:
    return np.asarray(np.divide(photoelectrons, cells), dtype=float)


def fired_share(load: ArrayLike) -> Array:
    """1 − exp(−μ)."""
    return np.asarray(-np.expm1(np.negative(load)), dtype=float)


def walk_sigmas(load: ArrayLike) -> Array:
    """How early the mean stamp comes, in σ of the pulse.

    A cell stamps its first photon, whose time z has a density proportional to φ(z)·exp(−μ·Φ(z)).
    """
    exponent = -0.5 * _GRID**2 - np.multiply.outer(load, _ARRIVED)
    density = np.exp(exponent - exponent.max(axis=-1, keepdims=True))
    return np.asarray(-(density @ _GRID) / density.sum(axis=-1))
