"""Generalised least squares for a rigid load, with every known error carried into its covariance.

`readings` gives the measurement model, and `rigid_wrench` the ten parameters φ. An error that several readings
share, such as the tare's, is solved for as a further unknown with a unit prior, so that averaging cannot shrink
it. Hands that squeeze a load add a wrench of their own, which is projected out.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from surefoot.core.units import Array
from surefoot.guard.payload.weighing.readings import Channels, Readings

FALSE_REFUSAL_SHARE = 0.0027
"""The share of good data that a 3σ gate refuses."""
ANY_LOAD = np.array([100.0, 10.0, 10.0, 10.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5])
"""A σ for each of the ten parameters that keeps unseen ones finite.

The inertia's is no wider than a load's can be, or it would explain a shift away as the arms' settling.
"""
FEW_READINGS = 16
"""Among this few readings a shift can hide in the total χ², so it has a test of its own."""
ANY_BIAS = 1000.0
"""A prior σ, in N or N·m, so wide that it says nothing of a channel's bias."""
ANY_SQUEEZE = np.array([300.0, 300.0, 300.0, 10.0, 10.0, 10.0])
"""The largest force and moment that one hand plausibly exerts on the other."""
# Slow errors change somewhat in the seconds that a weighing takes: these shares of their σ stay and change.
WANDER_STAYS = 0.9
WANDER_CHANGES = 0.7


@dataclass(frozen=True, slots=True)
class LoadFit:
    """The unknowns are the ten parameters, then one for each column of shared error."""

    unknowns: Array
    root: Array
    """The unknowns' covariance is root·rootᵀ."""
    residual: Array
    """n × k."""
    misfit: Array
    """Each reading's χ²."""
    chi2: float
    freedom: float
    ranks: Array
    """How many numbers each reading holds, once the squeeze is taken out."""
    shift_chi2: float
    """How much of χ² one shift of the load between two readings would explain, at most."""

    @property
    def parameters(self) -> Array:
        return self.unknowns[:10]

    @property
    def covariance(self) -> Array:
        return self.root[:10] @ self.root[:10].T

    @property
    def explained(self) -> bool:
        """Whether three χ² tests pass: the total, the worst reading and the likeliest shift.

        The false refusals of one 3σ gate are shared out among the tests, and among the readings within each.
        """
        share = FALSE_REFUSAL_SHARE / 3
        count = len(self.misfit)
        whole = self.chi2 <= scipy.special.chdtri(max(self.freedom, 1.0), share)
        each = self.misfit <= scipy.special.chdtri(np.maximum(self.ranks, 1), share / count)
        return bool(
            whole and each.all() and self.shift_chi2 <= scipy.special.chdtri(3, share / max(count - 1, 1))
        )


def free_bias(readings: Readings) -> Array:
    """Shared error for channels whose bias nobody has measured."""
    count, channels = readings.value.shape
    return np.broadcast_to(ANY_BIAS * np.eye(channels), (count, channels, channels))


def own_covariance(readings: Readings, channels: Channels) -> Array:
    """The part of each reading's error that no other reading shares."""
    wander = WANDER_CHANGES * readings.wander
    total: Array = readings.covariance + np.diag(channels.floor**2) + wander @ wander.swapaxes(1, 2)
    return total


def whitening(readings: Readings, covariance: Array) -> tuple[Array, Array]:
    """For each reading, a map W to unit noise (W·C·Wᵀ = 1) that drops whatever a squeeze can reach, and its rank."""
    white = np.linalg.inv(np.linalg.cholesky(covariance))
    ranks = np.full(len(readings), float(covariance.shape[-1]))
    if readings.squeeze.any():
        directions, sizes, _ = np.linalg.svd(white @ (readings.squeeze * ANY_SQUEEZE), full_matrices=False)
        reached = directions * (sizes > 1.0)[:, None, :]
        # Project out each direction in which a squeeze could exceed the noise.
        white = white - reached @ (reached.swapaxes(1, 2) @ white)
        ranks -= (sizes > 1.0).sum(axis=1)
    return white, ranks


def to_wrench(readings: Readings, channels: Channels) -> Array:
    """n × 6 × k maps from the channels to the wrench in the grasp frame. What is unseen maps to zero."""
    white, _ = whitening(readings, own_covariance(readings, channels))
    seen = white @ readings.sees
    back = seen.swapaxes(1, 2)
    return np.linalg.solve(back @ seen + np.diag((ANY_SQUEEZE / 2) ** -2.0), back @ white)


def unknown_columns(readings: Readings, shared: Array) -> Array:
    """What each unknown of a fit adds to each channel."""
    return np.concatenate(
        (readings.sees @ readings.regressor, shared, WANDER_STAYS * readings.wander), axis=2
    )


def fit_load(
    readings: Readings,
    channels: Channels,
    shared: Array,
    repeats: Array | None = None,
    prior: Array = ANY_LOAD,
) -> LoadFit:
    """Solve value = sees·Y·φ + shared·ν + error, with ν ~ N(0, 1) and φ ~ N(0, prior²).

    `repeats` says how many readings stand for each one's pose. Holding a pose for longer does not
    shrink its errors, so together they count once.
    """
    covariance = own_covariance(readings, channels)
    white, ranks = whitening(readings, covariance)
    if repeats is not None:
        white = white / np.sqrt(repeats)[:, None, None]
    columns = unknown_columns(readings, shared)
    width = columns.shape[2]
    scale = np.concatenate((prior, np.ones(width - 10)))
    design = columns * scale
    # In unknowns scaled by their priors, stack the whitened [A | y] on [1 | 0], which is the prior. Its QR factor [R
    # | r] gives the solution R⁻¹·r and the covariance R⁻¹·R⁻ᵀ.
    system = white @ np.concatenate((design, readings.value[:, :, None]), axis=2)
    stacked = np.vstack((system.reshape(-1, width + 1), np.eye(width, width + 1)))
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    root = np.linalg.inv(triangle[:width, :width])
    unknowns = root @ triangle[:width, width]
    residual = readings.value - design @ unknowns
    white_residual = white @ residual[:, :, None]
    misfit = (white_residual**2).sum(axis=(1, 2))
    few = len(readings) <= FEW_READINGS
    shift = _shift_chi2(system[:, :, 1:4], system[:, :, :-1] @ root, white_residual) if few else 0.0
    # An unknown whose prior says nothing uses up a degree of freedom, and adds none of its own.
    used = ((root**2).sum(axis=1) < 0.01).sum()
    chi2 = float(misfit.sum() + unknowns @ unknowns)
    freedom = ranks.sum() - used
    return LoadFit(unknowns * scale, root * scale[:, None], residual, misfit, chi2, freedom, ranks, shift)


def _shift_chi2(moment: Array, fitted: Array, residual: Array) -> float:
    """The largest score statistic sᵀ·V⁻¹·s for a step in the first moment, tried after each reading in turn.

    s is the residual summed along the first moment's columns up to the step. V is its variance, less what the fit
    has already absorbed. All three arguments are whitened.
    """

    def so_far(other: Array) -> Array:
        return np.cumsum(moment.swapaxes(1, 2) @ other, axis=0)[:-1]

    score = so_far(residual)
    absorbed = so_far(fitted)
    variance = so_far(moment) - absorbed @ absorbed.swapaxes(1, 2) + np.eye(3)
    return float((score * np.linalg.solve(variance, score)).sum(axis=(1, 2)).max(initial=0.0))


@dataclass(frozen=True, slots=True)
class Tare:
    """The empty hands: their own ten parameters beyond the model's, then each channel's bias."""

    unknowns: Array
    root: Array
    t_s: float

    def subtract(self, readings: Readings) -> tuple[Readings, Array]:
        """The readings with the empty hands taken off, and the shared error that this leaves.

        The hands' weight turns with the wrist, so the tare is worked out anew for each pose.
        """
        design = np.concatenate((readings.sees @ readings.regressor, free_bias(readings)), axis=2)
        return replace(readings, value=readings.value - design @ self.unknowns), design @ self.root


def fit_tare(empty: Readings, channels: Channels, prior: Array, repeats: Array | None = None) -> Tare:
    """Fit the empty hands and each channel's bias. `prior` is how well the hands' parameters are known already."""
    # Slow errors that stay are part of the bias here.
    covariance = own_covariance(empty, replace(channels, floor=0 * channels.floor))
    alone = replace(empty, squeeze=0 * empty.squeeze, covariance=covariance, wander=empty.wander[:, :, :0])
    fit = fit_load(alone, channels, free_bias(alone), repeats, prior)
    return Tare(fit.unknowns, fit.root, float(empty.span_s[-1, 1]))


def with_drift(readings: Readings, shared: Array, channels: Channels, age_s: Array) -> tuple[Readings, Array]:
    """Add the bias's random walk: shared up to the first reading, and each one's own after it."""
    first = max(float(age_s.min()), 0.0)
    # Counting the later part both ways errs wide, as it is in truth partly shared.
    later = np.maximum(age_s - first, 0.0)
    own = later[:, None, None] * np.diag(channels.drift**2)
    common = np.sqrt(first + later / 2)[:, None, None] * np.diag(channels.drift)
    return replace(readings, covariance=readings.covariance + own), np.concatenate((shared, common), axis=2)
