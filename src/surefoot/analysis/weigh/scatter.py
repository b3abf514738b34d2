"""How far a recording's own scatter may stand in for the noise of a sensor that nobody described."""

from dataclasses import replace

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.payload.weighing.inertia_identifier import Weighing
from surefoot.guard.payload.weighing.load_fit import fit_load, own_covariance, to_wrench
from surefoot.guard.payload.weighing.poses import tilt_groups
from surefoot.guard.payload.weighing.readings import Channels

MANY_POSES = 8
NOISIEST = np.array([1.2, 0.05])
NOISIEST_OF_FEW = np.array([0.5, 0.04])
"""In N and N·m. With few poses, noise cannot be told from a touch."""
FINEST = np.repeat([0.15, 0.006], 3)
OUTLIER = 5.0


def rescaled(weighing: Weighing, continuous: bool) -> Channels:
    """The channels, with as much noise as the residual shows, within what a wrist sensor may have."""
    poses, channels = weighing.poses, weighing.channels
    residual, variance, freedom = _residual(weighing)
    ratios = (residual**2 / variance).reshape(-1, 2, 3).mean(axis=(0, 2)) * residual.size / max(freedom, 1.0)
    count = tilt_groups(poses.down, 10.0).max() + 1 if continuous else len(poses)
    most = (NOISIEST if count >= MANY_POSES else NOISIEST_OF_FEW) / channels.floor[[0, 3]]
    least = 0.5 if count >= 2 * MANY_POSES and not continuous else 1.0
    scales = np.clip(1.2 * np.sqrt(ratios), least, np.maximum(most, 1.0))
    return replace(channels, floor=channels.floor * np.resize(np.repeat(scales, 3), len(channels.floor)))


def odd_pose(weighing: Weighing) -> int | None:
    """Among many poses from a quiet sensor, one that the assumed noise would hide."""
    if len(weighing.poses) < MANY_POSES:
        return None
    residual = np.abs(_residual(weighing)[0])
    pooled = np.repeat(np.median(residual.reshape(-1, 2, 3), axis=(0, 2)), 3)
    typical = 1.5 * np.maximum(np.median(residual, axis=0), pooled)
    quiet = replace(weighing.channels, floor=np.resize(FINEST, len(weighing.channels.floor)))
    least = np.sqrt(_residual(replace(weighing, channels=quiet))[1])
    # A median of few values is itself uncertain.
    excess = (residual / np.maximum(typical * (1 + 4 / len(residual)), least)).max(axis=1)
    return int(excess.argmax()) if excess.max() > OUTLIER else None


def _residual(weighing: Weighing) -> tuple[Array, Array, float]:
    """As wrenches, with their expected variances and the fit's degrees of freedom."""
    poses, channels = weighing.poses, weighing.channels
    fit, maps = fit_load(poses, channels, weighing.shared), to_wrench(poses, channels)
    variance = ((maps @ own_covariance(poses, channels)) * maps).sum(axis=2)
    return (maps @ fit.residual[:, :, None])[:, :, 0], variance + 1e-12, fit.freedom
