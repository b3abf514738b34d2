"""One pass over a run's file, as far as it is whole."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from mcap.opcode import Opcode
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore

from surefoot.core.errors import InputError
from surefoot.logs.formats import mcap_file
from surefoot.logs.formats.packets import Topic


class LogEntry(NamedTuple):
    topic: str
    tick: int
    t_ns: int
    data: bytes


class LogScanner:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.metadata: dict[str, dict[str, str]] = {}
        self.intact = False
        """The last pass reached the footer."""
        self.topics: dict[str, Topic] = {}
        """Those met so far, by name."""
        self._types = get_typestore(Stores.EMPTY)
        self._registered: set[str] = set()

    def entries(self, wanted: Callable[[str], bool]) -> Iterator[LogEntry]:
        """In the order in which they were written."""
        self.intact = False
        try:
            with self.path.open("rb") as file:
                yield from self._entries(file, wanted)
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", "Check the path.", self.path) from None
        except InputError:
            return  # A chunk's size or compression makes no sense. Surefoot wrote the file, so that is damage.

    def _entries(self, file: BinaryIO, wanted: Callable[[str], bool]) -> Iterator[LogEntry]:
        declared: dict[int, Topic] = {}
        parser = mcap_file.RecordParser(declared)
        size = self.path.stat().st_size
        for opcode, body, length in mcap_file.outer_records(file, size):
            self.intact = opcode == Opcode.FOOTER
            if opcode == Opcode.METADATA:
                self.metadata |= mcap_file.read_metadata(file, length)
            elif opcode == Opcode.CHUNK and body + length <= size:
                records = mcap_file.chunk_records(file.read(length), self.path)
                found, sound = parser.messages(records or b"")
                if records is None or not sound:
                    return
                self.topics |= {topic.name: topic for topic in declared.values()}
                chosen = {key: topic.name for key, topic in declared.items() if wanted(topic.name)}
                found = found.where(np.isin(found.topic_ids, list(chosen)))
                names = [chosen[key] for key in found.topic_ids.tolist()]
                ticks = mcap_file.sequence_numbers(found).tolist()
                yield from map(LogEntry, names, ticks, found.received_ns.tolist(), found.payloads())

    def decode(self, entry: LogEntry, revive: Callable[[Any], Any]) -> Any:
        """By the schema in the file, so that a log from before a field was added still reads."""
        topic = self.topics[entry.topic]
        try:
            if topic.type not in self._registered:
                self._types.register(get_types_from_msg(topic.schema.decode(), topic.type))
                self._registered.add(topic.type)
            return revive(self._types.deserialize_cdr(entry.data, topic.type))
        except (SerdeError, TypesysError, AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"its {topic.type} is not the one that this release knows ({error})"
            remedy = "Read it with the release of Surefoot that wrote it."
            raise InputError(cause, remedy, self.path, f"topic {entry.topic}") from error
