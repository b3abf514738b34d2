"""`evidence`: look into the store, move it, revoke from it and check it."""

from pathlib import Path

from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site
from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.admitted import Attestation
from surefoot.core.evidence.bring_up_results import StoredRecord, StoredRecords, Transfer, Verification
from surefoot.core.evidence.key import TrialKind, key_of
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE
from surefoot.core.quantity import Origin
from surefoot.core.site import load_site
from surefoot.evidence.store.entries import Revocation
from surefoot.evidence.store.exchange import export, import_into
from surefoot.evidence.store.history import History, history_of
from surefoot.evidence.store.holdings import Holdings
from surefoot.evidence.store.verification import verify
from surefoot.guard.gates.record import Record, attested_text, now
from surefoot.guard.gates.signing import signer


def evidence_list(
    *,
    robot: Name | None = None,
    site: Name | None = None,
    simulated: bool = False,
    store: Name = DEFAULT_STORE,
    warn: Warn = lambda _: None,
) -> StoredRecords:
    """With a robot, only its records, each judged against the robot and the site as they are today."""
    with history_of(Path(store)) as history:
        if robot is None:
            name = None if site is None else load_site(site).name
            return _described(
                history, [each for each in history.records.values() if name in (None, each.key.site)]
            )
    described, place = robot_at_site(robot, site, warn, simulated)
    holdings = Holdings(history, place.name)
    own = (record for record in holdings.records if record.key.robot == described.name)
    return StoredRecords(
        records=tuple(_stored(each, *holdings.status_for(each, described, place)) for each in own)
    )


def evidence_show(record: str, *, store: Name = DEFAULT_STORE) -> StoredRecords:
    with history_of(Path(store)) as history:
        return _described(history, [history.find(record)])


def evidence_revoke(record: str, *, reason: str, store: Name = DEFAULT_STORE) -> StoredRecords:
    """It needs no signature, since it can only tighten. The record stays in the store."""
    with history_of(Path(store), write=True) as history:
        found = history.find(record)
        history.add(Revocation(record=found.id, reason=reason, made=now()))
    return _described(history, [found])


def evidence_attest(
    name: str,
    *,
    statement: str,
    key: Name,
    robot: Name,
    site: Name | None = None,
    store: Name = DEFAULT_STORE,
    warn: Warn = lambda _: None,
) -> StoredRecords:
    """Record an outside system's signed word, for this robot as it is now."""
    described, place = robot_at_site(robot, site, warn)
    systems = {(system.name, system.key) for system in place.attestations}
    if name not in (names := sorted({name for name, _ in systems})):
        remedy = suggest(name, names) if names else "Name it, with its key, under the site's 'attestations'."
        raise InputError(f"{place.name} asks for no attestation called '{name}'", remedy)
    public, sign = signer(Path(key))
    if (name, public) not in systems:
        raise RefusedError(f"{key} is not the key that {place.name} names for '{name}'.")
    own = key_of(described, place).of(TrialKind.ATTESTATION)
    origin = Origin.SIMULATED if described.simulated else Origin.MEASURED
    signature = sign(attested_text(own, name, statement))
    record = Record(
        key=own,
        trial=Attestation(origin=origin, name=name, statement=statement, signature=signature),
        made=now(),
    )
    with history_of(Path(store), create=True) as history:
        history.add(record)
    return _described(history, [record])


def evidence_export(*, store: Name = DEFAULT_STORE, out: Name = DEFAULT_OUT) -> Transfer:
    with history_of(Path(store)) as history:
        return Transfer(file=export(history, Path(out) / "evidence.json"), entries=len(history.items))


def evidence_import(file: Name, *, site: Name | None = None, store: Name = DEFAULT_STORE) -> Transfer:
    """All of it or none. `site` says whose keys to trust, for a site that the store does not know yet."""
    place = None if site is None else load_site(site)
    with history_of(Path(store), create=True) as history:
        done = import_into(history, Path(file), place)
    return Transfer(file=Path(file), entries=done.added, known=done.known, skipped=done.skipped)


def evidence_verify(*, logs: Name | None = None, store: Name = DEFAULT_STORE) -> Verification:
    """Every hash, every signature, and every log that can be found. `logs` is a folder that they moved to."""
    if logs is not None and not Path(logs).is_dir():
        raise InputError("is not a folder", "Give the folder that holds the logs.", logs)
    try:
        with history_of(Path(store)) as history:
            pass
    except RefusedError as error:
        return Verification(verdict="FAIL", problems=(str(error),))
    found = verify(history, None if logs is None else Path(logs))
    return Verification(
        verdict="FAIL" if found.problems else "INCOMPLETE" if found.logs_not_found else "PASS",
        problems=found.problems,
        entries=len(history.items),
        head=history.store.head or None,
        logs_checked=found.logs_checked,
        logs_not_found=found.logs_not_found,
    )


def _described(history: History, records: list[Record]) -> StoredRecords:
    sites = {name: Holdings(history, name) for name in {record.key.site for record in records}}
    return StoredRecords(records=tuple(_stored(each, *sites[each.key.site].status(each)) for each in records))


def _stored(record: Record, status: str, why: str) -> StoredRecord:
    return StoredRecord(
        id=record.id,
        step=record.kind,
        detail=record.scope.detail,
        status=status,
        why=f"The record {why}." if why else "",
        result=record.result,
        made=record.made.isoformat(timespec="seconds"),
        key=record.key,
        trial=record.trial,
        paths=record.paths,
    )
