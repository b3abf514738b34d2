"""Where on an imported site the robot starts."""

import math

import shapely

from surefoot.core.errors import InputError
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site
from surefoot.core.units import Vec3

ROOM_M = 0.75
"""The clearance at which the map's own origin is taken as the start."""


def open_floor(site: Site) -> shapely.Geometry:
    """What the zones cover and the map does not forbid."""
    zoned = shapely.union_all([shapely.Polygon(zone.polygon) for zone in site.zones])
    return zoned.difference(shape_of(site.map.forbidden)) if site.map else zoned


def start_on(site: Site, asked: Vec3 | None) -> Vec3:
    """The one asked for. Else the map's origin, where mapping usually began, or else the most open spot."""
    floor = open_floor(site)
    if floor.is_empty:
        raise InputError(
            "the map and its keep-out mask leave no floor in any zone", "Check 'negate' in each."
        )
    if asked is not None:
        if not (math.isfinite(sum(asked)) and floor.contains(shapely.Point(asked[:2]))):
            cause = f"({asked[0]:g}, {asked[1]:g}) is in a wall or a keep-out area, or in no zone"
            raise InputError(cause, "Leave it out, and choose a place from the picture.", place="--start")
        return asked
    if floor.contains(shapely.Point(0, 0).buffer(ROOM_M)):
        return (0.0, 0.0, 0.0)
    x_m, y_m = shapely.maximum_inscribed_circle(floor, 0.1).coords[0]
    return (round(x_m, 2), round(y_m, 2), 0.0)
