"""What the robot saw ahead: the height map, how far depth could be trusted, and what the feet then felt."""

import math

import numpy as np

from surefoot.core.records.terrain import (
    DepthDegradation,
    HeightCells,
    Timing,
    TouchdownCheck,
)
from surefoot.report.blocks import Fact, Table, number, tone_of
from surefoot.report.chart import INK, MUTED, PALETTE, TONE_COLOURS, Chart, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.course import plan
from surefoot.report.pages.traces import FROM_ZERO, error_bars, series
from surefoot.report.pages.walk import LoggedWalk

MOST_CELLS = 60_000
LEAST_RELIEF_MM = 40.0
"""The colour scale spans at least this, so that noise on a flat floor looks flat."""


def sight_section(walk: LoggedWalk) -> PageSection:
    depths, facts = walk.found(DepthDegradation), []
    if depths:
        worst = min((each for _, each in depths), key=lambda each: each.r_max_m)
        cause = worst.cause.replace("_", " ") if worst.multiplier_m > 1.2 else ""
        facts = [
            Fact("Shortest depth horizon", number(worst.r_max_m, 2, "m")),
            Fact(
                "Depth noise multiplier",
                f"{number(worst.multiplier_m, 1)} ×",
                cause and f"seen in the {cause}",
            ),
        ]
    blocks = [_height_map(walk), _horizon(walk), _touchdowns(walk), _conditions(walk)]
    return PageSection("Terrain ahead", "", blocks, facts)


def _height_map(walk: LoggedWalk) -> Chart | None:
    records = [cells for _, cells in walk.found(HeightCells)]
    if not records:
        return None
    x, y, height = (
        np.concatenate([getattr(cells, name) for cells in records]) for name in ("x_m", "y_m", "height_m")
    )
    seen = np.isfinite(x + y + height)
    if not seen.any():
        return None
    x, y, height = x[seen], y[seen], height[seen] * 1e3
    cell_m = records[0].cell_m
    cell_m *= max(1, math.ceil(math.sqrt(np.ptp(x) * np.ptp(y) / MOST_CELLS) / cell_m))
    columns, rows = (np.round((each - each.min()) / cell_m).astype(int) for each in (x, y))
    grid = np.full((rows.max() + 1, columns.max() + 1), math.nan)
    grid[rows, columns] = height.round()
    low, high = np.percentile(height, [0.5, 99.5])
    slack = max(LEAST_RELIEF_MM - (high - low), 0) / 2
    heat = {
        "type": "heatmap",
        "x": x.min() + cell_m * np.arange(grid.shape[1]),
        "y": y.min() + cell_m * np.arange(grid.shape[0]),
        "z": grid,
        "zmin": low - slack,
        "zmax": high + slack,
        "colorscale": "Viridis",
        "colorbar": {"title": {"text": "mm"}, "thickness": 10, "outlinewidth": 0},
        "hoverinfo": "x+y+z",
        "hoverongaps": False,
    }
    feet = np.array([step.position_m for step in walk.steps]).reshape(-1, 3)
    marks = points("Footsteps", feet[:, 0], feet[:, 1], "#ffffff", size=5, line={"color": INK, "width": 1})
    caption = "Fused from depth and contact; white is unseen. Seams are drift in the estimated height."
    return plan("Height map", [heat, marks], caption=caption)


def _horizon(walk: LoggedWalk) -> Chart | None:
    times, ranges = walk.column(DepthDegradation, lambda each: each.r_max_m)
    if not times:
        return None
    trace = series("Farthest ground good enough to step on", times, ranges, PALETTE[0])
    return walk.over_time("Depth horizon", "Range (m)", [trace], layout=FROM_ZERO, half=True)


def _touchdowns(walk: LoggedWalk) -> Chart:
    traces = []
    for verdict in Timing:
        found = [(t_s, check) for t_s, check in walk.found(TouchdownCheck) if check.verdict is verdict]
        if found := [
            (t_s, check) for t_s, check in found if math.isfinite(check.measured_m - check.expected_m)
        ]:
            colour = MUTED if verdict is Timing.UNKNOWN else TONE_COLOURS[tone_of(verdict)]
            errors = [(check.measured_m - check.expected_m) * 1e3 for _, check in found]
            symbol = {Timing.EARLY: "triangle-up", Timing.LATE: "triangle-down"}.get(verdict, "circle")
            trace = points(verdict, [t_s for t_s, _ in found], errors, colour, symbol=symbol)
            traces.append(trace | error_bars([check.band_m * 1e3 for _, check in found], colour))
    caption = "A touchdown is CONSISTENT where its bar reaches zero."
    return walk.over_time("Touchdown check", "Felt − expected (mm)", traces, caption, half=True)


def _conditions(walk: LoggedWalk) -> Table:
    rows = [
        [
            number(t_s, 1),
            " / ".join(filter(None, (each.zone_id, each.subzone_id))),
            each.condition,
            each.verdict,
            "; ".join((*each.evidence, *["the site must attest this zone again"] * each.attestation_issue)),
        ]
        for t_s, each in walk.surfaces
    ]
    return Table(["Time (s)", "Zone", "Condition", "With the site", "Evidence"], rows, "Surface condition")
