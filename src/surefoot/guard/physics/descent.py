"""Descent: the energy that the landing of a step down must absorb."""

import math


def descent_speed(energy_j: float, mass_kg: float, drop_m: float, gravity_mps2: float) -> float:
    """v = √(2·(E/m − g·h)): the fastest step down whose energy m·v²/2 + m·g·h is within E.

    m is the mass and h the drop. Level ground has no such bound.
    """
    if drop_m <= 0:
        return math.inf
    spare = energy_j / mass_kg - gravity_mps2 * drop_m
    return math.sqrt(2 * spare) if spare > 0 else 0.0
