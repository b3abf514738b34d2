"""One MCAP file, of any profile. Only the messages' offsets are found in Python; NumPy does the rest."""

import struct
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Metadata

from surefoot.logs.formats.chunked import ChunkedFile
from surefoot.logs.formats.compression import inflated, too_large_a_block
from surefoot.logs.formats.packets import Packets, Topic, numbers_at
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems

MAGIC = b"\x89MCAP0\r\n"

_RECORD = struct.Struct("<BQ")
_CHUNK = struct.Struct("<QQQII")
_MESSAGE_HEAD = 22
"""Channel (2 bytes), sequence (4), log time (8) and publish time (8)."""
_LOOSE = (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE)


class McapFile(ChunkedFile):
    def __init__(self, file: Path, problems: Problems, path: Path) -> None:
        self._schemas: dict[int, tuple[str, str, bytes]] = {}
        self._promised = 0
        self._metadata: list[tuple[int, int]] = []
        super().__init__(file, problems, path)
        if self._promised > self.counts.total():
            self.report(
                "missing_messages", f"lists {self._promised} messages, but holds {self.counts.total()}."
            )

    def metadata(self, name: str) -> dict[str, str] | None:
        """The entries of the first metadata record of that name."""
        with self._file.open("rb") as stream:
            for offset, length in self._metadata:
                stream.seek(offset)
                with suppress(McapError, ValueError, struct.error):
                    record = Metadata.read(ReadDataStream(BytesIO(stream.read(length))))
                    if record.name == name:
                        return dict(record.metadata)
        return None

    def _walk(self, stream: BinaryIO) -> bool:
        offset = len(MAGIC)
        while offset + _RECORD.size <= self.size:
            stream.seek(offset)
            head = stream.read(_RECORD.size + 8)
            opcode, length = _RECORD.unpack_from(head)
            body, end = offset + _RECORD.size, offset + _RECORD.size + length
            if opcode == Opcode.CHUNK:
                self._add(body, length, is_chunk=True)
            if end > self.size or opcode == 0:
                return False
            if opcode in _LOOSE:
                self._add(offset, end - offset, is_chunk=False)
            elif opcode == Opcode.MESSAGE_INDEX and length >= 6:
                channel, size = struct.unpack_from("<HI", head, _RECORD.size)
                self._indexed(channel, min(size, length) // 16)
            elif opcode == Opcode.METADATA and length <= ceilings.BLOCK_BYTES:
                self._metadata.append((body, length))
            elif opcode == Opcode.STATISTICS and length >= 8:
                (self._promised,) = struct.unpack_from("<Q", head, _RECORD.size)
            elif opcode == Opcode.FOOTER:
                stream.seek(end)
                return stream.read(len(MAGIC)) == MAGIC
            offset = end
        return False

    def _unpack(self, chunk: bytes, cut: bool) -> bytes | None:
        if len(chunk) < _CHUNK.size + 8:
            return None
        _, _, size, checksum, named = _CHUNK.unpack_from(chunk)
        start = _CHUNK.size + named + 8
        if start > len(chunk):
            return None
        if size > ceilings.BLOCK_BYTES:
            raise too_large_a_block(self.path)
        method = chunk[_CHUNK.size : start - 8].decode(errors="replace")
        records = inflated(
            chunk[start : start + int.from_bytes(chunk[start - 8 : start], "little")], method, self.path
        )
        return records if cut or (len(records) == size and checksum in (0, zlib.crc32(records))) else None

    def _scan(self, records: bytes) -> tuple[Packets, bool]:
        found: list[int] = []
        offset, last, length_at, note = (
            0,
            len(records) - _RECORD.size,
            struct.Struct("<xQ").unpack_from,
            found.append,
        )
        while offset <= last:
            note(offset)
            offset += 9 + length_at(records, offset)[0]
        if offset > len(records):
            found.pop()
        offsets = np.array(found, np.int64)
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
        received, ids = (
            numbers_at(records, "<i8", starts + 6),
            numbers_at(records, "<u2", starts).astype(np.int64),
        )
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
            self.topics[key] = Topic(name, kind, encoding, language, schema)
        return True
