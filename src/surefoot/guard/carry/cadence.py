"""The cadence that stirs a liquid least."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import Array, Vec2

HALF_BAND = 0.04
"""The published band reaches this share to either side of the best cadence."""


@dataclass(frozen=True, slots=True)
class CarryGait:
    """The gait whose cadence is being chosen."""

    omega_radps: float
    speed_mps: float
    width_m: float
    reach_m: float
    """The longest step that catches the robot."""


def separated_hz(slosh_hz: float, separation: float) -> Vec2:
    """The nearest cadences that are allowed, below the peak and above it."""
    return ((1.0 - separation) * slosh_hz, (1.0 + separation) * slosh_hz)


def slosh_gain(ratio: Array | float, damping_ratio: float) -> Array:
    """A mode's force over that of the same mass frozen, when shaken at r = `ratio` times its own frequency.

        √((1 + (2ζr)²) / ((1 − r²)² + (2ζr)²))

    ζ is the damping ratio.
    """
    lag = (2.0 * damping_ratio * ratio) ** 2
    gain: Array = np.sqrt((1.0 + lag) / ((1.0 - ratio**2) ** 2 + lag))
    return gain


def slosh_force_per_kg(
    cadence_hz: Array, slosh_hz: Array | float, damping_ratio: float, stride: CarryGait
) -> Array:
    """The slosh force on each kilogram of liquid, summed over the four strongest lines of a pendulum gait.

    The centre of pressure is a square wave across the walk (0.5 and 1.5 times the cadence) and a sawtooth
    along it (1 and 2 times). A line of amplitude p at Ω shakes the body by p·ω²·Ω²/(ω² + Ω²).
    """
    across = 2.0 * stride.width_m / math.pi
    along = stride.speed_mps / cadence_hz / math.pi
    total = np.zeros(())
    for multiple, amplitude_m in ((0.5, across), (1.0, along), (1.5, across / 3), (2.0, along / 2)):
        line_hz = multiple * cadence_hz
        shake = amplitude_m / (stride.omega_radps**-2 + (math.tau * line_hz) ** -2)
        total = total + shake * slosh_gain(line_hz / slosh_hz, damping_ratio)
    return total


def quiet_cadence_hz(
    allowed_hz: Vec2,
    slosh_hz: Vec2,
    damping_ratio: float,
    stride: CarryGait,
    separation: float,
    error_m: float,
) -> Vec2 | None:
    """A band about the cadence of least force, for the worst peak within `slosh_hz`. None if there is none.

    A cadence passes capture if an error in the capture point, grown by e^(ω·T), is still within reach.
    """
    room_m = stride.reach_m - stride.width_m
    if not (room_m > error_m and 0.0 < slosh_hz[0] <= slosh_hz[1] < math.inf):
        return None
    # error·e^(ω/f) ≤ room gives the slowest cadence f.
    low = max(allowed_hz[0], stride.omega_radps / math.log(room_m / error_m))
    high = allowed_hz[1]
    below = separated_hz(slosh_hz[0], separation)[0]
    above = separated_hz(slosh_hz[1], separation)[1]
    peaks = np.linspace(*slosh_hz, 9)[:, None]
    choices = []
    for start, end in ((low, min(high, below)), (max(low, above), high)):
        if start <= end:
            cadences = np.linspace(start, end, 40)
            force = slosh_force_per_kg(cadences, peaks, damping_ratio, stride).max(axis=0)
            best = float(cadences[force.argmin()])
            band = (max(start, (1 - HALF_BAND) * best), min(end, (1 + HALF_BAND) * best))
            choices.append((float(force.min()), band))
    return min(choices)[1] if choices else None
