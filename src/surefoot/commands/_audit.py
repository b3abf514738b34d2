"""`audit`: replay a run, and judge whether every limit was earned and obeyed."""

import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path

from surefoot.analysis.audit.bundle import is_bundle, pack, unpack
from surefoot.analysis.audit.judge import AuditResult, hear
from surefoot.analysis.audit.shadow import ShadowSubject, shadow_run, taken_on_trust
from surefoot.analysis.audit.tolerance import TOLERANCE, Leeway
from surefoot.analysis.audit.verdicts import Verdict, overall, reason_for
from surefoot.analysis.audit.verification import NO_CHECKPOINTS, run_in, signers, verified
from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.commands._audit_folder import audit_folder
from surefoot.commands._audit_result import Audit, Verification
from surefoot.commands.bring_up._subject import robot_at_site
from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.files.digest import file_digest
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE, write_text
from surefoot.core.policy import load_policy
from surefoot.core.site import load_site
from surefoot.evidence.store.audit_rule import evidence_rule
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.trial_tables import FIND_THEM, find_tables, without_sources
from surefoot.logs.mapping.log import Log, open_log
from surefoot.logs.run.pieces import refuse_options, segment_stems
from surefoot.logs.run.reader import RunLog
from surefoot.report.pages.audit_page import audit_page
from surefoot.report.pages.junit import junit_xml
from surefoot.report.pages.page import write_page

Source = str | PathLike[str]
Progress = Callable[[float, str], None]


def audit(
    log: Source,
    *,
    robot: Source | None = None,
    site: Source | None = None,
    map: Source | None = None,
    admitted: Source | None = None,
    policy: Source | None = None,
    store: Source | None = None,
    start: float | None = None,
    end: float | None = None,
    bundle: bool = False,
    tables: Source | None = None,
    out: Source = DEFAULT_OUT,
    progress: Progress | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Audit:
    """Audit a run log or a folder of segments, or verify a bundle.

    With any description or a map, any log is run in shadow mode first. `start` and `end` choose among segments.
    `tables` is a folder in which to look for a bundle's trial tables. `progress` is given the share done, and a note.
    """
    path = Path(log)
    folder = Path(out)
    told = progress or (lambda share, note: None)
    given = {"robot": robot, "map": map, "admitted": admitted, "policy": policy, "bundle": bundle}
    if segment_stems(path):
        refuse_options(path, given | {"site": site})
        return audit_folder(path, start, end, store, folder, told)
    if start is not None or end is not None:
        remedy = "Leave out --start and --end, or give a folder of segments."
        raise InputError("can be replayed only from its start", remedy, path)
    if is_bundle(path):
        for name in (name for name, value in given.items() if value):
            raise InputError("a bundle brings all that it needs", "Leave this out.", path, f"--{name}")
        return _verify(path, site, store, folder, told)
    if robot or site or map or admitted or policy:
        opened = open_log(path, map)
        subject = _subject(opened, robot, site, admitted, policy, warn)
        target = folder / f"{path.resolve().stem[:200]}-shadow.mcap"
        path = shadow_run(
            opened, subject, file_digest(path), target, lambda s: told(0.0, f"shadow, {s:.0f} s")
        )
        for problem in opened.problems:
            warn(problem.message)
    run = _run_log(path)
    if bundle and run.continues:
        raise InputError(NO_CHECKPOINTS, "Give the reviewer the folder of segments.", path, "--bundle")
    hearing = hear(run, lambda share: told(share, "replaying"))
    result = _judged(run, replace(hearing, rules=(*hearing.rules, *evidence_rule(run, store))), path, folder)
    if not bundle:
        return result
    found = _trial_tables(run.header.admitted, store, tables, warn)
    packed = pack(run, hearing.rules, result.report, found, folder / f"{path.stem}-bundle.zip")
    return replace(result, bundle=packed, bundle_sha256=file_digest(packed))


def _trial_tables(
    admitted: AdmittedSet, store: Source | None, folder: Source | None, warn: Callable[[str], None]
) -> dict[str, Path]:
    stored = Path(store or DEFAULT_STORE)
    with history_of(stored) if store or stored.exists() else nullcontext() as history:
        found = find_tables(admitted.records, history, None if folder is None else Path(folder))
    if lacking := without_sources(admitted.records, [*found.tables, *found.logs]):
        warn(
            f"the bundle lacks the tables of {len(lacking)} of its {len(admitted.records)} records. {FIND_THEM}"
        )
    return found.tables


def _run_log(path: Path) -> RunLog:
    try:
        return RunLog(path)
    except InputError as error:
        if not (path.is_dir() or error.cause.startswith("is not a run log")):
            raise
        cause = "is not a run log" if path.is_dir() else error.cause
        remedy = "Give a run's .mcap file or folder of segments; for any other log, add --robot and --site."
        raise InputError(cause, remedy, path) from None


def _subject(
    log: Log,
    robot: Source | None,
    site: Source | None,
    admitted: Source | None,
    policy: Source | None,
    warn: Callable[[str], None],
) -> ShadowSubject:
    """A run log's own descriptions stand where none is given."""
    if run := log.run:
        described = resolve_robot(robot, warn) if robot else run.robot
        described = described.model_copy(update={"simulated": described.simulated or run.robot.simulated})
        place = load_site(site) if site else run.site
    elif robot:
        described, place = robot_at_site(robot, site, warn)
    else:
        raise InputError("does not say which robot made it", "Give --robot.", log.path)
    usual = run.admitted if run else AdmittedSet.empty(described, place)
    rules = run.policy if run and not policy else load_policy(policy)
    return ShadowSubject(described, place, rules, load_admitted(admitted) if admitted else usual)


def _verify(path: Path, site: Source | None, store: Source | None, out: Path, told: Progress) -> Audit:
    own_site = load_site(site) if site else None
    leeway = Leeway()
    with tempfile.TemporaryDirectory(prefix="surefoot-") as folder:
        bundle = unpack(path, Path(folder))
        try:
            run, header = run_in(bundle)
            hearing = hear(run, lambda share: told(share, "replaying"), leeway)
        except InputError as error:
            raise InputError(error.cause, error.remedy, path, Path(error.file or "").name) from None
        rules = (*verified(bundle, header, hearing.rules, own_site), *evidence_rule(run, store))
        result = _judged(run, replace(hearing, rules=rules), path, out)
    own = [rule for rule in rules if rule.name.startswith("bundle_") or rule.name == "replay"]
    # A gap leaves `replay` INCOMPLETE on both computers. That the verdicts agree is checked apart.
    sound = all(rule.verdict is not Verdict.FAIL for rule in own) and overall(tuple(own[:-1])) is Verdict.PASS
    found = Verification(
        verified=sound,
        tolerance=TOLERANCE,
        largest_difference=leeway.largest,
        signers=signers(header, own_site),
    )
    return replace(result, bundle=path, bundle_sha256=file_digest(path), verification=found)


def _judged(run: RunLog, hearing: AuditResult, path: Path, out: Path) -> Audit:
    report, junit = (out / f"{path.stem}-audit{suffix}" for suffix in (".html", ".xml"))
    write_page(replace(audit_page(run, hearing), subject=path.name), report)
    write_text(junit, junit_xml(path.name, hearing.rules, run.simulated))
    return Audit(
        verdict=overall(hearing.rules),
        reason=reason_for(hearing.rules, run.zero_s),
        zero_s=run.zero_s,
        log=path,
        simulated=run.simulated,
        mode=run.header.mode,
        gravity_mps2=run.header.site.gravity_mps2,
        rules=hearing.rules,
        suspensions=hearing.suspensions,
        exceedances=hearing.exceedances,
        assumptions=taken_on_trust(run.header),
        report=report,
        junit=junit,
    )
