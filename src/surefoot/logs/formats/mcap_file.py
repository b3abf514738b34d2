"""One MCAP file, of any profile. Only the messages' offsets are found in Python; NumPy does the rest.

The `mcap` package's reader makes an object of every message and index entry, which takes 4.8 µs a message
against 0.8 µs here, and it gives up at the first damaged byte.
"""

import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Metadata

from surefoot.core.units import Integers
from surefoot.logs.formats.chunked import ChunkedFile
from surefoot.logs.formats.compression import inflated, too_large_a_block
from surefoot.logs.formats.packets import Packets, Topic, numbers_at
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems

MAGIC = b"\x89MCAP0\r\n"

_RECORD = struct.Struct("<BQ")
COMPILED_FROM_BYTES = 2 * 2**20
"""Numba takes longer to load than a smaller file takes to walk."""
_CHUNK = struct.Struct("<QQQII")
_MESSAGE_HEAD = 22
"""Channel (2 bytes), sequence (4), log time (8) and publish time (8)."""
_LOOSE = (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE)


def outer_records(stream: BinaryIO, size: int) -> Iterator[tuple[int, int, int]]:
    """The opcode, body offset and length of each record outside the chunks, with the stream at its body.

    The last one may reach past the end of a cut file. The footer comes only if the file ends as it should.
    """
    stream.seek(0)
    offset = len(MAGIC) if stream.read(len(MAGIC)) == MAGIC else size
    while offset + _RECORD.size <= size:
        stream.seek(offset)
        opcode, length = _RECORD.unpack(stream.read(_RECORD.size))
        body = offset + _RECORD.size
        offset = body + length
        if opcode == 0 or (offset > size and opcode != Opcode.CHUNK):
            return
        if opcode == Opcode.FOOTER:
            stream.seek(offset)
            if stream.read(len(MAGIC)) == MAGIC:
                yield opcode, body, length
            return
        yield opcode, body, length


def read_metadata(stream: BinaryIO, length: int) -> dict[str, dict[str, str]]:
    """The entries of the metadata record that the stream stands at, under its name. Empty if it is damaged."""
    with suppress(McapError, ValueError, struct.error):
        record = Metadata.read(ReadDataStream(BytesIO(stream.read(length))))
        return {record.name: record.metadata}
    return {}


def chunk_records(chunk: bytes, path: Path, unchecked: bool = False) -> bytes | None:
    """A chunk's records, or None if it is damaged. With `unchecked`, whatever can be unpacked."""
    if len(chunk) < _CHUNK.size + 8:
        return None
    _, _, size, checksum, named = _CHUNK.unpack_from(chunk)
    start = _CHUNK.size + named + 8
    if start > len(chunk):
        return None
    if size > ceilings.BLOCK_BYTES:
        raise too_large_a_block(path)
    method = chunk[_CHUNK.size : start - 8].decode(errors="replace")
    end = start + int.from_bytes(chunk[start - 8 : start], "little")
    records = inflated(chunk[start:end], method, path)
    return records if unchecked or (len(records) == size and checksum in (0, zlib.crc32(records))) else None


def sequence_numbers(packets: Packets) -> Integers:
    """Of messages that `RecordParser` found."""
    return numbers_at(packets.data, "<u4", packets.starts - _MESSAGE_HEAD + 2)


def _walk_records(records: Any, offsets: Any) -> tuple[int, int]:
    """Fill `offsets` with where each whole record starts. Returns their count, and where the last one ends."""
    count = 0
    offset = 0
    while offset + 9 <= len(records):
        length = 0
        for byte in range(8, 0, -1):
            length = min(length, len(records)) * 256 + int(records[offset + byte])
        if offset + 9 + length > len(records):
            break
        offsets[count] = offset
        count += 1
        offset += 9 + length
    return count, offset


@cache
def _compiled_walk() -> Any:
    from surefoot.core.numerics.compiled import kernel

    return kernel(_walk_records)


class RecordParser:
    """Finds the messages among records, and adds the topics that they declare to `topics`."""

    def __init__(self, topics: dict[int, Topic]) -> None:
        self._topics = topics
        self._walked_bytes = 0
        self._schemas: dict[int, tuple[str, str, bytes]] = {}

    def messages(self, records: bytes) -> tuple[Packets, bool]:
        """The messages, and whether every record made sense."""
        self._walked_bytes += len(records)
        offsets = np.zeros(len(records) // _RECORD.size + 1, np.int64)
        if self._walked_bytes < COMPILED_FROM_BYTES and "numba" not in sys.modules:
            count, offset = _walk_records(records, offsets)
        else:
            count, offset = _compiled_walk()(np.frombuffer(records, np.uint8), offsets)
        offsets = offsets[:count]
        opcodes, lengths = numbers_at(records, "u1", offsets), numbers_at(records, "<i8", offsets + 1)
        bodies = offsets + _RECORD.size
        sound = offset == len(records)
        for index in np.flatnonzero((opcodes == Opcode.SCHEMA) | (opcodes == Opcode.CHANNEL)):
            sound &= self._declare(
                int(opcodes[index]), records[bodies[index] : bodies[index] + lengths[index]]
            )
        messages = opcodes == Opcode.MESSAGE
        whole = messages & (lengths >= _MESSAGE_HEAD)
        starts = bodies[whole]
        received = numbers_at(records, "<i8", starts + 6)
        ids = numbers_at(records, "<u2", starts).astype(np.int64)
        packets = Packets(records, starts + _MESSAGE_HEAD, lengths[whole] - _MESSAGE_HEAD, received, ids)
        return packets, sound and len(starts) == messages.sum()

    def _declare(self, opcode: int, body: bytes) -> bool:
        key = int.from_bytes(body[:2], "little")
        start, count = (2, 3) if opcode == Opcode.SCHEMA else (4, 2)
        parts = []
        for _ in range(count):
            end = start + 4 + int.from_bytes(body[start : start + 4], "little")
            parts.append(body[start + 4 : end])
            start = end
        if start > len(body):
            return False
        name, encoding = (part.decode(errors="replace") for part in parts[:2])
        if opcode == Opcode.SCHEMA:
            self._schemas[key] = name, encoding, parts[2]
        else:
            kind, language, schema = self._schemas.get(int.from_bytes(body[2:4], "little"), ("", "", b""))
            self._topics[key] = Topic(name, kind, encoding, language, schema)
        return True


class McapFile(ChunkedFile):
    def __init__(self, file: Path, problems: Problems, path: Path) -> None:
        self._promised = 0
        self.metadata: dict[str, dict[str, str]] = {}
        """The entries of the first metadata record of each name."""
        super().__init__(file, problems, path)
        if self._promised > self.counts.total():
            self.report(
                "missing_messages", f"lists {self._promised} messages, but holds {self.counts.total()}."
            )

    def _walk(self, stream: BinaryIO) -> bool:
        self._parser = RecordParser(self.topics)
        opcode = None
        for opcode, body, length in outer_records(stream, self.size):
            if opcode == Opcode.CHUNK:
                self._add(body, length, is_chunk=True)
            elif opcode in _LOOSE:
                self._add(body - _RECORD.size, _RECORD.size + length, is_chunk=False)
            elif opcode == Opcode.MESSAGE_INDEX and length >= 6:
                channel, size = struct.unpack("<HI", stream.read(6))
                self._indexed(channel, min(size, length) // 16)
            elif opcode == Opcode.METADATA and length <= ceilings.BLOCK_BYTES:
                self.metadata = read_metadata(stream, length) | self.metadata
            elif opcode == Opcode.STATISTICS and length >= 8:
                self._promised = int.from_bytes(stream.read(8), "little")
        return opcode == Opcode.FOOTER

    def _unpack(self, chunk: bytes, unchecked: bool) -> bytes | None:
        return chunk_records(chunk, self.path, unchecked)

    def _scan(self, records: bytes) -> tuple[Packets, bool]:
        return self._parser.messages(records)
