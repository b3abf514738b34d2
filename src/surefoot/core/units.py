"""Array types, units and the constants that every package shares. The frames are declared in docs/frames.md."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]
"""A unit quaternion, scalar first: (w, x, y, z)."""
Polygon = tuple[Vec2, ...]
"""Corners in counter-clockwise order."""

NS_PER_S = 1_000_000_000

SIGMAS = 3.0
"""Margins and gates allow this many standard deviations. A normal error passes it, either way, 0.27% of the time."""

STRIDE_S = 0.85
"""Speed limits apply to the mean over this long, about two steps, so that sway does not count as travel."""

DEFAULT_GRAVITY_MPS2 = 9.81
"""For a command that is given neither a site nor `--gravity`. Formulas take gravity as an argument."""


def to_ns(seconds: float) -> int:
    return round(seconds * NS_PER_S)
