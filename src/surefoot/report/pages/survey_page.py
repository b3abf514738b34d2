"""The report of a survey: what each step in a log found."""

import math
import statistics
from collections.abc import Sequence

from surefoot.core.records.feet import Grip, PatchClass, Step, TractionBound
from surefoot.core.units import Vec2
from surefoot.report.blocks import Fact, Tone, clock_facts, counted, number, tally
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.sections.course import footprints, plan
from surefoot.report.pages.sections.ground import ground_section
from surefoot.report.pages.sections.traction import traction_section

LEAST_TRAVEL_M = 0.3
"""Steps that all lie closer than this make no course."""


def survey_page(
    log: str,
    steps: Sequence[Step],
    traction: Sequence[TractionBound],
    gravity_mps2: float,
    weight_n: float,
    notes: Sequence[str] = (),
    sole_m: Vec2 | None = None,
    simulated: bool = False,
    failure: str | None = None,
    is_whole: bool = True,
    zero_s: float = 0.0,
) -> Page:
    """`sole_m` is the sole's length and width, where a robot is described. `failure` is why `check` fails the log."""
    sections = [
        _course(steps, sole_m),
        ground_section(steps, zero_s),
        traction_section(steps, traction, zero_s),
    ]
    provenance = [
        Fact("Log", log),
        Fact("Gravity", f"{gravity_mps2:g} m/s²"),
        Fact("Weight", number(weight_n, 0, "N"), "which scales the contact thresholds"),
        *clock_facts(zero_s),
    ]
    verdict, tone = headline(steps, is_whole)
    summary = "No foot bore load in this log."
    if steps:
        ground, slip = tally(step.patch.class_ for step in steps), tally(step.slip.verdict for step in steps)
        summary = f"{counted(len(steps), 'step')}. Ground: {ground}. Slip: {slip}."
        if any(step.slip.verdict is Grip.UNKNOWN for step in steps):
            summary += " A step whose slip is UNKNOWN may have slipped; the tables below say what it lacked."
        for step in _cut_short(steps):
            summary += (
                f" The log's end cut step {step.touchdown_id} short, so the heading leaves its ground out."
            )
    if failure:
        return Page("survey", log, "FAIL", failure, (), sections, notes, provenance, simulated, Tone.BAD)
    return Page("survey", log, verdict, summary, (), sections, notes, provenance, simulated, tone)


def headline(steps: Sequence[Step], is_whole: bool = True) -> tuple[str, Tone]:
    """A slip may lie in what is missing from a log, so only a whole one can be good."""
    words, tone = _found(steps)
    if is_whole:
        return words, tone
    return f"{words}, in an INCOMPLETE log", tone if tone is Tone.BAD else Tone.UNSURE


def _cut_short(steps: Sequence[Step]) -> list[Step]:
    """Those that last until the log's end, are briefer than is usual, and found a ground that no other step did."""
    end_s = max((step.t_end_s for step in steps), default=0.0)
    whole = [step for step in steps if step.t_end_s < end_s]
    known = {step.patch.class_ for step in whole} - {PatchClass.UNKNOWN}
    if not known:
        return []
    usual_s = statistics.median(step.t_end_s - step.t_start_s for step in whole)
    last = [step for step in steps if step.t_end_s == end_s and end_s - step.t_start_s < usual_s]
    return [step for step in last if step.patch.class_ not in (*known, PatchClass.UNKNOWN)]


def _found(steps: Sequence[Step]) -> tuple[str, Tone]:
    grips = [step.slip.verdict for step in steps]
    if slips := grips.count(Grip.SLIP):
        return f"SLIP in {slips:,} of {counted(len(steps), 'step')}", Tone.BAD
    cut = _cut_short(steps)
    seen = {step.patch.class_ for step in steps if not any(step is each for each in cut)}
    ground = " and ".join(kind for kind in PatchClass if kind in seen - {PatchClass.UNKNOWN})
    unjudged = grips.count(Grip.UNKNOWN)
    if unjudged == len(steps):
        return (f"{ground} ground, slip UNKNOWN", Tone.PLAIN) if ground else ("UNKNOWN", Tone.UNSURE)
    slip = "no confirmed slip" if unjudged else "no slip"
    if any("UNKNOWN" in step.sinkage.tags for step in steps):
        return f"{ground or 'UNKNOWN'} ground, sinking UNKNOWN, {slip}", Tone.PLAIN
    return f"{ground or 'UNKNOWN'} ground, {slip}", Tone.PLAIN if unjudged or not ground else Tone.GOOD


def _course(steps: Sequence[Step], sole_m: Vec2 | None) -> PageSection | None:
    first = next((step.position_m for step in steps if math.isfinite(step.position_m[0])), None)
    if first is None or not any(math.dist(first[:2], step.position_m[:2]) > LEAST_TRAVEL_M for step in steps):
        return None
    return PageSection(
        "Course", "Each step is coloured by what that foot measured.", [plan("", footprints(steps, sole_m))]
    )
