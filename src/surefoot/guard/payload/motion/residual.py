"""How large a rigid load's residual may be."""

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.payload.weighing.readings import Channels, Readings


def expected_residual(
    readings: Readings, channels: Channels, maps: Array, unsure: Array
) -> tuple[Array, Array]:
    """For each reading, the σ of its residual's slow part (six axes) and of its quick force noise (three).

    `maps` turn channels into a wrench, and `unsure` is the root of the prediction's covariance.
    """
    floor = ((maps * channels.floor) ** 2).sum(axis=2)
    white = ((maps @ readings.covariance) * maps).sum(axis=2)
    slow = ((maps @ np.concatenate((unsure, readings.wander), axis=2)) ** 2).sum(axis=2)
    wandering = ((maps[:, :3] @ readings.wander) ** 2).sum(axis=2)
    # Within a second a slow error moves by about a quarter of its σ.
    return np.sqrt(floor + white / 4 + slow), np.sqrt((floor + white)[:, :3] / 2 + wandering / 16)
