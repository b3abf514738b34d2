"""The world's grid: cell (i, j) spans i·size to (i + 1)·size in x, and likewise in y."""

import math

import numpy as np
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import kernel


def cells_under(
    x: float, y: float, heading_rad: float, length_m: float, width_m: float, cell_m: float
) -> tuple[tuple[int, int], ...]:
    """The cells whose centres lie under a sole. None where its pose is not known."""
    if not abs(x) + abs(y) + abs(heading_rad) < 1e8:
        return ()
    return tuple(map(tuple, cells_in_rectangle(x, y, heading_rad, length_m, width_m, cell_m).tolist()))


@kernel
def cells_in_rectangle(
    x: float, y: float, heading_rad: float, length_m: float, width_m: float, cell_m: float
) -> NDArray[np.int64]:
    cos = math.cos(heading_rad)
    sin = math.sin(heading_rad)
    span = int(math.hypot(length_m, width_m) / 2 / cell_m) + 1
    found = np.zeros(((2 * span + 1) ** 2, 2), np.int64)
    count = 0
    for i in range(math.floor(x / cell_m) - span, math.floor(x / cell_m) + span + 1):
        for j in range(math.floor(y / cell_m) - span, math.floor(y / cell_m) + span + 1):
            dx = (i + 0.5) * cell_m - x
            dy = (j + 0.5) * cell_m - y
            if abs(dx * cos + dy * sin) <= length_m / 2 and abs(dy * cos - dx * sin) <= width_m / 2:
                found[count, 0] = i
                found[count, 1] = j
                count += 1
    return found[:count]
