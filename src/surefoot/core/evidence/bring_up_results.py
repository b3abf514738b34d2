"""What the bring-up commands return."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.core.evidence.admitted import AnyTrial
from surefoot.core.evidence.key import Key, TrialKind
from surefoot.core.kinds import Condition, Exit, FallProtection, GroundClass
from surefoot.core.records.admission import AdmittedMode, OutdoorGroundAdmission, PayloadCarryAdmission
from surefoot.core.robot.gait import Pace


@dataclass(frozen=True, slots=True, kw_only=True)
class Done:
    version: int = 1

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD


@dataclass(frozen=True, slots=True)
class TrialStep:
    step: TrialKind
    columns: tuple[str, ...]
    optional_columns: tuple[str, ...]
    takes_logs: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialSteps(Done):
    steps: tuple[TrialStep, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteDraft(Done):
    description: Path
    name: str
    gravity_mps2: float
    signers: tuple[str, ...]
    new_keys: tuple[Path, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SitePicture(Done):
    picture: Path


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteImport(SiteDraft):
    picture: Path
    zones: tuple[str, ...]
    start: tuple[float, float, float]
    walls_m2: float
    keep_out_m2: float
    """With the cells that the map leaves unknown."""
    speed_limits_mps: tuple[float, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SignedInspection(Done):
    file: Path
    site: str
    zones: tuple[str, ...]
    condition: Condition
    """What the guard takes them to be in, at best."""
    cause: str
    expires: str
    """Under the default policy, in ISO 8601."""


@dataclass(frozen=True, slots=True)
class PlannedTrial:
    step: TrialKind
    detail: str
    count: int
    rig: str
    table: Path | None
    command: str


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialPlan(Done):
    robot: str
    site: str
    mode: AdmittedMode
    cases: tuple[str, ...]
    restrictions: tuple[FallProtection, ...]
    trials: tuple[PlannedTrial, ...]
    policy: Path | None
    """The commissioning caps to walk under."""
    first: tuple[str, ...]
    """What must be mended before any trial counts."""
    then: tuple[str, ...]
    """The commands that put the results in force."""
    stand_ins: tuple[str, ...] = ()
    """As in `Admission`."""


@dataclass(frozen=True, slots=True)
class TrialResult:
    step: TrialKind
    detail: str
    verdict: str
    """PASS, FAIL or INCOMPLETE. The last leaves no record."""
    trials: int
    reason: str
    record: str | None = None
    published: AnyTrial | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialResults(Done):
    robot: str
    site: str
    results: tuple[TrialResult, ...]
    store: Path | None = None
    admitted: Path | None = None
    """The admitted set that a simulated bring-up wrote."""

    @property
    def exit_code(self) -> Exit:
        verdicts = {result.verdict for result in self.results}
        if "FAIL" in verdicts:
            return Exit.BAD
        return Exit.GOOD if verdicts == {"PASS"} else Exit.NOT_ENOUGH_EVIDENCE


@dataclass(frozen=True, slots=True)
class QualifiedWalk:
    zone: str
    ground: GroundClass
    condition: Condition
    speed_mps: float
    modes: tuple[AdmittedMode, ...]
    load_kg: float = 0.0
    """The top of the band. A load is admitted while its weighed mass plus 3σ is under it."""


@dataclass(frozen=True, slots=True)
class TrialRefusal:
    subject: str
    reason: str
    """With the bound, the value, the remedy and the log."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Qualification(Done):
    robot: str
    site: str
    first_log: Path
    paces: tuple[Pace, ...]
    trials: tuple[TrialResult, ...] = ()
    admitted: tuple[QualifiedWalk, ...] = ()
    """For a simulated robot, once `change_set` is signed and applied."""
    refusals: tuple[TrialRefusal, ...] = ()
    change_set: Path | None = None

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.admitted and not self.refusals else Exit.BAD


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredRecord:
    id: str
    step: TrialKind
    detail: str
    status: str
    why: str
    result: str
    made: str
    key: Key
    trial: AnyTrial
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredRecords(Done):
    records: tuple[StoredRecord, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Transfer(Done):
    file: Path
    entries: int
    """Written, or added."""
    known: int = 0
    skipped: int = 0
    """Change sets of a site whose keys the store has no reason to trust."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification(Done):
    verdict: str
    problems: tuple[str, ...]
    entries: int = 0
    head: str | None = None
    logs_checked: int = 0
    logs_not_found: tuple[str, ...] = ()

    @property
    def exit_code(self) -> Exit:
        return {"PASS": Exit.GOOD, "FAIL": Exit.BAD}.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)


@dataclass(frozen=True, slots=True, kw_only=True)
class NewKey(Done):
    file: Path
    public_key: str


@dataclass(frozen=True, slots=True)
class Difference:
    subject: str
    before: str | None
    after: str | None
    """None where there is nothing on that side."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeSummary(Done):
    file: Path
    id: str
    site: str
    number: int
    reason: str
    signed_by: tuple[str, ...]
    signatures_required: int
    differences: tuple[Difference, ...] = ()
    site_file: Path | None = None
    """Once it is applied: the site as it now stands."""


@dataclass(frozen=True, slots=True)
class AttestationIssue:
    site: str
    zone: str
    disagreements: int
    runs: int
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Issues(Done):
    issues: tuple[AttestationIssue, ...]

    @property
    def exit_code(self) -> Exit:
        return Exit.BAD if self.issues else Exit.GOOD


@dataclass(frozen=True, slots=True)
class MatrixRow:
    zone: str | None
    admission: OutdoorGroundAdmission | PayloadCarryAdmission


@dataclass(frozen=True, slots=True)
class Missing:
    step: str
    """The kind of trial, or `change-set`, or `stand-in` where nothing tells a zone's condition."""
    detail: str
    why: str
    """Empty where no such trial was ever recorded."""
    command: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Admission(Done):
    verdict: str
    """ADMITTED if the case that was asked about is, or with no question, if anything is. Else REFUSED."""
    key: Key
    simulated: bool
    admitted: tuple[MatrixRow, ...]
    refused: tuple[MatrixRow, ...]
    missing: tuple[Missing, ...]
    issues: tuple[AttestationIssue, ...] = ()
    file: Path | None = None
    """The admitted set for the guard, where one was written."""
    stand_ins: tuple[str, ...] = ()
    """Where the robot moves only while something stands in for a surface sensor, a sentence for each kind."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.verdict == "ADMITTED" else Exit.BAD
