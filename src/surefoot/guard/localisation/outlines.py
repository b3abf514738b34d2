"""How far a disc can go before it meets each of some areas. A query costs by the edges near the disc."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.map_geometry import edges_of
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array

FAN_RAD = math.radians(15.0)
"""Each direction is also swept this far to either side, since a robot may turn or sidestep while it stops."""
RUN_EDGES = 32
"""Successive edges share one bounding box."""
GAP = 4
TOWARD = 5
"""A row of the answer: the room forward, left, back and right, then the gap to the nearest edge, and its bearing."""


class Outlines:
    def __init__(self, shapes: Sequence[shapely.Geometry]) -> None:
        self._shapes = np.array(shapes, dtype=object)
        shapely.prepare(self._shapes)
        # GEOS builds each index at its first query, which must not be in a tick.
        for _ in range(2):
            shapely.intersects(self._shapes, shapely.point_on_surface(self._shapes))
        runs = [
            (index, edges[first : first + RUN_EDGES])
            for index, edges in enumerate(map(edges_of, shapes))
            for first in range(0, len(edges), RUN_EDGES)
        ]
        self._owners = np.array([index for index, _ in runs], dtype=np.int64)
        self._edges = np.vstack([np.empty((0, 4)), *(run for _, run in runs)])
        self._first_edges = np.cumsum([0, *(len(run) for _, run in runs)])
        corners = (run.reshape(-1, 2) for _, run in runs)
        self._boxes = np.array([(*each.min(axis=0), *each.max(axis=0)) for each in corners]).reshape(-1, 4)
        self._found = np.zeros((len(shapes), TOWARD + 1))

    def holding(self, x: float, y: float) -> list[bool]:
        """Whether the point is in each area."""
        inside: list[bool] = shapely.intersects_xy(self._shapes, x, y).tolist()
        return inside

    def sweep(
        self, x: float, y: float, heading_rad: float, radii_m: Array, reach_m: float
    ) -> list[list[float]]:
        """A row for each area, with its own radius. What is over `reach_m` from the disc may read as inf."""
        runs = (self._edges, self._first_edges, self._boxes, self._owners)
        _sweep(*runs, x, y, heading_rad, radii_m, reach_m, self._found)
        rows: list[list[float]] = self._found.tolist()
        return rows


@lean_kernel
def _sweep(
    edges: Array,
    first_edges: NDArray[np.int64],
    boxes: Array,
    owners: NDArray[np.int64],
    x: float,
    y: float,
    heading_rad: float,
    radii_m: Array,
    reach_m: float,
    out: Array,
) -> None:
    for area in range(len(out)):
        for column in range(TOWARD + 1):
            out[area, column] = math.inf
    facing = complex(math.cos(heading_rad), -math.sin(heading_rad))
    fan = complex(math.cos(FAN_RAD), math.sin(FAN_RAD))
    for run in range(len(boxes)):
        area = owners[run]
        radius_m = radii_m[area]
        if (
            max(boxes[run, 0] - x, boxes[run, 1] - y, x - boxes[run, 2], y - boxes[run, 3])
            > reach_m + radius_m
        ):
            continue
        for k in range(first_edges[run], first_edges[run + 1]):
            # From here on, points are x + iy in the robot's frame.
            a = complex(edges[k, 0] - x, edges[k, 1] - y) * facing
            b = complex(edges[k, 2] - x, edges[k, 3] - y) * facing
            nearest = a + (b - a) * min(1.0, max(0.0, -(a / (b - a)).real))
            gap_m = math.sqrt(nearest.real**2 + nearest.imag**2)
            if gap_m < out[area, GAP]:
                out[area, GAP] = gap_m
                out[area, TOWARD] = math.atan2(nearest.imag, nearest.real)
            seen_from_outside = (a.conjugate() * b).imag <= 0.0
            if not seen_from_outside or gap_m > reach_m + radius_m:
                continue
            for direction in range(4):
                if gap_m - radius_m < out[area, direction]:
                    for turn in (fan.conjugate(), 1.0 + 0j, fan):
                        out[area, direction] = min(out[area, direction], _room(a * turn, b * turn, radius_m))
                a *= -1j
                b *= -1j


@lean_kernel
def _room(a: complex, b: complex, radius_m: float) -> float:
    """How far a disc at the origin goes along +x before it meets the edge from a to b.

    Only an edge that faces the disc's motion counts, and only ahead of the centre, so a disc that already overlaps
    an area may always move along it or away. A point (x, y) is met after x − √(r² − y²).
    """
    if not a.imag > b.imag or max(a.real, b.real) <= 0.0:
        return math.inf
    if min(a.real, b.real) < 0.0:
        abreast = a + (b - a) * (a.real / (a.real - b.real))
        a = abreast if a.real < 0.0 else a
        b = abreast if b.real < 0.0 else b
    if not a.imag > max(b.imag, -radius_m) or b.imag > radius_m:
        return math.inf
    length_m = math.sqrt((b - a).real ** 2 + (b - a).imag ** 2)
    # The first point to be met is where the disc's radius is normal to the edge, or else the nearest end.
    y = min(a.imag, max(b.imag, radius_m * (b - a).real / length_m))
    x = a.real + (b - a).real * (y - a.imag) / (b - a).imag
    return max(0.0, x - math.sqrt(max(radius_m**2 - y**2, 0.0)))
