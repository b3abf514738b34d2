"""A load as one rigid body, plus masses that each move along one of its axes.

A liquid is its equivalent mechanical model (Abramson, NASA SP-106): each slosh mode is a mass on a spring.
"""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import Array, Vec3
from surefoot.sim.loads.load_scenario import LoadTruth

CYLINDER_ROOTS = (1.8412, 5.3314)
"""Where the slope of the Bessel function J₁ is zero."""
BREAKING_SHARE = 0.25
"""Waves break once a mode's mass has moved this share of the tank's span."""


@dataclass(frozen=True, slots=True)
class Slider:
    """A slosh mode, or with `omega_radps` zero, ballast held by friction."""

    mass_kg: float
    axis: int
    position_m: Vec3
    travel_m: float
    omega_radps: float = 0.0
    damping_ratio: float = 0.0


@dataclass(frozen=True, slots=True)
class Contents:
    """With every slider at rest. Positions are from the middle of the load."""

    mass_kg: float
    com_m: Array
    inertia_kgm2: Array
    sliders: tuple[Slider, ...]

    def inverse_mass(self) -> Array:
        """Specific force and angular acceleration for each unit of wrench, with the sliders free to move.

        (M − Σ mᵢ·Jᵢ·Jᵢᵀ)⁻¹, where Jᵢ = (eᵢ, rᵢ × eᵢ) for a slider at rᵢ that moves along eᵢ.
        """
        mass = np.zeros((6, 6))
        mass[:3, :3], mass[3:, 3:] = self.mass_kg * np.eye(3), self.inertia_kgm2
        for slider in self.sliders:
            row = self.jacobian(slider)
            mass -= slider.mass_kg * np.outer(row, row)
        return np.asarray(np.linalg.inv(mass), dtype=np.float64)

    def jacobian(self, slider: Slider) -> Array:
        along = np.eye(3)[slider.axis]
        return np.concatenate((along, np.cross(slider.position_m - self.com_m, along)))


def contents(truth: LoadTruth, gravity_mps2: float) -> Contents:
    size = np.array(truth.size)
    # An off-centre mass fills less of the box.
    parts = [(truth.shell_kg, np.array(truth.com), size - 2 * np.abs(truth.com))]
    sliders = slosh_modes(truth, gravity_mps2)
    if truth.liquid:
        depth = truth.liquid.fill * size[2]
        across = size[:2] if truth.liquid.shape == "box" else np.full(2, size[:2].min() * math.sqrt(3) / 2)
        parts.append((truth.liquid_kg, np.array((0.0, 0.0, (depth - size[2]) / 2)), np.append(across, depth)))
    if truth.ballast:
        place = (0.0, 0.0, -0.3 * truth.size[2])
        parts.append((truth.ballast.mass, np.array(place), 0.3 * size))
        sliders.append(Slider(truth.ballast.mass, 0, place, truth.ballast.travel))
    com = np.sum([mass * centre for mass, centre, _ in parts], axis=0) / truth.total_kg
    inertia = np.zeros((3, 3))
    for mass, centre, sides in parts:
        arm = centre - com
        own = np.diag(sides @ sides - sides**2) / 12
        inertia += mass * (own + arm @ arm * np.eye(3) - np.outer(arm, arm))
    return Contents(truth.total_kg, com, inertia, tuple(sliders))


def slosh_modes(truth: LoadTruth, gravity_mps2: float) -> list[Slider]:
    """The two lowest modes along each level axis. A full container has none.

    With wave number k and depth h: ω² = g·k·tanh(k·h), and the mode's mass lies (2/k)·tanh(k·h/2) under
    the surface. Its share of the liquid is c·tanh(k·h)/(k·h), where c = 8/(n·π)² in a box, and
    2/(ξ² − 1) in a cylinder.
    """
    liquid = truth.liquid
    if liquid is None or liquid.fill == 1.0:
        return []
    depth, modes = liquid.fill * truth.size[2], []
    for axis in (0, 1):
        if liquid.shape == "box":
            span = truth.size[axis]
            waves = [(n * math.pi / span, 8 / (n * math.pi) ** 2) for n in (1, 3)]
        else:
            span = min(truth.size[:2])
            waves = [(2 * root / span, 2 / (root**2 - 1)) for root in CYLINDER_ROOTS]
        for k, share in waves:
            height = depth - 2 / k * math.tanh(k * depth / 2) - truth.size[2] / 2
            mass = truth.liquid_kg * share * math.tanh(k * depth) / (k * depth)
            omega = math.sqrt(gravity_mps2 * k * math.tanh(k * depth))
            travel = BREAKING_SHARE * span
            modes.append(Slider(mass, axis, (0.0, 0.0, height), travel, omega, liquid.damping_ratio))
    return modes
