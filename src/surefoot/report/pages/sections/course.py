"""The course from above: zones, the map, the route, each footstep, the path, and whoever was near."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely

from surefoot.autonomy.records import PlannedWay
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.people import FallFinding, SeparationFinding
from surefoot.core.site import Zone
from surefoot.core.site_map import SiteMap
from surefoot.core.units import Array, Polygon, Vec2
from surefoot.report.blocks import Tone
from surefoot.report.chart import INK, MUTED, TONE_COLOURS, Chart, Trace, line, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.ground import PATCH_COLOURS, spaced, step_note
from surefoot.report.pages.sections.site_plan import label, map_traces, zone_traces
from surefoot.report.pages.traces import MOST_POINTS, polygons, unlisted
from surefoot.report.pages.walk import LoggedWalk

PERSON_COLOUR = "#7b61c4"
NEAR_M = 3.0
"""People are drawn while they are this near the robot's way."""
ROUTE_COLOUR = "#1e6edc"
AROUND_M = 0.3
AROUND_WAY_M = 4.0
"""How much is shown round the traces: on a course, and on a way through a site."""
MOST_LABELS = 20
_PLOT_WIDTH_PX = 1000
_FRAME_PX = 90


def course_section(walk: LoggedWalk) -> PageSection | None:
    if not walk.states:
        return None
    soles, (times, path) = walk.header.robot.soles, walk.path
    ways = [way for _, way in walk.found(PlannedWay) if way.corners_m]
    traces = _planned(ways) + footprints(
        list(map(walk.placement.step, walk.steps)), (soles.length_m, soles.width_m)
    )
    traces.append(_track("Estimated path", path, INK, width=1.2))
    if walk.truths:
        true_path = np.array([truth.position_m for truth in walk.truths])
        traces.append(_track("Simulator truth", true_path, MUTED, width=1.2, dash="dot"))
    for t_s, _ in walk.found(FallFinding)[:1]:
        x, y = (np.interp(t_s, times, path[:, axis]) for axis in (0, 1))
        traces.append(points("Fall seen coming", [x], [y], TONE_COLOURS[Tone.BAD], size=14, symbol="star"))
    traces += _people(walk)
    lead = "Each footprint is coloured by what that foot measured, whatever the signed zone around it says."
    site = walk.header.site
    chart = plan("", traces, site.zones, site_map=site.map, margin_m=AROUND_WAY_M if ways else AROUND_M)
    return PageSection("Course", lead, [chart])


def _planned(ways: Sequence[PlannedWay]) -> list[Trace]:
    """The last plan, and more faintly each that it replaced."""
    traces = []
    for index, way in enumerate(ways):
        corners_m = np.array(way.corners_m)
        last = index == len(ways) - 1
        name = "Planned way" if last else "Earlier plans"
        trace = line(name, corners_m[:, 0], corners_m[:, 1], ROUTE_COLOUR, width=1.5, dash="dash")
        style = {"opacity": 1.0 if last else 0.35, "showlegend": last or not index, "legendgroup": name}
        traces.append(trace | style)
    if ways:
        goal_x, goal_y = ways[-1].corners_m[-1]
        traces.append(points("Goal", [goal_x], [goal_y], ROUTE_COLOUR, size=12, symbol="circle-open"))
    return traces


def plan(
    title: str,
    traces: Sequence[Trace],
    zones: Sequence[Zone] = (),
    caption: str = "",
    site_map: SiteMap | None = None,
    margin_m: float = AROUND_M,
) -> Chart | None:
    """A view from above, to scale, framed on the traces."""
    xs, ys = (np.concatenate([[], *(np.asarray(trace[axis], float) for trace in traces)]) for axis in "xy")
    xs, ys = xs[np.isfinite(xs)], ys[np.isfinite(ys)]
    if not (len(xs) and len(ys)):
        return None
    (left, right), (low, high) = ((each.min() - margin_m, each.max() + margin_m) for each in (xs, ys))
    height_px = min(max(_PLOT_WIDTH_PX * (high - low) / (right - left), 130), 560)
    frame = shapely.box(left, low, right, high)
    # The chart widens one axis to keep the scale, and can be zoomed out.
    window = frame.buffer(max(right - left, high - low), join_style="mitre")
    areas = []
    labels = []
    for zone in zones:
        shape = shapely.make_valid(shapely.Polygon(zone.polygon))
        if shape.intersects(window):
            areas += zone_traces(zone)
        if (shown := shape & frame).area > 0.0:
            x0, _, x1, y1 = shown.bounds
            labels.append(
                label(f"{zone.ground}, {zone.condition}", {"x": (x0 + x1) / 2, "y": y1, "yanchor": "top"})
            )
    if site_map:
        mapped, limits = map_traces(site_map, window)
        areas += mapped
        labels += limits
    layout = {
        "xaxis": {"range": [left, right], "showgrid": False},
        "yaxis": {"range": [low, high], "scaleanchor": "x", "showgrid": False},
        "annotations": labels if len(labels) <= MOST_LABELS else [],
        "showlegend": True,
    }
    return Chart(title, "x (m)", "y (m)", [*areas, *traces], caption, layout, round(height_px) + _FRAME_PX)


def footprints(steps: Sequence[Step], sole_m: Vec2 | None) -> list[Trace]:
    """To scale, where the sole's length and width are known."""
    placed = [step for step in steps if math.isfinite(step.position_m[0] + step.position_m[1])]
    traces = []
    for kind, colour in PATCH_COLOURS.items():
        if group := spaced([step for step in placed if step.patch.class_ is kind], MOST_POINTS):
            marks = _marks(kind, group, colour, size=9) | {"legendgroup": kind}
            if sole_m:
                outlines = (_outline(step, *sole_m) for step in group)
                traces.append(polygons(kind, outlines, colour, 0.5) | {"legendgroup": kind})
                marks = unlisted(marks) | {"opacity": 0}
            traces.append(marks)
    if slips := [step for step in placed if step.slip.verdict is Grip.SLIP]:
        traces.append(_marks("SLIP", slips, TONE_COLOURS[Tone.BAD], size=11, symbol="x"))
    return traces


def _marks(name: str, steps: Sequence[Step], colour: str, **style: object) -> Trace:
    x, y = ([step.position_m[axis] for step in steps] for axis in (0, 1))
    return points(name, x, y, colour, [step_note(step) for step in steps], **style)


def _outline(step: Step, length_m: float, width_m: float) -> Polygon:
    (x, y, _), heading = step.position_m, step.heading_rad if math.isfinite(step.heading_rad) else 0.0
    cos, sin = math.cos(heading), math.sin(heading)
    corners = [
        (along * length_m / 2, across * width_m / 2) for along, across in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
    return tuple(
        (x + cos * along - sin * across, y + sin * along + cos * across) for along, across in corners
    )


def _track(name: str, positions_m: Array, colour: str, **style: object) -> Trace:
    rows = positions_m[:: len(positions_m) // MOST_POINTS + 1]
    return line(name, rows[:, 0], rows[:, 1], colour, **style)


def _people(walk: LoggedWalk) -> list[Trace]:
    """A dot each half second, so that their spacing shows how fast each person moved."""
    seen: dict[int, dict[int, tuple[float, Vec2]]] = defaultdict(dict)
    path = walk.path[1][:: len(walk.states) // 200 + 1, :2]
    for t_s, finding in walk.found(SeparationFinding):
        for track in finding.tracks:
            place_m = walk.placement.at(finding.t_ns).to_site(*track.position_m)
            if not track.lost and np.hypot(*(path - place_m).T).min() < NEAR_M:
                seen[track.id].setdefault(int(2 * t_s), (t_s, place_m))
    traces: list[Trace] = []
    for person, visits in seen.items():
        x, y = zip(*(position for _, position in visits.values()), strict=True)
        notes = [f"Person {person} at {t_s:.1f} s" for t_s, _ in visits.values()]
        trace = points(f"People within {NEAR_M:g} m, each 0.5 s", x, y, PERSON_COLOUR, notes, size=5)
        joined = {"mode": "lines+markers", "line": {"width": 1}, "legendgroup": "people"}
        traces.append(trace | joined | {"showlegend": not traces})
    return traces
