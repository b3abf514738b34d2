"""Person tracks from noisy, late and missing detections."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.policy.people import TrackingPolicy
from surefoot.core.records.people import WALKING_MPS, PersonTrack, Sight
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import NS_PER_S, Array, Vec2

_GATE_SIGMAS = 4.5
"""A detection farther than this from a track's prediction is not that track's."""


_FILTER = np.dtype(
    [
        ("id", "i8"),
        ("t_ns", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("position_var", "f8"),
        ("vx", "f8"),
        ("vy", "f8"),
        ("cross_var", "f8"),
        ("velocity_var", "f8"),
        ("misses", "i8"),  # How many scans in a row have not detected this person.
        ("spot_x", "f8"),
        ("spot_y", "f8"),
        ("spot_count", "i8"),  # How many detections in a row have fallen on the spot, which is their mean.
    ]
)
"""A constant-velocity Kalman filter. The noise is isotropic, so both axes share one covariance."""
_UNMEASURED = (0.0, 0.0, 0.0, WALKING_MPS**2, 0, 0.0, 0.0, 0)
"""A new filter's fields, from `vx` on."""


@lean_kernel
def _predicted(track: Any, t_ns: int, density: float) -> tuple[float, float, float, float, float]:
    """The position at `t_ns`, then its variance, its covariance with the velocity, and the velocity's variance.

    Acceleration is white noise of density √q, which adds q·[[Δt³/3, Δt²/2], [Δt²/2, Δt]] to the covariance.
    """
    dt = (t_ns - track.t_ns) / NS_PER_S
    q = density * density
    return (
        track.x + track.vx * dt,
        track.y + track.vy * dt,
        track.position_var + 2.0 * track.cross_var * dt + track.velocity_var * dt * dt + q * dt**3 / 3.0,
        track.cross_var + track.velocity_var * dt + q * dt * dt / 2.0,
        track.velocity_var + q * dt,
    )


@lean_kernel
def _correct(track: Any, t_ns: int, seen_m: Array, variance: float, density: float) -> None:
    """Take a detection of this variance, and count whether the person has stayed on one spot."""
    x, y, position_var, cross_var, velocity_var = _predicted(track, t_ns, density)
    gain_p = position_var / (position_var + variance)
    gain_v = cross_var / (position_var + variance)
    ex = seen_m[0] - x
    ey = seen_m[1] - y
    track.x = x + gain_p * ex
    track.y = y + gain_p * ey
    track.vx += gain_v * ex
    track.vy += gain_v * ey
    track.position_var = (1.0 - gain_p) * position_var
    track.cross_var = (1.0 - gain_p) * cross_var
    track.velocity_var = velocity_var - gain_v * cross_var
    track.t_ns = t_ns
    track.misses = 0
    off_x = seen_m[0] - track.spot_x
    off_y = seen_m[1] - track.spot_y
    track.spot_count = track.spot_count + 1 if off_x**2 + off_y**2 < _GATE_SIGMAS**2 * variance else 1
    track.spot_x += off_x / track.spot_count
    track.spot_y += off_y / track.spot_count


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


@kernel
def _take_scan(
    filters: Any, t_ns: int, detections_m: Array, variance: float, density: float
) -> NDArray[np.bool_]:
    """Correct each filter that takes a detection, and count a miss for the rest. Returns which detections are left."""
    predicted = np.empty((len(filters), 3))
    for index, track in enumerate(filters):
        track.misses += 1
        track.t_ns = min(track.t_ns, t_ns)  # The clock may start again after a restart.
        predicted[index, 0], predicted[index, 1], predicted[index, 2], _, _ = _predicted(track, t_ns, density)
    is_left = np.ones(len(detections_m), np.bool_)
    for index, detection in enumerate(_assign(predicted, detections_m, variance)):
        if detection >= 0:
            _correct(filters[index], t_ns, detections_m[detection], variance, density)
            is_left[detection] = False
    return is_left


class PersonTracker:
    """One detection starts a track. Only scans that see its area clear end one."""

    def __init__(self, sensor: PeopleSensor, policy: TrackingPolicy) -> None:
        self._policy = policy
        self._range_m = sensor.range_m
        miss_rate = min(max(sensor.miss_rate, 0.01), 0.999)
        # n scans all miss a person with probability miss_rateⁿ, which must be under `false_clear`.
        self._scans_to_clear = math.ceil(math.log(policy.false_clear) / math.log(miss_rate) - 1e-9)
        self._scans_to_stand = policy.standing_after_s * sensor.rate_hz
        self._filters = np.empty(0, _FILTER)
        self._next_id = 1

    def update(self, sight: Sight, detections_m: Sequence[Vec2], sigma_m: float) -> None:
        """Take in one scan, at its own stamp. Scans must come in order."""
        t_ns = sight.t_ns
        variance = sigma_m * sigma_m
        seen_m = np.array(detections_m, float).reshape(-1, 2)
        filters = self._filters
        is_new = _take_scan(filters, t_ns, seen_m, variance, self._policy.acceleration_density)
        missed = np.flatnonzero(filters["misses"] >= self._scans_to_clear)
        if len(missed):
            gone = [self._is_gone(track, sight) for track in self._tracks(filters[missed], t_ns)]
            self._filters = np.delete(filters, missed[gone])
        if is_new.any():
            places_m = enumerate(seen_m[is_new].tolist(), self._next_id)
            started = [(name, t_ns, x, y, variance, *_UNMEASURED) for name, (x, y) in places_m]
            self._filters = np.concatenate((self._filters, np.array(started, _FILTER)), dtype=_FILTER)
            self._next_id += len(started)

    def tracks(self, t_ns: int) -> tuple[PersonTrack, ...]:
        return tuple(self._tracks(self._filters, t_ns))

    def _tracks(self, filters: NDArray[np.void], t_ns: int) -> list[PersonTrack]:
        radius_m = self._policy.body_radius_m
        lost_ns = self._policy.lost_after_s * NS_PER_S
        tracks = []
        for (
            name,
            seen_ns,
            x,
            y,
            position_var,
            vx,
            vy,
            _,
            velocity_var,
            misses,
            _,
            _,
            stayed,
        ) in filters.tolist():
            hidden = misses >= self._scans_to_clear
            lost = hidden or t_ns - seen_ns > lost_ns
            standing = not lost and stayed >= self._scans_to_stand
            sigma_m = math.sqrt(position_var)
            sigma_mps = math.sqrt(velocity_var)
            tracks.append(
                PersonTrack(
                    name, seen_ns, (x, y), (vx, vy), sigma_m, sigma_mps, radius_m, lost, hidden, standing
                )
            )
        return tracks

    def _is_gone(self, track: PersonTrack, sight: Sight) -> bool:
        """Whether a track that has long been missed can be dropped: the scan sees all of where the person could be."""
        radius_m = track.radius_at(sight.t_ns)
        # A disc wider than the sensor's range says no more than that hidden space is occupied.
        return radius_m > self._range_m or sight.sees(track.position_m, radius_m)

    def snapshot(self) -> dict[str, Any]:
        return {"next_id": self._next_id, "filters": [list(track) for track in self._filters.tolist()]}

    def restore(self, saved: dict[str, Any]) -> None:
        self._next_id = saved["next_id"]
        self._filters = np.array([tuple(values) for values in saved["filters"]], _FILTER)


def rehearse_assignment() -> None:
    _take_scan(np.ones(1, _FILTER), 0, np.ones((1, 2)), 1.0, 1.0)
