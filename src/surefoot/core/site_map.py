"""A site's map: walls, keep-out areas and speed limits, in the site's frame.

The site holds the geometry itself, so its signature covers the map and a replay needs no other file.
`surefoot.core.map_geometry` turns regions into shapely geometry and grids.
"""

import base64
import zlib
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt, model_validator

from surefoot.core.files.description import Positive, Section
from surefoot.core.units import Polygon, Vec3

MAX_CELLS = 100_000_000
"""A square of 500 m at 5 cm."""


class Cells(Section):
    """The marked cells of a grid. Columns run along the grid's x axis and rows along its y axis."""

    origin: Vec3
    """The outer corner of the first cell, and the direction of the grid's x axis: x, y and yaw in radians."""
    resolution_m: Positive
    """The side of a cell."""
    columns: PositiveInt
    """How many cells lie along x."""
    rows: PositiveInt
    """How many cells lie along y."""
    bits: str = Field(repr=False)
    """One bit for each cell, row after row, compressed with zlib and written in base64."""

    @classmethod
    def of(cls, marked: NDArray[np.bool_], origin: Vec3, resolution_m: float) -> Self:
        """`marked` is indexed by row, then column. Row 0 lies at `origin`."""
        rows, columns = marked.shape
        bits = base64.b64encode(zlib.compress(np.packbits(marked).tobytes(), 9)).decode()
        return cls(origin=origin, resolution_m=resolution_m, columns=columns, rows=rows, bits=bits)

    def marked(self) -> NDArray[np.bool_]:
        """The array that `of` was given."""
        bits = np.unpackbits(np.frombuffer(self._packed(), np.uint8), count=self.rows * self.columns)
        return bits.view(np.bool_).reshape(self.rows, self.columns)

    def _packed(self) -> bytes:
        size = -(-self.rows * self.columns // 8)
        inflater = zlib.decompressobj()
        try:
            packed = inflater.decompress(base64.b64decode(self.bits), size + 1)
        except (ValueError, zlib.error):
            packed = b""
        if len(packed) != size or not inflater.eof:
            raise ValueError(
                f"'bits' does not hold {self.columns} by {self.rows} cells. Import the map again; "
                "cells cannot be edited by hand."
            )
        return packed

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.rows * self.columns > MAX_CELLS:
            raise ValueError(f"the grid has over {MAX_CELLS:,} cells. Crop the map, or use coarser cells.")
        self._packed()
        return self


class Region(Section):
    """A part of the floor: a polygon, or the marked cells of a grid."""

    name: str = ""
    """For the reader of the file."""
    polygon: Polygon | None = Field(None, min_length=3)
    """Its corners, as x and y in the site's frame."""
    cells: Cells | None = None
    """A grid, in place of a polygon."""

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.polygon is None) == (self.cells is None):
            raise ValueError("a region has one shape. Give either 'polygon' or 'cells'.")
        if self.polygon is not None:
            import shapely

            outline = shapely.Polygon(self.polygon)
            if not outline.is_valid:
                raise ValueError(
                    f"the polygon crosses itself or has no area ({shapely.is_valid_reason(outline)}). "
                    "List its corners in order round its edge."
                )
        return self


class SpeedLimit(Region):
    speed_mps: Positive
    """Holds while the robot's base is in the region. Where regions overlap, the lowest holds."""


class SiteMap(Section):
    walls: tuple[Region, ...] = ()
    """What stands there for good, and what a scan sees."""
    keep_out: tuple[Region, ...] = ()
    """Floor that the robot may not enter, though nothing stands on it."""
    speed_limits: tuple[SpeedLimit, ...] = ()
    """Regions that each have a highest speed."""

    @property
    def forbidden(self) -> tuple[Region, ...]:
        """Every region that the robot stays out of."""
        return self.walls + self.keep_out
