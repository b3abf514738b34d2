"""Checks all that a store vouches for. Its hashes were already checked when it was opened."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.core.errors import RefusedError
from surefoot.core.files.digest import SHORT, file_digest
from surefoot.evidence.store.change_sets import check
from surefoot.evidence.store.history import History


@dataclass(frozen=True, slots=True)
class StoreFindings:
    problems: tuple[str, ...]
    logs_checked: int
    logs_not_found: tuple[str, ...]


def verify(history: History, folder: Path | None = None) -> StoreFindings:
    """A log is looked for where it was recorded, or with `folder`, by its name anywhere under that."""
    problems = []
    for site, applied in history.change_sets.items():
        for before, change_set in zip([None, *applied], applied, strict=False):
            try:
                check(history, change_set, before, (before or change_set).site.trust)
            except RefusedError as error:
                problems.append(f"Change set {change_set.change.number} of {site}: {error}")
    moved: dict[str, list[Path]] = {}
    for path in folder.rglob("*") if folder else ():
        moved.setdefault(path.name, []).append(path)
    logs = {
        log: name
        for name, record in history.records.items()
        if name not in history.revoked
        for log in zip(record.paths, record.trial.logs, strict=False)
    }
    lost = []
    for (text, sha256), name in logs.items():
        places = [
            path for path in (*moved.get(Path(text).name, ()), Path(text)) if path.is_file() or path.is_dir()
        ]
        if not places:
            lost.append(text)
        elif not any(file_digest(path) == sha256 for path in places):
            problems.append(f"{places[0]} is not the log that record {name[:SHORT]} was worked out from.")
    return StoreFindings(tuple(problems), len(logs) - len(lost), tuple(lost))
