"""Tells a wall of the signed map from a shadow that someone could step out of."""

import math
from dataclasses import replace

import numpy as np

from surefoot.core.map_geometry import ROUGHNESS_M, edges_of, outer_corners, shape_of
from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.records.people import Sight
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.site_map import SiteMap
from surefoot.core.units import SIGMAS, Array

MOST_DOUBT_M = 0.2
"""With 3σ of the position toward a wall over this, no return counts as that wall."""


class WallShadows:
    def __init__(self, signed: SiteMap, range_m: float) -> None:
        walls = shape_of(signed.walls)
        self._range_m = range_m
        self._edges = edges_of(walls)
        self._corners = outer_corners(walls)

    def opened(self, sight: Sight, position: SitePosition) -> Sight:
        """A sector that ends on a wall is open as far as the sensor sees, or as a corner that someone could round."""
        is_placed = position.status in (PositionStatus.FIXED, PositionStatus.RECKONED)
        if not (is_placed and min(sight.visible_m) < self._range_m):
            return sight
        visible_m = np.array(sight.visible_m)
        origin = complex(*position.to_site(*sight.origin_m))
        across_m = position.sigma_m if position.sigma_across_m is None else position.sigma_across_m
        doubts = (SIGMAS * position.sigma_m, SIGMAS * across_m, SIGMAS * position.sigma_heading_rad)
        behind_rad = sight.heading_rad + position.turn_rad - math.pi
        angles = (behind_rad, position.travel_rad)
        _open(visible_m, origin, *angles, *doubts, self._edges, self._corners, self._range_m)
        return replace(sight, visible_m=tuple(visible_m.tolist()))


@kernel
def _open(
    visible_m: Array,
    origin: complex,
    behind_rad: float,
    travel_rad: float,
    doubt_m: float,
    doubt_across_m: float,
    doubt_rad: float,
    edges: Array,
    corners: Array,
    range_m: float,
) -> None:
    count = len(visible_m)
    width_rad = math.tau / count
    scanned_m = visible_m.copy()
    # From here on, points are x + iy from the sensor, with x along the first sector's edge.
    facing = complex(math.cos(behind_rad), -math.sin(behind_rad))
    rays = np.exp(1j * width_rad * np.arange(count + 1))
    for edge in edges:
        a = (complex(edge[0], edge[1]) - origin) * facing
        b = (complex(edge[2], edge[3]) - origin) * facing
        nearest_m = _gap_m(0j, a, b)
        if not nearest_m < range_m:
            continue
        # Doubt along a wall does not move it. With the wall at θ to the travel: σ_toward ≤ σ·|sin θ| + σ_across·|cos θ|
        off_rad = math.atan2(edge[3] - edge[1], edge[2] - edge[0]) - travel_rad
        toward_m = min(doubt_m * abs(math.sin(off_rad)) + doubt_across_m * abs(math.cos(off_rad)), doubt_m)
        for sector in range(count):
            return_m = scanned_m[sector]
            within_m = math.hypot(toward_m, doubt_rad * return_m)
            if nearest_m - within_m > return_m or visible_m[sector] >= range_m or not within_m < MOST_DOUBT_M:
                continue
            if _apart_m(return_m * rays[sector], return_m * rays[sector + 1], a, b) <= within_m:
                visible_m[sector] = range_m
    for row in corners:
        before = (complex(row[0], row[1]) - origin) * facing
        corner = (complex(row[2], row[3]) - origin) * facing
        after = (complex(row[4], row[5]) - origin) * facing
        within_m = math.hypot(doubt_m, doubt_rad * abs(corner))
        if abs(corner) - within_m >= range_m or _is_in_plain_view(before, corner, after, within_m):
            continue
        if _is_behind_a_wall(corner, origin, facing, edges, within_m + 2.0 * ROUGHNESS_M):
            continue
        bearing_rad = math.atan2(corner.imag, corner.real)
        half_rad = math.atan2(within_m, abs(corner))
        first = math.floor((bearing_rad - half_rad) / width_rad)
        for sector in range(first, math.floor((bearing_rad + half_rad) / width_rad) + 1):
            visible_m[sector % count] = min(visible_m[sector % count], max(abs(corner) - within_m, 0.0))


@lean_kernel
def _is_in_plain_view(before: complex, corner: complex, after: complex, within_m: float) -> bool:
    """Both of its faces look toward the sensor, wherever within the doubt that is, so it hides nothing."""
    return max(_left_m(0j, before, corner), _left_m(0j, corner, after)) < -within_m


@lean_kernel
def _is_behind_a_wall(
    corner: complex, origin: complex, facing: complex, edges: Array, margin_m: float
) -> bool:
    """Whoever is there must first come round a nearer corner."""
    short = corner * max(1.0 - margin_m / (abs(corner) + 1e-9), 0.0)
    for edge in edges:
        a = (complex(edge[0], edge[1]) - origin) * facing
        b = (complex(edge[2], edge[3]) - origin) * facing
        if _left_m(corner, a, b) > margin_m and _left_m(0j, a, b) < 0.0 and _cross(0j, short, a, b):
            return True
    return False


@lean_kernel
def _left_m(point: complex, a: complex, b: complex) -> float:
    """How far the point is to the left of the line from a to b, which is the wall's side of an edge."""
    return ((point - a) * (b - a).conjugate()).imag / (abs(b - a) + 1e-12)


@lean_kernel
def _cross(p: complex, q: complex, a: complex, b: complex) -> bool:
    return _left_m(p, a, b) * _left_m(q, a, b) < 0.0 and _left_m(a, p, q) * _left_m(b, p, q) <= 0.0


@lean_kernel
def _gap_m(point: complex, a: complex, b: complex) -> float:
    along = ((point - a) * (b - a).conjugate()).real / ((b - a).real ** 2 + (b - a).imag ** 2 + 1e-18)
    off = point - a - (b - a) * min(max(along, 0.0), 1.0)
    return math.sqrt(off.real**2 + off.imag**2)


@lean_kernel
def _apart_m(p: complex, q: complex, a: complex, b: complex) -> float:
    """Between the segments pq and ab."""
    if _cross(p, q, a, b):
        return 0.0
    return min(_gap_m(p, a, b), _gap_m(q, a, b), _gap_m(a, p, q), _gap_m(b, p, q))


def rehearse_shadows() -> None:
    _open(np.ones(4), 0j, 0.0, 0.0, 0.0, 0.0, 0.0, np.zeros((0, 4)), np.zeros((0, 6)), 1.0)
