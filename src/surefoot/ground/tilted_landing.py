"""A sole that lands tilted drives one corner into soil before the rest of it touches."""

import math

import numpy as np

from surefoot.core.units import Array, Vec2
from surefoot.ground.contact_point import rotated
from surefoot.ground.sole_rows import QW, QZ, ROLL_Z


def corner_travel_m(first: Array, last: Array, sole_m: Vec2) -> float:
    """How much of the sinkage between two rows is the leading corner's alone. The last row lies on the ground.

    On a floor the sole turns about that corner, and the roll accounts for all of its lead. In soil the
    corner digs in instead, which would make the ground seem softer than it is.
    """
    w, x, y, z = first[QW : QZ + 1].tolist()
    w_last, x_last, y_last, z_last = last[QW : QZ + 1].tolist()
    along, across, _ = rotated(w, -x, -y, -z, *rotated(w_last, x_last, y_last, z_last, 0.0, 0.0, 1.0))
    lead_m = (sole_m[0] * abs(along) + sole_m[1] * abs(across)) / 2
    travel_m = lead_m - float(last[ROLL_Z] - first[ROLL_Z])
    return travel_m if 0.0 < travel_m < math.inf else 0.0


def without(travel_m: float, sinkage_m: Array, force_n: Array) -> Array:
    """The corner digs in as the load comes on, and so after any canopy has been pressed down."""
    borne = np.maximum.accumulate(np.maximum(force_n, 0.0))
    levelled: Array = sinkage_m - travel_m * np.minimum(borne / (0.5 * borne[-1]), 1.0)
    return levelled
