"""How far the centre of pressure may move before the sole tilts into the ground."""

import math


def tilt_stiffness(k_n_per_m: float, span_m: float) -> float:
    """k_θ = k·L²/12, in N·m/rad, of a sole that spans L on a bed of springs with total stiffness k."""
    return k_n_per_m * span_m**2 / 12


def authority_from_stiffness(k_n_per_m: float, span_m: float, load_n: float, tilt_rad: float) -> float:
    """The offset Δx from the sole's centre at which it tilts by θ under load F. Zero for unknown ground.

    Δx = k_θ·θ/F while the whole sole bears, which is within L/6. Beyond, the far edge lifts, and
    Δx = L/2 − √(2·F·L/(k·θ))/3.
    """
    if not (k_n_per_m > 0 and load_n > 0):
        return 0.0
    linear = tilt_stiffness(k_n_per_m, span_m) * tilt_rad / load_n
    if linear <= span_m / 6:
        return linear
    return span_m / 2 - math.sqrt(2 * load_n * span_m / (k_n_per_m * tilt_rad)) / 3
