"""Change-set files, and moving a store's contents to another store."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from surefoot.core.errors import InputError
from surefoot.core.files.values import stated
from surefoot.core.site import Site
from surefoot.evidence.store.change_sets import apply, require_own_site
from surefoot.evidence.store.entries import KINDS, ChangeSet, kind_name
from surefoot.evidence.store.history import History
from surefoot.evidence.store.sealed import read_sealed, write_sealed

_CHANGE_SET, _EXPORT = "change set", "export"


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    known: int
    skipped: int
    """Change sets of a site whose keys this store has no reason to trust."""


def write_change_set(path: Path, change_set: ChangeSet) -> Path:
    return write_sealed(path, _CHANGE_SET, stated(change_set))


def read_change_set(path: Path) -> ChangeSet:
    try:
        change_set = ChangeSet.model_validate(read_sealed(path, _CHANGE_SET))
    except ValidationError as error:
        raise _unreadable(path, error) from None
    # Else a signer could be shown one site, and sign another.
    require_own_site(change_set)
    return change_set


def export(history: History, path: Path) -> Path:
    return write_sealed(
        path, _EXPORT, [{"kind": kind_name(item), "body": stated(item)} for item in history.items]
    )


def import_into(history: History, path: Path, site: Site | None) -> Imported:
    """Each change set is checked as if it were applied here, so nothing unsigned loosens a limit."""
    try:
        items = [KINDS[each["kind"]].model_validate(each["body"]) for each in read_sealed(path, _EXPORT)]
    except (ValidationError, KeyError, TypeError) as error:
        raise _unreadable(path, error) from None
    added = known = skipped = 0
    for item in items:
        if history.has(item):
            known += 1
        elif not isinstance(item, ChangeSet):
            added += history.add(item)
        elif here := _site_for(history, item, site):
            apply(history, item, here, as_filed=False)
            added += 1
        else:
            skipped += 1
    return Imported(added, known, skipped)


def _site_for(history: History, change_set: ChangeSet, given: Site | None) -> Site | None:
    """The zones of a first change set may be long gone, but its signatures must satisfy the given site."""
    if current := history.current(change_set.change.site):
        return current.site
    return given if given and given.name == change_set.change.site else None


def _unreadable(path: Path, error: Exception) -> InputError:
    first = " ".join(line.strip() for line in str(error).splitlines()[:3])
    return InputError(
        f"holds what this release cannot read ({first})", "Write it again, or upgrade Surefoot.", path
    )
