"""A site from above, under whatever a plan shows: its zones, speed limits, keep-out areas and walls."""

import shapely

from surefoot.core.kinds import GroundClass
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Zone
from surefoot.core.site_map import SiteMap
from surefoot.report.chart import MUTED, Trace
from surefoot.report.pages.traces import polygons, unlisted

GROUND_COLOURS = {
    GroundClass.PAVED: "#8a94a3",
    GroundClass.GRAVEL: "#7d756b",
    GroundClass.TURF: "#5aa54a",
    GroundClass.SAND: "#e3bd55",
    GroundClass.SOIL: "#94643a",
    GroundClass.SNOW: "#9fd0ee",
}
WALL_COLOUR = "#4a5160"
KEEP_OUT_COLOUR = "#d1495b"
SPEED_LIMIT_COLOUR = "#e08a1e"
LEAST_LABELLED_M2 = 1.0


def map_traces(site_map: SiteMap, window: shapely.Polygon) -> tuple[list[Trace], list[dict[str, object]]]:
    """What lies in the window, and a label for each speed limit."""
    traces: list[Trace] = []
    labels = []
    for limit in site_map.speed_limits:
        shape = shape_of([limit]) & window
        if shape.area >= LEAST_LABELLED_M2:
            traces.append(
                _filled("Speed limit", shape, SPEED_LIMIT_COLOUR, 0.12) | {"showlegend": not traces}
            )
            left, bottom, _, _ = max(shapely.get_parts(shape), key=shapely.area).bounds
            place = {"x": left, "y": bottom, "xanchor": "left", "yanchor": "bottom"}
            labels.append(label(f"{limit.speed_mps:.2f} m/s", place, SPEED_LIMIT_COLOUR))
    layers = (
        ("Keep-out", site_map.keep_out, KEEP_OUT_COLOUR, 0.3),
        ("Wall", site_map.walls, WALL_COLOUR, 0.8),
    )
    for name, regions, colour, opacity in layers:
        if (shape := shape_of(regions) & window).area > 0.0:
            traces.append(_filled(name, shape, colour, opacity))
    return traces, labels


def zone_traces(zone: Zone) -> list[Trace]:
    whole = polygons(zone.name, [zone.polygon], GROUND_COLOURS[zone.ground], 0.2, width=0.5)
    parts = (polygons(part.name, [part.polygon], MUTED, 0.1, dash="dot") for part in zone.subzones)
    return [unlisted(trace) for trace in (whole, *parts)]


def label(text: str, place: dict[str, object], colour: str = MUTED) -> dict[str, object]:
    return {**place, "text": text, "showarrow": False, "font": {"color": colour, "size": 11}}


def _filled(name: str, shape: shapely.Geometry, colour: str, opacity: float) -> Trace:
    """A trace fills each of its outlines by itself, so each hole is joined to its outline by a cut of no width."""
    outlines = []
    for part in shapely.get_parts(shapely.orient_polygons(shape)):
        if isinstance(part, shapely.Polygon):
            outer = list(part.exterior.coords)
            outlines.append(
                [*outer, *(point for hole in part.interiors for point in (*hole.coords, outer[0]))]
            )
    return polygons(name, outlines, colour, opacity, width=0) | {"legendgroup": name}
