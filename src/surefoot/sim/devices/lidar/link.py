"""The link budget: how many photoelectrons an echo and the daylight give."""

import math

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.robot.lidar import LIGHT_SPEED_MPS, Receiver
from surefoot.core.units import Array

PLANCK_J_S = 6.62607015e-34
SILICON_GAP_J = 1.7944e-19
DAYLIGHT_W_PER_M3_PER_LUX = 7.5e3
"""Sunlight near 905 nm: about 0.75 W/m² in each nanometre at 100,000 lux. Assumed."""


def photons(energy_j: float, wavelength_m: float) -> float:
    """N = E·λ / (h·c)."""
    return energy_j * wavelength_m / (PLANCK_J_S * LIGHT_SPEED_MPS)


def silicon_cutoff_m() -> float:
    """The longest wavelength that silicon detects: λ = h·c / E_gap."""
    return PLANCK_J_S * LIGHT_SPEED_MPS / SILICON_GAP_J


def round_trip_s(range_m: ArrayLike) -> Array:
    return np.asarray(np.multiply(range_m, 2 / LIGHT_SPEED_MPS), dtype=float)


def echo_photoelectrons(receiver: Receiver, range_m: ArrayLike, reflectivity: ArrayLike) -> Array:
    """From one pulse in one beam, off a matt surface that fills the beam.

    n = (N / beams)·ρ·a² / (a² + r²)·T·η, with a the radius of the aperture, T the transmission and η
    the detection efficiency. Beyond a few apertures that is the inverse square law.
    """
    radius_squared = (receiver.aperture_m / 2) ** 2
    caught = radius_squared / (radius_squared + np.square(range_m))
    sent = _detected(receiver, receiver.pulse_energy_j) / receiver.beams
    return np.asarray(np.multiply(sent * caught, reflectivity), dtype=float)


def background_rate_hz(receiver: Receiver, ambient_lux: ArrayLike, reflectivity: ArrayLike) -> Array:
    """Daylight off the same surface, and dark counts, in one beam.

    P = E_λ·Δλ·(ρ/π)·Ω·A, with Δλ the filter's width, Ω the beam's solid angle and A the aperture.
    """
    etendue = math.radians(receiver.beam_field_deg) ** 2 * math.pi * (receiver.aperture_m / 2) ** 2
    watts_per_lux = DAYLIGHT_W_PER_M3_PER_LUX * receiver.filter_width_m * etendue / math.pi
    daylight_hz = _detected(receiver, watts_per_lux) * np.multiply(ambient_lux, reflectivity)
    return np.asarray(daylight_hz + receiver.dark_rate_hz, dtype=float)


def shot_signal_to_noise(photoelectrons: float) -> float:
    """√n. It says nothing of saturation, which is why it cannot be the whole budget."""
    return math.sqrt(photoelectrons)


def _detected(receiver: Receiver, energy_j: float) -> float:
    if receiver.wavelength_m > silicon_cutoff_m():
        return 0.0
    return photons(energy_j, receiver.wavelength_m) * receiver.transmission * receiver.detection_efficiency
