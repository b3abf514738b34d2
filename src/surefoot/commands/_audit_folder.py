"""`audit` of a folder: each segment from its own checkpoint, on every core, and the chain between them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from surefoot.analysis.audit.judge import WHOLE, AuditResult, hear
from surefoot.analysis.audit.shadow import taken_on_trust
from surefoot.analysis.audit.verdicts import RuleResult, SegmentVerdict, Verdict, merged, overall, reason_for
from surefoot.commands._audit_result import Audit
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import write_text
from surefoot.core.numerics.cores import on_every_core
from surefoot.evidence.store.audit_rule import evidence_rule
from surefoot.logs.run.reader import RunLog
from surefoot.logs.segments.chain import Segment, alteration, breaks_in, segments_in, within
from surefoot.report.pages.audit_page import audit_page, folder_audit_page
from surefoot.report.pages.junit import junit_xml
from surefoot.report.pages.page import write_page

CHAIN = "Every segment is there, in its place, and as it was sealed."


def audit_folder(
    folder: Path,
    start: float | None,
    end: float | None,
    store: str | PathLike[str] | None,
    out: Path,
    told: Callable[[float, str], None],
) -> Audit:
    segments = segments_in(folder)
    run = RunLog(folder, start, end)
    chosen = within(segments, run.zero_ns, start, end, folder)
    name = folder.resolve().name[:200]
    hearings = []
    verdicts = []
    breaks = breaks_in(segments)
    for hearing, verdict, altered in on_every_core(partial(_segment, store, out, f"{name}-audit"), chosen):
        hearings.append(hearing)
        verdicts.append(verdict)
        breaks += filter(None, [altered])
        told(len(verdicts) / len(chosen), verdict.log)
    chain = RuleResult("chain", Verdict.FAIL if breaks else Verdict.PASS, CHAIN, detail=" ".join(breaks))
    rules = (*merged(each.rules for each in hearings), chain)
    result = Audit(
        verdict=overall(rules),
        reason=reason_for(rules, run.zero_s),
        log=folder,
        simulated=run.simulated,
        mode=run.header.mode,
        gravity_mps2=run.header.site.gravity_mps2,
        zero_s=run.zero_s,
        rules=rules,
        suspensions=tuple(each for hearing in hearings for each in hearing.suspensions),
        exceedances=tuple(each for hearing in hearings for each in hearing.exceedances),
        assumptions=taken_on_trust(run.header),
        report=out / f"{name}-audit.html",
        junit=write_text(out / f"{name}-audit.xml", junit_xml(name, rules, run.simulated)),
        segments=tuple(verdicts),
    )
    write_page(folder_audit_page(run, name, rules, result.exceedances, verdicts), result.report)
    return result


def _segment(
    store: str | PathLike[str] | None, out: Path, pages: str, segment: Segment
) -> tuple[AuditResult, SegmentVerdict, str]:
    """With how its file differs from its seal, if it does."""
    page = ""
    try:
        run = RunLog(segment.log)
        hearing = hear(run)
    except InputError as error:
        why = "was dropped by the disk budget" if segment.is_dropped else error.cause
        unheard = RuleResult("log_whole", Verdict.INCOMPLETE, WHOLE, detail=f"{segment.log.name} {why}.")
        hearing = AuditResult((unheard,), (), (), None)
        reason = unheard.detail
    else:
        hearing = replace(hearing, rules=(*hearing.rules, *evidence_rule(run, store)))
        reason = reason_for(hearing.rules, run.zero_s)
        if overall(hearing.rules) is not Verdict.PASS:
            page = f"{pages}/{segment.log.stem}.html"
            write_page(audit_page(run, hearing), out / page)
    verdict = SegmentVerdict(segment.number, segment.log.name, overall(hearing.rules), reason, page)
    return replace(hearing, bases=(), pacing=None), verdict, alteration(segment)
