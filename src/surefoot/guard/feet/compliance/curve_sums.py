"""Kernels of `LoadingCurve`. A fit in NumPy would cost the tick that makes a patch a millisecond."""

import math

import numpy as np

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.numerics.vectors import dot, take
from surefoot.core.units import Array

TIME, SINKAGE, FORCE = range(3)
"""The rows of a curve."""


@lean_kernel
def first_at_least(values: Array, level: float) -> int:
    """The index of the first value at or above the level, or zero if there is none."""
    for index in range(len(values)):
        if values[index] >= level:
            return index
    return 0


@kernel
def smoothed(curve: Array, span_s: float) -> tuple[Array, float]:
    """The running mean over as many samples as the last `span_s` holds, and its deepest sinkage."""
    size = curve.shape[1]
    count = 0
    for t_s in curve[TIME]:
        count += t_s > curve[TIME, -1] - span_s
    count = max(1, min(count, size // 2))
    means = np.empty((3, size - count + 1))
    for row in range(3):
        ahead = behind = 0.0
        for index in range(size):
            ahead += curve[row, index]
            if index >= count - 1:
                means[row, index - count + 1] = (ahead - behind) / count
                behind += curve[row, index - count + 1]
    deepest_m = means[SINKAGE, 0]
    for sinkage_m in means[SINKAGE]:
        deepest_m = max(deepest_m, sinkage_m)
    return means, deepest_m


@kernel
def viscous_fit(curve: Array, end: int, deepest_m: float) -> tuple[float, float]:
    """The damping c and its σ, by least squares over the first `end` samples:

        ∫F dt = k₁·∫s dt + k₂·∫s²/deepest dt + c·Δs

    F is the force and s the sinkage. Each of `rows` holds the three terms and then ∫F, by the trapezoid rule.
    """
    t = curve[TIME]
    s = curve[SINKAGE]
    force = curve[FORCE]
    rows = np.zeros((end, 4))
    sums = np.zeros((4, 4))
    for i in range(1, end):
        half_step_s = (t[i] - t[i - 1]) / 2
        rows[i, 0] = rows[i - 1, 0] + (s[i] + s[i - 1]) * half_step_s
        rows[i, 1] = rows[i - 1, 1] + (s[i] ** 2 + s[i - 1] ** 2) * half_step_s / deepest_m
        rows[i, 2] = s[i] - s[0]
        rows[i, 3] = rows[i - 1, 3] + (force[i] + force[i - 1]) * half_step_s
        for j in range(3):
            for k in range(4):
                sums[j, k] += rows[i, j] * rows[i, k]
    for j in range(3):
        # A slight ridge keeps the normal equations solvable.
        sums[j, j] += 1e-9 * sums[j, j] + 1e-30
    for j in range(3):
        # Gaussian elimination.
        for below in range(j + 1, 3):
            factor = sums[below, j] / sums[j, j]
            for k in range(4):
                sums[below, k] -= factor * sums[j, k]
    damping = sums[2, 3] / sums[2, 2]
    stiffening = (sums[1, 3] - sums[1, 2] * damping) / sums[1, 1]
    fit = ((sums[0, 3] - sums[0, 1] * stiffening - sums[0, 2] * damping) / sums[0, 0], stiffening, damping)
    squares = 0.0
    for i in range(1, end):
        squares += (rows[i, 3] - dot(fit, take(rows[i], 0))) ** 2
    # After the elimination, the last pivot is the reciprocal of c's entry in the inverse.
    return damping, math.sqrt(abs(squares / sums[2, 2]))


@lean_kernel
def _speed(curve: Array, lag: int, first: int) -> tuple[float, float]:
    """Over `lag` samples from the `first`: the middle time, and the mean speed."""
    t = curve[TIME]
    s = curve[SINKAGE]
    last = first + lag
    return (t[last] + t[first]) / 2, (s[last] - s[first]) / (t[last] - t[first])


@lean_kernel
def static_peak(curve: Array, lag: int, c_ns_per_m: float, from_m: float) -> tuple[float, float]:
    """The largest static force F − c·ṡ at a sinkage of `from_m` or more, and the viscous force c·ṡ there.

    The speed ṡ is interpolated between spans of `lag` samples. The viscous part is capped at 30% of the force.
    """
    size = curve.shape[1]
    span = 0
    best_n = 0.0
    best_viscous_n = 0.0
    found = False
    for index in range(size):
        t_s = curve[TIME, index]
        force_n = curve[FORCE, index]
        viscous_n = 0.0
        if c_ns_per_m > 0 and size > 2:
            while span + 1 < size - lag and _speed(curve, lag, span + 1)[0] <= t_s:
                span += 1
            before_s, speed = _speed(curve, lag, span)
            if before_s < t_s and span + 1 < size - lag:
                after_s, then = _speed(curve, lag, span + 1)
                speed += (then - speed) / (after_s - before_s) * (t_s - before_s)
            viscous_n = min(c_ns_per_m * max(speed, 0.0), 0.3 * force_n)
        deep = curve[SINKAGE, index] >= from_m
        if index == 0 or (deep and (not found or force_n - viscous_n > best_n)):
            best_n = force_n - viscous_n
            best_viscous_n = viscous_n
            found = deep
    return best_n, best_viscous_n


@lean_kernel
def farthest_under_chord(curve: Array, end: int, depth_m: float, load_n: float) -> int:
    """The index, before `end`, of the point farthest under the straight line from the origin to (depth, load)."""
    corner = 0
    most = -math.inf
    for index in range(end):
        under = curve[SINKAGE, index] / depth_m - curve[FORCE, index] / load_n
        if under > most:
            corner = index
            most = under
    return corner
