"""The report of an audit. Nothing in it comes from a simulator's truth."""

from collections.abc import Sequence
from itertools import groupby

from surefoot.analysis.audit.judge import AuditResult
from surefoot.analysis.audit.shadow import SHADOWED
from surefoot.analysis.audit.verdicts import (
    FORBIDS,
    Exceedance,
    RuleResult,
    Samples,
    SegmentVerdict,
    Verdict,
    failures,
    overall,
    reason_for,
)
from surefoot.analysis.audit.verification import signers
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files.digest import file_digest
from surefoot.core.quantity import Origin
from surefoot.guard.rules.registry import explain
from surefoot.logs.mapping.problems import Problem
from surefoot.logs.run.reader import RunLog
from surefoot.report.blocks import Fact, Link, Table, Tone, clock_facts, counted, number, shown_s, tally
from surefoot.report.chart import INK, MUTED, PALETTE, TONE_COLOURS, Chart
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.sections.assumptions import assumptions_section
from surefoot.report.pages.sections.evidence import evidence_section
from surefoot.report.pages.traces import series, shaded_column, upright_line
from surefoot.report.summaries.audit_summary import exceedance_table

MOST_BASES = 2000


def audit_page(log: RunLog, hearing: AuditResult) -> Page:
    rules, header = hearing.rules, log.header
    zero_s = log.zero_s
    sections = [
        *verdict_sections(rules, hearing.exceedances, zero_s),
        _operator_acts(log),
        assumptions_section(header),
        evidence_section(header.admitted),
        _obedience(hearing, zero_s),
        _bases(hearing, zero_s),
    ]
    duration_s = ((log.end_ns or 0) - (log.start_ns or 0)) * 1e-9
    facts = [
        *rule_counts(rules),
        Fact("Log", number(duration_s, 1, "s"), counted(log.tick_count, "tick")),
        Fact("Guard mode", header.mode),
    ]
    robot = header.robot
    site = header.site
    provenance = [
        Fact("Log", log.path.name, f"written by Surefoot {header.release}"),
        Fact("SHA-256", file_digest(log.path)),
        Fact("Robot", robot.name, f"{robot.controller.name} controller, {robot.soles.material} soles"),
        Fact("Site", site.name, f"map {site.map_version}, gravity {site.gravity_mps2:g} m/s²"),
        Fact("Trial records", tally(_origins(header.admitted)) or "none"),
        *clock_facts(zero_s),
    ]
    if header.metadata.get("source") == SHADOWED:
        source = header.metadata
        provenance.insert(0, Fact("In shadow of", str(source.get("log")), f"SHA-256 {source.get('sha256')}"))
    if reason := header.metadata.get("new_walk"):
        provenance.append(Fact("An operator ended the last walk", str(reason)))
    provenance += [
        Fact("Signed, by the log's own list of keys", signer.name, signer.key)
        for signer in signers(header, header.site)
    ]
    warnings = [problem.message for _, problem in log.findings(Problem)]
    if unreal := sorted(set(_origins(header.admitted)) - {Origin.MEASURED}):
        warnings.append(f"The admitted set holds {' and '.join(unreal)} values. They admit no real robot.")
    return Page(
        "audit",
        log.path.name,
        overall(rules),
        reason_for(rules, zero_s),
        facts,
        sections,
        warnings,
        provenance,
        log.simulated,
    )


def folder_audit_page(
    log: RunLog,
    name: str,
    rules: tuple[RuleResult, ...],
    exceedances: Sequence[Exceedance],
    segments: Sequence[SegmentVerdict],
) -> Page:
    worst_first = sorted(
        segments, key=lambda each: (each.verdict is Verdict.PASS, each.verdict is not Verdict.FAIL)
    )
    rows = [
        [Link(each.log, each.report) if each.report else each.log, each.verdict, each.reason]
        for each in worst_first
    ]
    violations, *others = verdict_sections(rules, exceedances, log.zero_s)
    lead = "Each is replayed from its own checkpoint. One that does not pass has a page of its own."
    listing = PageSection("Segments", lead, [Table(["Segment", "Verdict", "Why"], rows, open_rows=50)])
    sections = [
        violations,
        listing,
        *others,
        assumptions_section(log.header),
        evidence_section(log.header.admitted),
    ]
    facts = [
        *rule_counts(rules),
        Fact("Segments", f"{len(segments):,}", tally(each.verdict for each in segments)),
    ]
    provenance = [
        Fact("Robot", log.header.robot.name),
        Fact("Site", log.header.site.name),
        *clock_facts(log.zero_s),
    ]
    reason = reason_for(rules, log.zero_s)
    return Page("audit", name, overall(rules), reason, facts, sections, (), provenance, log.simulated)


def verdict_sections(
    rules: tuple[RuleResult, ...], exceedances: Sequence[Exceedance], zero_s: float
) -> list[PageSection]:
    violations = [
        [
            rule.name,
            shown_s(rule.first_violation_s, zero_s, 3),
            f"{rule.detail}\n{samples_text(rule.samples, zero_s)}",
        ]
        for rule in failures(rules)
    ]
    verdicts = [[rule.name, rule.verdict, _requirement(rule)] for rule in rules]
    return [
        PageSection(
            "Violations",
            "The first of each rule, with the samples behind it.",
            [Table(["Rule", "At (s)", "What happened"], violations, open_rows=50)],
        ),
        PageSection(
            "Beyond what was measured",
            "Each stretch in which the robot went beyond its shadow limits, at its worst moment. A speed's limit "
            "allows for the time to react and brake. Places are dead reckoning from the site's start.",
            [exceedance_table(exceedances, zero_s)],
        ),
        PageSection(
            "Rules",
            "A rule that is NOT_EXERCISED is not a pass: nothing in this run could have broken it.",
            [Table(["Rule", "Verdict", "What it requires"], verdicts, open_rows=50)],
        ),
    ]


def _requirement(rule: RuleResult) -> str:
    forbidden = f"The gates forbid {FORBIDS[rule.name]}." if rule.name in FORBIDS else ""
    detail = "" if rule.verdict is Verdict.FAIL else rule.detail
    return " ".join(filter(None, (rule.claim, forbidden, detail)))


def rule_counts(rules: tuple[RuleResult, ...]) -> list[Fact]:
    labels = {
        Verdict.FAIL: "Failed",
        Verdict.INCOMPLETE: "Incomplete",
        Verdict.PASS: "Held",
        Verdict.NOT_EXERCISED: "Not exercised",
    }
    return [
        Fact(label, counted(count, "rule"))
        for verdict, label in labels.items()
        if (count := sum(rule.verdict is verdict for rule in rules))
    ]


def _operator_acts(log: RunLog) -> PageSection:
    acts = [(each.t_ns, each.action, each.note) for each in log.samples("operator")]
    acts += [(each.t_ns, "INSPECTION", each.note) for each in log.samples("inspection")]
    rows = [[number((t_ns - log.zero_ns) * 1e-9, 1), action, note] for t_ns, action, note in sorted(acts)]
    return PageSection(
        "What the operator did",
        "Each action that the guard was given, with the name and the reason as they were typed.",
        [Table(["At (s)", "Action", "Name and reason"], rows, open_rows=50)],
    )


def samples_text(samples: Sequence[Samples], zero_s: float = 0.0) -> str:
    spans = [
        f"{', '.join(each.topic for each in group)} "
        + (f"at {first:.3f} s" if first == last else f"from {first:.3f} to {last:.3f} s")
        for (first, last), group in groupby(samples, lambda each: (each.from_s - zero_s, each.to_s - zero_s))
    ]
    return f"Samples: {'; '.join(spans)}." if spans else ""


def _origins(admitted: AdmittedSet) -> list[Origin]:
    return [trial.origin for trial in admitted.records]


def _obedience(hearing: AuditResult, zero_s: float) -> PageSection | None:
    if (pacing := hearing.pacing) is None:
        return None
    t_s = pacing.t_s - zero_s
    traces = [
        series("Limit", t_s, pacing.limit[:, 0], PALETTE[0], shape="hv"),
        series("With time to react and brake", t_s, pacing.ceiling[:, 0], PALETTE[1], width=1.5, dash="dash"),
        series("Speed over a stride", t_s, pacing.speed[:, 0], INK, width=1.6),
    ]
    shapes = [shaded_column(each.from_s - zero_s, each.to_s - zero_s, MUTED) for each in hearing.suspensions]
    for rule in hearing.rules:
        if rule.name == "speed_obeyed" and rule.first_violation_s is not None:
            shapes.append(upright_line(rule.first_violation_s - zero_s, color=TONE_COLOURS[Tone.BAD]))
    rows = [
        [each.cause, number(each.from_s - zero_s), number(each.to_s - zero_s), number(each.shove_mps)]
        for each in hearing.suspensions
    ]
    blocks = (
        Chart("", "Time (s)", "Forward speed (m/s)", traces, layout={"shapes": shapes}, height_px=300),
        Table(["Limits were eased for a", "From (s)", "To (s)", "Shove (m/s)"], rows),
    )
    lead = "From the replayed estimate. Backward, sideways and turning speeds are judged in the same way."
    return PageSection("Obedience", lead, blocks)


def _bases(hearing: AuditResult, zero_s: float) -> PageSection:
    rows = [
        [
            number(basis.from_s - zero_s),
            basis.bound,
            number(basis.speed_mps),
            "\n".join(filter(None, (basis.reason, "; ".join(basis.measurements)))),
        ]
        for basis in hearing.bases[:MOST_BASES]
    ]
    lead = (
        "Each time another bound came to set the replayed speed limit: the measurements that stood then, "
        "and in brackets the samples behind each."
    )
    title = f"The first of {len(hearing.bases):,}" if len(hearing.bases) > MOST_BASES else ""
    table = Table(["From (s)", "Bound", "Limit (m/s)", "What it rests on"], rows, title, open_rows=60)
    names = dict.fromkeys(basis.bound for basis in hearing.bases)
    meanings = Table(["Bound", "What it is"], [[name, explain(name).meaning] for name in names], open_rows=60)
    return PageSection("From each limit to its samples", lead, [table, meanings])
