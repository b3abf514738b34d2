"""The first sloshing mode of a liquid, from its container's shape."""

import math

from surefoot.core.units import Vec2, Vec3

CYLINDER_ROOT = 1.8412
"""The first zero of the derivative of the Bessel function J₁."""
SHALLOWEST_FILL = 0.1
"""The least depth to assume, as a share of the container's height. Less liquid than this does not matter."""


def box_slosh_hz(length_m: float, depth_m: float, gravity_mps2: float) -> float:
    """ω² = (πg/L)·tanh(πh/L), with L along the motion and h the liquid's depth."""
    return _standing_wave_hz(math.pi / length_m, depth_m, gravity_mps2)


def cylinder_slosh_hz(radius_m: float, depth_m: float, gravity_mps2: float) -> float:
    """ω² = (1.841g/R)·tanh(1.841h/R), for an upright cylinder."""
    return _standing_wave_hz(CYLINDER_ROOT / radius_m, depth_m, gravity_mps2)


def container_band_hz(size_m: Vec3, mass_kg: float, gravity_mps2: float) -> Vec2:
    """Where the peak of that much water lies, in a box or a cylinder that fills this bounding box."""
    length, width, height = size_m
    water_kg_per_m3 = 1000.0
    depth = min(max(mass_kg / (water_kg_per_m3 * length * width), SHALLOWEST_FILL * height), height)
    radius = min(length, width) / 2
    round_depth = min(depth * length * width / (math.pi * radius**2), height)
    return (
        box_slosh_hz(max(length, width), depth, gravity_mps2),
        cylinder_slosh_hz(radius, round_depth, gravity_mps2),
    )


def _standing_wave_hz(wavenumber: float, depth_m: float, gravity_mps2: float) -> float:
    """ω² = g·k·tanh(k·h), for wavenumber k and depth h."""
    return math.sqrt(gravity_mps2 * wavenumber * math.tanh(wavenumber * depth_m)) / math.tau
