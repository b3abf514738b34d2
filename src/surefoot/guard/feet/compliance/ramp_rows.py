"""Kernels that check the rows of a loading ramp before it is fitted."""

import math

import numpy as np

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.units import Array
from surefoot.guard.feet.sole_rows import COP_X, DISPUTED, FZ, QW, QZ, REFERENCE, SIGMA_Z, WIDTH, T, Z


@lean_kernel
def tally(ramp: Array, end_m: float) -> tuple[int, int, bool]:
    """Count the rows that have a height, and those disputed.

    The third value is whether the centre of pressure is beyond `end_m`, on the toe or the heel, for the whole
    second half of the ramp.
    """
    located = 0
    disputed = 0
    on_an_end = True
    for index in range(len(ramp)):
        located += math.isfinite(ramp[index, Z])
        disputed += ramp[index, DISPUTED] != 0.0
        on_an_end &= index < len(ramp) // 2 or abs(ramp[index, COP_X]) > end_m
    return located, disputed, on_an_end


@kernel
def usable(approach: Array, ramp: Array, touchdown_s: float) -> tuple[Array, int, float]:
    """The rows with force and height, how many are before touchdown, and the longest gap from there to the end."""
    rows = np.zeros((len(approach) + len(ramp), WIDTH))
    count = 0
    crossing = 0
    for index in range(len(rows)):
        row = approach[index] if index < len(approach) else ramp[index - len(approach)]
        if math.isfinite(row[FZ] + row[Z]):
            for column in range(WIDTH):
                rows[count, column] = row[column]
            count += 1
            crossing += row[T] < touchdown_s
    gap_s = ramp[-1, T] - rows[count - 1, T] if count else math.inf
    for index in range(max(crossing, 1), count):
        gap_s = max(gap_s, rows[index, T] - rows[index - 1, T])
    return rows[:count], crossing, gap_s


@lean_kernel
def height_sigma(rows: Array) -> float:
    """The σ of the change in height over the rows: each reference's error, and any roll that was not taken out."""
    variance = rows[-1, SIGMA_Z] ** 2
    for index in range(1, len(rows)):
        # What came before touchdown rested on the other foot, and its σ is that of an older stance.
        if rows[index - 1, REFERENCE] != rows[index, REFERENCE] > rows[0, T] + 0.5:
            variance += rows[index - 1, SIGMA_Z] ** 2
    # Without a centre of pressure, rolling by θ = 2·acos|q₀·q₁| may have moved the height by 40 mm for each radian.
    if math.isnan(rows[-1, COP_X]):
        cosine = 0.0
        for part in range(QW, QZ + 1):
            cosine += rows[0, part] * rows[-1, part]
        variance += (0.04 * 2 * math.acos(abs(cosine))) ** 2 if abs(cosine) < 1 else 0.0
    return math.sqrt(variance)


@lean_kernel
def pressure_offset(rows: Array) -> float:
    """The centre of pressure along the sole, weighted by the square of the load so that full load counts most."""
    moment = total = 0.0
    for row in rows:
        if math.isfinite(row[COP_X]):
            moment += row[FZ] ** 2 * row[COP_X]
            total += row[FZ] ** 2
    return moment / total if total else 0.0
