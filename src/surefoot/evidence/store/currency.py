"""Whether an admitted set is still what its store has in force. The guard cannot know: it reads no store."""

from dataclasses import dataclass
from datetime import datetime

from surefoot.core.errors import RefusedError
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files.digest import SHORT
from surefoot.core.files.outputs import DEFAULT_STORE
from surefoot.evidence.store.history import History, history_of
from surefoot.evidence.store.holdings import Holdings, HoldingStatus
from surefoot.guard.gates.record import trial_id


@dataclass(frozen=True, slots=True)
class Lapse:
    why: str
    since: datetime | None
    """None if the store never had the set in force."""


def lapses(history: History, admitted: AdmittedSet) -> list[Lapse]:
    """Each way in which the store has moved on from a signed set. Empty if it has not."""
    assert admitted.approval
    change = admitted.approval.change
    applied = history.change_sets.get(change.site, [])
    if change.id not in {each.change.id for each in applied}:
        return [
            Lapse(f"Change set {change.number} ({change.id[:SHORT]}) was never applied in this store.", None)
        ]
    found = []
    if later := applied[change.number :]:
        since = later[0].applied or datetime.fromisoformat(later[0].change.proposed)
        found.append(Lapse(f"Change set {change.number + 1} replaced change set {change.number}.", since))
    holdings = Holdings(history, change.site)
    key = admitted.key
    for trial in admitted.records:
        record = history.records.get(trial_id(key, trial))
        if record is None:
            return [Lapse("The set holds a record that this store does not.", None)]
        status, why = holdings.status(record)
        if status in (HoldingStatus.REVOKED, HoldingStatus.VOID):
            found.append(Lapse(f"Record {record.id[:SHORT]} {why}.", holdings.withdrawn_at(record)))
    return found


def require_current(admitted: AdmittedSet) -> None:
    """Refuse a signed set that the store in the working folder has moved on from, if it knows the site."""
    if admitted.approval is None or not DEFAULT_STORE.exists():
        return
    with history_of(DEFAULT_STORE) as history:
        found = lapses(history, admitted) if history.current(admitted.site) else []
    if found:
        raise RefusedError(
            f"{DEFAULT_STORE}: {found[0].why} Run `surefoot admit` for the set that is in force."
        )
