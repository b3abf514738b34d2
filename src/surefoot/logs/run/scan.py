"""One pass over a run's file, as far as it is whole."""

import math
import struct
from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Attachment
from rosbags.interfaces import Nodetype
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore

from surefoot.core.errors import InputError
from surefoot.core.progress import report_reading
from surefoot.logs.formats import mcap_file
from surefoot.logs.formats.packets import Packets, Topic

Span = tuple[float, float]
ALWAYS: Span = (-math.inf, math.inf)
_two_numbers = struct.Struct("<QQ").unpack
_FOOTER_BYTES = 28


class LogEntry(NamedTuple):
    topic: str
    tick: int
    t_ns: int
    data: bytes


class LogScanner:
    def __init__(self, path: Path, index: int = 0, count: int = 1) -> None:
        """The file is number `index` of the `count` that hold a run, which tells how far a pass has come."""
        self.path = path
        self._index = index
        self._count = count
        self.metadata: dict[str, dict[str, str]] = {}
        """Those records that come before the first message, and after a whole pass the rest too."""
        self.first_ns: int | None = None
        self.intact = False
        """The last pass reached the footer."""
        self.topics: dict[str, Topic] = {}
        """Those met so far, by name."""
        self._decoders: dict[str, Callable[[bytes], Any]] = {}
        with self._records() as (file, records):
            for opcode, _, length in records:
                if opcode == Opcode.METADATA:
                    self.metadata |= mcap_file.read_metadata(file, length)
                elif opcode == Opcode.CHUNK:
                    self.first_ns = int.from_bytes(file.read(8), "little")
                    break

    @contextmanager
    def _records(self) -> Iterator[tuple[BinaryIO, Iterator[tuple[int, int, int]]]]:
        try:
            with self.path.open("rb") as file:
                yield file, mcap_file.outer_records(file, self.path.stat().st_size)
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", "Check the path.", self.path) from None

    def attachment(self, name: str) -> bytes | None:
        with self._records() as (file, records):
            for opcode, _, length in records:
                with suppress(McapError, ValueError, struct.error):
                    found = opcode == Opcode.ATTACHMENT and Attachment.read(
                        ReadDataStream(BytesIO(file.read(length)))
                    )
                    if found and found.name == name:
                        return bytes(found.data)
        return None

    def entries(self, wanted: Callable[[str], bool], span_ns: Span = ALWAYS) -> Iterator[LogEntry]:
        """In the order in which they were written."""
        for names, found in self.batches(span_ns):
            yield from listed(names, found, wanted)

    def batches(self, span_ns: Span = ALWAYS) -> Iterator[tuple[dict[int, str], Packets]]:
        """Each chunk's messages within the span, with the topics' names by their numbers."""
        self.intact = False
        declared: dict[int, Topic] = {}
        parser = mcap_file.RecordParser(declared)
        with self._records() as (file, records):
            size = self.path.stat().st_size
            can_skip = span_ns != ALWAYS and _declare_from_summary(file, size, parser)
            for opcode, body, length in records:
                self.intact = opcode == Opcode.FOOTER
                if opcode == Opcode.METADATA:
                    self.metadata |= mcap_file.read_metadata(file, length)
                if opcode != Opcode.CHUNK or body + length > size or length < 16:
                    continue
                first_ns, last_ns = _two_numbers(file.read(16))
                if can_skip and (last_ns < span_ns[0] or first_ns > span_ns[1]):
                    continue
                report_reading((self._index + body / size) / self._count)
                file.seek(body)
                try:
                    chunk = mcap_file.chunk_records(file.read(length), self.path)
                except InputError:
                    return  # Its size or compression makes no sense. Surefoot wrote the file, so that is damage.
                found, sound = parser.messages(chunk or b"")
                if chunk is None or not sound:
                    return
                self.topics |= {topic.name: topic for topic in declared.values()}
                if span_ns != ALWAYS:
                    found = found.where((found.received_ns >= span_ns[0]) & (found.received_ns <= span_ns[1]))
                yield {key: topic.name for key, topic in declared.items()}, found

    def decode(self, entry: LogEntry, revive: Callable[[Any], Any]) -> Any:
        """By the schema in the file, so that a log from before a field was added still reads."""
        try:
            if (decoder := self._decoders.get(entry.topic)) is None:
                topic = self.topics[entry.topic]
                decoder = self._decoders[entry.topic] = _decoder(topic.type, topic.schema)
            return revive(decoder(entry.data))
        except (
            SerdeError,
            TypesysError,
            struct.error,
            AttributeError,
            KeyError,
            TypeError,
            ValueError,
        ) as error:
            cause = f"its {self.topics[entry.topic].type} is not the one that this release knows ({error})"
            remedy = "Read it with the release of Surefoot that wrote it."
            raise InputError(cause, remedy, self.path, f"topic {entry.topic}") from error


def listed(names: dict[int, str], found: Packets, wanted: Callable[[str], bool]) -> Iterator[LogEntry]:
    chosen = np.zeros(max(*names, int(found.topic_ids.max(initial=0)), 0) + 1, bool)
    chosen[[key for key, name in names.items() if wanted(name)]] = True
    found = found.where(chosen[found.topic_ids])
    topics = [names[key] for key in found.topic_ids.tolist()]
    ticks = mcap_file.sequence_numbers(found).tolist()
    return map(LogEntry, topics, ticks, found.received_ns.tolist(), found.payloads())


_SCALARS: dict[Any, str] = {"bool": "?", "int64": "q", "float64": "d"}


@cache
def _decoder(kind: str, schema: bytes) -> Callable[[bytes], Any]:
    """Each is generated once, however many segments have it."""
    types = get_typestore(Stores.EMPTY)
    types.register(get_types_from_msg(schema.decode(), kind))
    fields = types.fielddefs[kind][1]
    codes = [_SCALARS.get(spec[0]) if node == Nodetype.BASE else None for _, (node, spec) in fields]
    if None in codes:
        return lambda data: types.deserialize_cdr(data, kind)
    # A message of scalars alone, such as each tick's, is one `struct` call. CDR aligns them as C does.
    record = namedtuple("record", [name for name, _ in fields], rename=True)._make  # type: ignore[attr-defined]
    unpack = struct.Struct("".join(filter(None, codes))).unpack_from
    return lambda data: record(unpack(data[4:]))


def _declare_from_summary(file: BinaryIO, size: int, parser: mcap_file.RecordParser) -> bool:
    """A file that was closed lists its topics at its end, so a reader need not unpack the chunks that declare them."""
    file.seek(max(size - _FOOTER_BYTES, 0))
    footer = file.read()
    if len(footer) < _FOOTER_BYTES or not footer.endswith(mcap_file.MAGIC):
        return False
    start, end = _two_numbers(footer[:16])
    if not 0 < start < end < size:
        return False
    file.seek(start)
    return parser.messages(file.read(end - start))[1]
