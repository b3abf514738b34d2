"""The site's plan as lines, which print sharply and come out the same on every computer."""

from collections.abc import Iterable

import numpy as np

from surefoot.core.map_geometry import rectangles
from surefoot.core.site import Site
from surefoot.core.site_map import Region, SiteMap
from surefoot.core.units import Array
from surefoot.report.dossier.parts import Plan, Shape

WIDTH_PX = 1000
MOST_HEIGHT_PX = 760
MARGIN_PX = 20
MOST_LABELS = 60
_START_PX = 12


def site_plan(site: Site) -> Plan:
    """Each zone is labelled with its row in the table of zones."""
    mapped = site.map or SiteMap()
    zones = [np.array(zone.polygon) for zone in site.zones]
    walls = _outlines(mapped.walls)
    points_m = np.vstack([*zones, *walls, site.start[:2]])
    low_m = points_m.min(axis=0)
    size_m = np.maximum(points_m.max(axis=0) - low_m, 1.0)
    px_per_m = min((WIDTH_PX - 2 * MARGIN_PX) / size_m[0], (MOST_HEIGHT_PX - 2 * MARGIN_PX) / size_m[1])

    def pixels(at_m: Array) -> Array:
        from_top_left_m = (at_m - (low_m[0], low_m[1] + size_m[1])) * (1, -1)
        return np.asarray(MARGIN_PX + from_top_left_m * px_per_m)

    def path(outlines: Iterable[Array]) -> str:
        return "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in pixels(each))}Z" for each in outlines)

    turns = site.start[2] + np.radians([0, 140, 220])
    arrow_m = site.start[:2] + _START_PX / px_per_m * np.column_stack([np.cos(turns), np.sin(turns)])
    shapes = [
        *(Shape("zone", path([outline])) for outline in zones),
        Shape("slow", path(_outlines(mapped.speed_limits))),
        Shape("keep-out", path(_outlines(mapped.keep_out))),
        Shape("wall", path(walls)),
        *(Shape("edge", path([outline])) for outline in zones),
        Shape("subzone", path(np.array(each.polygon) for zone in site.zones for each in zone.subzones)),
        Shape("start", path([arrow_m])),
    ]
    middles = (pixels(_inside(outline)) for outline in zones[:MOST_LABELS])
    labels = [(round(x), round(y), str(number)) for number, (x, y) in enumerate(middles, 1)]
    legend = {
        "Zones are white and numbered, and the robot may not walk on grey.": True,
        "Sub-zones are dashed.": any(zone.subzones for zone in site.zones),
        "Walls are black.": mapped.walls,
        "Keep-out areas are red.": mapped.keep_out,
        "Speed limits are amber.": mapped.speed_limits,
        "The green arrow is the start.": True,
    }
    caption = " ".join(sentence for sentence, shown in legend.items() if shown)
    width_px, height_px = (round(each) for each in size_m * px_per_m + 2 * MARGIN_PX)
    extent = f"{size_m[0]:.1f} m by {size_m[1]:.1f} m, with x to the right and y up."
    return Plan(width_px, height_px, shapes, labels, f"{extent} {caption}")


def _outlines(regions: Iterable[Region]) -> list[Array]:
    return [
        outline
        for region in regions
        for outline in (rectangles(region.cells) if region.cells else [np.array(region.polygon)])
    ]


def _inside(outline: Array) -> Array:
    """The middle of the widest stretch of a level line through the polygon, which may be concave."""
    level_m = outline[:, 1].min() + 0.501 * np.ptp(outline[:, 1])
    ends = np.roll(outline, -1, axis=0)
    crossing = (outline[:, 1] > level_m) != (ends[:, 1] > level_m)
    if not crossing.any():
        return np.asarray(outline[0])
    along = (ends - outline)[crossing]
    cuts_m = np.sort(outline[crossing, 0] + (level_m - outline[crossing, 1]) * along[:, 0] / along[:, 1])
    stretches = cuts_m.reshape(-1, 2)
    return np.array([stretches[np.ptp(stretches, axis=1).argmax()].mean(), level_m])
