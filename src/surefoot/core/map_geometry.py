"""The regions of a site's map as shapely geometry, and any geometry as a grid.

walls = shape_of(site.map.walls)
blocked = rasterise(shape_of(site.map.forbidden), origin_m=(0, 0), cell_m=0.1, shape=(rows, columns))
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.site import Site, Zone
from surefoot.core.site_map import Cells, Region
from surefoot.core.units import Array, Polygon, Vec2, Vec3

ROUGHNESS_M = 0.08
"""A step in a wall's face that is smaller than this, such as a grid's, hides nobody."""


@dataclass(frozen=True, slots=True, eq=False)
class SiteArea:
    """A sub-zone, or what is left of a zone without its sub-zones."""

    zone: Zone
    subzone: str | None
    shape: shapely.Geometry

    @property
    def name(self) -> str:
        return self.zone.name if self.subzone is None else f"{self.zone.name}/{self.subzone}"


def areas_of(site: Site) -> list[SiteArea]:
    areas = []
    for zone in site.zones:
        whole = shapely.make_valid(shapely.Polygon(zone.polygon))
        parts = [shapely.make_valid(shapely.Polygon(part.polygon)) & whole for part in zone.subzones]
        areas.append(SiteArea(zone, None, whole - shapely.union_all(parts) if parts else whole))
        areas += [SiteArea(zone, part.name, shape) for part, shape in zip(zone.subzones, parts, strict=True)]
    return [area for area in areas if not area.shape.is_empty]


def area_outlines(site: Site) -> dict[str, Polygon]:
    """Each zone's and each sub-zone's, as it was signed, by its name in `Site.area_names`."""
    outlines = [
        each for zone in site.zones for each in (zone.polygon, *(part.polygon for part in zone.subzones))
    ]
    return dict(zip(site.area_names, outlines, strict=True))


def shape_of(regions: Iterable[Region]) -> shapely.Geometry:
    """The union of the regions in the site's frame: exact to the cell, with its holes, and maybe empty."""
    return _union(tuple(regions))


@lru_cache(maxsize=256)
def _union(regions: tuple[Region, ...]) -> shapely.Geometry:
    if len(regions) != 1:
        return shapely.union_all([_union((region,)) for region in regions])
    (region,) = regions
    if region.cells is None:
        return shapely.Polygon(region.polygon)
    return outline(region.cells.marked(), region.cells.origin, region.cells.resolution_m)


def outline(marked: NDArray[np.bool_], origin: Vec3, resolution_m: float) -> shapely.Geometry:
    """The marked cells of a grid, laid out as `Cells` says, as polygons in the site's frame."""
    # Whole numbers keep the union exact, so the cells are placed only afterwards.
    merged = shapely.union_all(shapely.box(*_blocks(marked).T))
    return shapely.transform(shapely.simplify(merged, 0.0), lambda at: place(at, origin, resolution_m))


def rectangles(cells: Cells) -> Array:
    """Rectangles that tile the marked cells, each as its four corners in the site's frame: shape (n, 4, 2)."""
    corners = _blocks(cells.marked())[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    return place(corners.astype(float), cells.origin, cells.resolution_m)


def place(in_cells: Array, origin: Vec3, resolution_m: float) -> Array:
    """Points given as (column, row) of a grid, in the site's frame."""
    cos = math.cos(origin[2])
    sin = math.sin(origin[2])
    placed: Array = resolution_m * in_cells @ np.array([[cos, sin], [-sin, cos]]) + origin[:2]
    return placed


def rasterise(
    geometry: shapely.Geometry, origin_m: Vec2, cell_m: float, shape: tuple[int, int]
) -> NDArray[np.bool_]:
    """Whether each cell's centre is in `geometry`. Rows run along y from `origin_m`, and columns along x.

    A wall thinner than a cell can fall between centres: buffer it by half a cell's diagonal first.
    """
    rows, columns = shape
    x_m = origin_m[0] + (np.arange(columns) + 0.5) * cell_m
    y_m = origin_m[1] + (np.arange(rows) + 0.5) * cell_m
    shapely.prepare(geometry)
    inside: NDArray[np.bool_] = shapely.intersects_xy(geometry, x_m[None, :], y_m[:, None])
    return inside


def _blocks(marked: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Runs of marked cells, with equal runs of successive rows joined. Each row is (left, bottom, right, top)."""
    changes = np.diff(np.pad(marked, ((0, 0), (1, 1))).view(np.int8), axis=1)
    row, left = np.nonzero(changes > 0)
    right = np.nonzero(changes < 0)[1]
    order = np.lexsort((row, right, left))
    runs = np.column_stack((left, row, right, row + 1))[order]
    begins = np.ones(len(runs), dtype=bool)
    begins[1:] = (np.diff(runs, axis=0) != (0, 1, 0, 1)).any(axis=1)
    blocks: NDArray[np.int64] = runs[begins]
    blocks[:, 3] = runs[np.roll(begins, -1), 3]
    return blocks


def edges_of(shape: shapely.Geometry) -> Array:
    """Each row runs from a to b, with the area on its left. No edge is so short that rounding can take its length."""
    parts = shapely.get_parts(shape)
    polygons = [shapely.geometry.polygon.orient(part) for part in parts if part.area > 0]
    corners, ring = shapely.get_coordinates(shapely.get_rings(polygons or None), return_index=True)
    corners = corners.round(9)
    is_edge = (ring[:-1] == ring[1:]) & (corners[:-1] != corners[1:]).any(axis=1)
    edges: Array = np.hstack((corners[:-1], corners[1:]))[is_edge]
    return edges


def outer_corners(walls: shapely.Geometry) -> Array:
    """A row for each corner that juts out: the corner before it, itself, and the one after."""
    edges = edges_of(walls.simplify(ROUGHNESS_M))
    ending_at = {(x, y): (from_x, from_y) for from_x, from_y, x, y in edges.tolist()}
    rows = np.array([(*ending_at[x, y], x, y, to_x, to_y) for x, y, to_x, to_y in edges.tolist()]).reshape(
        -1, 6
    )
    before, corner, after = rows.view(complex).T
    jutting: Array = rows[((after - corner) / (corner - before)).imag > 0.0]
    return jutting
