"""The store's entries read in order: every record, what was revoked, and each site's change sets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from surefoot.core.errors import InputError
from surefoot.core.files.values import stated
from surefoot.evidence.store.entries import KINDS, ChangeSet, Disagreement, Item, Revocation, kind_name
from surefoot.evidence.store.store import Store, opened
from surefoot.guard.gates.record import Record

_LEAST_DIGITS = 6


class History:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.items: list[Item] = []
        self.records: dict[str, Record] = {}
        self.revoked: dict[str, Revocation] = {}
        self.change_sets: dict[str, list[ChangeSet]] = {}
        """By site, oldest first."""
        self.disagreements: list[Disagreement] = []
        for entry in store.entries:
            try:
                self._take(KINDS[entry.kind].model_validate(entry.body))
            except (KeyError, ValidationError):
                cause, place = "holds an entry that this release cannot read", f"entry {entry.number}"
                raise InputError(cause, "Upgrade Surefoot.", store.path, place) from None

    def add(self, item: Item) -> bool:
        """Whether it was new. What the store already has is not added twice."""
        if self.has(item):
            return False
        self.store.append(kind_name(item), stated(item))
        self._take(item)
        return True

    def has(self, item: Item) -> bool:
        match item:
            case Record():
                return item.id in self.records
            case Revocation():
                return item.record in self.revoked
            case ChangeSet():
                return any(item.change == each.change for each in self.change_sets.get(item.change.site, ()))
            case _:
                return any((item.log, item.zone) == (each.log, each.zone) for each in self.disagreements)

    def current(self, site: str) -> ChangeSet | None:
        return self.change_sets[site][-1] if site in self.change_sets else None

    def find(self, prefix: str) -> Record:
        """The record whose id starts so."""
        found = [record for name, record in self.records.items() if name.startswith(prefix.lower())]
        if len(found) != 1 or len(prefix) < _LEAST_DIGITS:
            cause = (
                f"'{prefix}' is not the start of one record's id"
                if found
                else f"no record has the id '{prefix}'"
            )
            remedy = f"Give at least {_LEAST_DIGITS} digits of an id from `surefoot evidence list`."
            raise InputError(cause, remedy, self.store.path)
        return found[0]

    def _take(self, item: Item) -> None:
        self.items.append(item)
        match item:
            case Record():
                self.records[item.id] = item
            case Revocation():
                self.revoked[item.record] = item
            case ChangeSet():
                self.change_sets.setdefault(item.change.site, []).append(item)
            case _:
                self.disagreements.append(item)


@contextmanager
def history_of(path: Path, *, write: bool = False, create: bool = False) -> Iterator[History]:
    with opened(path, write=write, create=create) as store:
        yield History(store)
