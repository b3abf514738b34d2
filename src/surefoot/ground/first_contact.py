"""Where the sole first met resistance, which is well before the force says "contact"."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.units import Array

MAD_TO_SIGMA = 1.4826
LOW_SWING_M = 0.015


@dataclass(frozen=True, slots=True)
class SwingForce:
    """What the normal force reads with the foot in the air."""

    zero_n: float
    sigma_n: float


def middle(values: Array) -> float:
    """The median, or the upper of the middle two. It costs a tenth of NumPy's."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def swing_force(force_n: Array, height_m: Array, floor: float, last: SwingForce | None) -> SwingForce:
    """Read at the top of the swing, above any canopy and after any suction. A low swing leaves the `last`.

    `floor` is the least noise that the force is taken to have.
    """
    known = np.isfinite(force_n)
    force, height = force_n[known], height_m[known]
    if len(force) < 5:
        return last or SwingForce(0.0, floor)
    top = falling = force[len(force) // 2 :]
    if (located := height[np.isfinite(height)]).size:
        if last and located.max() - located[-1] < LOW_SWING_M:
            return last
        high = height >= 0.7 * located.max() + 0.3 * located[-1]
        if np.count_nonzero(high) >= 5:
            top, falling = force[high], force[np.argmax(high) :]
    zero = middle(top)
    # On the way down the ground only pushes, so readings under the zero show the error of the swing.
    spread = max(middle(np.abs(top - zero)), middle(zero - falling[falling <= zero]))
    return SwingForce(zero, max(MAD_TO_SIGMA * spread, floor))


def first_contact(force_n: Array, height_m: Array, crossing: int, sigma_n: float) -> tuple[int, float, float]:
    """The first loaded sample, the height at which the force was zero, and that height's σ.

    From the sample that crossed the contact threshold, go back until the force is lost in its noise. Then
    extend the foot of the force curve to zero, through the means of its two halves.
    """
    quiet = np.flatnonzero(force_n[:crossing] < 2 * sigma_n)
    first = int(quiet[-1]) + 1 if quiet.size else 0
    back = force_n[first : crossing + 1][::-1]
    if (bump := np.flatnonzero(back > 2 * np.minimum.accumulate(back) + 8 * sigma_n)).size:
        # The foot had brushed the ground before, and the force had not quite died away.
        lull_n = back[: bump[0]].min()
        first = min(crossing + 1 - int(np.argmax(back < lull_n + 2 * sigma_n)), crossing)
        force_n = force_n - lull_n
    over = np.flatnonzero(force_n[first:] > max(10 * sigma_n, 3 * force_n[first]))
    last = min(max(first + int(over[0]) if over.size else len(force_n), first + 4), len(force_n))
    half = (first + last) // 2
    if half == first:
        return first, float(height_m[first]), 0.0
    high, low = float(height_m[first:half].mean()), float(height_m[half:last].mean())
    light, heavy = float(force_n[first:half].mean()), float(force_n[half:last].mean())
    reach = (high - low) * light / (heavy - light) if heavy > light else np.inf
    # The contact cannot lie much above the last sample that bore no load.
    unloaded = float(height_m[max(first - 1, 0)])
    most = max(unloaded - high, 0.0) + (2 * max(high - low, 0.0) if half - first > 2 else 0.0)
    reach = min(max(reach, 0.0), most) if high > low else 0.0
    return first, high + reach, reach / 4
