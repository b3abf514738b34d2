"""One ROS 1 bag, indexed or not."""

import struct
from typing import BinaryIO

import numpy as np

from surefoot.logs.formats.chunked import ChunkedFile
from surefoot.logs.formats.compression import inflated, too_large_a_block
from surefoot.logs.formats.packets import Packets, Topic
from surefoot.logs.mapping import ceilings

MAGIC = b"#ROSBAG V2.0\n"

_MESSAGE, _BAG, _INDEX, _CHUNK, _CHUNK_INFO, _CONNECTION = (bytes([code]) for code in range(2, 8))
_LONGEST_HEADER = 2**16
_length_at = struct.Struct("<I").unpack_from


def _fields(header: bytes) -> dict[bytes, bytes]:
    fields, start = {}, 0
    while start + 4 <= len(header):
        end = start + 4 + _length_at(header, start)[0]
        name, _, value = header[start + 4 : end].partition(b"=")
        fields[name], start = value, end
    return fields


def _integer(fields: dict[bytes, bytes], name: bytes) -> int:
    return int.from_bytes(fields.get(name, b"")[:4], "little")


class Ros1File(ChunkedFile):
    def _walk(self, stream: BinaryIO) -> bool:
        offset, promised, listed = len(MAGIC), None, 0
        while offset + 8 <= self.size:
            stream.seek(offset)
            (header_length,) = _length_at(stream.read(4))
            if not 0 < header_length <= min(_LONGEST_HEADER, self.size - offset - 8):
                return False
            fields = _fields(stream.read(header_length))
            length = 8 + header_length + _length_at(stream.read(4))[0]
            operation = fields.get(b"op")
            if operation == _CHUNK:
                self._add(offset, length, is_chunk=True)
            if offset + length > self.size:
                return False
            if operation in (_MESSAGE, _CONNECTION):
                self._add(offset, length, is_chunk=False)
            elif operation == _INDEX:
                self._indexed(_integer(fields, b"conn"), _integer(fields, b"count"))
            elif operation == _BAG and any(fields.get(b"index_pos", b"")):
                promised = _integer(fields, b"chunk_count")
            listed += operation == _CHUNK_INFO
            offset += length
        return offset == self.size and listed == promised

    def _unpack(self, chunk: bytes, unchecked: bool) -> bytes | None:
        (header_length,) = _length_at(chunk)
        fields = _fields(chunk[4 : 4 + header_length])
        size = _integer(fields, b"size")
        if size > ceilings.BLOCK_BYTES:
            raise too_large_a_block(self.path)
        method = fields.get(b"compression", b"").decode(errors="replace")
        records = inflated(chunk[8 + header_length :], method, self.path)
        return records if unchecked or len(records) == size else None

    def _scan(self, records: bytes) -> tuple[Packets, bool]:
        rows: list[tuple[int, int, int, int]] = []
        offset, size, sound = 0, len(records), True
        while offset + 8 <= size:
            start = offset + 8 + _length_at(records, offset)[0]
            if start > size or (end := start + _length_at(records, start - 4)[0]) > size:
                break
            fields = _fields(records[offset + 4 : start - 4])
            operation, connection = fields.get(b"op"), _integer(fields, b"conn")
            if operation == _MESSAGE and len(time := fields.get(b"time", b"")) == 8:
                seconds, nanoseconds = struct.unpack("<II", time)
                rows.append((start, end - start, seconds * 10**9 + nanoseconds, connection))
            elif operation == _CONNECTION:
                details = _fields(records[start:end])
                name, kind = (
                    text.decode(errors="replace")
                    for text in (fields.get(b"topic", b""), details.get(b"type", b""))
                )
                self.topics[connection] = Topic(
                    name, kind, "ros1", "ros1msg", details.get(b"message_definition", b"")
                )
            else:
                sound = False
            offset = end
        return Packets(records, *np.array(rows, np.int64).reshape(-1, 4).T), sound and offset == size
