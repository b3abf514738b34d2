"""Puts each scan for people into the world, where the robot stood when it was taken."""

import math
from collections import deque
from typing import Any

from surefoot.core.frame import PeopleSample
from surefoot.core.records.people import Sight
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import Vec2, to_ns

MOST_DETECTIONS = 256


class ScanReader:
    """Keeps the robot's recent poses, since a scan arrives later than it was taken."""

    def __init__(self, sensor: PeopleSensor, stale_after_s: float) -> None:
        self._sensor = sensor
        self._lifetime_ns = to_ns(sensor.latency_s + 1.0 / sensor.rate_hz + stale_after_s)
        self._poses: deque[tuple[int, float, float, float]] = deque()
        self.sight: Sight | None = None
        """How far the last good scan saw."""

    def fresh(self, t_ns: int) -> bool:
        """Whether the last good scan is recent enough to trust."""
        return self.sight is not None and 0 <= t_ns - self.sight.t_ns <= self._lifetime_ns

    def remember(self, state: BodyState) -> None:
        """Keep this pose for as long as a scan taken at it may still arrive."""
        poses = self._poses
        x, y, _ = state.position_m.tolist()
        poses.append((state.t_ns, x, y, state.heading_rad))
        while not 0 <= state.t_ns - poses[0][0] <= self._lifetime_ns:
            poses.popleft()

    def read(self, sample: PeopleSample, t_ns: int) -> tuple[Sight, list[Vec2], float] | None:
        """What the scan saw, its detections and their σ. None for one that is broken, late or repeated."""
        positions = sample.positions_m
        last = self.sight
        timely = 0 <= t_ns - sample.t_ns <= self._lifetime_ns
        # A clock that went back makes every scan new.
        new = last is None or sample.t_ns > last.t_ns or t_ns < last.t_ns
        listed = positions.size == 0 or (positions.shape[1:] == (2,) and len(positions) <= MOST_DETECTIONS)
        has_sectors = sample.visible_m.ndim == 1 and sample.visible_m.size > 0
        sane_sigma = 0.0 <= sample.sigma_m <= self._sensor.range_m
        if not (self._poses and timely and new and listed and has_sectors and sane_sigma):
            return None
        _, x, y, heading = min(self._poses, key=lambda pose: abs(pose[0] - sample.t_ns))
        if not math.isfinite(x + y + heading):
            return None
        cos = math.cos(heading)
        sin = math.sin(heading)
        local = positions.tolist() if positions.size else []
        if not all(math.hypot(*place) < 100.0 * self._sensor.range_m for place in local):
            return None
        found = [(x + cos * ahead - sin * left, y + sin * ahead + cos * left) for ahead, left in local]
        # A sector without a range, such as a saturated one, saw nothing. None sees past the declared range.
        farthest = self._sensor.range_m
        visible = tuple([min(r, farthest) if r > 0.0 else 0.0 for r in sample.visible_m.tolist()])
        self.sight = Sight(sample.t_ns, (x, y), heading, visible)
        return self.sight, found, max(sample.sigma_m, self._sensor.position_sigma_m)

    def snapshot(self) -> dict[str, Any]:
        sight = self.sight
        return {
            "poses": [list(pose) for pose in self._poses if math.isfinite(sum(pose))],
            "sight": sight and [sight.t_ns, list(sight.origin_m), sight.heading_rad, list(sight.visible_m)],
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self._poses = deque(tuple(pose) for pose in saved["poses"])
        self.sight = None
        if saved["sight"]:
            t_ns, origin, heading, visible = saved["sight"]
            self.sight = Sight(t_ns, tuple(origin), heading, tuple(visible))
