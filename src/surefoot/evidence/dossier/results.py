"""What `dossier` returns."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.core.kinds import Exit
from surefoot.core.site import Signer

_EXITS = {"ADMITTED": Exit.GOOD, "PASS": Exit.GOOD, "INCOMPLETE": Exit.NOT_ENOUGH_EVIDENCE}


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    version: int = 1
    verdict: str
    """REFUSED if the robot may walk nowhere. Otherwise INCOMPLETE if a trial table is missing, or ADMITTED."""
    reason: str
    warnings: tuple[str, ...]
    simulated: bool
    file: Path
    sha256: str
    records: int
    tables: int
    records_without_tables: int

    @property
    def exit_code(self) -> Exit:
        return _EXITS.get(self.verdict, Exit.BAD)


@dataclass(frozen=True, slots=True, kw_only=True)
class DossierVerification:
    version: int = 1
    verdict: Verdict
    reason: str
    simulated: bool
    file: Path
    sha256: str
    robot: str
    site: str
    signers: tuple[Signer, ...]
    """Those of the reviewer's own site who signed."""
    checks: tuple[RuleResult, ...]

    @property
    def exit_code(self) -> Exit:
        return _EXITS.get(self.verdict, Exit.BAD)
