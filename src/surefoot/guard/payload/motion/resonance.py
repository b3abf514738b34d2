"""Finding a lightly damped mode in a force residual.

A liquid's first mode is a mass m₁ on a spring: ẍ + 2ζω·ẋ + ω²·x = −u, where u is the container's
acceleration. It leaves the residual m₁·(u + ω²·x). Fitting that, with any starting state, finds the
mode even while the gait drives it at other frequencies, where a spectrum shows mostly the gait.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array

BAND_HZ = (0.6, 6.0)
"""The frequencies at which a mode is looked for."""
DAMPINGS = np.array([0.001, 0.003, 0.005, 0.007, 0.01, 0.014, 0.02, 0.03, 0.05, 0.08])
SPECTRUM_HZ = np.arange(0.4, 6.05, 0.1)


@dataclass(frozen=True, slots=True)
class Resonance:
    frequency_hz: float
    resolution_hz: float
    damping_ratio: float
    explained: float
    """The share of the residual's variance."""
    ringing: float
    """The share that is at the mode's own frequency."""
    lasts_s: float
    """How long a steady sine wave would be that is spread as widely over the window."""
    force_n: float
    accel_mps2: float
    """The amplitudes of the residual and of the acceleration, at this frequency."""


def find_resonance(force_n: Array, accel_mps2: Array, period_s: float, cycles: float) -> Resonance | None:
    """The mode that fits best, among those of which the window holds that many cycles."""
    length_s = len(force_n) * period_s
    step_hz = 0.3 / length_s
    grid = np.arange(max(BAND_HZ[0], cycles / length_s), BAND_HZ[1], step_hz)
    if len(grid) < 3:
        return None
    # A drifting bias, and an error in the mass, are not the liquid's doing.
    trend = trend_basis(len(force_n))
    accel = accel_mps2 - (trend @ accel_mps2) @ trend
    force = force_n - (trend @ force_n) @ trend
    known = np.vstack((trend, accel / max(math.sqrt(accel @ accel), 1e-9)))
    residual = force - (known @ force) @ known
    # A coarse search over frequency, a fine one about its best, then a search over damping. A best fit at the lowest
    # frequency is only a drift.
    best = int(_explained_shares(residual, accel, known, grid, np.full(len(grid), 0.02), period_s).argmax())
    if best == 0:
        return None
    fine = grid[best] + step_hz * np.linspace(-0.8, 0.8, 17)
    peak = fine[_explained_shares(residual, accel, known, fine, np.full(17, 0.02), period_s).argmax()]
    shares = _explained_shares(residual, accel, known, np.full(len(DAMPINGS), peak), DAMPINGS, period_s)
    ringing_n, *at_peak = amplitudes(np.column_stack((residual, force, accel)), peak, period_s)
    damping = float(DAMPINGS[shares.argmax()])
    ringing = ringing_n**2 / 2 / max(float(residual @ residual) / len(residual), 1e-30)
    power = residual * residual
    lasts_s = 1.5 * period_s * float(power.sum() ** 2 / max(power @ power, 1e-60))
    return Resonance(round(float(peak), 3), step_hz, damping, float(shares.max()), ringing, lasts_s, *at_peak)


def amplitudes(signals: Array, frequency_hz: float, period_s: float) -> list[float]:
    """Of each column, at one frequency."""
    wave = np.exp(-1j * math.tau * frequency_hz * period_s * np.arange(len(signals))) * (2 / len(signals))
    found: list[float] = np.abs(wave @ (signals - signals.mean(axis=0))).tolist()
    return found


def spectrum(force_n: Array, period_s: float) -> Array:
    """The amplitude of a vector signal at each of SPECTRUM_HZ."""
    phasors = _waves(len(force_n), period_s) @ (force_n - force_n.mean(axis=0))
    sizes: Array = np.linalg.norm(phasors, axis=1)
    return sizes


@lru_cache(maxsize=32)
def trend_basis(count: int) -> Array:
    """Two orthonormal rows that span a constant and a ramp."""
    return np.ascontiguousarray(np.linalg.qr(np.vander(np.arange(float(count)), 2))[0].T)


@lru_cache(maxsize=32)
def _waves(count: int, period_s: float) -> NDArray[np.complex128]:
    taper = np.hanning(count + 2)[1:-1]
    phase = math.tau * period_s * np.outer(SPECTRUM_HZ, np.arange(count))
    waves: NDArray[np.complex128] = np.exp(-1j * phase) * taper * (2 / taper.sum())
    return waves


@kernel
def _explained_shares(
    rest: Array, accel: Array, known: Array, hz: Array, damping: Array, period_s: float
) -> Array:
    """For each mode, the share of `rest` in its forced and its two free responses. `known` is orthonormal."""
    count = len(rest)
    total = 1e-30
    for k in range(count):
        total += rest[k] * rest[k]
    basis = np.empty((6, count))
    for row in range(3):
        for k in range(count):
            basis[row, k] = known[row, k]
    shares = np.zeros(len(hz))
    for mode in range(len(hz)):
        angle = 2.0 * math.pi * hz[mode] * period_s
        fade = math.exp(-damping[mode] * angle)
        # The mode's pole: one sample multiplies its free response by e^((−ζ + i)·ω·Δt).
        turn = complex(fade * math.cos(angle), fade * math.sin(angle))
        free = complex(1.0, 0.0)
        forced = complex(0.0, 0.0)
        for k in range(count):
            forced = forced * turn + accel[k]
            basis[3, k] = free.real
            basis[4, k] = free.imag
            basis[5, k] = forced.imag
            free *= turn
        # Gram-Schmidt: each response counts only for what the earlier rows leave unexplained.
        for row in range(3, 6):
            for earlier in range(row):
                overlap = 0.0
                for k in range(count):
                    overlap += basis[row, k] * basis[earlier, k]
                for k in range(count):
                    basis[row, k] -= overlap * basis[earlier, k]
            size = 1e-12
            along = 0.0
            for k in range(count):
                size += basis[row, k] * basis[row, k]
                along += basis[row, k] * rest[k]
            scale = 1.0 / math.sqrt(size)
            for k in range(count):
                basis[row, k] *= scale
            shares[mode] += along * along / (size * total)
    return shares
