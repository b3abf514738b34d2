"""Finds the tables that trial records were worked out from. A record names each by its SHA-256 alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AnyTrial
from surefoot.core.files.description import BUILTIN, MAX_BYTES
from surefoot.core.files.digest import file_digest
from surefoot.evidence.store.history import History
from surefoot.evidence.trials.table import SUFFIXES

FIND_THEM = "Give --tables a folder that holds them, unchanged since they were judged."


@dataclass(frozen=True, slots=True)
class TrialFiles:
    """Both are by SHA-256."""

    tables: dict[str, Path]
    logs: dict[str, str]
    """The name of each source that is a robot's log, or is too large to enclose."""


def find_tables(trials: Iterable[AnyTrial], history: History | None, folder: Path | None) -> TrialFiles:
    """Looks where the store says that each was judged, anywhere under `folder`, and among the built-in tables."""
    if folder and not folder.is_dir():
        raise InputError("is not a folder", FIND_THEM, folder, "--tables")
    wanted = {sha256 for trial in trials for sha256 in trial.logs}
    judged_at = {
        sha256: Path(path)
        for record in (history.records.values() if history else ())
        for sha256, path in zip(record.trial.logs, record.paths, strict=False)
        if sha256 in wanted
    }
    logs = {sha256: path.name for sha256, path in judged_at.items() if not _may_be_table(path)}
    tables: dict[str, Path] = {}
    for path in _candidates(judged_at.values(), folder):
        if wanted <= tables.keys() | logs.keys():
            break
        if path.is_file() and _may_be_table(path) and (sha256 := file_digest(path)) in wanted:
            tables.setdefault(sha256, path)
    return TrialFiles(tables, logs)


def without_sources(trials: Iterable[AnyTrial], accounted_for: Iterable[str]) -> list[AnyTrial]:
    """The records that name a source whose SHA-256 is not among those."""
    known = set(accounted_for)
    return [trial for trial in trials if not known.issuperset(trial.logs)]


def _candidates(judged_at: Iterable[Path], folder: Path | None) -> Iterator[Path]:
    yield from judged_at
    for root in filter(None, (folder, BUILTIN / "trials")):
        yield from sorted(root.rglob("*"))


def _may_be_table(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not (path.is_file() and path.stat().st_size > MAX_BYTES)
