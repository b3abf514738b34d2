"""A terrain as triangles, for drawing it and for casting rays at it."""

from collections.abc import Iterator

import numpy as np
import shapely

from surefoot.core.units import Array
from surefoot.sim.world.terrain import WALL_HEIGHT_M, Piece, Terrain

Bounds = tuple[float, float, float, float]
"""The least x and y, then the greatest."""


def ground_triangles(terrain: Terrain, bounds: Bounds) -> Iterator[tuple[Piece, Array]]:
    """Each piece that shows within the bounds, with its top and its risers as an array of shape (n, 3, 3)."""
    window = shapely.box(*bounds)
    outlines = [window, *(shapely.Polygon(piece.outline).intersection(window) for piece in terrain.laid[1:])]
    tree = shapely.STRtree(outlines)
    lowest_m = min(
        piece.plane.heights_m(shapely.get_coordinates(outline)).min(initial=0.0)
        for piece, outline in zip(terrain.laid, outlines, strict=True)
    )
    for index, (piece, outline) in enumerate(zip(terrain.laid, outlines, strict=True)):
        covering = [outlines[other] for other in tree.query(outline) if other > index]
        shown = outline.difference(shapely.union_all(covering)) if covering else outline
        if shown.area > 0.0:
            corners_m = triangles_of(shown)
            top = np.dstack([corners_m, piece.plane.heights_m(corners_m)])
            rings = shapely.get_rings(shapely.get_parts(shown))
            risers = [_skirt(shapely.get_coordinates(ring), piece, lowest_m) for ring in rings]
            yield piece, np.vstack([top] if terrain.level else [top, *risers])


def wall_triangles(terrain: Terrain) -> Array:
    """The faces of the walls, standing on the ground at each end: shape (n, 3, 3)."""
    ends_m = terrain.wall_faces.reshape(-1, 2, 2)
    feet_m = np.array([terrain.height_at(x, y) for x, y in ends_m.reshape(-1, 2).tolist()]).reshape(-1, 2)
    return upright(ends_m, feet_m, feet_m + WALL_HEIGHT_M)


def triangles_of(shape: shapely.Geometry) -> Array:
    """Triangles that tile a shape in the plan: shape (n, 3, 2)."""
    tiles = shapely.constrained_delaunay_triangles(shapely.make_valid(shape))
    corners_m: Array = shapely.get_coordinates(tiles).reshape(-1, 4, 2)[:, :3]
    return corners_m


def _skirt(ring_m: Array, piece: Piece, lowest_m: float) -> Array:
    """From a piece's border down to the lowest ground. What shows of it is a riser."""
    ends_m = np.stack([ring_m[:-1], ring_m[1:]], axis=1)
    tops_m = piece.plane.heights_m(ends_m)
    raised = (tops_m > lowest_m).any(axis=1)
    return upright(ends_m[raised], np.full_like(tops_m[raised], lowest_m), tops_m[raised])


def upright(ends_m: Array, bottoms_m: Array, tops_m: Array) -> Array:
    """Two triangles on each pair of ends in the plan, between the heights given for those ends."""
    corners_m = np.concatenate([np.dstack([ends_m, bottoms_m]), np.dstack([ends_m, tops_m])], axis=1)
    return corners_m[:, [[0, 1, 3], [0, 3, 2]]].reshape(-1, 3, 3)
