"""`audit`: replay a run, and judge whether every limit was earned and obeyed."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from surefoot.audit.judge import hear
from surefoot.audit.verdicts import RuleResult, Suspension, Verdict, overall, reason_for
from surefoot.core.kinds import Exit, Mode
from surefoot.core.outputs import DEFAULT_OUT, write_text
from surefoot.logs.run.reader import RunLog
from surefoot.report.audit_page import audit_page
from surefoot.report.junit import junit_xml
from surefoot.report.page import write_page

_EXITS = {Verdict.PASS: Exit.GOOD, Verdict.FAIL: Exit.BAD, Verdict.INCOMPLETE: Exit.NOT_ENOUGH_EVIDENCE}


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    version: int = 1
    verdict: Verdict
    reason: str
    log: Path
    simulated: bool
    mode: Mode
    gravity_mps2: float
    rules: tuple[RuleResult, ...]
    suspensions: tuple[Suspension, ...]
    report: Path
    junit: Path

    @property
    def exit_code(self) -> Exit:
        return _EXITS[self.verdict]


def audit(
    log: str | PathLike[str],
    *,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] | None = None,
) -> Audit:
    """Audit a run's MCAP log. `progress` is given the share done, and a note."""
    run = RunLog(log)
    hearing = hear(run, (lambda share: progress(share, "replaying")) if progress else None)
    report, junit = (Path(out) / f"{run.path.stem}-audit{suffix}" for suffix in (".html", ".xml"))
    write_page(audit_page(run, hearing), report)
    write_text(junit, junit_xml(run.path.name, hearing.rules, run.simulated))
    return Audit(
        verdict=overall(hearing.rules),
        reason=reason_for(hearing.rules),
        log=run.path,
        simulated=run.simulated,
        mode=run.header.mode,
        gravity_mps2=run.header.site.gravity_mps2,
        rules=hearing.rules,
        suspensions=hearing.suspensions,
        report=report,
        junit=junit,
    )
