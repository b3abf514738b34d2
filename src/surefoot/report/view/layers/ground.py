"""The ground: as it truly is in a simulated run, or else the site's zones. The site's map and the route lie on it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from pydantic import ValidationError

from surefoot.autonomy.records import PlannedWay
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site
from surefoot.core.units import Array
from surefoot.report.pages.sections.site_plan import (
    GROUND_COLOURS,
    KEEP_OUT_COLOUR,
    SPEED_LIMIT_COLOUR,
    WALL_COLOUR,
)
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import Colour, Lines, rgb
from surefoot.sim.scenarios.scenario import Scenario
from surefoot.sim.world.terrain import Terrain, edges_of
from surefoot.sim.world.terrain_mesh import Bounds, ground_triangles, triangles_of, upright

APRON_M = 1.5
"""How much of a course is drawn around the robot's way. A site is drawn whole."""
WALL_M = 0.6
"""Walls are cut off at this height, so that they do not hide the robot."""
ICE = (205, 232, 250)
SLICK = (70, 62, 88)
ROUTE = (30, 110, 220)
_GROUND_KEYS = ("robot", "speed", "course", "site", "route", "truth")


def ground(scene: Any, name: str, playback: LogPlayback) -> Show:
    site = playback.header.site
    scenario = _scenario(playback)
    terrain = scenario.terrain(site) if scenario else None

    def lifted(points_m: Array, above_m: float) -> Array:
        """Points of the plan, this far above the ground."""
        flat = points_m.reshape(-1, 2)
        heights_m = [terrain.height_at(x, y) if terrain else 0.0 for x, y in flat.tolist()]
        return np.column_stack([flat, np.add(heights_m, above_m)]).reshape(*points_m.shape[:-1], 3)

    if scenario and terrain:
        _draw_terrain(scene, name, terrain, _bounds(playback, scenario))
    else:
        for index, zone in enumerate(site.zones):
            triangles = lifted(triangles_of(shapely.Polygon(zone.polygon)), 0.0)
            _surface(scene, f"{name}/{index}", triangles, _colour(zone.ground, zone.condition))
        scene.add_grid(f"{name}/grid", 200.0, 200.0, position=(0.0, 0.0, 0.001), fade_distance=20.0)
    _draw_map(scene, name, site, lifted)
    ways = playback.findings(PlannedWay)
    if not ways.values:
        return lambda t_ns: None
    route = Lines(scene, f"{name}/route", ROUTE, 3.0)
    legs = {id(way): lifted(_legs(way), 0.02) for way in ways.values}
    return lambda t_ns: route.draw([legs[id(way)]] if (way := ways.at(t_ns)) else [])


def _scenario(playback: LogPlayback) -> Scenario | None:
    """As much of a simulated run's scenario as makes its ground."""
    logged = playback.header.metadata.get("scenario_file") or {}
    try:
        return Scenario.model_validate({key: logged[key] for key in _GROUND_KEYS if key in logged})
    except (ValidationError, TypeError):
        return None


def _bounds(playback: LogPlayback, scenario: Scenario) -> Bounds:
    points_m = [pose.position_m[:2] for pose in playback.poses.values]
    if scenario.course:
        points_m += [np.zeros(2), np.array([sum(segment.length for segment in scenario.course), 0.0])]
    else:
        points_m += [np.array(corner) for zone in playback.header.site.zones for corner in zone.polygon]
    left, bottom = np.min(points_m, axis=0) - APRON_M
    right, top = np.max(points_m, axis=0) + APRON_M
    return (left, bottom, right, top)


def _draw_terrain(scene: Any, name: str, terrain: Terrain, bounds: Bounds) -> None:
    by_colour: dict[Colour, list[Array]] = {}
    for piece, triangles in ground_triangles(terrain, bounds):
        truth = piece.area.ground
        colour = SLICK if piece.slick_friction else _colour(truth.ground, truth.condition)
        by_colour.setdefault(colour, []).append(triangles)
    for index, (colour, parts) in enumerate(by_colour.items()):
        _surface(scene, f"{name}/{index}", np.vstack(parts), colour)


def _draw_map(scene: Any, name: str, site: Site, lifted: Callable[[Array, float], Array]) -> None:
    if site.map is None:
        return
    walls = shape_of(site.map.walls)
    ends_m = edges_of(walls).reshape(-1, 2, 2)
    sides = upright(ends_m, lifted(ends_m, 0.0)[..., 2], lifted(ends_m, WALL_M)[..., 2])
    _surface(
        scene, f"{name}/walls", np.vstack([sides, lifted(triangles_of(walls), WALL_M)]), rgb(WALL_COLOUR)
    )
    keep_out = lifted(triangles_of(shape_of(site.map.keep_out)), 0.01)
    _surface(scene, f"{name}/keep-out", keep_out, rgb(KEEP_OUT_COLOUR))
    limited = [
        lifted(edges_of(shape_of([limit])).reshape(-1, 2, 2), 0.015) for limit in site.map.speed_limits
    ]
    Lines(scene, f"{name}/speed-limits", rgb(SPEED_LIMIT_COLOUR), 3.0).draw(limited)


def _legs(way: PlannedWay) -> Array:
    """The way as pairs of points, close enough together to follow the ground."""
    if not way.corners_m:
        return np.zeros((0, 2, 2))
    points_m = shapely.get_coordinates(shapely.LineString(way.corners_m).segmentize(0.25))
    return np.stack([points_m[:-1], points_m[1:]], axis=1)


def _colour(kind: GroundClass, condition: Condition) -> Colour:
    if condition is Condition.FROZEN and kind is not GroundClass.SNOW:
        return ICE
    red, green, blue = (
        round(part * (0.7 if condition is Condition.WET else 1)) for part in rgb(GROUND_COLOURS[kind])
    )
    return red, green, blue


def _surface(scene: Any, name: str, triangles: Array, colour: Colour) -> None:
    if len(triangles):
        faces = np.arange(3 * len(triangles)).reshape(-1, 3)
        look = {"color": colour, "side": "double", "flat_shading": True, "cast_shadow": False}
        scene.add_mesh_simple(name, triangles.reshape(-1, 3), faces, **look)
