"""`trials`: judge the results of a bring-up step, or simulate a whole bring-up, and record the evidence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site, safe_name
from surefoot.commands.bring_up._trials_logs import MEASURES, LogReader
from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.evidence.bring_up_results import TrialResult, TrialResults, TrialStep, TrialSteps
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.digest import file_digest
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE, write_text
from surefoot.core.policy import load_policy
from surefoot.core.site import load_site
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.set_file import admitted_text
from surefoot.evidence.trials.bring_up import bring_up
from surefoot.evidence.trials.plan import load_plan
from surefoot.evidence.trials.procedures import NUMBER, is_unfilled
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround
from surefoot.evidence.trials.row import Subject
from surefoot.evidence.trials.steps import STEPS, JudgedTrial, Sourced, judge
from surefoot.evidence.trials.table import SUFFIXES, columns, parse_row, read_cells
from surefoot.sim.loop.controller_import import chosen_controller

_LOG_COLUMNS = (NUMBER, "log", "foot", "onset_s")
_HEADING = """What simulated trials of {robot} at {site} gave. It admits only a simulated robot.
Each record names the hash of its table. To change one, run `surefoot trials simulate` again."""


def trials_steps() -> TrialSteps:
    """Every step, with the columns of its table."""
    steps = []
    for kind, step in STEPS.items():
        names = columns(step.row)
        required = tuple(name for name in names if step.row.model_fields[name].is_required())
        steps.append(
            TrialStep(kind, required, tuple(name for name in names if name not in required), kind in MEASURES)
        )
    return TrialSteps(steps=tuple(steps))


def trials_judge(
    step: str,
    *files: Name,
    robot: Name,
    site: Name | None = None,
    logs: Sequence[Name] = (),
    values: Mapping[str, str] | None = None,
    map: Name | None = None,
    policy: Name | None = None,
    store: Name = DEFAULT_STORE,
    warn: Warn = lambda _: None,
) -> TrialResults:
    """`files` are tables of results, or logs that are not text. `values` fill in missing cells."""
    kind = _kind(step)
    subject = Subject(*robot_at_site(robot, site, warn), load_policy(policy))
    if not (files or logs):
        raise InputError(
            "there is nothing to judge",
            f"Give a table with the columns {', '.join(columns(STEPS[kind].row))}.",
        )
    for name in set(values or ()) - set(STEPS[kind].row.model_fields):
        raise InputError(
            f"a {kind} trial has no column '{name}'", suggest(name, columns(STEPS[kind].row)), place="--set"
        )
    reader = LogReader(subject, robot if isinstance(robot, str) else Path(robot), str(map) if map else None)
    sources = _Sources(kind, reader, values or {}, warn)
    rows = [row for file in files for row in sources.file(Path(file))]
    rows += [row for log in logs for row in sources.log(Path(log), {}, (), None)]
    if not rows:
        nothing = TrialResult(kind, "", "INCOMPLETE", 0, _NOTHING.get(kind, "there are no rows to judge"))
        return TrialResults(robot=subject.robot.name, site=subject.site.name, results=(nothing,))
    return _recorded(judge(kind, rows, subject, typed=True), subject, Path(store))


_NOTHING = {
    TrialKind.SLIP_ONSET: "no slip was confirmed, so no μ is published: 59 more slip trials are needed"
}


def trials_simulate(
    plan: Name = "yard",
    *,
    only: Sequence[str] = (),
    controller: str | None = None,
    reuse: bool = False,
    seed: int = 0,
    store: Name | None = None,
    out: Name = DEFAULT_OUT,
    progress: Callable[[str], None] = lambda _: None,
    warn: Warn = lambda _: None,
) -> TrialResults:
    """Writes each step's table to `out`/SITE and, unless `only` is given, an admitted set beside them."""
    kinds = [_kind(step) for step in only]
    if seed < 0:
        raise InputError(f"{seed} is negative", "Give a whole number from 0 up.", place="--seed")
    planned, beside = load_plan(plan)
    robot = resolve_robot(planned.robot, lambda _: None, beside)
    if chosen_controller(robot, controller) and not robot.hold:
        if planned.loads:
            warn(f"{robot.name} has no 'hold' to carry in, so the loaded steps are left out.")
        empty = tuple(walk for walk in planned.walks if not walk.payload_class)
        planned = planned.model_copy(update={"loads": None, "walks": empty})
    folder = Path(out) / safe_name(load_site(planned.site, beside).name)
    ground = ProvingGround(planned, beside, seed, progress, controller, logs=folder)
    robot = ground.subject.robot
    site = ground.subject.site
    judged = [each for step in bring_up(ground, folder, kinds, reuse) for each in step]
    written = None
    if not kinds:
        passed = (each.record.trial for each in judged if not (each.lacking or each.record.failure))
        heading = _HEADING.format(robot=safe_name(robot.name), site=folder.name)
        written = write_text(
            folder / "admitted.yaml", admitted_text(AdmittedSet.empty(robot, site).holding(passed), heading)
        )
    return _recorded(judged, ground.subject, None if store is None else Path(store), written)


class _Sources:
    """Reads tables and logs into rows, and sees that no repetition is counted twice."""

    def __init__(self, kind: TrialKind, reader: LogReader, values: Mapping[str, str], warn: Warn) -> None:
        self._kind = kind
        self._row = STEPS[kind].row
        self._reader = reader
        self._values = values
        self._warn = warn
        self._seen: set[object] = set()

    def file(self, path: Path) -> Iterator[Sourced]:
        if path.suffix.lower() not in SUFFIXES:
            yield from self.log(path, {}, (), None)
            return
        table = (self._once(path),)
        ignored = set[str]()
        unfilled = 0
        for line, cells in read_cells(path):
            ignored |= set(cells) - {*self._row.model_fields, *_LOG_COLUMNS}
            if is_unfilled(cells):
                unfilled += 1
            elif "log" in cells:
                yield from self.log(path.parent / cells["log"], cells, table, f"line {line}")
            else:
                yield Sourced(parse_row(self._row, {**self._values, **cells}, path, f"line {line}"), table)
        if unfilled:
            self._warn(f"{path.name}: {unfilled} of its rows are not filled in yet.")
        if ignored:
            self._warn(f"{path.name}: a {self._kind} trial ignores the columns {', '.join(sorted(ignored))}.")

    def log(
        self, path: Path, cells: Mapping[str, str], table: tuple[tuple[Path, str], ...], place: str | None
    ) -> Iterator[Sourced]:
        files = (*table, self._once(path, cells.get("onset_s")))
        given = {**self._values, **cells}
        for measured in self._reader.measure(self._kind, path, given):
            merged = {**given, **{name: value for name, value in measured.items() if value is not None}}
            yield Sourced(parse_row(self._row, merged, files[0][0], place), files)

    def _once(self, path: Path, moment: str | None = None) -> tuple[Path, str]:
        sha256 = file_digest(path)
        if (sha256, moment) in self._seen:
            raise InputError(
                "holds the same as a file before it", "Give each once: a trial counts once.", path
            )
        self._seen.add((sha256, moment))
        return path, sha256


def _kind(step: str) -> TrialKind:
    if (name := step.lower().replace("_", "-")) not in STEPS:
        raise InputError(f"there is no step called '{step}'", suggest(step, STEPS))
    return TrialKind(name)


def _recorded(
    judged: list[JudgedTrial], subject: Subject, store: Path | None, admitted: Path | None = None
) -> TrialResults:
    whole = [each.record for each in judged if not each.lacking]
    if store and whole:
        with history_of(store, create=True) as history:
            for record in whole:
                history.add(record)
    results = tuple(map(_result, judged))
    return TrialResults(
        robot=subject.robot.name,
        site=subject.site.name,
        results=results,
        store=store if whole else None,
        admitted=admitted,
    )


def _result(judged: JudgedTrial) -> TrialResult:
    record = judged.record
    trial = judged.record.trial
    about = (record.kind, record.scope.detail)
    if judged.lacking:
        said = f"{trial.note}: {judged.lacking}" if record.kind is TrialKind.SLIP_ONSET else judged.lacking
        return TrialResult(*about, "INCOMPLETE", trial.trials, said)
    verdict = "FAIL" if record.failure else "PASS"
    return TrialResult(
        *about, verdict, trial.trials, record.result, record.id, None if record.failure else trial
    )
