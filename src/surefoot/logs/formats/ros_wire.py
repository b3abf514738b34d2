"""Decodes CDR and ROS 1 messages a batch at a time.

The definition is walked once for the whole batch, with one cursor for each message. While all messages
have the same layout the cursors are a single integer, and a field costs one NumPy gather.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.interfaces import Nodetype

from surefoot.logs.formats.packets import Packets, Topic, numbers_at
from surefoot.logs.formats.ros_types import Types, UndecodableError, full_name, resolved, types_for
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.ceilings import LISTED_ELEMENTS
from surefoot.logs.mapping.source import Batch

_CODES = {"bool": "u1", "byte": "u1", "octet": "u1", "char": "u1", "float32": "f4", "float64": "f8"}
_CODES |= {f"{u}int{8 * size}": f"{u or 'i'}{size}" for u in ("", "u") for size in (1, 2, 4, 8)}
_TIMES = ("builtin_interfaces/msg/Time", "builtin_interfaces/msg/Duration")
_CDR = {0: (">", 8), 1: ("<", 8), 6: (">", 4), 7: ("<", 4)}
"""Byte order and largest alignment, by the encapsulation's second byte."""
_NAME_BYTES = 128
_NAME_BASE = 257
_NAME_MODULUS = 2**52 - 47
"""A prime. Every code is exact as a float."""

Cursor = int | NDArray[np.int64]
Mask = NDArray[np.bool_] | None


def name_code(name: str) -> int:
    """The number that a wanted string field is decoded as, so that names can be compared a batch at a time."""
    code = 0
    for byte in name.encode().removeprefix(b"/")[:_NAME_BYTES]:
        code = (code * _NAME_BASE + byte) % _NAME_MODULUS
    return code


class RosDecoder:
    def __init__(self, topic: Topic, own: Types) -> None:
        self.types, self.own = types_for(topic, own), own
        self.name, self.is_cdr = full_name(topic.type), topic.encoding == "cdr"

    def describe(self, packets: Packets) -> tuple[list[str], str, str]:
        """The numeric fields of these messages, the first frame that they name, and their child frame."""
        walk = _Walk(self, packets, None)
        # A wrong definition rarely ends where the message does. CDR may add three bytes of padding.
        if not (walk.sound & (walk.lengths - walk.cursor <= 3 * self.is_cdr)).any():
            raise UndecodableError(f"its messages do not fit the definition of {self.name}")
        return list(walk.found), walk.frame, walk.child_frame

    def decode(self, packets: Packets, fields: Sequence[str]) -> tuple[Batch, NDArray[np.bool_]]:
        """With which messages were whole. A field that a message lacks is NaN."""
        walk = _Walk(self, packets, fields)
        absent = np.full(len(packets), np.nan)
        return {name: walk.found.get(name, absent) for name in fields}, walk.sound


class _Walk:
    def __init__(self, decoder: RosDecoder, packets: Packets, wanted: Collection[str] | None) -> None:
        self._decoder, self._wanted = decoder, None if wanted is None else set(wanted)
        self._data, self._starts, self.lengths = packets.data, packets.starts, packets.lengths
        self._order, self._alignment = "<", 1
        self.sound = np.ones(len(packets), bool)
        if len(self._data) < 8:
            self._data += bytes(8)
        if decoder.is_cdr:
            kinds = numbers_at(self._data, ">u2", np.where(self.lengths >= 4, self._starts, 0))
            usual = int(np.median(kinds))
            self._order, self._alignment = _CDR.get(usual, _CDR[1])
            self.sound = (kinds == usual) & (self.lengths >= 4) & (usual in _CDR)
            self._starts, self.lengths = self._starts + 4, self.lengths - 4
        self._shortest = int(self.lengths.min())
        self._stems = {name[: m.start()] for name in wanted or () for m in re.finditer(r"\[", name)}
        self._steps = 0
        self.cursor: Cursor = 0
        self.found: Batch = {}
        self.frame = ""
        self.child_frame = ""
        self._struct(decoder.name, "", None, 0)
        self.sound &= self.cursor <= self.lengths

    def _struct(self, name: str, prefix: str, active: Mask, depth: int) -> None:
        decoder = self._decoder
        try:
            members = decoder.types[resolved(name, decoder.types, decoder.own) if decoder.own else name][1]
        except KeyError:
            raise UndecodableError(f"the bag does not define {name}; give its .msg folder in a map") from None
        if depth > ceilings.NESTING:
            raise UndecodableError(f"{name} nests over the limit of {ceilings.NESTING} levels")
        if not members and decoder.is_cdr:
            self._advance(1, 1, active)
        labels = None
        for member, (node, detail) in members:
            if node in (Nodetype.BASE, Nodetype.NAME):
                self._single(node, detail, prefix + member, active, depth)
                continue
            (inner, element), size = detail
            count = size if node == Nodetype.ARRAY else self._count(active)
            if inner == Nodetype.BASE and element[0] in _CODES:
                self._numbers(_CODES[element[0]], count, prefix + member, active, labels)
                continue
            start = self.cursor
            spans = [
                self._single(
                    inner, element, f"{prefix}{member}[{index}]", self._reaching(index, count, active), depth
                )
                for index in range(int(np.max(count)))
            ]
            if member in ("name", "joint_names") and inner == Nodetype.BASE:
                labels = self._labels(start, count, spans)

    def _single(self, node: Any, detail: Any, path: str, active: Mask, depth: int) -> Any:
        """For a string, returns where it starts and how long it is."""
        self._steps += 1
        if self._steps > 5 * ceilings.FIELDS:
            raise UndecodableError(f"a message has over the limit of {ceilings.FIELDS} fields")
        if node == Nodetype.NAME and detail in _TIMES:
            at = self._advance(4, 8, active)
            if self._wants(path):
                stamps = self._at("i4", at).astype(np.int64) * 10**9 + self._at("u4", at + 4)
                self._keep(path, stamps, active)
        elif node == Nodetype.NAME:
            self._struct(detail, f"{path}.", active, depth + 1)
        elif detail[0] == "string":
            length = self._count(active)
            at = self._advance(1, length, active)
            if self._wanted is None and path == "child_frame_id":
                self.child_frame = self._text(0, at, length)
            elif self._wanted is None and not self.frame and path.endswith("frame_id"):
                self.frame = self._text(0, at, length)
            elif self._wanted is not None and path in self._wanted:
                self._keep(path, self._name_codes(at, length), active)
            return at, length
        elif code := _CODES.get(detail[0]):
            at = self._advance(int(code[1]), int(code[1]), active)
            if self._wants(path):
                self._keep(path, self._at(code, at), active)
        else:
            raise UndecodableError(f"fields of type {detail[0]} are not read")
        return None

    def _numbers(self, code: str, count: Cursor, path: str, active: Mask, labels: Any) -> None:
        size, most = int(code[1]), int(np.max(count))
        if most == 0:
            return
        at = self._advance(size, size * count, self._reaching(0, count, active))
        if most > LISTED_ELEMENTS or not (self._wanted is None or path in self._stems):
            return
        for index in range(most):
            if self._wants(f"{path}[{index}]"):
                self._keep(
                    f"{path}[{index}]",
                    self._at(code, at + size * index),
                    self._reaching(index, count, active),
                )
        for label, index in (labels or {}).items():
            if self._wants(f"{path}[{label}]") and not label.isdigit():
                self._keep(
                    f"{path}[{label}]", self._at(code, at + size * index), (index >= 0) & (index < count)
                )

    def _labels(self, start: Cursor, count: Cursor, spans: Sequence[Any]) -> dict[str, NDArray[np.int64]]:
        """Where each name stands in each message: publishers that share a topic list different joints."""
        begins, ends = (
            np.broadcast_to(self._starts + edge, self.sound.shape).tolist() for edge in (start, self.cursor)
        )
        firsts: dict[bytes, int] = {}
        rows = np.flatnonzero(self.sound & (self.cursor <= self.lengths))
        kinds = np.array(
            [firsts.setdefault(self._data[begins[row] : ends[row]], row) for row in rows.tolist()]
        )
        labels: dict[str, NDArray[np.int64]] = {}
        for row in firsts.values():
            alike = rows[kinds == row]
            for index, (at, length) in enumerate(spans[: min(_of(count, row), LISTED_ELEMENTS)]):
                label = self._text(row, at, length)
                if label not in labels and len(labels) < 4 * LISTED_ELEMENTS:
                    labels[label] = np.full(len(self.sound), -1)
                if label in labels:
                    labels[label][alike] = index
        return labels

    def _name_codes(self, at: Cursor, length: Cursor) -> NDArray[np.int64]:
        """`name_code` of one string in each message. CDR's closing zero and a leading slash are left out."""
        codes = np.zeros(len(self.sound), np.int64)
        for index in range(min(int(np.max(length)), _NAME_BYTES)):
            byte = self._at("u1", at + index)
            counts = (index < length) & (byte != 0) & ((byte != ord("/")) | (index > 0))
            codes = np.where(counts, (codes * _NAME_BASE + byte) % _NAME_MODULUS, codes)
        return codes

    def _text(self, row: int, at: Cursor, length: Cursor) -> str:
        start = int(self._starts[row]) + _of(at, row)
        return self._data[start : start + min(_of(length, row), 256)].rstrip(b"\0").decode(errors="replace")

    def _count(self, active: Mask) -> Cursor:
        at = self._advance(4, 4, active)
        counts = self._at("u4", at).astype(np.int64)
        if active is not None:
            counts *= active
        self.sound &= counts <= self.lengths - self.cursor
        counts *= self.sound
        return int(counts[0]) if (counts == counts[0]).all() else counts

    def _advance(self, alignment: int, size: Cursor, active: Mask) -> Cursor:
        """Move past a value, and return where it starts."""
        at = self.cursor + -self.cursor % min(alignment, self._alignment)
        self.cursor = at + size if active is None else np.where(active, at + size, self.cursor)
        return at

    def _at(self, code: str, at: Cursor) -> NDArray[Any]:
        offsets = self._starts + at
        if not (isinstance(at, int) and at + int(code[1]) <= self._shortest):
            # A message that is too short is marked at the end of the walk.
            offsets = np.clip(offsets, 0, len(self._data) - int(code[1]))
        return numbers_at(self._data, self._order + code, offsets)

    def _wants(self, path: str) -> bool:
        return len(self.found) < ceilings.FIELDS if self._wanted is None else path in self._wanted

    def _keep(self, path: str, values: NDArray[Any], active: Mask) -> None:
        with np.errstate(invalid="ignore"):
            self.found[path] = values if active is None or active.all() else np.where(active, values, np.nan)

    @staticmethod
    def _reaching(index: int, count: Cursor, active: Mask) -> Mask:
        """The messages that have this element."""
        return active if isinstance(count, int) else count > index


def _of(cursor: Cursor, row: int) -> int:
    return cursor if isinstance(cursor, int) else int(cursor[row])
