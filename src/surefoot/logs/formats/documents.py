"""Decodes JSON and protobuf messages, one at a time, into the same field paths as ROS messages have."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.logs.formats.packets import Packets, Topic
from surefoot.logs.formats.ros_types import UndecodableError
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.ceilings import LISTED_ELEMENTS
from surefoot.logs.mapping.source import Batch

_TIMES = ({"sec", "nanosec"}, {"sec", "nsec"}, {"secs", "nsecs"}, {"seconds", "nanos"})


class DocumentDecoder:
    def __init__(self, topic: Topic) -> None:
        self._encoding = topic.encoding
        self._load = json.loads if topic.encoding == "json" else _protobuf_loader(topic)

    def describe(self, packets: Packets) -> tuple[list[str], str, str]:
        rows = [row for row in map(self._flat, packets.payloads()) if row is not None]
        if not rows:
            raise UndecodableError(f"its messages are not valid {self._encoding}, or nest too deeply")
        frame = next((v for key, v in rows[0].items() if key.endswith("frame_id") and isinstance(v, str)), "")
        fields = {key: None for row in rows for key, value in row.items() if not isinstance(value, str)}
        return list(fields)[: ceilings.FIELDS], frame, str(rows[0].get("child_frame_id", ""))

    def decode(self, packets: Packets, fields: Sequence[str]) -> tuple[Batch, NDArray[np.bool_]]:
        table, sound = [], np.ones(len(packets), bool)
        for index, payload in enumerate(packets.payloads()):
            row = self._flat(payload)
            values = [(row or {}).get(name, np.nan) for name in fields]
            if row is None or any(isinstance(value, str) for value in values):
                values, sound[index] = [0] * len(fields), False
            table.append(values)
        return {
            name: np.array(column) for name, column in zip(fields, zip(*table, strict=True), strict=True)
        }, sound

    def _flat(self, payload: bytes) -> dict[str, Any] | None:
        flat: dict[str, Any] = {}
        try:
            _flatten(self._load(payload), "", flat, 0)
        except (ValueError, RecursionError, OverflowError):
            return None
        return flat


def _flatten(node: Any, path: str, flat: dict[str, Any], depth: int) -> None:
    if depth > ceilings.NESTING:
        raise RecursionError
    if isinstance(node, dict) and node.keys() in _TIMES and all(type(v) is int for v in node.values()):
        node = sum(value * (10**9 if key.startswith("s") else 1) for key, value in node.items())
    if isinstance(node, dict):
        labels = node.get("name")
        for key, child in node.items():
            name = f"{path}.{key}" if path else str(key)
            _flatten(child, name, flat, depth + 1)
            if isinstance(labels, list) and isinstance(child, list) and key != "name":
                for label, value in zip(labels[:LISTED_ELEMENTS], child, strict=False):
                    _flatten(value, f"{name}[{label}]", flat, depth + 1)
    elif isinstance(node, list):
        for index, child in enumerate(node if len(node) <= LISTED_ELEMENTS else ()):
            _flatten(child, f"{path}[{index}]", flat, depth + 1)
    elif isinstance(node, int):
        flat[path or "value"] = int(node) if abs(node) < 2**63 else float(node)
    elif isinstance(node, float | str):
        flat[path or "value"] = node


def _protobuf_loader(topic: Topic) -> Callable[[bytes], Any]:
    from google.protobuf import descriptor_pb2, message_factory
    from google.protobuf.descriptor_pool import DescriptorPool
    from google.protobuf.message import DecodeError, Message

    try:
        files = {file.name: file for file in descriptor_pb2.FileDescriptorSet.FromString(topic.schema).file}
        pool = DescriptorPool()

        def add(name: str) -> None:
            if file := files.pop(name, None):
                for needed in file.dependency:
                    add(needed)
                pool.Add(file)

        for name in list(files):
            add(name)
        kind = message_factory.GetMessageClass(pool.FindMessageTypeByName(topic.type))
    except (DecodeError, TypeError, KeyError, ValueError, RecursionError):
        raise UndecodableError(f"the definition of {topic.type} cannot be parsed") from None

    def plain(value: Any) -> Any:
        """Unlike protobuf's own conversion, keeps zeros, and 64-bit integers as numbers."""
        if isinstance(value, Message):
            given = (f for f in value.DESCRIPTOR.fields if not f.has_presence or value.HasField(f.name))
            return {field.name: plain(getattr(value, field.name)) for field in given}
        if isinstance(value, int | float | str | bytes):
            return value
        return (
            {k: plain(v) for k, v in value.items()} if hasattr(value, "items") else [plain(v) for v in value]
        )

    def load(payload: bytes) -> Any:
        try:
            return plain(kind.FromString(payload))
        except DecodeError as error:
            raise ValueError from error

    return load
