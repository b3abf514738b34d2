"""What each way of falling does, as shares of a stiff topple. Measured on simulated falls of `porter`."""

import math
from dataclasses import dataclass

from surefoot.core.records.people import FallMode


@dataclass(frozen=True, slots=True)
class Manoeuvre:
    mode: FallMode
    axis_rad: float
    """The direction that it is made for, from the heading."""
    open_rad: float
    """How far from that a fall may be going."""
    steering: float
    """The share of that difference which it takes away."""
    reach: float
    carry: float
    """The head lands at `reach` topple reaches plus `carry` times the capture point's distance."""
    energy: float
    half_width: float = 0.25
    landing_s: float = 0.3
    """From first impact until the trunk is down."""


MODES = (
    Manoeuvre(FallMode.CROUCH, 0.0, math.pi, 0.0, 0.3, 1.2, 0.35),
    Manoeuvre(FallMode.FOREARMS, 0.0, math.pi / 3, 0.0, 0.5, 1.3, 0.15),
    Manoeuvre(FallMode.SIDE, math.pi / 2, math.pi / 3, 0.0, 0.3, 1.2, 0.3),
    Manoeuvre(FallMode.SIDE, -math.pi / 2, math.pi / 3, 0.0, 0.3, 1.2, 0.3),
    Manoeuvre(FallMode.SIT, math.pi, math.pi / 3, 0.0, 0.2, 1.2, 0.3),
)
