"""What the feet measured: force against sinkage, stiffness, and how far the ankles could be trusted."""

import math
import statistics
from collections.abc import Callable, Sequence
from itertools import product

from surefoot.core.records.feet import GroundPatch, PatchClass, Step
from surefoot.report.blocks import MISSING, Fact, Table, at_least, counted, measured, number
from surefoot.report.chart import MUTED, PALETTE, Chart, Trace, line, points
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.traces import FROM_ZERO, error_bars, faded, unlisted

PATCH_COLOURS = {
    PatchClass.FIRM: "#0072b2",
    PatchClass.COMPLIANT: "#d97b00",
    PatchClass.LAYERED: "#009e73",
    PatchClass.UNKNOWN: "#8a94a3",
}
MOST_CURVES = 60
MOST_MARKS = 500
"""Of each class or verdict, in one chart."""
MOST_ROWS = 2000

_LEAD = (
    "Stiffness is the secant at full load. Where the sinkage is too small to resolve, the ground is FIRM and "
    "only a lower bound is known. Bars are 3σ."
)


def ground_section(steps: Sequence[Step], zero_s: float = 0.0) -> PageSection | None:
    """Times are shown from `zero_s`."""
    if not steps:
        return None
    sinkage = _by_step(steps, zero_s, lambda step: (step.sinkage.s0_m, step.sinkage.sigma_s0), 1e3)
    stiffness = _by_step(
        steps, zero_s, lambda step: (step.patch.k_n_per_m, step.patch.sigma_k), 1e-3, bounds=True
    )
    judged = [step for step in steps if step.patch.class_ is not PatchClass.UNKNOWN]
    authority = _authority(spaced(judged), zero_s) if stiffness else []
    blocks: list[Block] = [
        _curves(steps),
        step_chart("Stiffness", "k (kN/m)", stiffness),
        step_chart("Static sinkage", "Sinkage (mm)", sinkage),
        step_chart("Centre-of-pressure authority", "From the centre (± mm)", authority),
        _table(steps, zero_s),
        unknown_reasons(
            "Why the ground is UNKNOWN",
            [s.patch.reason for s in steps if s.patch.class_ is PatchClass.UNKNOWN],
        ),
    ]
    thinned = f" The charts draw at most {MOST_MARKS} steps of each kind." if len(steps) > MOST_MARKS else ""
    return PageSection("Ground", _LEAD + thinned if stiffness else "", blocks, _facts(steps))


def step_chart(title: str, y_label: str, traces: Sequence[Trace], x_label: str = "Touchdown (s)") -> Chart:
    return Chart(title, x_label, y_label, traces, layout=FROM_ZERO, height_px=280, half=True)


def unknown_reasons(title: str, reasons: Sequence[str]) -> Table:
    rows = [[reason, f"{reasons.count(reason):,}"] for reason in list(dict.fromkeys(reasons))[:12] if reason]
    return Table([title, "Steps"], rows)


def spaced(steps: Sequence[Step], most: int = MOST_MARKS) -> Sequence[Step]:
    """Every so many steps, of a walk too long to draw whole."""
    return steps[:: math.ceil(len(steps) / most) or 1]


def _is_bound(patch: GroundPatch) -> bool:
    return patch.class_ is PatchClass.FIRM or (math.isfinite(patch.k_n_per_m) and math.isnan(patch.sigma_k))


def stiffness_text(patch: GroundPatch, unit: str = "") -> str:
    if _is_bound(patch):
        return at_least(patch.k_n_per_m, unit, 1e-3)
    return measured(patch.k_n_per_m, patch.sigma_k, 1, unit, 1e-3)


def slide_text(step: Step, unit: str = "") -> str:
    return measured(step.slip.displacement_m, step.slip.sigma_displacement, 1, unit, 1e3)


def step_note(step: Step) -> str:
    sinkage = measured(step.sinkage.s0_m, step.sinkage.sigma_s0, 1, "mm", 1e3)
    return (
        f"Step {step.touchdown_id}, foot {step.foot}\n"
        f"{step.patch.class_}, k {stiffness_text(step.patch, 'kN/m')}\n"
        f"Sinkage {sinkage} {' '.join(step.sinkage.tags)}\n"
        f"{step.slip.verdict}, friction used {number(step.slip.mu_utilized)}"
    )


def _facts(steps: Sequence[Step]) -> list[Fact]:
    facts = []
    for kind in (PatchClass.FIRM, PatchClass.COMPLIANT, PatchClass.LAYERED):
        if patches := [step.patch for step in steps if step.patch.class_ is kind]:
            softest = min(patches, key=lambda patch: patch.k_n_per_m)
            middle = statistics.median(patch.k_n_per_m for patch in patches)
            # With a lower bound among them, their median is one too.
            median = (
                at_least(middle, "kN/m", 1e-3)
                if any(map(_is_bound, patches))
                else number(middle, 1, "kN/m", 1e-3)
            )
            value, note = median, f"median; softest {stiffness_text(softest)}"
            if kind is PatchClass.FIRM or len(patches) == 1:
                value, note = stiffness_text(softest, "kN/m"), ""
            elif kind is PatchClass.LAYERED:
                canopy_m = statistics.median(patch.canopy_m for patch in patches)
                note = f"median, under {number(canopy_m, 0, 'mm', 1e3)} of canopy"
            facts.append(Fact(f"{kind}, {counted(len(patches), 'step')}", value, note))
    if rates := [step.sinkage.rate_m_per_s for step in steps if "YIELDING" in step.sinkage.tags]:
        rate = number(statistics.median(rates), 0, "mm/s", 1e3)
        facts.append(Fact(f"YIELDING, {counted(len(rates), 'step')}", rate, "median sinking in stance"))
    if pulls := [step.sinkage.extraction_n for step in steps if "ADHESIVE" in step.sinkage.tags]:
        facts.append(
            Fact(f"ADHESIVE, {counted(len(pulls), 'step')}", number(max(pulls), 0, "N"), "hardest suction")
        )
    return facts


def _curves(steps: Sequence[Step]) -> Chart:
    traces = []
    for kind, colour in PATCH_COLOURS.items():
        group = spaced([step for step in steps if step.patch.class_ is kind and step.curve], MOST_CURVES)
        if not group:
            continue
        ramp = [point for step in group for point in (*step.curve, (math.nan, math.nan))]
        soft = [step.patch for step in group if kind in (PatchClass.COMPLIANT, PatchClass.LAYERED)]
        fits = [
            point
            for patch in soft
            for point in (
                (patch.sinkage_m - patch.load_n / patch.k_n_per_m, 0.0),
                (patch.sinkage_m, patch.load_n),
                (math.nan, 0.0),
            )
        ]
        shade = faded(colour, 0.9 if len(group) < 4 else 0.45)
        traces.append(_force_line(kind, ramp, shade, width=1.4))
        if fits:
            secants = _force_line("Fitted secant", fits, faded(MUTED, 0.5), width=1, dash="dot")
            listed = any(each["name"] == secants["name"] for each in traces)
            traces.append(unlisted(secants) if listed else secants)
    labels = ("Force against sinkage", "Sinkage (mm)", "Normal force (N)")
    return Chart(*labels, traces, layout={"showlegend": True}, height_px=280, half=True)


def _force_line(name: str, curve: Sequence[tuple[float, float]], colour: str, **style: object) -> Trace:
    sinkages_m, forces_n = zip(*curve, strict=True)
    return line(name, [1e3 * sinkage_m for sinkage_m in sinkages_m], forces_n, colour, **style)


def _by_step(
    steps: Sequence[Step],
    zero_s: float,
    value: Callable[[Step], tuple[float, float]],
    scale: float,
    bounds: bool = False,
) -> list[Trace]:
    """With `bounds`, a stiffness that is only a lower bound is drawn as one."""
    traces = []
    for (kind, colour), is_bound in product(PATCH_COLOURS.items(), (True, False)):
        of_kind = [step for step in steps if step.patch.class_ is kind and math.isfinite(value(step)[0])]
        if group := spaced([step for step in of_kind if is_bound == (bounds and _is_bound(step.patch))]):
            x, y = [step.t_start_s - zero_s for step in group], [value(step)[0] * scale for step in group]
            notes = [step_note(step) for step in group]
            if is_bound:
                traces.append(points(f"{kind}: at least", x, y, colour, notes, symbol="triangle-up", size=8))
            else:
                bars = error_bars([3 * value(step)[1] * scale for step in group], colour)
                traces.append(points(kind, x, y, colour, notes, size=6) | bars)
    return traces


def _authority(steps: Sequence[Step], zero_s: float) -> list[Trace]:
    x = [step.t_start_s - zero_s for step in steps]
    traces = []
    for axis, name in enumerate(("Along the sole", "Across it")):
        y = [step.cop_authority_m[axis] * 1e3 for step in steps]
        if any(map(math.isfinite, y)):
            traces.append(points(name, x, y, PALETTE[6 + 4 * axis], size=6))
    return traces


def _table(steps: Sequence[Step], zero_s: float) -> Table:
    columns: dict[str, Callable[[Step], str]] = {
        "Step": lambda step: str(step.touchdown_id),
        "Foot": lambda step: step.foot,
        "From (s)": lambda step: number(step.t_start_s - zero_s),
        "To (s)": lambda step: number(step.t_end_s - zero_s),
        "Load (N)": lambda step: number(step.peak_load_n, 0),
        "Ground": lambda step: step.patch.class_,
        "k (kN/m)": lambda step: stiffness_text(step.patch),
        "Canopy (mm)": lambda step: measured(step.patch.canopy_m, step.patch.sigma_canopy, 0, scale=1e3),
        "Sinkage (mm)": lambda step: measured(step.sinkage.s0_m, step.sinkage.sigma_s0, 1, scale=1e3),
        "Sinking (mm/s)": lambda step: number(step.sinkage.rate_m_per_s, 0, scale=1e3),
        "Tags": lambda step: ", ".join(step.sinkage.tags),
        "Slip": lambda step: step.slip.verdict,
        "Slide (mm)": slide_text,
        "Scuff (mm)": lambda step: number(step.slip.scuff_m, 1, scale=1e3),
        "μ used": lambda step: number(step.slip.mu_utilized),
    }
    cells = {name: [cell(step) for step in steps[:MOST_ROWS]] for name, cell in columns.items()}
    filled = {name: column for name, column in cells.items() if set(column) - {"", MISSING}}
    title = "Every step" if len(steps) <= MOST_ROWS else f"The first of {len(steps):,} steps"
    return Table(list(filled), list(zip(*filled.values(), strict=True)), f"{title}; ± is 1σ")
