"""The course laid out along the world's x axis: its true surface, and the zones that the site signs."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.site import SubZone, Zone
from surefoot.core.units import Array, Polygon
from surefoot.sim.scenarios.grounds import Ground, true_ground
from surefoot.sim.scenarios.segment import Segment

APRON_M = 5.0
"""The first and last zones reach this far beyond the course, on level ground."""
HALF_WIDTH_M = 10.0

START, HEIGHT, GRADE, STIFFNESS, EXPONENT, FRICTION, CANOPY, CREEP, SUCTION, RIM = range(10)
"""Columns of `Course.pieces`. A piece is a plane of one soil, from its START to that of the next."""

FOOTPRINTS_KEPT = 8
RIM_WIDTH_M = 0.05


class Course:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = tuple(segments)
        self.grounds = tuple(true_ground(segment) for segment in segments)
        *self.starts_m, self.length_m = (0.0, *accumulate(segment.length for segment in segments))
        self.pieces = self._pieces()
        self.slicks = np.array(
            [
                (x + s.at, x + s.at + s.length, s.y - s.width / 2, s.y + s.width / 2, s.friction)
                for x, segment in zip(self.starts_m, segments, strict=True)
                for s in segment.truth.slicks
            ]
        ).reshape(-1, 5)
        self.footprints = np.zeros((FOOTPRINTS_KEPT, 7))
        """The latest that have a rim: x, y, cos and sin of the heading, half length, half width, rim height."""

    def index_at(self, x_m: float) -> int:
        return max(bisect_right(self.starts_m, x_m) - 1, 0)

    def ground_at(self, x_m: float) -> Ground:
        return self.grounds[self.index_at(x_m)]

    def height_at(self, x_m: float) -> float:
        """Of the undisturbed ground, under any canopy."""
        return plane_height(self.pieces[piece_at(self.pieces, x_m)], x_m)

    def zones(self) -> tuple[Zone, ...]:
        edges = [-APRON_M, *self.starts_m[1:], self.length_m + APRON_M]
        zones = []
        for index, segment in enumerate(self.segments):
            name = f"{index + 1}-{segment.ground.lower()}"
            polygon = _strip(edges[index], edges[index + 1])
            zones.append(
                Zone(
                    name=name,
                    polygon=polygon,
                    ground=segment.ground,
                    condition=segment.condition,
                    slope_deg=abs(segment.slope_deg),
                    step_m=abs(segment.steps.rise) if segment.steps else 0.0,
                    subzones=(SubZone(name=f"{name}-shade", polygon=polygon),) if segment.shaded else (),
                    indoor=segment.indoor,
                    closed_to_people=segment.closed_to_people,
                    drop_allowed=segment.drop_allowed,
                    fall_protection=segment.fall_protection,
                )
            )
        return tuple(zones)

    def _pieces(self) -> Array:
        rows = [_piece(-1e3, 0.0, 0.0, self.grounds[0])]
        height = 0.0
        for start, segment, ground in zip(self.starts_m, self.segments, self.grounds, strict=True):
            if segment.steps:
                for tread in range(segment.steps.count):
                    height += segment.steps.rise
                    rows.append(
                        _piece(start + tread * segment.length / segment.steps.count, height, 0.0, ground)
                    )
            else:
                grade = math.tan(math.radians(segment.slope_deg))
                rows.append(_piece(start, height, grade, ground))
                height += grade * segment.length
        rows.append(_piece(self.length_m, height, 0.0, self.grounds[-1]))
        return np.array(rows)


def _piece(start_m: float, height_m: float, grade: float, ground: Ground) -> tuple[float, ...]:
    soil = (ground.stiffness, ground.exponent, ground.friction, ground.canopy, ground.creep, ground.suction)
    return (start_m, height_m, grade, *soil, ground.rim)


def _strip(from_m: float, to_m: float) -> Polygon:
    return ((from_m, -HALF_WIDTH_M), (to_m, -HALF_WIDTH_M), (to_m, HALF_WIDTH_M), (from_m, HALF_WIDTH_M))


@lean_kernel
def piece_at(pieces: Array, x_m: float) -> int:
    index = 0
    while index + 1 < len(pieces) and pieces[index + 1, START] <= x_m:
        index += 1
    return index


@lean_kernel
def plane_height(piece: Array, x_m: float) -> float:
    return float(piece[HEIGHT] + piece[GRADE] * (x_m - piece[START]))


@lean_kernel
def rim_height(footprints: Array, x_m: float, y_m: float) -> float:
    """What earlier steps have pushed up at a point: a ridge just outside each footprint."""
    highest = 0.0
    for row in footprints:
        if row[4] == 0.0:
            break  # Rows are filled in order.
        if row[6] > 0.0:
            dx, dy = x_m - row[0], y_m - row[1]
            outside = max(abs(row[2] * dx + row[3] * dy) - row[4], abs(row[2] * dy - row[3] * dx) - row[5])
            highest = max(highest, row[6] * (1.0 - abs(2.0 * outside / RIM_WIDTH_M - 1.0)))
    return highest


@lean_kernel
def friction_at(piece: Array, slicks: Array, x_m: float, y_m: float) -> float:
    friction = piece[FRICTION]
    for slick in slicks:
        if slick[0] <= x_m <= slick[1] and slick[2] <= y_m <= slick[3]:
            friction = slick[4]
    return float(friction)
