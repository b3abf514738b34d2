"""A survey in the terminal."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from surefoot.core.records.feet import Grip, PatchClass, SinkageTag, Step, TractionBound
from surefoot.report.blocks import Fact, Table, Tone, number, tally
from surefoot.report.pages.sections.ground import slide_text, stiffness_text
from surefoot.report.pages.survey_page import headline
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict

MOST_ROWS = 20
_COLUMNS = ("Foot", "Time, s", "Ground", "k, kN/m", "Sinkage, mm", "Tags", "Slip", "Slide, mm", "μ used")


def show_survey(
    steps: Sequence[Step],
    traction: Sequence[TractionBound],
    gravity_mps2: float,
    weight_n: float,
    report: Path | None,
    failure: str | None = None,
    is_whole: bool = True,
    zero_s: float = 0.0,
) -> None:
    verdict, tone = ("FAIL", Tone.BAD) if failure else headline(steps, is_whole)
    show_verdict(verdict, failure or ("" if steps else "No foot bore load in this log."), tone)
    facts = [Fact("Steps", f"{len(steps):,}")]
    if steps:
        grounds = [step.patch.reason for step in steps if step.patch.class_ is PatchClass.UNKNOWN]
        grips = [step.slip.reason for step in steps if step.slip.verdict is Grip.UNKNOWN]
        unseen = [step.sinkage.reason for step in steps if math.isnan(step.sinkage.rate_m_per_s)]
        facts.append(Fact("Ground", tally(step.patch.class_ for step in steps), _commonest(grounds)))
        facts.append(Fact("Sinking", tally(map(_sinking, steps)), _commonest(unseen)))
        facts.append(Fact("Slip", tally(step.slip.verdict for step in steps), _commonest(grips)))
        facts += [_friction(bound) for bound in traction]
    facts.append(Fact("Weight", number(weight_n, 0, "N"), f"at {gravity_mps2:g} m/s²"))
    show_facts([*facts, *([Fact("Report", str(report))] if report else [])])
    shown, title = list(steps), ""
    if len(steps) > MOST_ROWS and (slips := [step for step in steps if step.slip.verdict is Grip.SLIP]):
        shown, title = slips, "Steps that slipped"
    show_table(Table(_COLUMNS, [_row(step, zero_s) for step in shown], title), MOST_ROWS)


def _sinking(step: Step) -> str:
    if math.isnan(step.sinkage.rate_m_per_s):
        return "UNKNOWN"
    return "YIELDING" if SinkageTag.YIELDING in step.sinkage.tags else "none seen"


def _commonest(reasons: Sequence[str]) -> str:
    return f"UNKNOWN: {Counter(reasons).most_common(1)[0][0]}" if reasons else ""


def _friction(bound: TractionBound) -> Fact:
    found = [f"held {bound.mu_live_lower:.2f}"] if math.isfinite(bound.mu_live_lower) else []
    found.append(
        f"slipped at {bound.mu_live_ceiling:.2f}" if bound.mu_live_ceiling < math.inf else "no ceiling found"
    )
    return Fact(
        "Friction", ", ".join(found), f"{bound.ground_class}, {bound.condition}" if bound.ground_class else ""
    )


def _row(step: Step, zero_s: float) -> list[str]:
    patch, slip = step.patch, step.slip
    return [
        step.foot,
        number(step.t_start_s - zero_s, 2),
        patch.class_,
        stiffness_text(patch),
        number(step.sinkage.s0_m, 1, scale=1e3),
        " ".join(step.sinkage.tags),
        slip.verdict,
        slide_text(step),
        number(slip.mu_utilized, 2),
    ]
