"""A site as a picture for its signers to review. It is drawn from the description, so it shows what is signed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from surefoot.core.files.digest import SHORT
from surefoot.core.files.outputs import replacing
from surefoot.core.kinds import GroundClass
from surefoot.core.map_geometry import rectangles, shape_of
from surefoot.core.site import Site, Zone
from surefoot.core.site_map import Region, SiteMap, SpeedLimit
from surefoot.core.units import Array

Colour = tuple[int, int, int]
PLAN_PX = 1400
"""The longer side of the plan."""
MARGIN_PX = 60
LEGEND_PX = 520
LINE_PX = 26
MOST_LISTED = 24
MOST_SPEEDS = 8
INK: Colour = (30, 30, 30)
UNZONED: Colour = (205, 205, 205)
KEEP_OUT: Colour = (214, 69, 65)
ZONE_EDGE: Colour = (0, 90, 200)
SHADE: Colour = (120, 60, 170)
START: Colour = (0, 140, 70)
SLOWEST: Colour = (240, 140, 0)
FASTEST: Colour = (255, 236, 150)
GROUNDS: dict[GroundClass, Colour] = {
    GroundClass.PAVED: (255, 255, 255),
    GroundClass.TURF: (214, 240, 206),
    GroundClass.SNOW: (214, 236, 250),
}
LOOSE_GROUND: Colour = (232, 222, 208)


@dataclass(frozen=True, slots=True)
class _Plan:
    """The part of the picture that shows the floor. The site's y axis points up."""

    left_m: float
    bottom_m: float
    right_m: float
    top_m: float

    @property
    def px_per_m(self) -> float:
        return PLAN_PX / max(self.right_m - self.left_m, self.top_m - self.bottom_m)

    def pixels(self, points_m: Array | Sequence[Sequence[float]]) -> list[float]:
        """As the flat list of coordinates that Pillow takes."""
        from_corner_m = (np.asarray(points_m) - (self.left_m, self.top_m)) * (1, -1)
        flat: list[float] = (MARGIN_PX + from_corner_m * self.px_per_m).ravel().tolist()
        return flat


def draw_site(site: Site, target: Path) -> Path:
    mapped = site.map or SiteMap()
    shapes = [shapely.Polygon(zone.polygon) for zone in site.zones]
    shapes += [shape_of(mapped.walls), shapely.Point(site.start[:2]).buffer(1.0)]
    plan = _Plan(*shapely.total_bounds(shapes).tolist())
    right_px, bottom_px = (round(each) for each in plan.pixels([(plan.right_m, plan.bottom_m)]))
    legend = _legend(site, mapped)
    height_px = max(bottom_px, MARGIN_PX + LINE_PX * len(legend)) + MARGIN_PX
    floor = Image.new("RGB", (right_px + 1, bottom_px + 1), UNZONED)
    _draw_floor(ImageDraw.Draw(floor), plan, site, mapped)
    picture = Image.new("RGB", (right_px + LEGEND_PX, height_px), "white")
    # Cropping cuts off the regions that reach beyond the plan.
    picture.paste(floor.crop((MARGIN_PX, MARGIN_PX, *floor.size)), (MARGIN_PX, MARGIN_PX))
    pen = ImageDraw.Draw(picture)
    pen.font = ImageFont.load_default(17)
    pen.text((MARGIN_PX, 20), f"{site.name}   site hash {site.sha256[:SHORT]}   axes in metres", INK)
    _draw_axes(pen, plan)
    _draw_marks(pen, plan, site)
    for row, (colour, words) in enumerate(legend):
        x_px = right_px + 24
        y_px = MARGIN_PX + LINE_PX * row
        if colour:
            pen.rectangle((x_px, y_px, x_px + 18, y_px + 18), colour, INK)
        pen.text((x_px + 28, y_px), words, INK)
    with replacing(target) as draft:
        picture.save(draft, "PNG")
    return target


def _draw_floor(pen: ImageDraw.ImageDraw, plan: _Plan, site: Site, mapped: SiteMap) -> None:
    def fill(regions: Iterable[Region], colour: Colour) -> None:
        for region in regions:
            for corners in rectangles(region.cells) if region.cells else [np.array(region.polygon)]:
                pen.polygon(plan.pixels(corners), colour)

    for zone in site.zones:
        pen.polygon(plan.pixels(zone.polygon), GROUNDS.get(zone.ground, LOOSE_GROUND))
    for limit in sorted(mapped.speed_limits, key=lambda limit: -limit.speed_mps):
        fill([limit], _speed_colour(limit.speed_mps, mapped.speed_limits))
    fill(mapped.keep_out, KEEP_OUT)
    fill(mapped.walls, INK)
    for zone in site.zones:
        pen.line(plan.pixels((*zone.polygon, zone.polygon[0])), ZONE_EDGE, 3)
        for subzone in zone.subzones:
            pen.line(plan.pixels((*subzone.polygon, subzone.polygon[0])), SHADE, 3)


def _draw_axes(pen: ImageDraw.ImageDraw, plan: _Plan) -> None:
    least_m = 70 / plan.px_per_m
    decade_m = 10 ** math.floor(math.log10(least_m))
    step_m = next(factor * decade_m for factor in (1, 2, 5, 10) if factor * decade_m >= least_m)
    for x_m in np.arange(math.ceil(plan.left_m / step_m), plan.right_m / step_m) * step_m:
        x_px, y_px = plan.pixels([(x_m, plan.bottom_m)])
        pen.line((x_px, y_px, x_px, y_px + 8), INK)
        pen.text((x_px, y_px + 12), f"{x_m:.10g}", INK, anchor="mt")
    for y_m in np.arange(math.ceil(plan.bottom_m / step_m), plan.top_m / step_m) * step_m:
        x_px, y_px = plan.pixels([(plan.left_m, y_m)])
        pen.line((x_px - 8, y_px, x_px, y_px), INK)
        pen.text((x_px - 12, y_px), f"{y_m:.10g}", INK, anchor="rm")


def _draw_marks(pen: ImageDraw.ImageDraw, plan: _Plan, site: Site) -> None:
    """Each listed zone's number, and the start with its heading."""
    for number, zone in enumerate(site.zones[:MOST_LISTED], 1):
        inside = shapely.make_valid(shapely.Polygon(zone.polygon)).representative_point()
        x_px, y_px = plan.pixels(inside.coords)
        pen.circle((x_px, y_px), 14, ZONE_EDGE)
        pen.text((x_px, y_px), str(number), "white", anchor="mm")
    x_px, y_px = plan.pixels([site.start[:2]])
    heading_rad = site.start[2]
    pen.circle((x_px, y_px), 9, START)
    pen.line((x_px, y_px, x_px + 32 * math.cos(heading_rad), y_px - 32 * math.sin(heading_rad)), START, 5)


def _speed_colour(speed_mps: float, limits: Sequence[SpeedLimit]) -> Colour:
    slowest_mps = min(limit.speed_mps for limit in limits)
    span_mps = max(limit.speed_mps for limit in limits) - slowest_mps
    share = (speed_mps - slowest_mps) / span_mps if span_mps else 0.0
    red, green, blue = (round(low + share * (high - low)) for low, high in zip(SLOWEST, FASTEST, strict=True))
    return (red, green, blue)


def _legend(site: Site, mapped: SiteMap) -> list[tuple[Colour | None, str]]:
    rows: list[tuple[Colour | None, str]] = [
        (INK, "Wall"),
        (KEEP_OUT, "Keep out, or unmapped"),
        (UNZONED, "In no zone"),
        (START, "Start: {:g}, {:g}, heading {:g} rad".format(*site.start)),
    ]
    speeds = sorted({limit.speed_mps for limit in mapped.speed_limits})
    shown = sorted(
        {speeds[round(at)] for at in np.linspace(0, len(speeds) - 1, min(len(speeds), MOST_SPEEDS))}
    )
    rows += [(_speed_colour(speed, mapped.speed_limits), f"At most {speed:g} m/s") for speed in shown]
    rows.append((ZONE_EDGE, "Edge of a zone"))
    if any(zone.subzones for zone in site.zones):
        rows.append((SHADE, "Edge of a sub-zone"))
    for number, zone in enumerate(site.zones[:MOST_LISTED], 1):
        rows.append((GROUNDS.get(zone.ground, LOOSE_GROUND), f"{number}  {' '.join(zone.name.split())[:44]}"))
        rows.append((None, _summary(zone)))
    if len(site.zones) > MOST_LISTED:
        rows.append((None, f"and {len(site.zones) - MOST_LISTED} more zones"))
    return rows


def _summary(zone: Zone) -> str:
    traits = (
        f"{zone.condition} {zone.ground}",
        "indoor" if zone.indoor else "outdoor",
        "closed to people" if zone.closed_to_people else "",
        "trained staff only" if zone.trained_staff_only else "",
        f"{zone.slope_deg:g}°" if zone.slope_deg else "",
        f"step {zone.step_m:g} m" if zone.step_m else "",
    )
    return ", ".join(filter(None, traits))
