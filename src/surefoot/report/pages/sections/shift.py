"""A humanoid's shift: where it went, whom it greeted, and its pack."""

import math
from itertools import groupby

from surefoot.autonomy.records import Activity, Decision, Demeanour
from surefoot.core.units import NS_PER_S
from surefoot.report.blocks import Table, Tone, number
from surefoot.report.chart import PALETTE, TONE_COLOURS, Chart, line, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.behaviour import behaviour_sections, by_activity, over_time, prop_outlines
from surefoot.report.pages.sections.course import PERSON_COLOUR, plan
from surefoot.report.pages.traces import series
from surefoot.report.pages.walk import LoggedWalk
from surefoot.sim.scenarios.scenery import Scenery
from surefoot.sim.world.surroundings import dock_panel


def shift_sections(walk: LoggedWalk) -> list[PageSection]:
    decisions = [each for _, each in walk.found(Decision)]
    if not (decisions and walk.truths):
        return []
    scenery = Scenery.model_validate(walk.header.metadata["scenario_file"].get("scenery", {}))
    panels = [post for dock in walk.header.site.docks for post in dock_panel(dock)]
    traces = prop_outlines([*scenery.solids(), *panels])
    if scenery.lamps:
        x, y, _ = zip(*(lamp.at for lamp in scenery.lamps), strict=True)
        traces.append(points("Lamps", x, y, TONE_COLOURS[Tone.UNSURE], symbol="star-open", size=10))
    if people := [
        p["position_m"] for _, crowd in walk.log.truth("CrowdTruth")[::12] for p in crowd["people"]
    ]:
        x, y = zip(*dict.fromkeys(map(tuple, people)), strict=True)
        traces.append(points("People", x, y, PERSON_COLOUR, size=3))
    times_s = [truth.t_ns / NS_PER_S for truth in walk.truths]
    traces += by_activity(decisions, times_s, [truth.position_m for truth in walk.truths])
    where = PageSection(
        "Shift", "Where it truly went, coloured by what it was doing.", [plan("", traces), _greetings(walk)]
    )
    return [where, *behaviour_sections(walk.log), _pack(walk)]


def _greetings(walk: LoggedWalk) -> Table:
    rows = []
    both = zip(walk.found(Decision), walk.found(Demeanour), strict=False)
    for waving, group in groupby(both, lambda pair: pair[0][1].activity is Activity.WAVE):
        if waving:
            (from_s, _), *_, (until_s, last) = [pair[1] for pair in group] * 2
            angles = (number(math.degrees(angle), 1) for angle in last.head_rad)
            rows.append(
                [number(from_s, 1), number(until_s - from_s, 1), number(last.gap_m), *angles, last.visor]
            )
    return Table(
        ["Waved at (s)", "For (s)", "Gap (m)", "Head yaw (°)", "Head pitch, down (°)", "Visor"], rows
    )


def _pack(walk: LoggedWalk) -> PageSection:
    if walk.header.robot.battery is None:
        return PageSection("Pack")
    charge = series("Charge", *walk.column(Demeanour, lambda each: 100 * each.charge), PALETTE[2])
    blocks = [over_time("", "Charge (%)", [charge], walk.end_s, showlegend=False)]
    for _, parked in walk.log.truth("Parked")[-1:]:
        traces = []
        rows = zip(parked["t_s"], parked["charge"], parked["contacts"], strict=True)
        for contacts, group in groupby(rows, lambda row: row[2]):
            hours, share = zip(*((t_s / 3600, 100 * charge) for t_s, charge, _ in group), strict=True)
            traces.append(line(contacts, hours, share, width=3))
        caption = "Worked out from the charger's rules and the pack's model, not simulated step by step."
        blocks.append(
            Chart("On the dock", "Time (h)", "Charge (%)", traces, caption, {"showlegend": True}, 250)
        )
    return PageSection(
        "Pack", "It rests at a low charge, where it ages least, and is filled for the next shift.", blocks
    )
