"""Which of a store's records are in force. Tightening counts at once; loosening must be signed."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum

from surefoot.core.evidence.admitted import AdmittedSet, FrictionTrial
from surefoot.core.evidence.change_set import Approval
from surefoot.core.evidence.key import TrialKind, key_of
from surefoot.core.files.digest import SHORT
from surefoot.core.quantity import Origin
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.evidence.store.entries import ChangeSet, Revocation
from surefoot.evidence.store.history import History
from surefoot.guard.gates.record import Record
from surefoot.guard.gates.standing import void

_RESTS_ON_TREAD = (TrialKind.SLIP_ONSET, TrialKind.INDUCED_SLIP)


class HoldingStatus(StrEnum):
    IN_FORCE = "IN_FORCE"
    """The last applied change set names the record."""
    UNSIGNED = "UNSIGNED"
    """The record passed, and awaits a change set."""
    SUPERSEDED = "SUPERSEDED"
    """A later record of the same scope replaced it."""
    FAILED = "FAILED"
    """The trial did not pass."""
    REVOKED = "REVOKED"
    """The record was revoked."""
    VOID = "VOID"
    """The record's key is not today's, its sole is worn, or a later trial failed or found less friction."""


class Holdings:
    """The records of one site."""

    def __init__(self, history: History, site: str) -> None:
        self._history, self._current = history, history.current(site)
        mine = (record for record in history.records.values() if record.key.site == site)
        self.records = sorted(mine, key=lambda record: record.made)
        self._signed = set(self._current.change.records) if self._current else set()
        self._live = [record for record in self.records if record.id not in history.revoked]
        # Revoking bad news would loosen, so it stands until the next change set.
        lapsed = _revoked_before(history, self._current)
        self._standing = [record for record in self.records if record.id not in lapsed]

    def status(self, record: Record) -> tuple[HoldingStatus, str]:
        """With the reason, to follow the words "the record"."""
        if revocation := self._history.revoked.get(record.id):
            return HoldingStatus.REVOKED, f"was revoked: {revocation.reason}"
        if record.failure:
            return HoldingStatus.FAILED, f"failed: {record.failure}"
        signed = record.id in self._signed
        if why := self._withdrawn(record, self._standing if signed else self._live, signed):
            return HoldingStatus.VOID, why
        if signed:
            return HoldingStatus.IN_FORCE, ""
        if newer := self._successor(record):
            return HoldingStatus.SUPERSEDED, f"was superseded by {newer.id[:SHORT]}"
        return HoldingStatus.UNSIGNED, "is in no applied change set"

    def status_for(self, record: Record, robot: Robot, site: Site) -> tuple[HoldingStatus, str]:
        """The same, for the robot and the site as they are today."""
        status, why = self.status(record)
        if status not in (HoldingStatus.IN_FORCE, HoldingStatus.UNSIGNED):
            return status, why
        present = key_of(robot, site)
        voided = void(record.trial, record.key, present, robot, site)
        if not voided and record.key.gravity_mps2 not in (None, present.gravity_mps2):
            voided = f"was made with gravity {record.key.gravity_mps2}, not {present.gravity_mps2}"
        return (HoldingStatus.VOID, voided) if voided else (status, why)

    def proposable(self) -> list[Record]:
        """What a change set made now would put in force."""
        good = (record for record in self._live if not (record.failure or self._successor(record)))
        return [record for record in good if not self._withdrawn(record, self._live, signed=False)]

    def admitted_set(self, robot: Robot, site: Site) -> AdmittedSet:
        present = key_of(robot, site)
        trials = (
            each.trial
            if each.key == present.of(each.kind)
            else each.trial.model_copy(update={"key": each.key})
            for each in self.records
            if self.status_for(each, robot, site)[0] is HoldingStatus.IN_FORCE
        )
        current = self._current
        approval = Approval(change=current.change, signatures=current.signatures) if current else None
        admitted = AdmittedSet.empty(robot, site).holding(trials)
        return admitted.model_copy(update={"approval": approval}).read_now()

    def withdrawn_at(self, record: Record) -> datetime:
        """When a REVOKED or VOID record first stopped counting."""
        times = [other.made for other in self._standing if self._withdrawn(record, [other], signed=True)]
        if revocation := self._history.revoked.get(record.id):
            times.append(revocation.made)
        return min(times, default=record.made)

    def _successor(self, record: Record) -> Record | None:
        later = (each for each in self._live if each.made > record.made and not each.failure)
        return next((each for each in later if _alike(each, record) and each.scope == record.scope), None)

    def _withdrawn(self, record: Record, others: list[Record], signed: bool) -> str:
        for other in others:
            if other.made > record.made and _alike(other, record) and _contradicts(other, record):
                return f"is contradicted by the later record {other.id[:SHORT]}: {other.result}"
        if record.kind not in _RESTS_ON_TREAD:
            return ""
        # A worn sole counts at once. A new one counts for signed evidence only when it is signed too.
        treads = [
            other
            for other in others
            if other.kind is TrialKind.TREAD
            and other.key == record.key.of(TrialKind.TREAD)
            and _same_world(other, record)
            and (other.failure or not signed or other.id in self._signed)
        ]
        return f"rests on a worn sole: {treads[-1].failure}" if treads and treads[-1].failure else ""


def _same_world(one: Record, other: Record) -> bool:
    """Simulated evidence neither replaces nor withdraws what was measured."""
    return (one.trial.origin is Origin.MEASURED) == (other.trial.origin is Origin.MEASURED)


def _alike(one: Record, other: Record) -> bool:
    return one.key.may_be(other.key) and _same_world(one, other)


def _contradicts(later: Record, earlier: Record) -> bool:
    """It failed at something that the earlier one claims, or found less friction."""
    if isinstance(later.trial, FrictionTrial) and isinstance(earlier.trial, FrictionTrial):
        return later.scope == earlier.scope and later.trial.mu_p05 < earlier.trial.mu_p05
    return bool(later.failure) and replace(earlier.scope, least_kg=0.0).covers(later.scope)


def _revoked_before(history: History, change_set: ChangeSet | None) -> set[str]:
    """The ids that were already revoked when that change set was applied."""
    revoked = set()
    for item in history.items if change_set else ():
        if item is change_set:
            break
        if isinstance(item, Revocation):
            revoked.add(item.record)
    return revoked
