"""What a foot's normal force reads in the air and under the robot, where no description says."""

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.feet.compliance.first_contact import MAD_TO_SIGMA


def unloaded_level(force_n: Array) -> float:
    """The reading in swing: a cluster far below the loaded ones. Zero if there is none."""
    high = float(np.quantile(force_n, 0.995))
    low = force_n[force_n < 0.2 * high]
    if len(low) < 5:
        return 0.0
    level = float(np.median(low))
    return level if np.mean(np.abs(low - level) < 0.02 * high) >= 0.4 else 0.0


def bears_load(force_n: Array) -> bool:
    """Whether the force is ever more than its own noise."""
    noise = MAD_TO_SIGMA * float(np.median(np.abs(np.diff(force_n)))) / np.sqrt(2)
    return float(np.quantile(force_n, 0.999)) > max(8 * noise, 5.0)


def is_flipped(force_n: Array) -> bool:
    """Whether the foot pulls far harder than it ever pushes."""
    low, high = np.quantile(force_n, (0.02, 0.98))
    return bears_load(-force_n) and bool(-low > 3 * max(high, 0.0))


def borne_weight(own_n: Array, other_n: Array | None) -> float:
    """The weight, from both feet together or else from the top of what one bears."""
    top = float(np.quantile(own_n, 0.999))
    alone = float(np.quantile(own_n[own_n >= 0.2 * top], 0.9))
    if other_n is None:
        return alone
    together = own_n + other_n
    together = together[together > 0.2 * top]
    # A foot that never stood alone has borne only half. One that hopped has borne more than all.
    return max(float(np.median(together)), 0.8 * alone) if together.size else alone
