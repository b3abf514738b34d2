"""Bends a course at its turns, into a walled site with a zone for each segment.

A place on the course is x along it and y to its left. Turns are square, left and right by turns.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import shapely

from surefoot.core.site import Site
from surefoot.core.site_map import Region, SiteMap
from surefoot.core.units import Polygon, Vec2
from surefoot.sim.scenarios.people_script import Person
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.scenarios.site_truth import Patch, SiteTruth, ZoneTruth
from surefoot.sim.world.course import APRON_M

HALF_WIDTH_M = 8.0
WALL_M = 0.3
LEAST_ALONG_M = 0.01


class TurningCourse:
    def __init__(self, segments: Sequence[Segment], turns_m: Sequence[float]) -> None:
        self._segments = segments
        *self._starts_m, self._length_m = (0.0, *accumulate(segment.length for segment in segments))
        self._turns_m = [0.0, *turns_m]
        self._corners = [0j]
        for leg, (start_m, end_m) in enumerate(pairwise(self._turns_m)):
            self._corners.append(self._corners[-1] + 1j ** (leg % 2) * (end_m - start_m))

    @property
    def route_m(self) -> tuple[Vec2, ...]:
        return tuple(self.place(along_m, 0.0) for along_m in (*self._turns_m[1:], self._length_m))

    def place(self, along_m: float, left_m: float) -> Vec2:
        """On the site."""
        point = self._on_leg(max(bisect_right(self._turns_m, along_m) - 1, 0), along_m, left_m)
        return (point.real, point.imag)

    def site(self, straight: Site) -> Site:
        """`straight` has the zones of the same course with no turn."""
        edges_m = [-APRON_M, *self._starts_m[1:], self._length_m + APRON_M]
        zones = []
        for zone, (start_m, end_m) in zip(straight.zones, pairwise(edges_m), strict=True):
            polygon = _outline(self._strip(start_m, end_m))
            subzones = tuple(each.model_copy(update={"polygon": polygon}) for each in zone.subzones)
            zones.append(zone.model_copy(update={"polygon": polygon, "subzones": subzones}))
        rim = self._strip(edges_m[0], edges_m[-1]).buffer(WALL_M / 2, join_style="mitre").exterior.coords
        faces = (shapely.LineString(ends).buffer(WALL_M / 2, cap_style="square") for ends in pairwise(rim))
        walls = tuple(Region(polygon=_outline(face)) for face in faces)
        return straight.model_copy(update={"zones": tuple(zones), "map": SiteMap(walls=walls)})

    def truth(self, site: Site) -> SiteTruth:
        zones = {}
        patches = []
        for zone, segment, start_m in zip(site.zones, self._segments, self._starts_m, strict=True):
            zones[zone.name] = ZoneTruth(**segment.truth.model_dump(exclude={"slicks"}), label=segment.label)
            for slick in segment.truth.slicks:
                across_m = (slick.y - slick.width / 2, slick.y + slick.width / 2)
                shape = self._strip(start_m + slick.at, start_m + slick.at + slick.length, across_m)
                patches.append(Patch(polygon=_outline(shape), friction=slick.friction))
        return SiteTruth(zones=zones, patches=tuple(patches))

    def person(self, person: Person) -> Person:
        route = tuple(
            point.model_copy(update={"to": self.place(*point.to)}) if point.to else point
            for point in person.route
        )
        return person.model_copy(update={"start": self.place(*person.start), "route": route})

    def _on_leg(self, leg: int, along_m: float, left_m: float) -> complex:
        return complex(self._corners[leg] + 1j ** (leg % 2) * complex(along_m - self._turns_m[leg], left_m))

    def _strip(
        self, start_m: float, end_m: float, across_m: Vec2 = (-HALF_WIDTH_M, HALF_WIDTH_M)
    ) -> shapely.Polygon:
        """The ground that is nearest to that stretch of the course. Legs meet on the diagonal of their turn."""
        right_m = max(across_m[0], -HALF_WIDTH_M)
        left_m = min(across_m[1], HALF_WIDTH_M)
        far_m = 2 * HALF_WIDTH_M + APRON_M
        parts = []
        for leg, (first_m, last_m) in enumerate(pairwise([*self._turns_m, self._length_m])):
            first_m -= far_m * (leg == 0)
            last_m += far_m * (leg == len(self._turns_m) - 1)
            if min(end_m, last_m) - max(start_m, first_m) < LEAST_ALONG_M:
                continue
            lean = 1.0 if leg % 2 else -1.0
            cell = [(along_m + lean * y, y) for along_m, y in _corners(first_m, last_m, right_m, left_m)]
            slab = _corners(
                start_m if start_m > first_m else first_m - far_m,
                end_m if end_m < last_m else last_m + far_m,
                right_m,
                left_m,
            )
            parts.append(self._laid(leg, cell) & self._laid(leg, slab))
        return shapely.union_all(parts, grid_size=1e-6).simplify(1e-5)

    def _laid(self, leg: int, corners: list[Vec2]) -> shapely.Polygon:
        points = (self._on_leg(leg, *corner) for corner in corners)
        return shapely.Polygon([(point.real, point.imag) for point in points])


def _corners(start_m: float, end_m: float, right_m: float, left_m: float) -> list[Vec2]:
    return [(start_m, right_m), (end_m, right_m), (end_m, left_m), (start_m, left_m)]


def _outline(shape: shapely.Geometry) -> Polygon:
    largest = max(shapely.get_parts(shape), key=shapely.area)
    return tuple(largest.exterior.coords[:-1])
