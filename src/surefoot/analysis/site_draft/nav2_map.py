"""A Nav2 map or mask: a YAML file and its picture, read into the grid that Nav2's map server would publish."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from surefoot.core.errors import InputError
from surefoot.core.files.description import Fraction, Section, load
from surefoot.core.map_geometry import place
from surefoot.core.site_map import MAX_CELLS, Cells
from surefoot.core.units import Vec3

FREE = 0
OCCUPIED = 100
UNKNOWN = -1
UNEXPLORED_GREY = 205
RESOLUTION_RANGE_M = (0.001, 1.0)
_PICTURES = (".pgm", ".png", ".bmp", ".jpg", ".jpeg")


class MapFile(Section):
    """Nav2 ignores other keys, and some tools write them."""

    model_config = ConfigDict(extra="ignore")

    image: str = Field(min_length=1)
    resolution: float
    origin: Vec3
    negate: bool
    occupied_thresh: Fraction
    free_thresh: Fraction
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())] = (
        "trinary"
    )

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        finest_m, coarsest_m = RESOLUTION_RANGE_M
        if not finest_m <= self.resolution <= coarsest_m:
            raise ValueError(
                f"a resolution of {self.resolution:g} cannot be right. "
                f"Give the side of a pixel in metres, from {finest_m:g} to {coarsest_m:g}."
            )
        if self.mode != "raw" and self.free_thresh >= self.occupied_thresh:
            raise ValueError("free_thresh is not under occupied_thresh. Usual values are 0.25 and 0.65.")
        if abs(self.origin[2]) > math.tau + 1e-3:
            raise ValueError(
                f"the origin's yaw of {self.origin[2]:g} is over a full turn. Give it in radians."
            )
        return self


@dataclass(frozen=True, slots=True)
class OccupancyGrid:
    path: Path
    values: NDArray[np.int8]
    """From 0, which is free, to 100, and −1 for unknown. Row 0 is the picture's bottom row."""
    origin: Vec3
    resolution_m: float
    unexplored_is_free: bool = False
    """The picture has the grey that map savers give to unknown cells, and its thresholds make that free."""

    def area_m2(self, marked: NDArray[np.bool_]) -> float:
        return int(np.count_nonzero(marked)) * self.resolution_m**2

    def cells(self, marked: NDArray[np.bool_]) -> Cells:
        return Cells.of(marked, self.origin, self.resolution_m)

    def rectangle(self, marked: NDArray[np.bool_] | None = None) -> shapely.Polygon:
        """The smallest along the grid's axes that holds the marked cells, or the whole grid."""
        marked = np.ones(self.values.shape, dtype=bool) if marked is None else marked
        bottom, top = np.flatnonzero(marked.any(axis=1))[[0, -1]]
        left, right = np.flatnonzero(marked.any(axis=0))[[0, -1]]
        corners = [(left, bottom), (right + 1, bottom), (right + 1, top + 1), (left, top + 1)]
        return shapely.Polygon(place(np.array(corners, dtype=float), self.origin, self.resolution_m).round(6))


def load_grid(path: Path) -> OccupancyGrid:
    if path.suffix.lower() in _PICTURES:
        raise InputError("is a picture, which has no scale", "Give the YAML file that names it.", path)
    described = load(MapFile, path)
    grey, opaque = _pixels(path.parent / Path(described.image).expanduser(), path)
    values = _occupancy_of_each_grey(described)[grey]
    if described.mode != "raw":
        values[~opaque] = UNKNOWN
    unexplored_is_free = bool((values[grey == UNEXPLORED_GREY] == FREE).any())
    return OccupancyGrid(path, values[::-1], described.origin, described.resolution, unexplored_is_free)


def _occupancy_of_each_grey(described: MapFile) -> NDArray[np.int8]:
    grey = np.arange(256)
    if described.mode == "raw":
        return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
    shade = grey / 255
    darkness = shade if described.negate else 1 - shade
    share = (darkness - described.free_thresh) / (described.occupied_thresh - described.free_thresh)
    between = np.round(OCCUPIED * share) if described.mode == "scale" else UNKNOWN
    return np.select([share >= 1, share <= 0], [OCCUPIED, FREE], between).astype(np.int8)


def _pixels(picture: Path, named_in: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Each pixel's grey from 0 to 255, and whether it is wholly opaque."""
    try:
        with Image.open(picture) as image:
            if image.width * image.height > MAX_CELLS:
                raise Image.DecompressionBombError
            if image.mode.startswith("I"):
                # Pillow would clip 16-bit greys, not scale them.
                grey = np.round(np.asarray(image) / 257).astype(np.uint8)
                return grey, np.ones(grey.shape, dtype=bool)
            coloured = image.convert("RGBA")
            return np.asarray(coloured.convert("L")), np.asarray(coloured.getchannel("A")) == 255
    except FileNotFoundError:
        remedy = "Put it beside the YAML file, or correct 'image'."
        raise InputError(f"its picture {picture} does not exist", remedy, named_in, "image") from None
    except Image.DecompressionBombError:
        remedy = "Crop the map, or save it with coarser cells."
        raise InputError(f"has over {MAX_CELLS:,} pixels", remedy, picture) from None
    except (OSError, ValueError, SyntaxError) as error:
        remedy = "Save it again, as PGM or PNG."
        raise InputError(f"is not a whole picture ({error})", remedy, picture) from None
