"""The report of a study of gaits."""

from collections.abc import Sequence

import numpy as np

from surefoot.autonomy.walking.baked import Gaits
from surefoot.design.gaits.study import GaitStudy
from surefoot.design.gaits.travelling import Travel
from surefoot.report.blocks import Fact, Tone, number
from surefoot.report.chart import PALETTE, TONE_COLOURS, Chart, line, points
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.summaries import gait_summary as tables

_LOOPS = (
    "Each loop is one stride of the free-standing robot at its limit cycle. The wrap error is the most by which "
    "a joint missed its own start after that stride, before the loop was closed."
)
_SHOVES = "A level push through the centre of mass of the standing robot, which must end standing."
_TRAVELS = (
    "Ranges are over the starts. Flight runs from one foot's leaving the floor to the other's reaching it. "
    "Torque is the highest share of any drive's limit."
)
_MAP = (
    "A start keeps to a gait if it stays up, with its speed and its step time within a tenth of those asked."
)
_RISES = "Felled by a shove, the robot rolls onto its front, pushes back into a squat, stands and walks on."


def gait_page(study: GaitStudy) -> Page:
    charts = [chart for each in study.travels for chart in _travel_charts(each)]
    sections = [
        PageSection("Results", blocks=[tables.parts_table(study)]),
        PageSection("Baked loops", _LOOPS, [tables.loops_table(study.loops), *_loop_charts(study.gaits)]),
        PageSection("Shoves", _SHOVES, [tables.shoves_table(study.shoves)]),
        PageSection(
            "Walking, running and bounding", _TRAVELS, [tables.travels_table(study.travels), *charts]
        ),
        PageSection("Getting up", _RISES, [tables.rises_table(study.rises)]),
        PageSection("Feasible gaits", _MAP, [tables.map_table(study.map), _map_chart(study.map)]),
    ]
    facts = [
        Fact("Gravity", f"{study.gravity_mps2:g} m/s²"),
        Fact("Pendulum constant", number(study.pendulum_s, 3, "s"), "√(z/g)"),
    ]
    provenance = [
        Fact("Seeds", f"{study.seeds[0]} to {study.seeds[-1]}"),
        Fact("Controller", "reference", "on the estimated state, with no guard"),
        *(Fact("File", path.name) for path in study.files),
    ]
    summary = tables.headline(study)
    return Page("gait", study.robot, study.verdict, summary, facts, sections, (), provenance, simulated=True)


def _loop_charts(gaits: Gaits | None) -> list[Chart]:
    if gaits is None:
        return []
    walk, left = gaits.walk, gaits.joint_names[: len(gaits.joint_names) // 2]
    t_s = np.linspace(0.0, walk.period_s, len(walk.q), endpoint=False)
    return [
        Chart(
            f"The left leg's {what} in the walk",
            "Time from the left foot's touchdown, s",
            unit,
            [line(name, t_s, np.array(rows)[:, index]) for index, name in enumerate(left)],
            height_px=360,
            half=True,
        )
        for what, unit, rows in (("angles", "rad", walk.q), ("torques", "N·m", walk.torque_nm))
    ]


def _travel_charts(travel: Travel) -> list[Chart]:
    traced = [(start.seed, np.array(start.trace).T) for start in travel.starts if start.trace]
    if not traced:
        return []
    speeds = [line(f"seed {seed}", trace[0], trace[1], width=1) for seed, trace in traced]
    seed, (t_s, _, height_m, aloft) = traced[0]
    heights = [
        line(f"seed {seed}", t_s, height_m, PALETTE[0]),
        line("in the air", t_s, np.where(aloft, height_m, np.nan), PALETTE[1], width=3),
    ]
    name = travel.gait.capitalize()
    return [
        Chart(f"{name}: speed", "Time, s", "m/s", speeds, height_px=260, half=True),
        Chart(f"{name}: height of the centre of mass", "Time, s", "m", heights, height_px=260, half=True),
    ]


def _map_chart(cells: Sequence[Travel]) -> Chart:
    def tone(cell: Travel) -> Tone:
        if cell.kept == len(cell.starts):
            return Tone.GOOD
        return Tone.UNSURE if all(start.upright for start in cell.starts) else Tone.BAD

    names = {
        Tone.GOOD: "every start kept to it",
        Tone.UNSURE: "stayed up, in another gait",
        Tone.BAD: "a start fell",
    }
    symbols = {Tone.GOOD: "circle", Tone.UNSURE: "diamond", Tone.BAD: "x"}
    traces = [
        points(
            name,
            [cell.asked_mps for cell in chosen],
            [cell.asked_step_s for cell in chosen],
            TONE_COLOURS[kind],
            size=18,
            symbol=symbols[kind],
        )
        for kind, name in names.items()
        if (chosen := [cell for cell in cells if tone(cell) is kind])
    ]
    return Chart("Speed and step time", "Asked speed, m/s", "Asked step time, s", traces)
