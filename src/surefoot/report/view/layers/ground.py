"""The ground: a simulated course as it truly is, or else the site's zones."""

from typing import Any

import numpy as np
import shapely
from pydantic import TypeAdapter, ValidationError

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.units import Array
from surefoot.report.pages.sections.course import GROUND_COLOURS
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import Colour, rgb
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world.course import START, Course, plane_height

APRON_M = 1.5
"""How much ground is drawn around the robot's way."""
ICE, SLICK = (205, 232, 250), (70, 62, 88)
_STRIP = np.array([(0, 1, 2), (0, 2, 3)])


def ground(scene: Any, name: str, playback: LogPlayback) -> Show:
    if course := _course(playback):
        _draw_course(scene, name, course, np.array([pose.position_m for pose in playback.poses.values]))
    else:
        for index, zone in enumerate(playback.header.site.zones):
            triangles = shapely.constrained_delaunay_triangles(
                shapely.make_valid(shapely.Polygon(zone.polygon))
            )
            corners = np.array([(x, y, 0.0) for each in triangles.geoms for x, y in each.exterior.coords[:3]])
            faces, colour = np.arange(len(corners)).reshape(-1, 3), _colour(zone.ground, zone.condition)
            _surface(scene, f"{name}/{index}", corners.reshape(-1, 3), faces, colour)
        scene.add_grid(f"{name}/grid", 200.0, 200.0, position=(0.0, 0.0, 0.001), fade_distance=20.0)
    return lambda t_ns: None


def _course(playback: LogPlayback) -> Course | None:
    scenario = playback.header.metadata.get("scenario_file")
    try:
        segments = TypeAdapter(list[Segment]).validate_python(scenario["course"] if scenario else [])
    except (ValidationError, KeyError, TypeError):
        return None
    return Course(segments) if segments else None


def _draw_course(scene: Any, name: str, course: Course, way_m: Array) -> None:
    (low_x, low_y, _), (high_x, high_y, _) = way_m.min(axis=0) - APRON_M, way_m.max(axis=0) + APRON_M

    def strip(label: str, ends: tuple[tuple[float, float], ...], colour: Colour, *sides_m: float) -> None:
        """Between two (x, z)."""
        ((x0, z0), (x1, z1)), (y0, y1) = ends, sides_m or (low_y, high_y)
        corners = np.array([(x0, y0, z0), (x1, y0, z1), (x1, y1, z1), (x0, y1, z0)])
        _surface(scene, f"{name}/{label}", corners, _STRIP, colour)

    edges = [low_x, *course.pieces[1:, START], max(high_x, course.length_m + APRON_M)]
    before = None
    for index, (piece, x0, x1) in enumerate(zip(course.pieces, edges, edges[1:], strict=False)):
        truth = course.ground_at((x0 + x1) / 2)
        near, far = ((x, plane_height(piece, x)) for x in (x0, x1))
        colour = _colour(truth.ground, truth.condition)
        strip(str(index), (near, far), colour)
        if before and abs(before[1] - near[1]) > 1e-6:
            strip(f"riser-{index}", (before, near), colour)
        before = far
    for index, (x0, x1, y0, y1, _) in enumerate(course.slicks):
        ends = tuple((x, course.height_at(x) + 0.002) for x in (x0, x1))
        strip(f"slick-{index}", ends, SLICK, max(y0, low_y), min(y1, high_y))


def _colour(kind: GroundClass, condition: Condition) -> Colour:
    if condition is Condition.FROZEN and kind is not GroundClass.SNOW:
        return ICE
    red, green, blue = (
        round(part * (0.7 if condition is Condition.WET else 1)) for part in rgb(GROUND_COLOURS[kind])
    )
    return red, green, blue


def _surface(scene: Any, name: str, corners: Array, faces: Any, colour: Colour) -> None:
    scene.add_mesh_simple(
        name, corners, faces, color=colour, side="double", flat_shading=True, cast_shadow=False
    )
