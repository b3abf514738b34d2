"""From counters to ranges: find the nearest peak, and take the range walk out of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import convolve1d, maximum_filter1d

from surefoot.core.errors import InputError
from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Array, Flags
from surefoot.guard.physics.lidar_scan import Scan, report
from surefoot.sim.devices.lidar.geiger import SATURATED_SHARE, walk_sigmas
from surefoot.sim.devices.lidar.likelihood import (
    DETECTION_SIGMAS,
    TINY,
    Shape,
    covariance,
    excess_sigmas,
    range_sigma_m,
)

_REFINEMENTS = 6


@dataclass(frozen=True, slots=True)
class RangedFrame:
    """The scan, and what a designer may want to see behind it."""

    scan: Scan
    found: Flags
    saturated: Flags
    uncorrected_m: Array
    """The mean stamp of the peak, with its walk left in. NaN without a peak."""


def range_histograms(receiver: Receiver, counts: ArrayLike, pulses: ArrayLike) -> RangedFrame:
    """`counts` has a row of counters for each beam, and `pulses` says how many pulses each row took."""
    fired, pulses = np.asarray(counts, dtype=float), np.asarray(pulses, dtype=float)
    _check(receiver, fired, pulses)
    cells = pulses * receiver.cells
    armed = cells[:, None] - (fired.cumsum(axis=1) - fired)
    shape = Shape.of(receiver)
    peak, found, background = _nearest_peak(shape, fired, armed)

    early = fired[:, : max(int(receiver.min_range_m / receiver.bin_m), 1)].sum(axis=1)
    blinded = (early > SATURATED_SHARE * cells) | (fired.max(axis=1) >= receiver.ceiling)

    first_bin = peak - shape.reach
    bins = first_bin[:, None] + np.arange(2 * shape.reach + 1)
    exists = (bins >= 0) & (bins < receiver.bins)
    rows, columns = np.arange(len(fired))[:, None], bins.clip(0, receiver.bins - 1).astype(int)
    fired, armed = fired[rows, columns] * exists, armed[rows, columns] * exists

    share = fired.sum(axis=1) / np.maximum(armed.max(axis=1), 1.0)
    echo = np.maximum(fired + armed * np.expm1(-background)[:, None], 0.0) + TINY
    mean_stamp = (echo * (bins + 0.5)).sum(axis=1) / echo.sum(axis=1)
    # The fired count gives the load, μ = −ln(1 − share), and the load gives the walk.
    load = np.maximum(-np.log1p(-np.minimum(share, 0.999)) - background * exists.sum(axis=1), 1e-6)
    time = mean_stamp + shape.sigma * walk_sigmas(load)
    time, variance = _refine(shape, first_bin, fired, armed, background, time, load)

    saturated = blinded | (found & (share > SATURATED_SHARE))
    scan = report(
        receiver, time * receiver.bin_m, range_sigma_m(receiver, variance, pulses), found, saturated
    )
    return RangedFrame(scan, found, saturated, np.where(found, mean_stamp * receiver.bin_m, np.nan))


def _check(receiver: Receiver, fired: Array, pulses: Array) -> None:
    if pulses.ndim != 1 or fired.shape != (len(pulses), receiver.bins):
        cause = f"counts of shape {fired.shape} do not go with pulses of shape {pulses.shape}"
        raise InputError(cause, f"Give {receiver.bins} counts and one number of pulses for each beam.")
    if not (
        (fired >= 0).all() and (pulses >= 1).all() and (fired.sum(axis=1) <= pulses * receiver.cells).all()
    ):
        cause = "a count is negative or not a number, or a beam has more stamps than its cells could give"
        raise InputError(cause, "Clear the counters before each frame, and give the pulses that each took.")


def _nearest_peak(shape: Shape, fired: Array, armed: Array) -> tuple[Array, Flags, Array]:
    """Its bin, whether there is one, and the background β. The nearest echo is the one to stop for."""
    box = np.ones(2 * shape.core + 1)
    core_fired, core_armed = (convolve1d(x, box, axis=1, mode="constant") for x in (fired, armed))
    other_fired, other_armed = (
        fired.sum(axis=1)[:, None] - core_fired,
        armed.sum(axis=1)[:, None] - core_armed,
    )
    sigmas = excess_sigmas(core_fired, core_armed, other_fired, other_armed)

    loud = sigmas >= np.clip(sigmas.max(axis=1, keepdims=True), TINY, DETECTION_SIGMAS)
    quiet = ~maximum_filter1d(loud, 2 * shape.core + 3, axis=1)
    quiet_fired, quiet_armed = ((x * quiet).sum(axis=1, keepdims=True) for x in (fired, armed))
    sigmas = excess_sigmas(*np.broadcast_arrays(core_fired, core_armed, quiet_fired, quiet_armed))

    detected = sigmas > DETECTION_SIGMAS
    after = np.arange(fired.shape[1]) - detected.argmax(axis=1)[:, None]
    peak = (sigmas * ((after >= 0) & (after <= shape.reach))).argmax(axis=1)
    background = -np.log1p(-(quiet_fired + 0.5) / (quiet_armed + 1.0))
    return peak.astype(float), np.asarray(detected.any(axis=1)), background[:, 0]


def _refine(
    shape: Shape, first_bin: Array, fired: Array, armed: Array, background: Array, time: Array, load: Array
) -> tuple[Array, Array]:
    """The likeliest time and its variance, by Fisher scoring.

    This is the same correction made bin by bin: each count is weighed against the cells not yet fired.
    """
    for _ in range(_REFINEMENTS):
        by_load, slope = shape.shares(first_bin, time)
        by_time = load[:, None] * slope
        rate = background[:, None] + load[:, None] * by_load
        score = fired / -np.expm1(-rate) - armed
        time_score, load_score = (score * by_time).sum(axis=1), (score * by_load).sum(axis=1)
        variance, mixed, load_variance = covariance(armed, rate, by_time, by_load)
        time = time + np.clip(variance * time_score + mixed * load_score, -shape.sigma, shape.sigma)
        load = load + np.clip(mixed * time_score + load_variance * load_score, -0.5 * load, load)
    return time, variance
