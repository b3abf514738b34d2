"""Undecoded messages, many at a time, and what a bag's files offer."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from surefoot.core.units import Integers

SAMPLE_MESSAGES = 64
SAMPLE_BYTES = 2**20
"""How much of a topic's start is looked at to learn its fields."""


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    type: str
    encoding: str
    schema_encoding: str = ""
    schema: bytes = b""


@dataclass(frozen=True, slots=True)
class Packets:
    """Message i is data[starts[i] : starts[i] + lengths[i]]."""

    data: bytes
    starts: Integers
    lengths: Integers
    received_ns: Integers
    topic_ids: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, which: slice | NDArray[Any]) -> "Packets":
        columns = (self.starts, self.lengths, self.received_ns, self.topic_ids)
        return Packets(self.data, *(column[which] for column in columns))

    def payloads(self) -> list[bytes]:
        return [
            self.data[a : a + n] for a, n in zip(self.starts.tolist(), self.lengths.tolist(), strict=True)
        ]

    def compact(self) -> "Packets":
        """Without the bytes of other messages."""
        return packed(self.payloads(), self.received_ns, self.topic_ids)


def packed(payloads: Sequence[bytes], received_ns: Any, topic_ids: Any) -> Packets:
    lengths = np.fromiter(map(len, payloads), np.int64, len(payloads))
    stamps, ids = np.asarray(received_ns, np.int64), np.asarray(topic_ids, np.int64)
    return Packets(b"".join(payloads), np.cumsum(lengths) - lengths, lengths, stamps, ids)


def merged(parts: Sequence[Packets]) -> Packets:
    if len(parts) == 1:
        return parts[0]
    shifts = np.cumsum([0, *(len(part.data) for part in parts)])
    return Packets(
        b"".join(part.data for part in parts),
        np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=False)]),
        np.concatenate([part.lengths for part in parts]),
        np.concatenate([part.received_ns for part in parts]),
        np.concatenate([part.topic_ids for part in parts]),
    )


def gathered(parts: Iterable[Packets], size: int = 2**23) -> Iterator[Packets]:
    """Small chunks put together, since decoding costs about the same for few messages as for many."""
    held: list[Packets] = []
    total = 0
    for part in parts:
        held.append(part)
        total += len(part.data) + 32 * len(part)
        if total >= size:
            yield merged(held)
            held, total = [], 0
    if held:
        yield merged(held)


def numbers_at(data: bytes, dtype: str, offsets: Integers) -> NDArray[Any]:
    """The number that starts at each byte offset, aligned or not."""
    count = max(0, len(data) - np.dtype(dtype).itemsize + 1)
    return np.ndarray((count,), dtype, data, strides=(1,))[offsets]


class BagFile(Protocol):
    """One file of a bag."""

    @property
    def path(self) -> Path: ...

    @property
    def topics(self) -> Mapping[int, Topic]: ...

    @property
    def counts(self) -> Mapping[int, int]: ...

    def sample(self, topic_id: int) -> Packets:
        """The first few messages of a topic that has any."""

    def packets(self, topic_ids: Collection[int]) -> Iterator[Packets]: ...
