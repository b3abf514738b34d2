"""What the other estimators may ask about a point of the world."""

import math

from surefoot.core.kinds import Condition
from surefoot.core.records.feet import FeetView
from surefoot.core.records.terrain import Footing
from surefoot.core.units import Vec2
from surefoot.guard.terrain.sight.foothold_shaper import Feature
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Distances, ZoneAtlas

WORSE = {condition: rank for rank, condition in enumerate(Condition)}
LOWEST_EDGE_M = 0.03


class MappedSurroundings:
    def __init__(self, atlas: ZoneAtlas, attestor: SurfaceConditionAttestor) -> None:
        self.features: tuple[Feature, ...] = ()
        self._atlas = atlas
        self._attestor = attestor

    def canopy_m(self, feet: FeetView, x: float, y: float) -> float:
        """A canopy is expected only on the ground class where a foot has measured one."""
        if not any(band.canopy_m > 0 for _, band in feet.bands):
            return 0.0
        band = feet.band(self.footing(x, y).ground_class)
        return band.canopy_m if band and band.canopy_m > 0 else 0.0

    def edge_m(self, x: float, y: float, radius_m: float) -> float:
        near = self._atlas.near(x, y, radius_m)
        declared = [self._atlas.areas[index].zone.step_m for index in near]
        seen = [
            feature.step_m
            for feature in self.features
            if feature.step_m >= LOWEST_EDGE_M and _distance((x, y), *feature.ends_m) <= radius_m
        ]
        return max(declared + seen, default=0.0)

    def footing(self, x: float, y: float) -> Footing:
        return self.footing_in(self.area_at(x, y))

    def area_at(self, x: float, y: float) -> int | None:
        return self.area_of(self._atlas.distances(x, y, 0.0))

    def area_of(self, distances: Distances) -> int | None:
        """The area that holds a point. Of several, the one in the worst condition."""
        if not distances[self._atlas.outside] > 0:
            return None
        # A point in the seam between two zones counts as being in the nearer.
        inside = self._atlas.within(distances, max(0.0, self._atlas.nearest_m(distances)))
        if len(inside) == 1:
            return inside[0]
        return max(inside, key=lambda index: WORSE[self._attestor.judge(index).condition], default=None)

    def footing_in(self, area: int | None) -> Footing:
        if area is None:
            return Footing()
        found = self._atlas.areas[area]
        return Footing(
            found.zone.name, found.zone.ground, self._attestor.judge(area).condition, found.subzone
        )


def _distance(point: Vec2, start: Vec2, end: Vec2) -> float:
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy + 1e-18)
    share = min(1.0, max(0.0, share))
    return math.dist(point, (start[0] + share * dx, start[1] + share * dy))
