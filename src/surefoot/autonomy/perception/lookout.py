"""A walking robot's picture of what is in its way, from its camera and its LiDAR."""

import cmath
import math
from collections import deque

import numpy as np

from surefoot.autonomy.navigation.obstacles import ObstacleMap, apart_from, with_depth
from surefoot.autonomy.perception.channel import Picture
from surefoot.autonomy.perception.hazards import Mask, Percept, Perception, Places
from surefoot.core.frame import LidarSample
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import Sensors
from surefoot.core.units import Array, to_ns
from surefoot.guard.physics.lidar_scan import beam_directions

ABOVE_FLOOR_M = 0.2
LIDAR_KEPT_M = 5.5
"""Farther off, a small error of pitch would lift the floor's own echo above it."""
PERSON_M = 0.9
"""What is this near a tracked person is that person or their shadow, and is the guard's business."""
DEPTH_M = 0.3
CLOSED_FOR_NS, CLOSED_FOR_M = to_ns(8.0), 0.4


class ObstacleLookout:
    def __init__(self, sensors: Sensors) -> None:
        self._perception = Perception(sensors.camera) if sensors.camera else None
        self._lidar = sensors.lidar
        self._beams = beam_directions(sensors.lidar) if sensors.lidar else np.zeros((0, 3))
        self._seen, self._ranged = ObstacleMap(), ObstacleMap()
        self._closed: deque[tuple[int, float, list[float]]] = deque()
        self._travelled_m, self._mark_m = 0.0, complex(math.nan)
        self.percept: Percept | None = None
        self.people_m: Places = np.zeros(0, complex)

    @property
    def obstacles_m(self) -> Places:
        return np.concatenate([self._seen.places_m, self._ranged.places_m])

    def closed_rad(self, t_ns: int) -> list[float]:
        """Headings in which the LiDAR was saturated or had no echo, from about here."""
        closed = self._closed
        while closed and (
            t_ns - closed[0][0] > CLOSED_FOR_NS or self._travelled_m - closed[0][1] > CLOSED_FOR_M
        ):
            closed.popleft()
        return [heading_rad for *_, headings in closed for heading_rad in headings]

    def see(self, picture: Picture, state: BodyState) -> None:
        if (perception := self._perception) is None:
            return
        self.percept = percept = perception.perceive(picture, self._base_m(state), state.world_from_base)
        feet_m = apart_from(percept.feet_m, self.people_m, PERSON_M)
        hits_m = with_depth(feet_m, complex(*percept.origin_m[:2]), DEPTH_M)
        self._seen.update(
            hits_m, lambda places_m: perception.shows_floor(percept, places_m), self._travelled_m
        )

    def scan(self, scan: LidarSample, state: BodyState) -> None:
        if self._lidar is None or np.shape(scan.range_m) != (len(self._beams),):
            return
        origin_m = self._base_m(state) + state.world_from_base @ self._lidar.mount.position_m
        beams = self._beams @ state.world_from_base.T
        eye_m, level = complex(*origin_m[:2]), beams[:, 0] + 1j * beams[:, 1]
        ranged = np.isfinite(scan.range_m)
        if not ranged.all():
            self._closed.append((scan.t_ns, self._travelled_m, np.angle(level[~ranged]).tolist()))
        range_m, level, drop = scan.range_m[ranged], level[ranged], beams[ranged, 2]
        standing = (origin_m[2] + drop * range_m > ABOVE_FLOOR_M) & (range_m < LIDAR_KEPT_M)
        feet_m = apart_from(eye_m + (level * range_m)[standing], self.people_m, PERSON_M)

        def passed_through(places_m: Places) -> Mask:
            """Only at ranges where it could have been found, since nearer beams pass over a low thing."""
            seen = (places_m[:, None] - eye_m) / level
            within = (seen.real > LIDAR_KEPT_M - 1.5) & (seen.real < np.minimum(range_m - 0.5, LIDAR_KEPT_M))
            return np.asarray((within & (np.abs(seen.imag) < 0.05)).any(axis=1))

        self._ranged.update(with_depth(feet_m, eye_m, DEPTH_M), passed_through, self._travelled_m)

    def _base_m(self, state: BodyState) -> Array:
        """With its height above the lower sole. This also counts the travel, in strides too long to sway in."""
        here_m = complex(*state.position_m[:2])
        if not abs(here_m - self._mark_m) < 0.2:
            self._travelled_m += abs(here_m - self._mark_m) if cmath.isfinite(self._mark_m) else 0.0
            self._mark_m = here_m
        return np.asarray(state.position_m - (0.0, 0.0, state.sole_positions_m[:, 2].min()))
