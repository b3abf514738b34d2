"""The true ground of a run: plane pieces of soil laid one over another, and the walls that stand on them.

`Course` makes one from a scenario's segments, and `site_terrain` from a site's own polygons.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from surefoot.core.kinds import GroundClass
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array, Polygon, Vec2, Vec3
from surefoot.sim.scenarios.grounds import Ground

ORIGIN_X, ORIGIN_Y, HEIGHT, GRADE_X, GRADE_Y = range(5)
STIFFNESS, EXPONENT, FRICTION, CANOPY, CREEP, SUCTION, RIM = range(5, 12)
LEFT, BOTTOM, RIGHT, TOP, FIRST_EDGE, END_EDGE = range(12, 18)
"""Columns of `Terrain.pieces`: a piece's plane, its soil, its bounding box, and its rows of `Terrain.edges`."""

FOOTPRINTS_KEPT = 8
RIM_WIDTH_M = 0.05
WALL_HEIGHT_M = 2.5
"""Walls are drawn this high. No sensor sees over one."""


@dataclass(frozen=True, slots=True)
class TrueArea:
    """A segment, a zone, a sub-zone or a patch: what is really there, and what is signed of it."""

    ground: Ground
    label: GroundClass
    """What the surface classifier says."""
    indoor: bool = False
    drop_allowed: bool = False
    slope_deg: float = 0.0
    step_m: float = 0.0


@dataclass(frozen=True, slots=True)
class Plane:
    """z = height + gradient · (point − origin)."""

    origin_m: Vec2 = (0.0, 0.0)
    height_m: float = 0.0
    gradient: Vec2 = (0.0, 0.0)

    def heights_m(self, points_m: Array) -> Array:
        heights: Array = self.height_m + (points_m - self.origin_m) @ self.gradient
        return heights


@dataclass(frozen=True, slots=True)
class Piece:
    """One plane of one soil. Where pieces overlap, the later one is the ground."""

    outline: Polygon
    area: TrueArea
    plane: Plane = Plane()
    slick_friction: float | None = None
    """In place of the area's friction."""
    cleared_s: float = math.inf


class Terrain:
    def __init__(
        self, pieces: Sequence[Piece], walls: shapely.Geometry | None = None, start: Vec3 = (0.0, 0.0, 0.0)
    ) -> None:
        """The first piece is also the ground wherever no piece lies. `start` is level ground at height zero."""
        self.laid = tuple(pieces)
        self.start = start
        """Where the robot stands at first: x, y and heading."""
        ends = np.cumsum([len(piece.outline) for piece in pieces]).tolist()
        self.pieces = np.array([_row(piece, end) for piece, end in zip(pieces, ends, strict=True)])
        self.edges = np.vstack([_edges(np.array(piece.outline, dtype=float)) for piece in pieces])
        """Rows of x and y at one end, then at the other."""
        self.wall_faces = np.zeros((0, 4)) if walls is None else edges_of(walls)
        """In rows like those of `edges`."""
        self.footprints = np.zeros((FOOTPRINTS_KEPT, 7))
        """The latest that have a rim: x, y, cos and sin of the heading, half length, half width, rim height."""
        self._passing = [
            (row, each.cleared_s) for row, each in enumerate(pieces) if each.cleared_s < math.inf
        ]

    def clear_until(self, t_s: float) -> None:
        """Take away each piece whose time is up. A bounding box with no width holds no point."""
        for row, cleared_s in self._passing:
            if cleared_s <= t_s:
                self.pieces[row, RIGHT] = self.pieces[row, LEFT]

    def area_at(self, x_m: float, y_m: float) -> TrueArea:
        return self.laid[piece_at(self.pieces, self.edges, float(x_m), float(y_m))].area

    def ground_at(self, x_m: float, y_m: float) -> Ground:
        return self.area_at(x_m, y_m).ground

    def height_at(self, x_m: float, y_m: float) -> float:
        """Of the undisturbed ground, under any canopy."""
        return ground_height(self.pieces, self.edges, float(x_m), float(y_m))

    @property
    def level(self) -> bool:
        return not self.pieces[:, [HEIGHT, GRADE_X, GRADE_Y]].any()


def pieces_within(pieces: Sequence[Piece], outline: Polygon) -> list[tuple[Piece, Polygon]]:
    """Each piece that the outline meets, with the part of it that lies inside, in the order they were laid."""
    window = shapely.make_valid(shapely.Polygon(outline))
    found = []
    for piece in pieces:
        for part in shapely.get_parts(shapely.Polygon(piece.outline).intersection(window)):
            if part.area > 0.0:
                found.append((piece, tuple(part.exterior.coords[:-1])))
    return found


def edges_of(shape: shapely.Geometry) -> Array:
    """Of every outline and hole of a shape, as rows of x and y at one end, then at the other."""
    points_m, rings = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(shape)), return_index=True)
    edges: Array = np.hstack([points_m[:-1], points_m[1:]])[rings[:-1] == rings[1:]]
    return edges


def _row(piece: Piece, end_edge: int) -> tuple[float, ...]:
    ground = piece.area.ground
    plane = piece.plane
    friction = piece.slick_friction or ground.friction
    soil = (ground.stiffness, ground.exponent, friction, ground.canopy, ground.creep, ground.suction)
    box = (*np.min(piece.outline, axis=0), *np.max(piece.outline, axis=0))
    edges = (end_edge - len(piece.outline), end_edge)
    return (*plane.origin_m, plane.height_m, *plane.gradient, *soil, ground.rim, *box, *edges)


def _edges(corners_m: Array) -> Array:
    return np.hstack([corners_m, np.roll(corners_m, -1, axis=0)])


@lean_kernel
def piece_at(pieces: Array, edges: Array, x_m: float, y_m: float) -> int:
    """The last piece that holds the point. A border belongs to the piece on its side of greater x or y."""
    for index in range(len(pieces) - 1, 0, -1):
        if not (pieces[index, LEFT] <= x_m < pieces[index, RIGHT]):
            continue
        if not (pieces[index, BOTTOM] <= y_m < pieces[index, TOP]):
            continue
        inside = False
        for row in range(int(pieces[index, FIRST_EDGE]), int(pieces[index, END_EDGE])):
            # Each edge crossed by a ray along +x swaps inside and outside.
            if (edges[row, 1] > y_m) != (edges[row, 3] > y_m):
                share = (y_m - edges[row, 1]) / (edges[row, 3] - edges[row, 1])
                if x_m < edges[row, 0] + share * (edges[row, 2] - edges[row, 0]):
                    inside = not inside
        if inside:
            return index
    return 0


@lean_kernel
def plane_height(piece: Array, x_m: float, y_m: float) -> float:
    rise_m = piece[GRADE_X] * (x_m - piece[ORIGIN_X]) + piece[GRADE_Y] * (y_m - piece[ORIGIN_Y])
    return float(piece[HEIGHT] + rise_m)


@lean_kernel
def plane_normal(piece: Array) -> Vec3:
    if piece[GRADE_X] == 0.0 and piece[GRADE_Y] == 0.0:
        return (0.0, 0.0, 1.0)
    cosine = 1.0 / math.hypot(1.0, math.hypot(piece[GRADE_X], piece[GRADE_Y]))
    return (-piece[GRADE_X] * cosine, -piece[GRADE_Y] * cosine, cosine)


@lean_kernel
def ground_height(pieces: Array, edges: Array, x_m: float, y_m: float) -> float:
    return plane_height(pieces[piece_at(pieces, edges, x_m, y_m)], x_m, y_m)


@lean_kernel
def next_crossing(edges: Array, origin: Vec2, direction: Vec2, after: float) -> float:
    """The least t > `after` at which origin + t·direction is on one of the edges. Infinite if there is none."""
    nearest = math.inf
    for row in range(len(edges)):
        start_x = edges[row, 0] - origin[0]
        start_y = edges[row, 1] - origin[1]
        along_x = edges[row, 2] - edges[row, 0]
        along_y = edges[row, 3] - edges[row, 1]
        skew = direction[0] * along_y - direction[1] * along_x
        if skew != 0.0 and 0.0 <= (start_x * direction[1] - start_y * direction[0]) / skew <= 1.0:
            reach = (start_x * along_y - start_y * along_x) / skew
            if after < reach < nearest:
                nearest = reach
    return nearest


def edges_near(edges: Array, centre_m: Vec2, radius_m: float) -> Array:
    """Those whose bounding boxes meet the square of this half side round the centre."""
    offsets_m = edges - (*centre_m, *centre_m)
    low_m = np.minimum(offsets_m[:, :2], offsets_m[:, 2:])
    high_m = np.maximum(offsets_m[:, :2], offsets_m[:, 2:])
    near: Array = edges[(np.maximum(low_m, -high_m) <= radius_m).all(axis=1)]
    return near


@lean_kernel
def rim_height(footprints: Array, x_m: float, y_m: float) -> float:
    """What earlier steps have pushed up at a point: a ridge just outside each footprint."""
    highest = 0.0
    for row in footprints:
        if row[4] == 0.0:
            break  # Rows are filled in order.
        if row[6] > 0.0:
            dx = x_m - row[0]
            dy = y_m - row[1]
            outside = max(abs(row[2] * dx + row[3] * dy) - row[4], abs(row[2] * dy - row[3] * dx) - row[5])
            highest = max(highest, row[6] * (1.0 - abs(2.0 * outside / RIM_WIDTH_M - 1.0)))
    return highest
