"""The evidence store: an append-only SQLite file in which each entry's hash covers all before it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError, RefusedError
from surefoot.core.files.digest import canonical
from surefoot.core.files.outputs import write_text

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"SFev")
WAIT_S = 60.0
"""How long a writer waits for another."""

_SCHEMA = (
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, "
    "kind TEXT NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL)",
    *(
        f"CREATE TRIGGER no_{verb} BEFORE {verb} ON entries BEGIN SELECT RAISE(ABORT, 'append-only'); END"
        for verb in ("update", "delete")
    ),
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_RESTORE = "Restore the store from a backup, or import an export into a new one."


@dataclass(frozen=True, slots=True)
class StoreEntry:
    number: int
    kind: str
    body: dict[str, Any]
    hash: str


class Store:
    """Open for one transaction. What `append` adds is on the disk once the `opened` block has ended."""

    def __init__(self, connection: sqlite3.Connection, path: Path, blank: bool) -> None:
        self._connection, self.path = connection, path
        self.entries: list[StoreEntry] = []
        # Bytes, so that damage which is not even text is found like any other.
        columns = "number, CAST(kind AS BLOB), CAST(body AS BLOB), CAST(hash AS BLOB)"
        rows = () if blank else connection.execute(f"SELECT {columns} FROM entries ORDER BY number")
        for number, kind, body, stored in rows:
            expected = self._link(kind or b"", body or b"")
            if (number, stored) != (len(self.entries) + 1, expected.encode()):
                changed = f"entry {len(self.entries) + 1} was changed or removed after it was written"
                raise RefusedError(f"{path}: {changed}. {_RESTORE}")
            self.entries.append(StoreEntry(number, kind.decode(), json.loads(body), expected))

    @property
    def head(self) -> str:
        """The hash of the last entry. A copy beside the store shows if entries are cut from the end."""
        return self.entries[-1].hash if self.entries else ""

    def append(self, kind: str, body: dict[str, Any]) -> StoreEntry:
        text = canonical(body)
        entry = StoreEntry(len(self.entries) + 1, kind, body, self._link(kind.encode(), text.encode()))
        self._connection.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?)", (entry.number, kind, text, entry.hash)
        )
        self.entries.append(entry)
        return entry

    def _link(self, kind: bytes, body: bytes) -> str:
        return hashlib.sha256(b"\n".join((self.head.encode(), kind, body))).hexdigest()


@contextmanager
def opened(path: Path, *, write: bool = False, create: bool = False) -> Iterator[Store]:
    """Every entry is checked on the way in. If the block raises, nothing that it appended is kept."""
    if not (create or path.exists()):
        remedy = "Give its path with --store. `surefoot trials` and `surefoot evidence import` start one."
        raise InputError("there is no evidence store here", remedy, path)
    write |= create
    try:
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            head_file(path).unlink(missing_ok=True)
        # The note is written after a commit and read before the entries, so it is never ahead of them.
        noted = head_file(path).read_text("ascii", "replace").strip() if head_file(path).exists() else ""
        with closing(sqlite3.connect(path, timeout=WAIT_S, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            blank = _is_blank(connection, path)
            for statement in _SCHEMA if blank and write else ():
                connection.execute(statement)
            store = Store(connection, path, blank)
            _require_head(store, noted)
            yield store
            connection.execute("COMMIT")
        if write and store.head != noted:
            write_text(head_file(path), f"{store.head}\n")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
            raise RefusedError(f"{path}: the file is damaged. {_RESTORE}") from None
        remedy = "Give --store an evidence store on a local disk that you can write to."
        raise InputError(f"cannot be used as an evidence store ({error})", remedy, path) from None
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", "Give another --store.", path) from None


def head_file(path: Path) -> Path:
    """Where the hash of a store's last entry is noted."""
    return path.with_name(f"{path.name}.head")


def _require_head(store: Store, noted: str) -> None:
    if noted and noted not in {entry.hash for entry in store.entries}:
        raise RefusedError(
            f"{store.path}: entries were cut from its end, or it is an older copy, so a revocation may be lost. "
            f"Restore the whole store. If that is gone, delete {head_file(store.path).name}, "
            "then make each lost revocation and failed trial again."
        )


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    queries = ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
    owner, version, tables = (connection.execute(query).fetchone()[0] for query in queries)
    if not (owner or version or tables):
        return True
    if owner != APPLICATION_ID:
        raise InputError("is another program's database", "Give --store an evidence store.", path)
    if version != SCHEMA_VERSION:
        remedy = f"This release reads version {SCHEMA_VERSION}; upgrade Surefoot."
        raise InputError(f"has schema version {version}", remedy, path)
    return False
