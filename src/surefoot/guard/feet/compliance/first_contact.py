"""Where the sole first met resistance, which is well before the force says "contact"."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array

MAD_TO_SIGMA = 1.4826
"""The σ of a normal distribution over its median absolute deviation."""
LOW_SWING_M = 0.015
"""A foot that rises less than this may never have left the grass or the mud."""


@dataclass(frozen=True, slots=True)
class SwingForce:
    """What the normal force reads with the foot in the air."""

    zero_n: float
    sigma_n: float
    is_sure: bool = False
    """It was read with the foot well clear of the ground."""


def quick_median(values: Array) -> float:
    """The median, or the upper of the middle two. It costs a tenth of NumPy's."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def swing_force(force_n: Array, height_m: Array, floor: float, last: SwingForce | None) -> SwingForce:
    """The force's zero and noise, read at the top of the swing: above any canopy, and after any suction.

    A swing too low or too short to show them returns the `last`. `floor` is the least noise to assume.
    """
    known = np.isfinite(force_n)
    force = force_n[known]
    height = height_m[known]
    if len(force) < 5:
        return last or SwingForce(0.0, floor)
    top = falling = force[len(force) // 2 :]
    is_clear = False
    if (located := height[np.isfinite(height)]).size:
        is_clear = bool(located.max() - located[-1] >= LOW_SWING_M)
        if last and not is_clear:
            return last
        high = height >= 0.7 * located.max() + 0.3 * located[-1]
        if np.count_nonzero(high) >= 5:
            top = force[high]
            falling = force[np.argmax(high) :]
    zero = quick_median(top)
    # On the way down the ground only pushes, so readings under the zero show the error of the swing.
    spread = max(quick_median(np.abs(top - zero)), quick_median(zero - falling[falling <= zero]))
    return SwingForce(zero, max(MAD_TO_SIGMA * spread, floor), is_clear)


@lean_kernel
def _mean(values: Array, first: int, end: int) -> float:
    total = 0.0
    for index in range(first, end):
        total += values[index]
    return total / (end - first)


@lean_kernel
def first_contact(force_n: Array, height_m: Array, crossing: int, sigma_n: float) -> tuple[int, float, float]:
    """The first loaded sample, the height at which the force was zero, and that height's σ.

    From the sample that crossed the contact threshold, go back until the force is lost in its noise. Then
    extend the foot of the force curve to zero, through the means of its two halves.
    """
    first = crossing
    lull_n = 0.0
    while first > 0 and not force_n[first - 1] < 2 * sigma_n:
        first -= 1
    least_n = math.inf
    for index in range(crossing, first - 1, -1):
        if force_n[index] > 2 * min(least_n, force_n[index]) + 8 * sigma_n:
            # The foot had brushed the ground before, and the force had not quite died away.
            lull_n = min(least_n, force_n[index])
            lulled = crossing
            while lulled > index and not force_n[lulled] < lull_n + 2 * sigma_n:
                lulled -= 1
            first = min(lulled + 1, crossing)
            break
        least_n = min(least_n, force_n[index])
    last = first
    risen_n = max(10 * sigma_n, 3 * (force_n[first] - lull_n))
    while last < len(force_n) and not force_n[last] - lull_n > risen_n:
        last += 1
    last = min(max(last, first + 4), len(force_n))
    half = (first + last) // 2
    if half == first:
        return first, float(height_m[first]), 0.0
    high_m = _mean(height_m, first, half)
    low_m = _mean(height_m, half, last)
    light_n = _mean(force_n, first, half) - lull_n
    heavy_n = _mean(force_n, half, last) - lull_n
    # The line through the two halves' means meets zero force this far above `high_m`.
    reach_m = (high_m - low_m) * light_n / (heavy_n - light_n) if heavy_n > light_n else math.inf
    # The contact cannot lie much above the last sample that bore no load.
    unloaded_m = float(height_m[max(first - 1, 0)])
    most_m = max(unloaded_m - high_m, 0.0) + (2 * max(high_m - low_m, 0.0) if half - first > 2 else 0.0)
    reach_m = min(max(reach_m, 0.0), most_m) if high_m > low_m else 0.0
    return first, high_m + reach_m, reach_m / 4
