"""What MCAP and ROS 1 files share: records in chunks, walked from the front so that cut files read."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np

from surefoot.core.progress import report_reading
from surefoot.core.units import NS_PER_S
from surefoot.logs.formats.compression import too_large_a_block
from surefoot.logs.formats.packets import SAMPLE_BYTES, SAMPLE_MESSAGES, Packets, Topic, merged
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity

_RUN_BYTES = 2**22


@dataclass(slots=True)
class Piece:
    """A chunk, or a run of records outside any chunk."""

    offset: int
    length: int
    is_chunk: bool
    counts: dict[int, int] = field(default_factory=dict)
    """Messages by topic: from the index behind a chunk, until the chunk itself has been read."""
    is_checked: bool = False
    """It has been read whole, so its checksum need not be worked out again."""


class ChunkedFile(ABC):
    def __init__(self, file: Path, problems: Problems, path: Path) -> None:
        self.path, self._file, self._problems = path, file, problems
        self.topics: dict[int, Topic] = {}
        self.size = file.stat().st_size
        self._pieces: list[Piece] = []
        self._samples: dict[int, Packets] = {}
        self._last_ns: int | None = None
        with file.open("rb") as stream:
            whole = self._walk(stream)
            for piece in self._pieces:
                # The last index of a cut file may itself be cut.
                last = not whole and piece in self._pieces[-2:]
                if last or not piece.counts or not all(map(self._is_sampled, piece.counts)):
                    self._survey(stream, piece)
            if any(topic not in self.topics for piece in self._pieces for topic in piece.counts):
                for piece in self._pieces:
                    self._survey(stream, piece)
        self.counts: Counter[int] = Counter()
        for piece in self._pieces:
            self.counts.update(piece.counts)
        if orphans := sum(count for topic, count in self.counts.items() if topic not in self.topics):
            self.report("damaged", f"has {orphans} messages on a topic that it never declares.")
        if not whole:
            good = "it holds no whole message"
            if self._last_ns is not None:
                good = f"the last good time is {self._last_ns / NS_PER_S:.3f} s"
            self.report("truncated", f"is cut short: {good}. Whatever came later is lost.")

    @abstractmethod
    def _walk(self, stream: BinaryIO) -> bool:
        """Note every piece with `_add`. False if the file does not end as it should."""

    @abstractmethod
    def _unpack(self, chunk: bytes, unchecked: bool) -> bytes | None:
        """A chunk's records, or None if it is damaged. With `unchecked`, whatever can be unpacked."""

    @abstractmethod
    def _scan(self, records: bytes) -> tuple[Packets, bool]:
        """The messages, and whether every record made sense. Notes the topics that it meets."""

    def sample(self, topic_id: int) -> Packets:
        return self._samples[topic_id]

    def packets(self, topic_ids: Collection[int]) -> Iterator[Packets]:
        wanted = set(topic_ids)
        with self._file.open("rb") as stream:
            for piece in self._pieces:
                report_reading(piece.offset / self.size)
                if not wanted.isdisjoint(piece.counts) and (found := self._read(stream, piece)):
                    ids = found.topic_ids
                    if own := found.where(
                        ids == min(wanted) if len(wanted) == 1 else np.isin(ids, list(wanted))
                    ):
                        yield own

    def report(self, kind: str, message: str) -> None:
        self._problems.add(kind, Severity.INCOMPLETE, self.path.name, f"{self.path} {message}")

    def _add(self, offset: int, length: int, is_chunk: bool) -> None:
        if min(length, self.size - offset) > ceilings.BLOCK_BYTES:
            raise too_large_a_block(self.path)
        last = self._pieces[-1] if self._pieces else None
        if (
            last
            and not (is_chunk or last.is_chunk)
            and last.offset + last.length == offset < last.offset + _RUN_BYTES
        ):
            last.length += length
        else:
            self._pieces.append(Piece(offset, length, is_chunk))

    def _indexed(self, topic_id: int, count: int) -> None:
        if count and self._pieces and self._pieces[-1].is_chunk:
            self._pieces[-1].counts[topic_id] = count

    def _read(self, stream: BinaryIO, piece: Piece) -> Packets | None:
        stream.seek(piece.offset)
        raw = stream.read(min(piece.length, self.size - piece.offset))
        cut = len(raw) < piece.length
        records = self._unpack(raw, cut or piece.is_checked) if piece.is_chunk else raw
        found, sound = (None, False) if records is None else self._scan(records)
        piece.is_checked = sound
        if not (sound or cut):
            self.report("damaged", f"is damaged near byte {piece.offset:,}; messages there were left out.")
        return found

    def _is_sampled(self, topic_id: int) -> bool:
        held = self._samples.get(topic_id)
        return held is not None and (len(held) >= SAMPLE_MESSAGES or len(held.data) >= SAMPLE_BYTES)

    def _survey(self, stream: BinaryIO, piece: Piece) -> None:
        found = self._read(stream, piece)
        piece.counts = {}
        if not found:
            return
        self._last_ns = max(int(found.received_ns.max()), self._last_ns or 0)
        ids, counts = np.unique(found.topic_ids, return_counts=True)
        piece.counts = dict(zip(ids.tolist(), counts.tolist(), strict=True))
        for topic_id in piece.counts:
            if not self._is_sampled(topic_id):
                own = found.where(found.topic_ids == topic_id).where(slice(SAMPLE_MESSAGES))
                own = own.where(np.cumsum(own.lengths) - own.lengths < SAMPLE_BYTES).compact()
                held = self._samples.get(topic_id)
                self._samples[topic_id] = merged([held, own]) if held else own
