"""How near each kind of hold is to letting its load go."""

import math
from typing import NamedTuple

from surefoot.core.robot.hold import Hold, HoldKind
from surefoot.core.units import Vec3

TILT_SIGMA_RAD = 0.02
"""Of the hold's axes against gravity, from the joints' play and the IMU's mount."""


class Margin(NamedTuple):
    spare_n: float
    """The force along the supports that the hold could still take."""
    sigma_n: float
    spare_mps2: float
    """The level acceleration that would use it up."""
    trouble: str
    """What it means if none is left."""
    needed_squeeze_n: float = 0.0


def margin_of(
    hold: Hold, mass_kg: float, centre_m: Vec3, pull_mps2: Vec3, squeeze_n: tuple[float, float]
) -> Margin:
    """`pull_mps2` is the force on each kilogram, along the hold's axes. `squeeze_n` is with its σ."""
    ahead, left, up = pull_mps2
    level = math.hypot(ahead, left)
    sigma_n = mass_kg * math.hypot(level, up) * TILT_SIGMA_RAD
    if hold.kind is HoldKind.STRAPPED:
        return Margin(math.inf, 0.0, math.inf, "")
    if hold.kind is HoldKind.HUG:
        # Friction on both sides bears the load: m·√(a_x² + a_z²) ≤ 2·μ·N.
        held_n = 2.0 * hold.friction * squeeze_n[0]
        borne_n = mass_kg * math.hypot(ahead, up)
        spare_mps2 = math.sqrt(max((held_n / max(mass_kg, 0.1)) ** 2 - up**2, 0.0)) - abs(ahead)
        sigma_n = math.hypot(sigma_n, 2.0 * hold.friction * squeeze_n[1])
        trouble = "The arms do not squeeze the load hard enough."
        return Margin(held_n - borne_n, sigma_n, spare_mps2, trouble, borne_n / (2.0 * hold.friction))
    # It slides, or leaves its hooks, once the pull leaves the cone: |a_level| ≤ μ·a_down.
    spare_mps2 = -hold.friction * up - level
    trouble = "The load is tilted or shaken almost enough to leave its supports."
    if hold.kind is not HoldKind.HANDLES:
        # It tips once the line of its pull passes a support's end: |x + z·a_x/a_down| ≤ L/2.
        x_m, _, height_m = centre_m
        tipping_mps2 = (-up * hold.length_m / 2 - abs(height_m * ahead - up * x_m)) / max(height_m, 0.01)
        if tipping_mps2 < spare_mps2:
            spare_mps2 = tipping_mps2
            trouble = "The load is near to tipping off the end of its supports."
    return Margin(mass_kg * spare_mps2, sigma_n, spare_mps2, trouble)
