"""Slip verdicts, the friction that each step used, and the friction that was admitted."""

import math
from collections.abc import Callable, Sequence

from surefoot.core.records.feet import Grip, SlipVerdict, Step, TractionBound
from surefoot.report.blocks import Table, number, table_of, tone_of
from surefoot.report.chart import INK, TONE_COLOURS, Trace, points
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.sections.ground import (
    MOST_ROWS,
    slide_text,
    spaced,
    step_chart,
    step_note,
    unknown_reasons,
)
from surefoot.report.pages.traces import held
from surefoot.report.pages.walk import LoggedWalk

_SYMBOLS = {Grip.STICK: "circle", Grip.CREEP: "diamond", Grip.UNKNOWN: "circle-open", Grip.SLIP: "x"}
_LEAD = (
    "A step that holds proves only that there was at least that much friction. A slip lowers the admitted μ "
    "for its ground, and nothing on the walk raises it again."
)


def walk_traction_section(walk: LoggedWalk) -> PageSection | None:
    latest = {(each.ground_class, each.condition): each for _, each in walk.found(TractionBound)}
    first_s = walk.steps[0].t_end_s if walk.steps else walk.end_s
    known = [allowed for allowed in walk.allowed if math.isfinite(allowed.mu) and allowed.t_s >= first_s]
    admitted = []
    if known:
        admitted.append(
            held("Admitted μ", [each.t_s for each in known], [each.mu for each in known], walk.end_s, INK)
        )
    return traction_section(walk.steps, list(latest.values()), admitted=admitted)


def traction_section(
    steps: Sequence[Step],
    bounds: Sequence[TractionBound],
    zero_s: float = 0.0,
    admitted: Sequence[Trace] = (),
) -> PageSection | None:
    if not steps:
        return None
    used = [*admitted, *_by_verdict(steps, zero_s, lambda slip: slip.mu_utilized)]
    slides = _by_verdict(steps, zero_s, lambda slip: slip.displacement_m * 1e3)
    slips = [step for step in steps if step.slip.verdict is Grip.SLIP]
    columns: dict[str, Callable[[Step], str]] = {
        "Step": lambda step: str(step.touchdown_id),
        "Foot": lambda step: step.foot,
        "Touchdown (s)": lambda step: number(step.t_start_s - zero_s),
        "Slide (mm)": slide_text,
        "μ at onset": lambda step: number(step.slip.mu_utilized),
        "Evidence": lambda step: step.slip.reason,
    }
    blocks: list[Block] = [
        step_chart("Friction used", "μ", used, "Time (s)"),
        step_chart("Slide after the landing", "Slide (mm)", slides),
        _bounds_table(bounds),
        table_of(slips[:MOST_ROWS], columns, "Confirmed slips"),
        unknown_reasons(
            "Why slip is UNKNOWN", [step.slip.reason for step in steps if step.slip.verdict is Grip.UNKNOWN]
        ),
    ]
    return PageSection("Slip and friction", _LEAD if used else "", blocks)


def _by_verdict(steps: Sequence[Step], zero_s: float, value: Callable[[SlipVerdict], float]) -> list[Trace]:
    traces = []
    for verdict, symbol in _SYMBOLS.items():
        if group := [
            step for step in steps if step.slip.verdict is verdict and math.isfinite(value(step.slip))
        ]:
            group = list(spaced(group))
            colour = TONE_COLOURS[tone_of(verdict)]
            x, y = [step.t_start_s - zero_s for step in group], [value(step.slip) for step in group]
            size = 9 if verdict is Grip.SLIP else 6
            traces.append(
                points(verdict, x, y, colour, [step_note(step) for step in group], symbol=symbol, size=size)
            )
    return traces


def _bounds_table(bounds: Sequence[TractionBound]) -> Table:
    rows = []
    for bound in bounds:
        values = (bound.mu_trial_p05, bound.mu_live_lower or None, bound.mu_live_ceiling)
        if any(value is not None and math.isfinite(value) for value in values):
            where = f"{bound.ground_class}, {bound.condition}" if bound.ground_class else "No zone"
            rows.append(
                [where, *map(number, values), number(bound.safety_factor, 1), number(bound.mu_admitted, 3)]
            )
    columns = [
        "Ground",
        "Trials' 5th percentile",
        "Most that held",
        "Least that slipped",
        "Safety factor",
        "Admitted μ",
    ]
    return Table(columns, rows)
