"""What the sensor read without the load: from a second log, or not known at all."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from surefoot.core.units import Array
from surefoot.guard.payload.weighing.load_fit import Tare, fit_tare, free_bias, with_drift
from surefoot.guard.payload.weighing.poses import pose_repeats
from surefoot.guard.payload.weighing.readings import Channels, Readings

ANY_HAND = np.array([10.0, 1.0, 1.0, 1.0, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02])
"""A σ for each parameter of a hand or tool that nobody has described."""
SAME_POSE_RAD = 0.05
WARMING_PER_ROOT_S = 0.4
"""A warming sensor drifts steadily: at σ = 4 N in five minutes, where its random walk is 0.03 N/√s."""
BETWEEN_LOGS_S = 75.0
"""The least time taken to lie between the two logs, which makes σ about 1 N."""
SAME_CLOCK_S = 86_400.0


@dataclass(frozen=True, slots=True)
class Baseline:
    channels: Channels
    start_s: float
    """Of the loaded log."""
    tare: Tare | None = None
    empty: Readings | None = None
    """The empty poses, less what the tare explains of them."""
    age_s: float = 0.0
    """Of the tare, at the start. Infinite where the bias is to be fitted again."""
    warming: float = WARMING_PER_ROOT_S

    def subtract(self, readings: Readings) -> tuple[Readings, Array]:
        """The readings of the load alone, and their shared error."""
        shared = free_bias(readings)
        if self.tare:
            readings, tared = self.tare.subtract(readings)
            steady = self._warming(np.full(len(readings), self.age_s)) if self.age_s < np.inf else shared
            shared = np.concatenate((tared, steady), axis=2)
        if self.empty:
            # Cables and the sensor's own nonlinearity give each pose a bias of its own.
            distance, nearest = scipy.spatial.KDTree(self.empty.down).query(readings.down)
            same = (distance < SAME_POSE_RAD)[:, None]
            noise = same[:, None] * (self.empty.covariance[nearest] + np.diag(self.channels.floor**2))
            value = readings.value - same * self.empty.value[nearest]
            readings = replace(readings, value=value, covariance=readings.covariance + noise)
        since_s = np.abs(readings.middle_s - self.start_s)
        shared = np.concatenate((shared, self._warming(since_s)), axis=2)
        return with_drift(readings, shared, self.channels, since_s)

    def _warming(self, since_s: Array) -> Array:
        return since_s[:, None, None] * np.diag(self.warming * self.channels.drift)


def from_empty(empty: Readings, channels: Channels, start_s: float, prior: Array = ANY_HAND) -> Baseline:
    tare = fit_tare(empty, channels, prior, pose_repeats(empty, 10.0))
    apart_s = abs(start_s - tare.t_s)
    age_s = (
        max(BETWEEN_LOGS_S, apart_s) if apart_s < SAME_CLOCK_S or tare.t_s > SAME_CLOCK_S else BETWEEN_LOGS_S
    )
    return Baseline(channels, start_s, tare, tare.subtract(empty)[0], age_s)
