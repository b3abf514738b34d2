"""What a foot bears under the robot, where no description says."""

import numpy as np

from surefoot.core.units import Array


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
