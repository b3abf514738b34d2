"""What `audit` returns. It stands apart so that `simulate` can name it without importing the auditor."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.analysis.audit.verdicts import Exceedance, RuleResult, SegmentVerdict, Suspension, Verdict
from surefoot.core.kinds import Exit, Mode
from surefoot.core.site import Signer
from surefoot.guard.assumptions import Assumption

_EXITS = {Verdict.PASS: Exit.GOOD, Verdict.FAIL: Exit.BAD, Verdict.INCOMPLETE: Exit.NOT_ENOUGH_EVIDENCE}


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    verified: bool
    """The bundle is whole and signed as it claims, and its verdicts were reached again, good or bad."""
    tolerance: float
    largest_difference: float
    signers: tuple[Signer, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    version: int = 1
    verdict: Verdict
    reason: str
    log: Path
    """The run log or the bundle that was judged. In shadow of another log, the run log that this wrote."""
    simulated: bool
    mode: Mode
    gravity_mps2: float
    zero_s: float = 0.0
    """Fields hold the log's own stamps. Sentences and pages count from this one."""
    rules: tuple[RuleResult, ...]
    suspensions: tuple[Suspension, ...]
    exceedances: tuple[Exceedance, ...]
    """Where the robot went beyond the limits that it was not obeying. Only shadow mode has any."""
    assumptions: tuple[Assumption, ...]
    report: Path
    junit: Path
    bundle: Path | None = None
    bundle_sha256: str | None = None
    verification: Verification | None = None
    segments: tuple[SegmentVerdict, ...] = ()
    """Of a folder."""

    @property
    def exit_code(self) -> Exit:
        return _EXITS[self.verdict]
