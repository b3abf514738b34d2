"""Person tracks from noisy, late and missing detections."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

from surefoot.core.policy.people import TrackingPolicy
from surefoot.core.records.people import WALKING_MPS, PersonTrack, Sight
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import NS_PER_S, Vec2

_GATE_SIGMAS = 4.5


@dataclass(slots=True)
class _Filter:
    """A constant-velocity Kalman filter. The noise is isotropic, so both axes share one covariance."""

    id: int
    t_ns: int
    x: float
    y: float
    pp: float
    vx: float = 0.0
    vy: float = 0.0
    pv: float = 0.0
    vv: float = WALKING_MPS**2
    misses: int = 0
    spot_x: float = 0.0
    spot_y: float = 0.0
    spot_count: int = 0
    """How many detections in a row have fallen on the spot, which is their mean."""

    def predicted(self, t_ns: int, density: float) -> tuple[float, float, float, float, float]:
        """Position, then the covariance's three entries."""
        dt = (t_ns - self.t_ns) / NS_PER_S
        q = density * density
        return (
            self.x + self.vx * dt,
            self.y + self.vy * dt,
            self.pp + 2.0 * self.pv * dt + self.vv * dt * dt + q * dt**3 / 3.0,
            self.pv + self.vv * dt + q * dt * dt / 2.0,
            self.vv + q * dt,
        )

    def correct(self, t_ns: int, seen_m: Vec2, variance: float, density: float) -> None:
        x, y, pp, pv, vv = self.predicted(t_ns, density)
        gain_p = pp / (pp + variance)
        gain_v = pv / (pp + variance)
        ex = seen_m[0] - x
        ey = seen_m[1] - y
        self.x = x + gain_p * ex
        self.y = y + gain_p * ey
        self.vx = self.vx + gain_v * ex
        self.vy = self.vy + gain_v * ey
        self.pp = (1.0 - gain_p) * pp
        self.pv = (1.0 - gain_p) * pv
        self.vv = vv - gain_v * pv
        self.t_ns = t_ns
        self.misses = 0
        off_x = seen_m[0] - self.spot_x
        off_y = seen_m[1] - self.spot_y
        self.spot_count = self.spot_count + 1 if off_x**2 + off_y**2 < _GATE_SIGMAS**2 * variance else 1
        self.spot_x += off_x / self.spot_count
        self.spot_y += off_y / self.spot_count


class PersonTracker:
    """One detection starts a track. Only scans that see its area clear end one."""

    def __init__(self, sensor: PeopleSensor, policy: TrackingPolicy) -> None:
        self._policy = policy
        self._range_m = sensor.range_m
        miss_rate = min(max(sensor.miss_rate, 0.01), 0.999)
        self._scans_to_clear = math.ceil(math.log(policy.false_clear) / math.log(miss_rate) - 1e-9)
        self._scans_to_stand = policy.standing_after_s * sensor.rate_hz
        self._filters: list[_Filter] = []
        self._next_id = 1

    def update(self, sight: Sight, detections_m: Sequence[Vec2], sigma_m: float) -> None:
        """Take in one scan, at its own stamp. Scans must come in order."""
        t_ns = sight.t_ns
        variance = sigma_m * sigma_m
        density = self._policy.acceleration_density
        pairs = []
        for index, one in enumerate(self._filters):
            one.misses += 1
            one.t_ns = min(one.t_ns, t_ns)  # The clock may start again after a restart.
            x, y, pp, _, _ = one.predicted(t_ns, density)
            for found, (seen_x, seen_y) in enumerate(detections_m):
                squared = ((seen_x - x) ** 2 + (seen_y - y) ** 2) / (pp + variance)
                if squared < _GATE_SIGMAS**2:
                    # The likelihood, so that a vague track does not take a sharp one's detection.
                    pairs.append((squared + 2.0 * math.log(pp + variance), index, found))
        left = set(range(len(detections_m)))
        for _, index, found in sorted(pairs):
            if found in left and self._filters[index].misses:
                self._filters[index].correct(t_ns, detections_m[found], variance, density)
                left.remove(found)
        self._filters = [one for one in self._filters if not self._gone(one, sight)]
        for found in sorted(left):
            self._filters.append(_Filter(self._next_id, t_ns, *detections_m[found], variance))
            self._next_id += 1

    def tracks(self, t_ns: int) -> tuple[PersonTrack, ...]:
        return tuple(self._track(one, t_ns) for one in self._filters)

    def _track(self, one: _Filter, t_ns: int) -> PersonTrack:
        hidden = one.misses >= self._scans_to_clear
        lost = hidden or t_ns - one.t_ns > self._policy.lost_after_s * NS_PER_S
        return PersonTrack(
            one.id,
            one.t_ns,
            (one.x, one.y),
            (one.vx, one.vy),
            math.sqrt(one.pp),
            math.sqrt(one.vv),
            self._policy.body_radius_m,
            lost=lost,
            hidden=hidden,
            standing=not lost and one.spot_count >= self._scans_to_stand,
        )

    def _gone(self, one: _Filter, sight: Sight) -> bool:
        if one.misses < self._scans_to_clear:
            return False
        radius_m = self._track(one, sight.t_ns).radius_at(sight.t_ns)
        # A disc wider than the sensor's range says no more than that hidden space is occupied.
        return radius_m > self._range_m or sight.sees((one.x, one.y), radius_m)

    def snapshot(self) -> dict[str, Any]:
        return {"next_id": self._next_id, "filters": [list(astuple(one)) for one in self._filters]}

    def restore(self, saved: dict[str, Any]) -> None:
        self._next_id = saved["next_id"]
        self._filters = [_Filter(*values) for values in saved["filters"]]
