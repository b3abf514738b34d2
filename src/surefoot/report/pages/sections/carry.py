"""The load on a walk: its weighing, its motion, the grasp, the heat it costs, and where it would land."""

import dataclasses
import math
from itertools import pairwise

import numpy as np

from surefoot.core.records.carry import GraspHold, HoldVerdict, JointHeat, ReleaseOption
from surefoot.core.records.payload import LoadMotion, PayloadIdentity
from surefoot.core.records.people import FallFinding
from surefoot.report.blocks import Fact, Table, Tone, counted, number, tone_of
from surefoot.report.chart import INK, MUTED, PALETTE, TONE_COLOURS, Chart, Trace, line, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.course import footprints, plan
from surefoot.report.pages.sections.load_motion import motion_section
from surefoot.report.pages.sections.weighing import identity_facts, weighing_section
from surefoot.report.pages.traces import FROM_ZERO, polygons, series, with_gaps
from surefoot.report.pages.walk import LoggedWalk, stretch_starts

HOTTEST_JOINTS = 4


def walk_weighing_section(walk: LoggedWalk) -> PageSection | None:
    weighings = walk.found(PayloadIdentity)
    if not weighings:
        return None
    t_s, identity = weighings[-1]
    which = f"The last of {counted(len(weighings), 'weighing')}" if len(weighings) > 1 else "Weighed"
    facts = [Fact("Verdict", identity.verdict), *identity_facts(identity)]
    return weighing_section(identity, f"{which} at {t_s:.1f} s. {identity.reason}", facts)


def walk_motion_section(walk: LoggedWalk) -> PageSection | None:
    motions = walk.found(LoadMotion)
    if not motions:
        return None
    last = motions[-1][1]
    spectrum = next((motion.spectrum for _, motion in reversed(motions) if motion.spectrum), ())
    gaps = [later.t_start_s - step.t_start_s for step, later in pairwise(walk.steps)]
    cadence_hz = 1 / np.median(gaps) if gaps and np.median(gaps) > 0 else None
    changes = stretch_starts(motions, lambda motion: motion.verdict)
    rows = [[number(t_s, 1), motion.verdict, motion.reason] for t_s, motion in changes]
    history = Table(["From (s)", "Verdict", "Why"], rows if len(rows) > 1 else [])
    return motion_section(dataclasses.replace(last, spectrum=spectrum), cadence_hz, [history])


def grasp_section(walk: LoggedWalk) -> PageSection | None:
    holds = walk.found(GraspHold)
    if not holds:
        return None

    def curve(name: str, field: str, colour: str) -> Trace:
        times, values = walk.column(GraspHold, lambda hold: getattr(hold, field))
        return series(name, *with_gaps(times, values, 2.0), colour, width=1.5)

    margins = [curve("Margin", "margin_n", PALETTE[0])]
    times, doubts = walk.column(GraspHold, lambda hold: 3 * hold.sigma_margin_n)
    margins.append(series("3σ: under it, SLIPPING", times, doubts, MUTED, width=1.2, dash="dash"))
    for verdict in (HoldVerdict.SLIPPING, HoldVerdict.UNKNOWN, HoldVerdict.LOST):
        if found := [(t_s, hold) for t_s, hold in holds if hold.verdict is verdict]:
            x, y = [t_s for t_s, _ in found], np.nan_to_num([hold.margin_n for _, hold in found])
            notes = [hold.reason or verdict for _, hold in found]
            margins.append(points(verdict, x, y, TONE_COLOURS[tone_of(verdict)], notes, size=6))
    grips = [curve("Grip", "grip_n", INK), curve("Needed", "needed_grip_n", PALETTE[1])]
    blocks = [
        walk.over_time("Grasp margin", "Friction to spare (N)", margins, layout=FROM_ZERO, half=True),
        walk.over_time("Grip", "Squeeze (N)", grips, layout=FROM_ZERO, half=True),
    ]
    return PageSection(
        "Grasp", "At the worse palm, once torsion has taken its share of the friction.", blocks
    )


def heat_section(walk: LoggedWalk) -> PageSection | None:
    heats = walk.found(JointHeat)
    windings = np.array([heat.winding_c for _, heat in heats])
    if not np.isfinite(windings).any():
        return None
    names, times = walk.header.joint_names, [t_s for t_s, _ in heats]
    peaks = np.where(np.isfinite(windings), windings, -math.inf).max(axis=0)
    hottest = [joint for joint in np.argsort(-peaks)[:HOTTEST_JOINTS] if math.isfinite(peaks[joint])]
    traces = [
        series(names[joint], times, windings[:, joint], colour)
        for joint, colour in zip(hottest, PALETTE, strict=False)
    ]
    facts = [Fact("Hottest winding", number(peaks[hottest[0]], 1, "°C"), names[hottest[0]])]
    if (drive := walk.header.robot.actuator(names[hottest[0]])) and drive.thermal:
        span, level = [walk.start_s, walk.end_s], [drive.thermal.derate_from_c] * 2
        traces.append(line("Derate starts", span, level, TONE_COLOURS[Tone.BAD], width=1.2, dash="dash"))
    left = [(each, joint) for joint, each in enumerate(heats[-1][1].time_to_limit_s) if math.isfinite(each)]
    if left:
        facts.append(Fact("Time to the limit, at the end", number(min(left)[0], 0, "s"), names[min(left)[1]]))
    if derates := [share for _, heat in heats for share in heat.derate if share < 1]:
        facts.append(Fact("Least torque left", number(min(derates), 0, "%", 100)))
    chart = walk.over_time("The hottest windings", "Temperature (°C)", traces)
    return PageSection("Joint temperatures", "", [chart], facts)


def release_section(walk: LoggedWalk) -> PageSection | None:
    options = walk.found(ReleaseOption)
    if not options:
        return None
    fall_s = next((t_s for t_s, _ in walk.found(FallFinding)), None)
    changes = stretch_starts(options, lambda option: (option.admitted, option.reason))
    rows = [
        [number(t_s, 1), "ADMITTED" if each.admitted else "REFUSED", each.reason] for t_s, each in changes
    ]
    zoned = [
        (t_s, each)
        for t_s, each in options
        if each.landing_zone_polygon and (fall_s is None or t_s <= fall_s)
    ]
    blocks = [_landing(walk, *zoned[-1]) if zoned else None, Table(["From (s)", "Release", "Why"], rows)]
    lead = "Whether the load may be let go if the robot falls, and where it would come to rest."
    return PageSection("Release", lead, blocks)


def _landing(walk: LoggedWalk, t_s: float, option: ReleaseOption) -> Chart | None:
    soles = walk.header.robot.soles
    colour = TONE_COLOURS[Tone.GOOD if option.admitted else Tone.BAD]
    name = f"Landing zone, release {'admitted' if option.admitted else 'refused'}"
    landing = tuple(walk.placement.at(option.t_ns).to_site(*corner) for corner in option.landing_zone_polygon)
    traces = [polygons(name, [landing], colour, 0.15, width=1.5)]
    traces += footprints(
        [walk.placement.step(step) for step in walk.steps if step.t_start_s <= t_s],
        (soles.length_m, soles.width_m),
    )
    return plan(f"Landing zone at {t_s:.1f} s", traces, walk.header.site.zones)
