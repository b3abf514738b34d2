"""Whether a reading that repeats comes from a sensor at rest, or from one that has died.

A live sensor whose noise σ is larger than its resolution q gives the same value twice with a chance of about

    p = q / (2·√π·σ)

and all its channels repeat together with the product of theirs. Both σ and q are read from the readings just before
the hold. A coarse or a computed signal shows no such noise, so it may rest for as long as nothing says it has moved.
"""

import math

import numpy as np

from surefoot.core.units import NS_PER_S, Array

NOISE_ROWS = 32
"""How many readings before a hold show the sensor's noise."""
FEWEST_NOISE_ROWS = 10
FROZEN_CHANCE = 1e-7
"""A hold that a live sensor would show less often than this is a fault."""
SUSPECT_CHANCE = 0.01
"""A sensor that repeats itself less often than this is noisy, so a repeat or an exact zero is no reading."""
MOVED_S = 0.12
"""A hold is a fault too once it has lasted through this much motion that the sensor must have felt."""
FILLER_SAMPLES = 3
FILLER_WINDOW_S = 0.25
"""This many zero rows within this time fail a stream. Fewer are only left out."""
AXIS_HELD_S = 0.1
"""One channel of a live sensor must hold for this long before it is called dead."""
FAR_FROM_ZERO = 0.1
"""In rad or m. Joints or a pose cannot get from here to all zeros in one sample."""
UNLOADED_SHARE = 0.04
LOADED_SHARE = 0.25
"""Of the robot's weight. A foot may read zero below the first, and cannot get there at once from the second."""

_ROUGH_SHARE = 0.4
_JITTER_SHARE = 0.25
_DITHER_STEPS = 2.0
"""A resting sensor that flickers between neighbouring values shows a σ under this many steps of its resolution."""
_SUDDEN_STEPS = 20.0
_SIGMA_PER_MEDIAN_BEND = 1.0 / (0.6745 * math.sqrt(6.0))
"""The second difference of white noise has a σ of √6 times the noise's, and a median size of 0.6745 of that."""


def repeat_chances(rows: Array) -> Array:
    """For each column of these consecutive readings, the chance that a live sensor repeats it once."""
    if len(rows) < FEWEST_NOISE_ROWS:
        return np.ones(rows.shape[1])
    rows = np.nan_to_num(rows[-NOISE_ROWS:], posinf=0.0, neginf=0.0)
    with np.errstate(all="ignore"):
        bends = np.diff(rows, 2, axis=0)
        sizes = np.abs(bends)
        # The noise of a joint's angle fades as it slows down, so the latest readings have a veto.
        typical = np.minimum(np.median(sizes, axis=0), 2.0 * np.median(sizes[-8:], axis=0))
        sigma = _SIGMA_PER_MEDIAN_BEND * typical
        # Differences of quantised values lie whole steps apart, give or take single precision's rounding.
        rounding = 1e-6 * np.abs(rows).max(axis=0)
        spacings = np.diff(np.sort(bends, axis=0), axis=0)
        resolution = np.where(spacings > rounding, spacings, np.inf).min(axis=0)
        jerks = np.diff(bends, axis=0)
        is_rough = (jerks[1:] * jerks[:-1] < 0).mean(axis=0) >= _ROUGH_SHARE
        chances = resolution / (2.0 * math.sqrt(math.pi) * sigma)
        steps = np.diff(rows, axis=0)
        chances = np.maximum(chances, (steps == 0).mean(axis=0))
        # An encoder is rough while it turns, and may still slow down to a true rest.
        jitters = (steps[1:] * steps[:-1] < 0)[-16:].mean(axis=0) >= _JITTER_SHARE
        halts_at_speed = np.abs(steps[-1]) > _SUDDEN_STEPS * resolution
        is_noisy = is_rough & (sigma > _DITHER_STEPS * resolution) & (jitters | halts_at_speed)
        return np.where(is_noisy, chances, 1.0)


def rate_hz(intervals_ns: Array) -> Array:
    """Of each row of consecutive intervals. The longest is left out, since one hiccup is no rate."""
    count = intervals_ns.shape[-1]
    rates: Array = (count - 1) * NS_PER_S / (intervals_ns.sum(axis=-1) - intervals_ns.max(axis=-1))
    return rates


def is_frozen(chance: float, repeats: float, moved_s: float = 0.0) -> bool:
    """`chance` is that of one repeat, and `repeats` how many readings in a row should have been new."""
    return bool(chance ** max(repeats, 0.0) < FROZEN_CHANCE or moved_s >= MOVED_S)


def may_rest_unloaded(reading: Array, weight_n: float) -> bool:
    """Whether a foot's wrench is what a coarse or dead-banded sensor holds in the air: little, on one axis."""
    values = np.nan_to_num(reading)
    return int(np.count_nonzero(values)) <= 1 and float(np.abs(values).max()) < 2 * UNLOADED_SHARE * weight_n
