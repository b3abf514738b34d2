"""People and falls: the separation owed and kept, what a contact would do, and the time left at a fall."""

import math

from surefoot.core.records.people import Collaboration, ContactFinding, FallFinding, SeparationFinding
from surefoot.report.blocks import Fact, Table, Tone, number
from surefoot.report.chart import MUTED, PALETTE, TONE_COLOURS, Chart, Trace, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.course import PERSON_COLOUR
from surefoot.report.pages.traces import FROM_ZERO, series, with_gaps
from surefoot.report.pages.walk import LoggedWalk

SILENCE_S = 0.5
_MODES = {Collaboration.FORCE_LIMITING: PALETTE[2], Collaboration.BRAKING: TONE_COLOURS[Tone.BAD]}
_CAUSES = {
    "capture": "The capture point went farther than any admitted step can reach.",
    "collapse": "The robot was going down faster than its legs could stop.",
}
_LEAD = (
    "The envelope comes from the site's stopping budget; ground and load lower the speed and never change "
    "it. Space that the robot cannot see counts as occupied."
)


def people_section(walk: LoggedWalk) -> PageSection | None:
    found = walk.found(SeparationFinding)
    near = [(t_s, each) for t_s, each in found if math.isfinite(each.kept_m)]
    if not any(each.tracks or each.kept_m < each.envelope_m for _, each in near):
        return None
    times = [t_s for t_s, _ in near]
    traces = [
        _curve("Kept", times, [each.kept_m for _, each in near], PERSON_COLOUR),
        _curve("Owed at this speed", times, [each.owed_m for _, each in near], PALETTE[1]),
        _curve("Envelope", times, [each.envelope_m for _, each in near], MUTED, "dash"),
    ]
    for mode, colour in _MODES.items():
        if marked := [(t_s, each.kept_m) for t_s, each in near if each.mode is mode]:
            x, y = zip(*marked, strict=True)
            traces.append(points(mode.replace("_", " ").capitalize(), x, y, colour, size=5))
    t_s, closest = min(near, key=lambda pair: pair[1].kept_m)
    facts = [
        Fact("Closest", number(closest.kept_m, 2, "m"), f"at {t_s:.1f} s"),
        Fact(
            "Speed then",
            number(closest.speed_mps, 2, "m/s"),
            "stable stance" if closest.stable_stance else "",
        ),
        Fact("Protected by", closest.mode.replace("_", " ").capitalize()),
        Fact("Envelope", number(closest.envelope_m, 2, "m"), "owed at top speed"),
    ]
    separation = walk.over_time("Separation", "Distance (m)", traces, layout=FROM_ZERO)
    return PageSection("People", _LEAD, [separation, _contact(walk)], facts)


def _curve(name: str, times_s: list[float], values: list[float], colour: str, dash: str = "solid") -> Trace:
    return series(name, *with_gaps(times_s, values, SILENCE_S), colour, dash=dash)


def _contact(walk: LoggedWalk) -> Chart | None:
    found = walk.found(ContactFinding)
    worst = dict(sorted(found, key=lambda pair: (pair[0], _force(pair[1]) - pair[1].limit_n)))
    if not worst:
        return None
    times = list(worst)
    traces = [
        _curve("Stricter of mean and peak", times, [_force(each) for each in worst.values()], PERSON_COLOUR),
        _curve("Limit for the body region", times, [each.limit_n for each in worst.values()], MUTED, "dash"),
    ]
    caption = "Predicted, not felt. While it is over the limit, separation alone protects the person."
    return walk.over_time(
        "Force if they touched now", "Force (N)", traces, caption, layout=FROM_ZERO, height_px=220
    )


def _force(contact: ContactFinding) -> float:
    return max(contact.mean_force_n, contact.peak_force_n)


def cause_text(fall: FallFinding) -> str:
    return _CAUSES.get(fall.cause, fall.cause)


def fall_section(walk: LoggedWalk) -> PageSection | None:
    if not (falls := walk.found(FallFinding)):
        return None
    t_s, fall = falls[0]
    facts = [
        Fact("Seen at", number(t_s, 2, "s")),
        Fact("Time left to impact", number(fall.time_left_s, 0, "ms", 1e3), "predicted"),
        Fact("Landing ground", f"{fall.ground or 'No zone'}, {fall.condition}"),
        *(Fact("Chosen fall", plan.mode) for plan in fall.plans[:1]),
    ]
    rows = [
        [
            plan.mode,
            number(math.degrees(plan.direction_rad), 0),
            number(plan.energy_j, 0),
            number(plan.band_j, 0),
            number(plan.person_gap_m),
            ", ".join(hazard.replace("_", " ") for hazard in plan.hazards) or "none",
        ]
        for plan in fall.plans
    ]
    columns = ["Mode", "Toward (°)", "Impact (J)", "Pads shown to take (J)", "Gap to a person (m)", "Hazards"]
    return PageSection(
        "Fall", cause_text(fall), [Table(columns, rows, "Every open way to fall, best first")], facts
    )
