"""A sole that rolls from heel to toe moves its centre, though nothing slides or sinks.

The point under the centre of pressure r is the one at rest, so the centre moves at −ω × R·r. A learned
policy lifts the centre by 30 mm before the toe leaves. Taken for the base falling, that is enough to run
the estimate away.
"""

import math
from typing import Any

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import cross, norm, put, rotate, take
from surefoot.core.units import Array, Vec2
from surefoot.guard.state.filter_bank import ROLL, ROLL_WALK, TOUCHING_SHARE

PIVOT_SIGMA_M = 0.01
PIVOT_MEMORY_S = 0.1
"""How far the true pivot is from the measured centre of pressure, and how long such an error lasts."""


@lean_kernel
def follow_roll(
    frames: Any, site_xmat: Array, cvel: Array, wrenches: Array, half_m: Vec2, weight_n: float, given: Array
) -> None:
    """Write each sole's rolling velocity, and its random walk, into `given`.

    `frames` has each sole's site, then each one's link. `half_m` is half the sole's length and width.
    """
    for foot in range(2):
        wrench = wrenches[foot]
        turning = take(cvel[frames[1, foot]], 0)
        x = y = walk = 0.0
        if wrench[2] > TOUCHING_SHARE * weight_n and math.isfinite(wrench[3] + wrench[4]):
            x = min(max(-wrench[4] / wrench[2], -half_m[0]), half_m[0])
            y = min(max(wrench[3] / wrench[2], -half_m[1]), half_m[1])
            walk = PIVOT_SIGMA_M * norm(turning) * math.sqrt(PIVOT_MEMORY_S)
        put(given[foot], ROLL, cross(rotate(site_xmat[frames[0, foot]], (x, y, 0.0)), turning))
        given[foot, ROLL_WALK] = walk
