"""Writes the MCAP container.

The `mcap` package's writer takes 4.5 µs a message against 0.9 µs here. At seven messages a tick, it would double
the cost of logging in a control loop.
"""

import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import BinaryIO

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC

_message_start = struct.Struct("<BQHIQQ").pack
_MESSAGE_FIELDS = 22
_MESSAGE = int(Opcode.MESSAGE)


class ChunkWriter:
    """Messages gather until `flush` writes them as one chunk. `finish` adds the index."""

    def __init__(self, file: BinaryIO, library: str) -> None:
        self.time_ns = 0
        self.sequence = 0
        """These two go on every message, until they are set again."""
        self._file = file
        self._compress = zstandard.ZstdCompressor(level=-1).compress
        self._schemas: dict[tuple[str, str], records.Schema] = {}
        self._channels: list[records.Channel] = []
        self._counts: dict[int, int] = {}
        self._chunk = bytearray()
        self._entries: list[list[int]] = [[]]
        self._chunk_indexes: list[records.ChunkIndex] = []
        self._metadata_indexes: list[records.MetadataIndex] = []
        self._attachment_indexes: list[records.AttachmentIndex] = []
        file.write(MCAP0_MAGIC + _serialised([records.Header("ros2", library)]))

    def channel(self, topic: str, message_type: str, definition: str) -> int:
        key = (message_type, definition)
        if key not in self._schemas:
            self._schemas[key] = records.Schema(
                id=len(self._schemas) + 1, name=message_type, encoding="ros2msg", data=definition.encode()
            )
            self._chunk += _serialised([self._schemas[key]])
        channel = records.Channel(
            id=len(self._channels) + 1,
            topic=topic,
            message_encoding="cdr",
            metadata={"offered_qos_profiles": ""},
            schema_id=self._schemas[key].id,
        )
        self._channels.append(channel)
        self._entries.append([])
        self._chunk += _serialised([channel])
        return channel.id

    def add(self, channel: int, data: bytes) -> None:
        offset, time_ns = len(self._chunk), self.time_ns
        start = _message_start(
            _MESSAGE, _MESSAGE_FIELDS + len(data), channel, self.sequence, time_ns, time_ns
        )
        # In one step, so that Ctrl-C cannot leave half a message.
        self._chunk += start + data
        self._entries[channel] += (time_ns, offset)

    def metadata(self, name: str, entries: Mapping[str, str]) -> None:
        raw = _serialised([records.Metadata(name, dict(entries))])
        self._metadata_indexes.append(records.MetadataIndex(self._file.tell(), len(raw), name))
        self._file.write(raw)
        self._file.flush()

    def attachment(self, name: str, data: bytes) -> None:
        kind = "application/octet-stream"
        times = {"create_time": self.time_ns, "log_time": self.time_ns}
        raw = _serialised([records.Attachment(name=name, media_type=kind, data=data, **times)])
        place = {"offset": self._file.tell(), "length": len(raw), "data_size": len(data)}
        self._attachment_indexes.append(records.AttachmentIndex(name=name, media_type=kind, **place, **times))
        self._file.write(raw)
        self._file.flush()

    def flush(self) -> None:
        used = {channel: entries for channel, entries in enumerate(self._entries) if entries}
        if not used:
            return
        chunk = records.Chunk(
            compression="zstd",
            data=self._compress(self._chunk),
            message_start_time=min(min(entries[::2]) for entries in used.values()),
            message_end_time=max(max(entries[::2]) for entries in used.values()),
            uncompressed_crc=zlib.crc32(self._chunk),
            uncompressed_size=len(self._chunk),
        )
        start, raw, index, offsets = self._file.tell(), _serialised([chunk]), b"", {}
        for channel, entries in used.items():
            offsets[channel], size = start + len(raw) + len(index), 8 * len(entries)
            index += struct.pack(
                f"<BQHI{len(entries)}Q", Opcode.MESSAGE_INDEX, 6 + size, channel, size, *entries
            )
            self._counts[channel] = self._counts.get(channel, 0) + len(entries) // 2
            entries.clear()
        self._chunk.clear()
        self._file.write(raw + index)
        self._file.flush()
        self._chunk_indexes.append(
            records.ChunkIndex(
                chunk_length=len(raw),
                chunk_start_offset=start,
                compression=chunk.compression,
                compressed_size=len(chunk.data),
                message_start_time=chunk.message_start_time,
                message_end_time=chunk.message_end_time,
                message_index_length=len(index),
                message_index_offsets=offsets,
                uncompressed_size=chunk.uncompressed_size,
            )
        )

    def finish(self) -> None:
        self.flush()
        self._file.write(_serialised([records.DataEnd(0)]))
        groups: dict[Opcode, Sequence[records.McapRecord]] = {
            Opcode.SCHEMA: list(self._schemas.values()),
            Opcode.CHANNEL: self._channels,
            Opcode.STATISTICS: [self._statistics()],
            Opcode.CHUNK_INDEX: self._chunk_indexes,
            Opcode.ATTACHMENT_INDEX: self._attachment_indexes,
            Opcode.METADATA_INDEX: self._metadata_indexes,
        }
        start, summary, offsets = self._file.tell(), b"", []
        for opcode, group in groups.items():
            if raw := _serialised(group):
                offsets.append(records.SummaryOffset(opcode, start + len(summary), len(raw)))
                summary += raw
        # The checksum is the footer's last field, and covers those before it.
        summary += _serialised([*offsets, records.Footer(start, start + len(summary), 0)])[:-4]
        self._file.write(summary + struct.pack("<I", zlib.crc32(summary)) + MCAP0_MAGIC)
        self._file.flush()

    def _statistics(self) -> records.Statistics:
        chunks = self._chunk_indexes
        return records.Statistics(
            attachment_count=len(self._attachment_indexes),
            channel_count=len(self._channels),
            channel_message_counts=self._counts,
            chunk_count=len(chunks),
            message_count=sum(self._counts.values()),
            message_start_time=min((chunk.message_start_time for chunk in chunks), default=0),
            message_end_time=max((chunk.message_end_time for chunk in chunks), default=0),
            metadata_count=len(self._metadata_indexes),
            schema_count=len(self._schemas),
        )


def _serialised(group: Sequence[records.McapRecord]) -> bytes:
    builder = RecordBuilder()
    for record in group:
        record.write(builder)
    return bytes(builder.end())  # type: ignore[no-untyped-call]
