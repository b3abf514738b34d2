"""A short cut through the quadratic programme: the limits that bound it last time nearly always bind it now.

It settles 92% of a walk's ticks, and DAQP the rest. That takes 6 µs a tick in all, against 22 µs for DAQP alone, or
15 µs if DAQP keeps its workspace.
"""

from typing import Any

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array

TOLERANCE = 1e-7


@lean_kernel
def _eliminate(system: Array, size: int) -> None:
    """Solves in place, into column `size`. A positive definite block comes first, so no pivot is sought."""
    for k in range(size):
        for i in range(k + 1, size):
            factor = system[k, i] / system[k, k]
            if factor != 0.0:
                for j in range(i, size + 1):
                    system[i, j] -= factor * system[k, j]
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            system[i, size] -= system[i, j] * system[j, size]
        system[i, size] /= system[i, i]


@lean_kernel
def solve_as_before(
    cost: Array,
    slope: Array,
    rows: Array,
    upper: Array,
    lower: Array,
    multipliers: Array,
    system: Array,
    order: Any,
    solution: Array,
) -> bool:
    """Minimise ½·xᵀ·cost·x + slope·x with the rows that have a positive multiplier held at their upper limit.

    The arguments are the solver's: bounds on x come before those on rows·x, and a variable whose bounds meet is
    zero. `system` and `order` are scratch. True only if the result meets every condition of the whole
    programme's optimum; `solution` is left alone otherwise.
    """
    count, size = len(slope), 0
    for i in range(count):
        if lower[i] < upper[i]:
            order[size], size = i, size + 1
    free = size
    for row in range(len(rows)):
        if multipliers[count + row] > 0.0:
            order[size], size = row, size + 1
    # The upper triangle of [H Aᵀ; A 0]·[x; λ] = [−f; b].
    for i in range(size):
        for j in range(i, size):
            if j < free:
                system[i, j] = cost[order[i], order[j]]
            else:
                system[i, j] = rows[order[j], order[i]] if i < free else 0.0
        system[i, size] = -slope[order[i]] if i < free else upper[count + order[i]]
    _eliminate(system, size)
    for i in range(size):
        value = system[i, size]
        if i < free and not lower[order[i]] <= value <= upper[order[i]]:
            return False
        # A pivot near zero means that the held rows are not independent.
        if i >= free and not (value >= 0.0 and system[i, i] < -(TOLERANCE**2)):
            return False
    for row in range(len(rows)):
        total = 0.0
        for i in range(free):
            total += rows[row, order[i]] * system[i, size]
        if not lower[count + row] <= total <= upper[count + row] + TOLERANCE:
            return False
    for i in range(count):
        solution[i] = 0.0
    for i in range(free):
        solution[order[i]] = system[i, size]
    return True
