"""What each way of falling does. The figures are from simulated falls of `porter`."""

import math
from dataclasses import dataclass

from surefoot.core.records.people import FallMode

CARRY = 2.5
"""The head lands this many times as far from the feet as the capture point is at the alarm."""
LEAST_REACH = 0.5
HALF_WIDTH = 0.25
"""Half the footprint's width. Like `LEAST_REACH`, the shortest footprint, it is a share of the topple reach."""
BACKWARD_RAD = math.radians(120)
ARMS_BUSY = 1.2
"""The factor on the head's risk without the arms."""


@dataclass(frozen=True, slots=True)
class Manoeuvre:
    mode: FallMode
    nearest_rad: float
    farthest_rad: float
    """It is open to a fall between these two angles from the heading, to either side."""
    reach: float
    """How much farther than a crouch it lands, in topple reaches."""
    energy: float
    """The share of the fall's energy that the drives leave to the pads, at the 90th percentile."""
    head: float
    """The share of falls in which the head meets the ground over 10% faster than in a limp one."""


MODES = (
    Manoeuvre(FallMode.CROUCH, 0.0, math.nextafter(BACKWARD_RAD, 0.0), 0.0, 0.45, 0.07),
    Manoeuvre(FallMode.CROUCH, BACKWARD_RAD, math.pi, 0.0, 0.52, 0.04),
    Manoeuvre(FallMode.FOREARMS, 0.0, math.radians(60), 0.13, 0.26, 0.03),
    Manoeuvre(FallMode.SIDE, math.radians(60), BACKWARD_RAD, 0.06, 0.51, 0.01),
    Manoeuvre(FallMode.SIT, BACKWARD_RAD, math.pi, -0.06, 0.49, 0.04),
)
