"""A named bound: what one rule allows. `Limits` is the intersection of all of them."""

import math
from dataclasses import dataclass

from surefoot.core.numerics.quick import quick
from surefoot.core.units import Vec2

NO_BAND = (0.0, math.inf)


@quick
@dataclass(frozen=True, slots=True)
class Bound:
    """A field left at its default restricts nothing. NaN restricts fully."""

    name: str
    speed_mps: float = math.inf
    """In every direction; the next three restrict one direction each."""
    forward_mps: float = math.inf
    backward_mps: float = math.inf
    sideways_mps: float = math.inf
    yaw_radps: float = math.inf
    acceleration_mps2: float = math.inf
    step_length_m: float = math.inf
    step_width_m: float = math.inf
    mu: float = math.inf
    liftoff_mps: float = math.inf
    hold_mps: float = math.inf
    """A stop leaves this as it is, since holding its place is how a drifting robot keeps one."""
    swing_clearance_m: float = 0.0
    double_support_s: float = 0.0
    cadence_hz: Vec2 = NO_BAND
    cop_m: tuple[Vec2, Vec2] = ((math.inf, math.inf), (math.inf, math.inf))
    """For each foot, how far the centre of pressure may go from the sole's centre: along, then across."""
    cop_margin_m: float = 0.0
    """Taken off the intersection of every `cop_m`."""
    stop: bool = False
    probe: bool = False
    set_down: bool = False
    identify_again: bool = False
    runaway: bool = False
    reason: str = ""
    """One sentence for the operator, where the name does not say enough."""
