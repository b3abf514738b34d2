"""One SQLite file of a ROS 2 bag."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.progress import report_reading
from surefoot.logs.formats.packets import SAMPLE_BYTES, SAMPLE_MESSAGES, Packets, Topic, packed
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity

MAGIC = b"SQLite format 3\0"

_BATCH_BYTES = 2**22


class Db3File:
    def __init__(self, file: Path, problems: Problems, path: Path) -> None:
        self.path, self._problems = path, problems
        # A recorder that died leaves its last messages in the write-ahead log, which `immutable` ignores.
        unfinished = file.with_name(f"{file.name}-wal").exists()
        self._address = f"{file.resolve().as_uri()}?{'mode=ro' if unfinished else 'immutable=1'}"
        tables = {name for (name,) in self._rows("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if not {"topics", "messages"} <= tables:
            remedy = "Give a ROS 2 bag. If it is one, try `sqlite3 FILE .recover`."
            raise InputError("is an SQLite file with no readable topics and messages", remedy, path)
        schemas = {}
        if "message_definitions" in tables:
            query = "SELECT topic_type, encoding, encoded_message_definition FROM message_definitions"
            schemas = {
                kind: (str(language), str(text).encode()) for kind, language, text in self._rows(query)
            }
        self.topics = {
            key: Topic(str(name), str(kind), str(encoding), *schemas.get(kind, ("", b"")))
            for key, name, kind, encoding in self._rows(
                "SELECT id, name, type, serialization_format FROM topics"
            )
            if isinstance(key, int)
        }
        self.counts = Counter(key for (key,) in self._rows("SELECT topic_id FROM messages"))

    def sample(self, topic_id: int) -> Packets:
        return next(self._batches([topic_id], SAMPLE_BYTES, SAMPLE_MESSAGES), packed([], [], []))

    def packets(self, topic_ids: Collection[int]) -> Iterator[Packets]:
        total = sum(self.counts[key] for key in topic_ids)
        done = 0
        for batch in self._batches(topic_ids, _BATCH_BYTES, -1):
            report_reading(done / max(total, 1))
            done += len(batch)
            yield batch

    def _batches(self, topic_ids: Collection[int], size: int, limit: int) -> Iterator[Packets]:
        ids = ", ".join(str(int(key)) for key in topic_ids)
        columns = "CAST(data AS BLOB), CAST(timestamp AS INTEGER), CAST(topic_id AS INTEGER)"
        held, total = [], 0
        for row in self._rows(f"SELECT {columns} FROM messages WHERE topic_id IN ({ids}) LIMIT {limit}"):
            if None in row:
                self._report("a message has no time or no data")
                continue
            held.append(row)
            total += len(row[0]) + 200
            if total >= size:
                yield packed(*zip(*held, strict=True))
                held, total = [], 0
        if held:
            yield packed(*zip(*held, strict=True))

    def _rows(self, query: str) -> Iterator[Any]:
        try:
            with closing(sqlite3.connect(self._address, uri=True)) as database:
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, ceilings.BLOCK_BYTES)
                database.text_factory = lambda raw: raw.decode(errors="replace")
                # Lets a file that is shorter than its header says be read as far as it goes.
                database.execute("PRAGMA writable_schema = ON")
                yield from database.execute(query)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._report(str(error))

    def _report(self, cause: str) -> None:
        message = f"{self.path} is cut short or damaged ({cause}); what comes before that was read."
        self._problems.add("damaged", Severity.INCOMPLETE, self.path.name, message)
