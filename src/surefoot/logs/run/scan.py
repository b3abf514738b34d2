"""One pass over a run's file, as far as it is whole."""

import struct
from collections.abc import Callable, Iterator
from io import SEEK_CUR, BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.stream_reader import get_chunk_data_stream, read_magic
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore
from zstandard import ZstdError

from surefoot.core.errors import InputError

_record_start = struct.Struct("<BQ").unpack_from
_message_start = struct.Struct("<HIQ").unpack_from
_RECORD_START, _MESSAGE_FIELDS = 9, 22
_MESSAGE = int(Opcode.MESSAGE)
_DAMAGE = (McapError, ZstdError, struct.error, ValueError, KeyError, OverflowError, MemoryError)


class LogEntry(NamedTuple):
    topic: str
    tick: int
    t_ns: int
    data: bytes


def _outer_records(file: BinaryIO, size: int) -> Iterator[tuple[int, ReadDataStream]]:
    """The chunks and the metadata. mcap's own reader would parse every message's index entry on the way."""
    read_magic(ReadDataStream(file))
    opcode = None
    while opcode != Opcode.FOOTER:
        opcode, length = _record_start(file.read(_RECORD_START))
        if length > size:
            raise ValueError("a record is longer than its file")
        if opcode in (Opcode.CHUNK, Opcode.METADATA):
            yield opcode, ReadDataStream(BytesIO(file.read(length)))
        else:
            file.seek(length, SEEK_CUR)
    read_magic(ReadDataStream(file))


class LogScanner:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.metadata: dict[str, dict[str, str]] = {}
        self.intact = False
        """The last pass reached the footer."""
        self.schemas: dict[str, records.Schema] = {}
        """By topic."""
        self._types = get_typestore(Stores.EMPTY)
        self._registered: set[str] = set()

    def entries(self, wanted: Callable[[str], bool]) -> Iterator[LogEntry]:
        """In the order in which they were written."""
        schemas: dict[int, records.Schema] = {}
        chosen: dict[int, str] = {}
        self.intact = False
        try:
            with self.path.open("rb") as file:
                for opcode, content in _outer_records(file, self.path.stat().st_size):
                    if opcode == Opcode.METADATA:
                        record = records.Metadata.read(content)
                        self.metadata[record.name] = record.metadata
                    else:
                        yield from self._unpacked(records.Chunk.read(content), wanted, schemas, chosen)
            self.intact = True
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", "Check the path.", self.path) from None
        except _DAMAGE:
            return

    def decode(self, entry: LogEntry, revive: Callable[[Any], Any]) -> Any:
        """By the schema in the file, so that a log from before a field was added still reads."""
        schema = self.schemas[entry.topic]
        try:
            if schema.name not in self._registered:
                self._types.register(get_types_from_msg(schema.data.decode(), schema.name))
                self._registered.add(schema.name)
            return revive(self._types.deserialize_cdr(entry.data, schema.name))
        except (SerdeError, TypesysError, AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"its {schema.name} is not the one that this release knows ({error})"
            remedy = "Read it with the release of Surefoot that wrote it."
            raise InputError(cause, remedy, self.path, f"topic {entry.topic}") from error

    def _unpacked(
        self,
        chunk: records.Chunk,
        wanted: Callable[[str], bool],
        schemas: dict[int, records.Schema],
        chosen: dict[int, str],
    ) -> list[LogEntry]:
        stream, size = get_chunk_data_stream(chunk, validate_crc=True)
        data, end, found = stream.read(size), 0, []
        while end < size:
            opcode, length = _record_start(data, end)
            start = end + _RECORD_START
            end = start + length
            if opcode == _MESSAGE:
                channel, tick, t_ns = _message_start(data, start)
                if channel in chosen:
                    found.append(LogEntry(chosen[channel], tick, t_ns, data[start + _MESSAGE_FIELDS : end]))
            elif opcode == Opcode.SCHEMA:
                schema = records.Schema.read(ReadDataStream(BytesIO(data[start:end])))
                schemas[schema.id] = schema
            elif opcode == Opcode.CHANNEL:
                declared = records.Channel.read(ReadDataStream(BytesIO(data[start:end])))
                self.schemas[declared.topic] = schemas[declared.schema_id]
                if wanted(declared.topic):
                    chosen[declared.id] = declared.topic
        return found
