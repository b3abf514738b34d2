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


def zero_ns_of(first_ns: int) -> int:
    """Where the times that are shown start: at the log's own zero, unless its clock counts from long before."""
    return first_ns - first_ns % NS_PER_S if abs(first_ns) > 10_000 * NS_PER_S else 0


def told_apart(first: float, second: float, decimals: int = 2) -> tuple[str, str]:
    """Both as text, with as many more decimals as it takes to show that they differ."""
    places = next((n for n in range(decimals, decimals + 5) if round(first, n) != round(second, n)), decimals)
    return f"{first:.{places}f}", f"{second:.{places}f}"
