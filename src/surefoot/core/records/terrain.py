"""Findings about the ground ahead."""

from dataclasses import dataclass

from surefoot.core.units import Polygon, Vec2


@dataclass(frozen=True, slots=True)
class Foothold:
    """A convex region of the world in which a sole's centre may land."""

    polygon: Polygon
    height_m: float
    """Of the surface that is expected to bear the foot, at the mean of the polygon's corners."""
    gradient: Vec2
    """Rise of that surface along the world's x and y."""
    sigma_height_m: float


@dataclass(frozen=True, slots=True)
class TerrainView:
    """What is known of the ground here and ahead, for the other stages."""

    footholds: tuple[Foothold, ...] | None = None
    capture_regions: tuple[Polygon, ...] = ()
