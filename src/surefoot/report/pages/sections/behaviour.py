"""What a machine that decides for itself did, saw and was held to, over time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any, Protocol, TypeVar

import numpy as np
from PIL import Image

from surefoot.autonomy.perception.channel import Picture
from surefoot.autonomy.records import Decision, Remark
from surefoot.core.units import NS_PER_S, Polygon
from surefoot.guard.rules.registry import explain
from surefoot.report.blocks import Table, number
from surefoot.report.chart import INK, MUTED, PALETTE, Chart, Trace, image, line
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.traces import faded, held, polygons, series
from surefoot.sim.scenarios.scenery import Prop

T = TypeVar("T")
PICTURES = 8

_BOUNDS = {
    "asked": "The scenario's speed.",
    "arrival": "It must stop where it is going.",
    "blur": "The picture must not smear.",
    "contact_force": "A collision at this speed stays within every exposed body region's limit.",
    "cruise": "Its top speed.",
    "darkness": "The camera sees nothing, and it has no other sensor.",
    "mapped_approach": "Near its own spoil mound, which the camera cannot tell from an obstacle.",
    "parked": "It is working, or playing its baked loop.",
    "stowing": "The arm is not yet in its carrying pose.",
}


class FindingSource(Protocol):
    def findings(self, record: type[T]) -> list[tuple[int, T]]: ...


def behaviour_sections(log: FindingSource) -> list[PageSection]:
    decisions = [each for _, each in log.findings(Decision)]
    if not decisions:
        return []
    times_s = [each.t_ns / NS_PER_S for each in decisions]
    remarks = [[number(t_ns / NS_PER_S, 2), each.text] for t_ns, each in log.findings(Remark)]
    least_mps = [each.speed_mps for each in decisions]
    speeds = [
        held("The least bound", times_s, least_mps, times_s[-1], PALETTE[1], width=4),
        series("Commanded", times_s, [each.command[0] for each in decisions], INK, width=1.4),
    ]
    blocks: list[Block] = [
        _timeline(decisions, times_s),
        over_time("Speed", "m/s", speeds, times_s[-1]),
        _bounds(decisions),
        Table(["Time (s)", "Event"], remarks, open_rows=20),
    ]
    lead = "Hazard is the share of the floor from 1 to 4.5 m ahead that does not look like floor."
    return [
        PageSection("Behaviour", "What it chose to do, and the bound that set its speed.", blocks),
        PageSection(
            "Camera",
            lead,
            [_pictures([each for _, each in log.findings(Picture)]), _hazard(decisions, times_s)],
        ),
    ]


def over_time(title: str, y_label: str, traces: Sequence[Trace], end_s: float, **layout: Any) -> Chart:
    frame = {"xaxis": {"range": [0.0, end_s]}, "showlegend": True, "margin": {"l": 96}}
    return Chart(title, "Time (s)", y_label, traces, layout=frame | layout, height_px=250)


def prop_outlines(props: Sequence[Prop]) -> list[Trace]:
    def outline(prop: Prop) -> Polygon:
        if prop.shape == "box":
            offsets = [
                complex(x * prop.size[0], y * prop.size[1]) / 2
                for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
            ]
        else:
            offsets = (prop.size[0] / 2 * np.exp(2j * np.pi * np.arange(20) / 20)).tolist()
        return tuple((prop.centre[0] + each.real, prop.centre[1] + each.imag) for each in offsets)

    return [polygons("Scenery", map(outline, props), MUTED, 0.4)] if props else []


def by_activity(
    decisions: Sequence[Decision], times_s: Sequence[float], places_m: Sequence[Any]
) -> list[Trace]:
    """A path, in the colour of what was being done."""
    x, y = (
        np.interp([d.t_ns / NS_PER_S for d in decisions], times_s, axis) for axis in np.array(places_m).T[:2]
    )
    traces = []
    for name, colour in _colours(decisions).items():
        during = np.array([each.activity == name for each in decisions])
        during |= np.append(False, during[:-1])
        traces.append(line(name, np.where(during, x, np.nan), np.where(during, y, np.nan), colour, width=3))
    return traces


def _colours(decisions: Sequence[Decision]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(str(each.activity) for each in decisions), cycle(PALETTE), strict=False))


def _timeline(decisions: Sequence[Decision], times_s: Sequence[float]) -> Chart:
    starts = [
        row for row, each in enumerate(decisions) if row == 0 or each.activity != decisions[row - 1].activity
    ]
    traces = []
    for name, colour in _colours(decisions).items():
        spans = [(a, b) for a, b in pairwise([*starts, len(decisions) - 1]) if decisions[a].activity == name]
        bars = {"base": [times_s[a] for a, _ in spans], "x": [times_s[b] - times_s[a] for a, b in spans]}
        look = {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "marker": {"color": colour, "line": {"width": 0}},
        }
        traces.append({**look, **bars, "y": [name] * len(spans)})
    return over_time(
        "", "", traces, times_s[-1], showlegend=False, barmode="overlay", yaxis={"autorange": "reversed"}
    )


def _bounds(decisions: Sequence[Decision]) -> Table:
    spells: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for one, following in pairwise(decisions):
        spells[one.bound].append(((following.t_ns - one.t_ns) / NS_PER_S, one.speed_mps))
    rows = []
    for name, each in sorted(spells.items(), key=lambda item: -sum(s for s, _ in item[1])):
        durations_s, speeds_mps = zip(*each, strict=True)
        span = " to ".join(dict.fromkeys([number(min(speeds_mps)), number(max(speeds_mps))]))
        rows.append([name, number(sum(durations_s), 1), span, _BOUNDS.get(name) or explain(name).meaning])
    return Table(["Bound", "Bound for (s)", "Limit (m/s)", "Why"], rows)


def _hazard(decisions: Sequence[Decision], times_s: Sequence[float]) -> Chart:
    traces = [
        series(name, times_s, [each.hazard[third] for each in decisions], width=1.4)
        for third, name in enumerate(("Left", "Centre", "Right"))
    ]
    blind = held(
        "Too dark, or no frame", times_s, [float(d.blind) for d in decisions], times_s[-1], MUTED, width=0
    )
    shade = blind | {"fill": "tozeroy", "fillcolor": faded(MUTED, 0.15)}
    return over_time("", "Hazard", [*traces, shade], times_s[-1], yaxis={"range": [0.0, 1.0]})


def _pictures(pictures: Sequence[Picture]) -> Chart | None:
    if not pictures:
        return None
    chosen = [pictures[row] for row in np.unique(np.linspace(0, len(pictures) - 1, PICTURES).astype(int))]
    height, width, _ = chosen[0].rgba.shape
    strip = np.hstack([np.pad(each.rgba, ((0, 0), (0, 3), (0, 0))) for each in chosen])
    labels = [f"{each.t_ns / NS_PER_S:.0f} s, {1e3 * each.exposure_s:.3g} ms" for each in chosen]
    ticks = {"tickvals": [(width + 3) * row + width / 2 for row in range(len(chosen))], "ticktext": labels}
    layout = {"xaxis": ticks | {"showgrid": False}, "yaxis": {"visible": False}, "margin": {"l": 8}}
    return Chart(
        "",
        "Time and exposure",
        "",
        [image(Image.fromarray(strip))],
        f"Frames of {width} × {height} pixels.",
        layout,
        190,
    )
