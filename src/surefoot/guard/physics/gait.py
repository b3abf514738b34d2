"""The gait that friction allows, along and across the walk together.

The ground's force points from the centre of pressure to the centre of mass, so their horizontal distance
may not exceed μ·z. It peaks as a foot lifts or lands. For a steady pendulum gait with step length l,
width w, single support T_s, and double support T_d during which the pressure crosses at a steady rate:

    along  = l / (ω·T_d·(coth(ω·T_s/2) + coth(ω·T_d/2)))
    across = w / (ω·T_d·(tanh(ω·T_s/2) + coth(ω·T_d/2)))

Both tend to half the step as T_d tends to zero. On ice half the narrowest step is already too much, and
only a long double support brings it down. A step is never over 2·μ·z, though a long double support would allow
more: a longer shuffle jolts a held load, and topples the robot where it steps onto soft ground.
"""

import math
from dataclasses import dataclass

from surefoot.core.units import Vec2

SHORTEST_DOUBLE_SUPPORT_S = 0.05


@dataclass(frozen=True, slots=True)
class Walker:
    """The proportions and timing of a robot's gait. `cadence_hz` is its slowest and fastest."""

    com_height_m: float
    omega_radps: float
    single_support_s: float
    narrowest_m: float
    longest_m: float
    cadence_hz: Vec2
    nominal_cadence_hz: float


@dataclass(frozen=True, slots=True)
class Gait:
    """The most speed, step length and step width that friction allows, and the double support that they need."""

    speed_mps: float
    step_length_m: float
    step_width_m: float
    double_support_s: float


def peak_lean_shares(omega_radps: float, single_support_s: float, double_support_s: float) -> Vec2:
    """The peak distance from centre of mass to centre of pressure, per metre of step length and of width."""
    swing = math.tanh(omega_radps * single_support_s / 2)
    shift = omega_radps * double_support_s
    crossing = 1 / math.tanh(shift / 2)
    return 1 / (shift * (1 / swing + crossing)), 1 / (shift * (swing + crossing))


def gait_within(spare_friction: float, walker: Walker) -> Gait:
    """The fastest gait inside the friction and the cadence band. Its speed is zero where there is none."""
    # μ·z, the farthest that the centre of pressure may be from under the centre of mass.
    lean_m = walker.com_height_m * spare_friction if spare_friction > 0 else 0.0
    free_length = 2 * lean_m
    length = min(free_length, walker.longest_m)

    def shares(double_support_s: float) -> Vec2:
        return peak_lean_shares(walker.omega_radps, walker.single_support_s, double_support_s)

    def longest_step_m(width_m: float, double_support_s: float) -> float:
        """The l that solves (along·l)² + (across·w)² = lean²."""
        along, across = shares(double_support_s)
        return math.sqrt(max(0.0, lean_m**2 - (across * width_m) ** 2)) / along

    short = SHORTEST_DOUBLE_SUPPORT_S
    along, across = shares(short)
    width = math.sqrt(lean_m**2 - (along * length) ** 2) / across
    double_support = short
    # Even the narrowest stance leans too far. The slowest cadence gives the longest step; then bisection finds the
    # shortest double support that still allows it.
    if width < walker.narrowest_m:
        width = walker.narrowest_m
        slowest_hz = max(walker.cadence_hz[0], 0.1)
        double_support = max(short, 1 / slowest_hz - walker.single_support_s)
        length = free_length = min(length, longest_step_m(width, double_support))
        for _ in range(20 if length else 0):
            middle = (short + double_support) / 2
            if longest_step_m(width, middle) >= length:
                double_support = middle
            else:
                short = middle
    fastest_hz = min(walker.cadence_hz[1], 1 / (walker.single_support_s + double_support))
    speed = min(free_length * min(walker.nominal_cadence_hz, fastest_hz), length * fastest_hz)
    return Gait(speed, length, width, double_support)
