"""Person tracks from noisy, late and missing detections."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import kernel
from surefoot.core.policy.people import TrackingPolicy
from surefoot.core.records.people import WALKING_MPS, PersonTrack, Sight
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import NS_PER_S, Array, Vec2

_GATE_SIGMAS = 4.5
"""A detection farther than this from a track's prediction is not that track's."""


@dataclass(slots=True)
class _TrackFilter:
    """A constant-velocity Kalman filter. The noise is isotropic, so both axes share one covariance."""

    id: int
    t_ns: int
    x: float
    y: float
    position_var: float
    vx: float = 0.0
    vy: float = 0.0
    cross_var: float = 0.0
    velocity_var: float = WALKING_MPS**2
    misses: int = 0
    """How many scans in a row have not detected this person."""
    spot_x: float = 0.0
    spot_y: float = 0.0
    spot_count: int = 0
    """How many detections in a row have fallen on the spot, which is their mean."""

    def predicted(self, t_ns: int, density: float) -> tuple[float, float, float, float, float]:
        """The position at `t_ns`, then its variance, its covariance with the velocity, and the velocity's variance.

        Acceleration is white noise of density √q, which adds q·[[Δt³/3, Δt²/2], [Δt²/2, Δt]] to the covariance.
        """
        dt = (t_ns - self.t_ns) / NS_PER_S
        q = density * density
        return (
            self.x + self.vx * dt,
            self.y + self.vy * dt,
            self.position_var + 2.0 * self.cross_var * dt + self.velocity_var * dt * dt + q * dt**3 / 3.0,
            self.cross_var + self.velocity_var * dt + q * dt * dt / 2.0,
            self.velocity_var + q * dt,
        )

    def correct(self, t_ns: int, seen_m: Vec2, variance: float, density: float) -> None:
        """Take a detection of this variance, and count whether the person has stayed on one spot."""
        x, y, position_var, cross_var, velocity_var = self.predicted(t_ns, density)
        gain_p = position_var / (position_var + variance)
        gain_v = cross_var / (position_var + variance)
        ex = seen_m[0] - x
        ey = seen_m[1] - y
        self.x = x + gain_p * ex
        self.y = y + gain_p * ey
        self.vx += gain_v * ex
        self.vy += gain_v * ey
        self.position_var = (1.0 - gain_p) * position_var
        self.cross_var = (1.0 - gain_p) * cross_var
        self.velocity_var = velocity_var - gain_v * cross_var
        self.t_ns = t_ns
        self.misses = 0
        off_x = seen_m[0] - self.spot_x
        off_y = seen_m[1] - self.spot_y
        self.spot_count = self.spot_count + 1 if off_x**2 + off_y**2 < _GATE_SIGMAS**2 * variance else 1
        self.spot_x += off_x / self.spot_count
        self.spot_y += off_y / self.spot_count


@kernel
def _assign(predicted: Array, detections_m: Array, variance: float) -> NDArray[np.int64]:
    """The detection that each track takes, or −1. It is greedy: the likeliest pair goes first."""
    count = len(detections_m)
    costs = np.full(len(predicted) * count, np.inf)
    for track in range(len(predicted)):
        spread = predicted[track, 2] + variance
        for detection in range(count):
            dx = detections_m[detection, 0] - predicted[track, 0]
            dy = detections_m[detection, 1] - predicted[track, 1]
            mahalanobis2 = (dx * dx + dy * dy) / spread
            if mahalanobis2 < _GATE_SIGMAS**2:
                # The likelihood, so that a vague track does not take a sharp one's detection.
                costs[track * count + detection] = mahalanobis2 + 2.0 * math.log(spread)
    gated = np.flatnonzero(costs < np.inf)
    taken = np.full(len(predicted), -1)
    is_free = np.ones(count, np.bool_)
    for pair in gated[np.argsort(costs[gated], kind="mergesort")]:
        if taken[pair // count] < 0 and is_free[pair % count]:
            taken[pair // count] = pair % count
            is_free[pair % count] = False
    return taken


class PersonTracker:
    """One detection starts a track. Only scans that see its area clear end one."""

    def __init__(self, sensor: PeopleSensor, policy: TrackingPolicy) -> None:
        self._policy = policy
        self._range_m = sensor.range_m
        miss_rate = min(max(sensor.miss_rate, 0.01), 0.999)
        # n scans all miss a person with probability miss_rateⁿ, which must be under `false_clear`.
        self._scans_to_clear = math.ceil(math.log(policy.false_clear) / math.log(miss_rate) - 1e-9)
        self._scans_to_stand = policy.standing_after_s * sensor.rate_hz
        self._filters: list[_TrackFilter] = []
        self._next_id = 1

    def update(self, sight: Sight, detections_m: Sequence[Vec2], sigma_m: float) -> None:
        """Take in one scan, at its own stamp. Scans must come in order."""
        t_ns = sight.t_ns
        variance = sigma_m * sigma_m
        density = self._policy.acceleration_density
        for track in self._filters:
            track.misses += 1
            track.t_ns = min(track.t_ns, t_ns)  # The clock may start again after a restart.
        unmatched = set(range(len(detections_m)))
        if self._filters and unmatched:
            predicted = np.array([track.predicted(t_ns, density) for track in self._filters])
            taken = _assign(predicted, np.array(detections_m, float), variance).tolist()
            for track, detection in zip(self._filters, taken, strict=True):
                if detection >= 0:
                    track.correct(t_ns, detections_m[detection], variance, density)
                    unmatched.remove(detection)
        self._filters = [track for track in self._filters if not self._gone(track, sight)]
        for detection in sorted(unmatched):
            self._filters.append(_TrackFilter(self._next_id, t_ns, *detections_m[detection], variance))
            self._next_id += 1

    def tracks(self, t_ns: int) -> tuple[PersonTrack, ...]:
        return tuple(self._track(track, t_ns) for track in self._filters)

    def _track(self, track: _TrackFilter, t_ns: int) -> PersonTrack:
        hidden = track.misses >= self._scans_to_clear
        lost = hidden or t_ns - track.t_ns > self._policy.lost_after_s * NS_PER_S
        return PersonTrack(
            track.id,
            track.t_ns,
            (track.x, track.y),
            (track.vx, track.vy),
            math.sqrt(track.position_var),
            math.sqrt(track.velocity_var),
            self._policy.body_radius_m,
            lost=lost,
            hidden=hidden,
            standing=not lost and track.spot_count >= self._scans_to_stand,
        )

    def _gone(self, track: _TrackFilter, sight: Sight) -> bool:
        """Whether a track that has long been missed can be dropped: the scan sees all of where the person could be."""
        if track.misses < self._scans_to_clear:
            return False
        radius_m = self._track(track, sight.t_ns).radius_at(sight.t_ns)
        # A disc wider than the sensor's range says no more than that hidden space is occupied.
        return radius_m > self._range_m or sight.sees((track.x, track.y), radius_m)

    def snapshot(self) -> dict[str, Any]:
        return {"next_id": self._next_id, "filters": [list(astuple(track)) for track in self._filters]}

    def restore(self, saved: dict[str, Any]) -> None:
        self._next_id = saved["next_id"]
        self._filters = [_TrackFilter(*values) for values in saved["filters"]]


def rehearse_assignment() -> None:
    _assign(np.ones((1, 5)), np.ones((1, 2)), 1.0)
