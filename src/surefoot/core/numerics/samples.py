"""The mean of a few samples. NumPy's reductions cost more to enter than this costs in all."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array


def stacked(rows: Sequence[Array], width: int) -> Array | None:
    """The rows as one table. None unless there are rows, and each is `width` numbers."""
    try:
        table = np.array(rows, dtype=float)
    except (TypeError, ValueError):
        return None
    return table if table.shape[1:] == (width,) else None


@kernel
def mean_and_peak(table: Array) -> tuple[Array, float]:
    """The mean row, and the largest size of any entry, which is inf if one is NaN."""
    mean = np.zeros(table.shape[1])
    peak = 0.0
    for row in table:
        for column in range(len(row)):
            mean[column] += row[column]
            peak = math.inf if math.isnan(row[column]) else max(peak, abs(row[column]))
    for column in range(len(mean)):
        mean[column] /= len(table)
    return mean, peak
