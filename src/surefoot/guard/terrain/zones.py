"""Where the robot is among a site's zones, and how far it may go before it meets another."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.records.position import SitePosition
from surefoot.core.site import Site, Zone
from surefoot.core.units import Array, Polygon

DIRECTIONS = ("forward_mps", "sideways_mps", "backward_mps", "sideways_mps")
"""The limit that governs each direction of `ZoneAtlas.ahead`: forward, left, back, right."""
FORWARD = 0
SEAM_M = 0.005
"""Zones that were drawn to meet may miss each other by twice this."""

Indices = NDArray[np.int64]
Distances = dict[int, float]
"""From a point to some areas, by their indices in rising order. A distance is negative inside the area."""


@dataclass(frozen=True, slots=True)
class Area:
    """A zone or one of its sub-zones: what has a condition of its own."""

    zone: Zone
    subzone: str | None = None
    shaded: bool = False
    parent: int | None = None
    """For a sub-zone, the index of its zone's area."""

    @property
    def name(self) -> str:
        return self.zone.name if self.subzone is None else f"{self.zone.name}/{self.subzone}"


class ZoneAtlas:
    """A query costs by the zones near the point, since each area's bounding box is tested before its edges.

    Points and headings are in the world frame, and `position` puts them on the site. The index `outside`,
    after the last area, stands for the ground that no zone covers.
    """

    def __init__(self, site: Site) -> None:
        areas: list[Area] = []
        outlines: list[list[Polygon]] = []
        for zone in site.zones:
            parent = len(areas)
            areas += [Area(zone), *(Area(zone, sub.name, sub.shaded, parent) for sub in zone.subzones)]
            outlines += [[zone.polygon], *([sub.polygon] for sub in zone.subzones)]
        shapes = [shapely.make_valid(shapely.Polygon(zone.polygon)) for zone in site.zones]
        covered = shapely.union_all([shape.buffer(SEAM_M, join_style="mitre") for shape in shapes])
        outlines.append([tuple(ring.coords) for ring in shapely.get_rings(shapely.get_parts(covered))])
        self.position = SitePosition()
        self.areas = tuple(areas)
        self.outside = len(areas)
        self._enclosed = site.enclosed and bool(areas)
        edges = [[(*ring[k - 1], *ring[k]) for ring in rings for k in range(len(ring))] for rings in outlines]
        self._edges = np.array([edge for each in edges for edge in each], dtype=float).reshape(-1, 4)
        self._first_edges = np.cumsum([0, *map(len, edges)])
        corners = (np.array(rings[0], dtype=float) for rings in outlines[:-1])
        self._boxes = np.array([(*each.min(axis=0), *each.max(axis=0)) for each in corners]).reshape(-1, 4)
        self._found_areas = np.zeros(len(outlines), dtype=np.int64)
        self._found_m = np.zeros(len(outlines))
        self._ahead_m = np.zeros(len(DIRECTIONS))

    def distances(self, x: float, y: float, reach_m: float) -> Distances:
        """To `outside`, to every area within `reach_m`, and perhaps to some farther ones."""
        x, y = self.position.to_site(x, y)
        found = self._query(x, y, reach_m + 2 * SEAM_M)
        if not self._enclosed:
            return found
        if not self.nearest_m(found) <= 0.0:
            # A point outside an enclosed site has drifted there, so it counts as being at the nearest zone.
            found = self._query(x, y, math.inf)
            drift_m = self.nearest_m(found)
            found = {area: distance_m - drift_m for area, distance_m in found.items()}
        return found | {self.outside: math.inf}

    def nearest_m(self, distances: Distances) -> float:
        return min((away_m for area, away_m in distances.items() if area != self.outside), default=math.inf)

    def ahead(self, area: int, x: float, y: float, heading_rad: float, half_width_m: float) -> list[float]:
        """How far a corridor runs in each of `DIRECTIONS` before it meets the area's border."""
        edges = self._edges[self._first_edges[area] : self._first_edges[area + 1]]
        x, y = self.position.to_site(x, y)
        heading_rad += self.position.turn_rad
        _corridor_distances(edges, x, y, heading_rad, half_width_m, self._ahead_m)
        found: list[float] = self._ahead_m.tolist()
        return found

    def within(self, distances: Distances, margin_m: float) -> list[int]:
        """The areas that a point may be in. A zone is left out where the point is surely in a sub-zone."""
        near = [area for area, away_m in distances.items() if away_m <= margin_m and area != self.outside]
        hidden = {self.areas[area].parent for area in near if distances[area] < -margin_m}
        return [area for area in near if area not in hidden]

    def near(self, x: float, y: float, margin_m: float) -> list[int]:
        """The areas that a point may be in, if it is known to within `margin_m`."""
        return self.within(self.distances(x, y, margin_m), margin_m)

    def _query(self, x: float, y: float, reach_m: float) -> Distances:
        count = _signed_distances(
            self._edges, self._first_edges, self._boxes, x, y, reach_m, self._found_areas, self._found_m
        )
        return dict(zip(self._found_areas[:count].tolist(), self._found_m[:count].tolist(), strict=True))


@lean_kernel
def _signed_distances(
    edges: Array,
    first_edges: Indices,
    boxes: Array,
    x: float,
    y: float,
    reach_m: float,
    areas: Indices,
    distances_m: Array,
) -> int:
    """Fill in the areas whose boxes are within reach, and last the outside. Return how many there are."""
    count = 0
    outside = len(boxes)
    for area in range(outside + 1):
        if area < outside:
            gap_m = max(boxes[area, 0] - x, boxes[area, 1] - y, x - boxes[area, 2], y - boxes[area, 3])
            if gap_m > reach_m:
                continue
        distance_m = _signed_distance(edges[first_edges[area] : first_edges[area + 1]], x, y)
        areas[count] = area
        distances_m[count] = distance_m if area < outside else -distance_m
        count += 1
    return count


@lean_kernel
def _signed_distance(edges: Array, x: float, y: float) -> float:
    """From a point to the nearest edge, negative inside the outline. Each edge runs from a to b."""
    nearest_m = math.inf
    sign = 1.0
    for k in range(len(edges)):
        ax = edges[k, 0] - x
        ay = edges[k, 1] - y
        bx = edges[k, 2] - x
        by = edges[k, 3] - y
        dx = bx - ax
        dy = by - ay
        # Each border crossed by a ray along +x swaps inside and outside.
        if (ay > 0) != (by > 0) and ax - ay * dx / dy > 0:
            sign = -sign
        if max(min(ax, bx), min(ay, by), -max(ax, bx), -max(ay, by)) > nearest_m:
            continue
        share = min(1.0, max(0.0, -(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-18)))
        nearest_m = min(nearest_m, math.hypot(ax + share * dx, ay + share * dy))
    return sign * nearest_m


def rehearse_corridor() -> None:
    """Load the kernel that is first needed when a border comes near."""
    _corridor_distances(np.ones((1, 4)), 0.0, 0.0, 0.0, 1.0, np.empty(len(DIRECTIONS)))


@lean_kernel
def _corridor_distances(edges: Array, x: float, y: float, heading: float, half: float, out: Array) -> None:
    """For each direction u, clip every edge to the corridor, and keep the nearest part that is not behind."""
    ux = math.cos(heading)
    uy = math.sin(heading)
    for direction in range(4):
        out[direction] = math.inf
        for k in range(len(edges)):
            ax = edges[k, 0] - x
            ay = edges[k, 1] - y
            bx = edges[k, 2] - x
            by = edges[k, 3] - y
            along_a = ax * ux + ay * uy
            across_a = ay * ux - ax * uy
            along_b = bx * ux + by * uy
            across_b = by * ux - bx * uy
            if min(across_a, across_b) > half or max(across_a, across_b) < -half:
                continue
            first = along_a
            last = along_b
            if across_a != across_b:
                rate = (along_b - along_a) / (across_b - across_a)
                first += rate * (min(half, max(-half, across_a)) - across_a)
                last += rate * (min(half, max(-half, across_b)) - across_b)
            if max(first, last) >= 0:
                out[direction] = min(out[direction], max(0.0, min(first, last)))
        ux, uy = -uy, ux
