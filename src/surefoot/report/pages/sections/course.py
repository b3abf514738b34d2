"""The course from above: zones, each footstep, the path, and whoever was near."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from surefoot.core.kinds import GroundClass
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.people import FallFinding, SeparationFinding
from surefoot.core.site import Zone
from surefoot.core.units import Array, Polygon, Vec2
from surefoot.report.blocks import Tone
from surefoot.report.chart import INK, MUTED, TONE_COLOURS, Chart, Trace, line, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.ground import PATCH_COLOURS, spaced, step_note
from surefoot.report.pages.traces import MOST_POINTS, polygons, unlisted
from surefoot.report.pages.walk import LoggedWalk

PERSON_COLOUR = "#7b61c4"
NEAR_M = 3.0
"""People are drawn while they are this near the robot's way."""
GROUND_COLOURS = {
    GroundClass.PAVED: "#8a94a3",
    GroundClass.GRAVEL: "#7d756b",
    GroundClass.TURF: "#5aa54a",
    GroundClass.SAND: "#e3bd55",
    GroundClass.SOIL: "#94643a",
    GroundClass.SNOW: "#9fd0ee",
}
_PLOT_WIDTH_PX, _FRAME_PX = 1000, 90


def course_section(walk: LoggedWalk) -> PageSection | None:
    if not walk.states:
        return None
    soles, (times, path) = walk.header.robot.soles, walk.path
    traces = footprints(walk.steps, (soles.length_m, soles.width_m))
    traces.append(_track("Estimated path", path, INK, width=1.2))
    if walk.truths:
        true_path = np.array([truth.position_m for truth in walk.truths])
        traces.append(_track("Simulator truth", true_path, MUTED, width=1.2, dash="dot"))
    for t_s, _ in walk.found(FallFinding)[:1]:
        x, y = (np.interp(t_s, times, path[:, axis]) for axis in (0, 1))
        traces.append(points("Fall seen coming", [x], [y], TONE_COLOURS[Tone.BAD], size=14, symbol="star"))
    traces += _people(walk)
    lead = "Each footprint is coloured by what that foot measured, whatever the signed zone around it says."
    return PageSection("Course", lead, [plan("", traces, walk.header.site.zones)])


def plan(title: str, traces: Sequence[Trace], zones: Sequence[Zone] = (), caption: str = "") -> Chart | None:
    """A view from above, to scale, framed on the traces."""
    xs, ys = (np.concatenate([[], *(np.asarray(trace[axis], float) for trace in traces)]) for axis in "xy")
    xs, ys = xs[np.isfinite(xs)], ys[np.isfinite(ys)]
    if not (len(xs) and len(ys)):
        return None
    (left, right), (low, high) = ((each.min() - 0.3, each.max() + 0.3) for each in (xs, ys))
    height_px = min(max(_PLOT_WIDTH_PX * (high - low) / (right - left), 130), 400)
    areas, labels = [], []
    for zone in zones:
        areas.append(
            unlisted(polygons(zone.name, [zone.polygon], GROUND_COLOURS[zone.ground], 0.2, width=0.5))
        )
        areas += [
            unlisted(polygons(part.name, [part.polygon], MUTED, 0.1, dash="dot")) for part in zone.subzones
        ]
        (x0, y0), (x1, y1) = np.min(zone.polygon, axis=0), np.max(zone.polygon, axis=0)
        if x0 < right and x1 > left and y0 < high and y1 > low:
            place = {"x": (max(x0, left) + min(x1, right)) / 2, "y": min(y1, high), "yanchor": "top"}
            text = f"{zone.ground}, {zone.condition}"
            labels.append({**place, "text": text, "showarrow": False, "font": {"color": MUTED, "size": 11}})
    layout = {
        "xaxis": {"range": [left, right], "showgrid": False},
        "yaxis": {"range": [low, high], "scaleanchor": "x", "showgrid": False},
        "annotations": labels,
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
            if not track.lost and np.hypot(*(path - track.position_m).T).min() < NEAR_M:
                seen[track.id].setdefault(int(2 * t_s), (t_s, track.position_m))
    traces: list[Trace] = []
    for person, visits in seen.items():
        x, y = zip(*(position for _, position in visits.values()), strict=True)
        notes = [f"Person {person} at {t_s:.1f} s" for t_s, _ in visits.values()]
        trace = points(f"People within {NEAR_M:g} m, each 0.5 s", x, y, PERSON_COLOUR, notes, size=5)
        joined = {"mode": "lines+markers", "line": {"width": 1}, "legendgroup": "people"}
        traces.append(trace | joined | {"showlegend": not traces})
    return traces
