"""Where the robot is among a site's zones, and how far it may go before it meets another."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.site import Site, Zone
from surefoot.core.units import Array, Polygon

DIRECTIONS = ("forward_mps", "sideways_mps", "backward_mps", "sideways_mps")
"""The limit that governs each direction of `ZoneAtlas.ahead`: forward, left, back, right."""
SEAM_M = 0.005
"""Zones that were drawn to meet may miss each other by twice this."""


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
    """Each answer has one entry for each area, and a last for the ground that no zone covers."""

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
        edges = [
            (*ring[k - 1], *ring[k], owner)
            for owner, rings in enumerate(outlines)
            for ring in rings
            for k in range(len(ring))
        ]
        self.areas = tuple(areas)
        self.outside = len(areas)
        self._enclosed = site.enclosed and bool(areas)
        self._edges = np.array(edges, dtype=float).reshape(-1, 5)
        self._distances = np.empty(len(outlines))
        self._ahead = np.empty((len(outlines), 4))

    def distances(self, x: float, y: float) -> list[float]:
        """From a point to each area; negative inside it."""
        _signed_distances(self._edges, x, y, self._distances)
        found: list[float] = self._distances.tolist()
        if self._enclosed:
            # A point outside has drifted there, so it counts as being at the nearest zone.
            drift_m = max(min(found[:-1]), 0.0)
            return [distance - drift_m for distance in found[:-1]] + [math.inf]
        return found

    def ahead(self, x: float, y: float, heading_rad: float, half_width_m: float) -> list[list[float]]:
        """How far a corridor runs in each of `DIRECTIONS` before it meets each area's border."""
        _corridor_distances(self._edges, x, y, heading_rad, half_width_m, self._ahead)
        found: list[list[float]] = self._ahead.tolist()
        return found

    def within(self, distances: list[float], margin_m: float) -> list[int]:
        """The areas that a point may be in. A zone is left out where the point is surely in a sub-zone."""
        near = [index for index in range(self.outside) if distances[index] <= margin_m]
        hidden = {self.areas[index].parent for index in near if distances[index] < -margin_m}
        return [index for index in near if index not in hidden]


@lean_kernel
def _signed_distances(edges: Array, x: float, y: float, out: Array) -> None:
    for owner in range(len(out)):
        out[owner] = math.inf
    for k in range(len(edges)):
        ax = edges[k, 0] - x
        ay = edges[k, 1] - y
        bx = edges[k, 2] - x
        by = edges[k, 3] - y
        owner = int(edges[k, 4])
        dx = bx - ax
        dy = by - ay
        share = min(1.0, max(0.0, -(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-18)))
        distance = min(abs(out[owner]), math.hypot(ax + share * dx, ay + share * dy))
        out[owner] = math.copysign(distance, out[owner])
        # Each border crossed by a ray along +x swaps inside and outside.
        if (ay > 0) != (by > 0) and ax - ay * dx / dy > 0:
            out[owner] = -out[owner]
    out[-1] = -out[-1]


@lean_kernel
def _corridor_distances(edges: Array, x: float, y: float, heading: float, half: float, out: Array) -> None:
    ux = math.cos(heading)
    uy = math.sin(heading)
    for direction in range(4):
        for owner in range(len(out)):
            out[owner, direction] = math.inf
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
                owner = int(edges[k, 4])
                out[owner, direction] = min(out[owner, direction], max(0.0, min(first, last)))
        ux, uy = -uy, ux
