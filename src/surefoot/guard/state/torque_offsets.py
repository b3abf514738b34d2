"""Zeroes a leg's joint torques while its foot is in the air.

Near a straight knee, 1 N·m of offset reads as 25 N under the foot. That is enough to hide a lift-off, or to
make the end of a swing look like soft ground.
"""

import math
from typing import Any

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import norm, take
from surefoot.core.units import Array

CLEAR_M = 0.02
SWINGING_MPS = 0.1
"""A foot is in the air when it is `CLEAR_M` above the other, moves this fast, and bears little."""
LIGHT_SHARE = 0.25
MEMORY_S = 2.0
"""The offsets are averaged over this much swing, so that a brush with the grass counts for little."""
MOST_BIASES = 4.0
"""No offset is taken to be more than this many times the description's `bias_nm`."""


@lean_kernel
def in_the_air(above_m: float, velocity_mps: Array, wrench: Array, weight_n: float) -> bool:
    light = abs(wrench[2]) < LIGHT_SHARE * weight_n
    return above_m > CLEAR_M and norm(take(velocity_mps, 0)) > SWINGING_MPS and light


@lean_kernel
def learn_offsets(leg: Any, unexplained_nm: Array, share: float, most_nm: float, offsets_nm: Array) -> None:
    """Move each offset by a `share` of the torque that is unexplained with the present offsets taken off."""
    for joint in leg:
        error = min(max(unexplained_nm[joint], -4.0 * most_nm), 4.0 * most_nm)
        if not math.isnan(error):
            offsets_nm[joint] = min(max(offsets_nm[joint] + share * error, -most_nm), most_nm)
