"""A site as a grid of where the robot may not go now, for Nav2's keep-out filter."""

import math
from collections.abc import Collection

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.map_geometry import areas_of, rasterise, shape_of
from surefoot.core.site import Site

CELL_M = 0.1
MOST_CELLS = 1_000_000
"""A larger site gets larger cells."""
MARGIN_M = 0.25
"""The filter is not inflated, and the guard halts the robot with its soles short of a refused area."""
BORDER_M = 1.0
SEAM_M = 0.005
"""Zones that were drawn to meet may miss each other by twice this."""
KEEP_OUT = 100


class KeepOutGrid:
    """Each area is drawn once, so that a new mask costs only their union. Rows run along y from `origin_m`."""

    def __init__(self, site: Site) -> None:
        areas = areas_of(site)
        zoned = shapely.union_all([area.shape.buffer(SEAM_M, join_style="mitre") for area in areas])
        left, bottom, right, top = zoned.union(shapely.Point(site.start[:2])).buffer(BORDER_M).bounds
        self.origin_m = (left, bottom)
        self.cell_m = max(CELL_M, math.sqrt((right - left) * (top - bottom) / MOST_CELLS))
        self.shape = (math.ceil((top - bottom) / self.cell_m), math.ceil((right - left) / self.cell_m))
        # A cell counts if any of it is within the margin.
        reach_m = MARGIN_M + self.cell_m / math.sqrt(2.0)
        self._always = ~rasterise(zoned.buffer(-reach_m), self.origin_m, self.cell_m, self.shape)
        if site.map and site.map.keep_out:
            window, inside = self._drawn(shape_of(site.map.keep_out).buffer(reach_m))
            self._always[window] |= inside
        self._areas = {area.name: self._drawn(area.shape.buffer(reach_m)) for area in areas}

    def mask(self, refused: Collection[str]) -> NDArray[np.int8]:
        """With the areas of these names, the map's keep-out areas, and the ground that no zone covers."""
        closed = self._always.copy()
        for name in self._areas.keys() & refused:
            window, inside = self._areas[name]
            closed[window] |= inside
        return closed.view(np.int8) * np.int8(KEEP_OUT)

    def _drawn(self, shape: shapely.Geometry) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
        """The rows and columns that the shape's box covers, and which of those cells are in it."""
        corners = (np.reshape(shape.bounds, (2, 2)) - self.origin_m) / self.cell_m
        first_column, first_row = np.clip(np.floor(corners[0]), 0, self.shape[::-1]).astype(int).tolist()
        end_column, end_row = np.clip(np.ceil(corners[1]), 0, self.shape[::-1]).astype(int).tolist()
        corner_m = (self.origin_m[0] + first_column * self.cell_m, self.origin_m[1] + first_row * self.cell_m)
        inside = rasterise(shape, corner_m, self.cell_m, (end_row - first_row, end_column - first_column))
        return (slice(first_row, end_row), slice(first_column, end_column)), inside
