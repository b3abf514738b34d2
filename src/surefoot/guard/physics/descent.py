"""Descent: the energy that the landing of a step down must absorb."""

import math


def step_down_energy(mass_kg: float, speed_mps: float, drop_m: float, gravity_mps2: float) -> float:
    """E = m·v²/2 + m·g·h, in joules, of a mass m that walks at speed v off a drop h."""
    return mass_kg * (speed_mps**2 / 2 + gravity_mps2 * drop_m)


def descent_speed(energy_j: float, mass_kg: float, drop_m: float, gravity_mps2: float) -> float:
    """v = √(2·(E/m − g·h)): the fastest step down whose energy is within E. Level ground has no such bound."""
    if drop_m <= 0:
        return math.inf
    spare = energy_j / mass_kg - gravity_mps2 * drop_m
    return math.sqrt(2 * spare) if spare > 0 else 0.0
