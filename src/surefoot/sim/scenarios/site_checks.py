"""Whether a scenario's route and truth fit the site that it names."""

from collections.abc import Sequence

import shapely

from surefoot.core.errors import InputError, suggest
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site
from surefoot.core.units import Vec2
from surefoot.sim.scenarios.site_truth import SHAPE_KEYS, SiteTruth


def check_route(site: Site, route_m: Sequence[Vec2], file: str) -> None:
    """The start and each point must be in a zone, and clear of the map's walls and keep-out areas."""
    if not site.zones:
        remedy = "Give it zones, as `surefoot site import` does, or give the scenario a 'course'."
        raise InputError(f"the site {site.name} has no zones", remedy, file, "site")
    if fault := _misplaced(site, site.start[:2]):
        cause = f"the site {site.name} starts the robot at ({site.start[0]:g}, {site.start[1]:g}), {fault}"
        raise InputError(cause, "Set the site's 'start' to x, y and a heading on free ground.", file, "site")
    for index, (x_m, y_m) in enumerate(route_m):
        if fault := _misplaced(site, (x_m, y_m)):
            remedy = "Give a point on free ground, in metres in the site's frame."
            raise InputError(f"({x_m:g}, {y_m:g}) is {fault}", remedy, file, f"route[{index}]")


def check_truth(site: Site, truth: SiteTruth, file: str) -> None:
    zones = [zone.name for zone in site.zones]
    subzones = [f"{zone.name}/{part.name}" for zone in site.zones for part in zone.subzones]
    start_zone = _zones_at(site, site.start[:2])[-1]
    for name, given in truth.zones.items():
        place = f"truth.zones.{name}"
        if name not in zones and name not in subzones:
            cause = f"the site {site.name} has no zone or sub-zone '{name}'"
            raise InputError(cause, suggest(name, [*zones, *subzones]), file, place)
        shaped = [key for key in SHAPE_KEYS if getattr(given, key)]
        if shaped and name not in zones:
            remedy = f"Give '{shaped[0]}' to its zone, or make it a zone of its own."
            raise InputError("a sub-zone has the shape of its zone", remedy, file, place)
        if shaped and name == start_zone:
            remedy = f"Leave '{shaped[0]}' out, or start the robot in another zone."
            raise InputError("the robot starts on level ground at height 0", remedy, file, place)


def _zones_at(site: Site, point_m: Vec2) -> list[str]:
    return [
        zone.name for zone in site.zones if shapely.intersects_xy(shapely.Polygon(zone.polygon), *point_m)
    ]


def _misplaced(site: Site, point_m: Vec2) -> str:
    """Empty where a robot may stand."""
    if site.map and shapely.intersects_xy(shape_of(site.map.walls), *point_m):
        return "in a wall"
    if site.map and shapely.intersects_xy(shape_of(site.map.keep_out), *point_m):
        return "in a keep-out area"
    return "" if _zones_at(site, point_m) else "outside every zone"
