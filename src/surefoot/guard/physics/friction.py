"""What friction leaves for braking and for stepping. A slope is always taken as downhill."""

import math


def friction_braking(mu: float, slope_rad: float, gravity_mps2: float) -> float:
    """a = g·(μ·cos θ − sin θ), along a slope θ with friction μ. Zero where friction cannot even hold the robot."""
    braking = gravity_mps2 * (mu * math.cos(slope_rad) - abs(math.sin(slope_rad)))
    return braking if braking > 0 else 0.0


def steepest_slope(mu: float) -> float:
    """θ = atan μ, in radians: the slope on which friction leaves nothing for braking."""
    return math.atan(mu)


def spare_friction(mu: float, slope_rad: float) -> float:
    """How far the ground's force may lean from the vertical on a slope θ: tan(atan μ − θ), and at least zero."""
    grade = abs(math.tan(slope_rad))
    spare = (mu - grade) / (1 + mu * grade)
    return spare if spare > 0 else 0.0
