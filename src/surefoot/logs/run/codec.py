"""The parts of a ROS 2 message: each with its definition, how it is written as CDR, and how it is revived.

rosbags does the decoding, from the schema in the file. Encoding is done here because it is paid on every
tick, and rosbags would need each record copied into its own classes first.
"""

import keyword
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

PACKAGE = "surefoot_msgs"
LITTLE_ENDIAN_CDR = b"\0\1\0\0"
"""Starts every message. Alignment is counted from its end."""

_FORMATS = {"float64": "d", "float32": "f", "int64": "q", "uint32": "I", "bool": "?"}
_PADDING = tuple(bytes(size) for size in range(8))
_count = struct.Struct("<I").pack

Write = Callable[[bytearray, Any], None]


@dataclass(frozen=True, slots=True)
class Codec:
    type: str
    """As a field's type is written in a .msg file."""
    label: str
    """Names any message that must be made to wrap it."""
    write: Write
    revive: Callable[[Any], Any]
    """From what rosbags decoded to the value that was written."""
    definitions: Mapping[str, str] = field(default_factory=dict)
    """Of every message in it, outermost first."""
    remark: str = ""

    def encode(self, value: Any) -> bytes:
        out = bytearray()
        self.write(out, value)
        return LITTLE_ENDIAN_CDR + out

    def schema(self) -> tuple[str, str]:
        """The message's full name, and its definition followed by those that it uses."""
        own, *used = self.definitions.items()
        text = own[1] + "".join(f"{'=' * 80}\nMSG: {name}\n{body}" for name, body in used)
        return own[0].replace("/", "/msg/"), text


def scalar(name: str, revive: Callable[[Any], Any]) -> Codec:
    layout = struct.Struct(f"<{_FORMATS[name]}")
    pack, mask = layout.pack, layout.size - 1

    def write(out: bytearray, value: Any) -> None:
        out += _PADDING[-len(out) & mask] + pack(value)

    return Codec(name, name.title(), write, revive)


def text(revive: Callable[[str], Any], spell: Callable[[Any], str] = str, remark: str = "") -> Codec:
    def write(out: bytearray, value: Any) -> None:
        raw = spell(value).encode("utf-8", "backslashreplace")
        out += b"".join((_PADDING[-len(out) & 3], _count(len(raw) + 1), raw, b"\0"))

    return Codec("string", "String", write, revive, remark=remark)


def numbers(name: str, length: int | None) -> Codec:
    """A tuple of numbers, of a fixed length or of any."""
    code = _FORMATS[name]
    mask = struct.calcsize(code) - 1
    pack = struct.Struct(f"<{length or 0}{code}").pack

    def write_fixed(out: bytearray, values: Any) -> None:
        out += _PADDING[-len(out) & mask] + pack(*values)

    def write_any(out: bytearray, values: Any) -> None:
        out += _PADDING[-len(out) & 3] + _count(len(values))
        if len(values):
            out += _PADDING[-len(out) & mask] + struct.pack(f"<{len(values)}{code}", *values)

    label = f"{name.title()}x{length}" if length else f"{name.title()}List"
    write = write_fixed if length else write_any
    return Codec(f"{name}[{length or ''}]", label, write, lambda values: tuple(values.tolist()))


def array(dtype: type[np.generic]) -> Codec:
    """A NumPy array of any shape."""
    name, mask = np.dtype(dtype).name, np.dtype(dtype).itemsize - 1

    def write(out: bytearray, value: Any) -> None:
        held = np.asarray(value, dtype)
        out += _PADDING[-len(out) & 3] + struct.pack(f"<{held.ndim + 2}I", held.ndim, *held.shape, held.size)
        if held.size:
            out += _PADDING[-len(out) & mask] + held.tobytes()

    label = f"{name.title()}Array"
    return Codec(
        f"{PACKAGE}/{label}",
        label,
        write,
        lambda decoded: np.array(decoded.data, dtype).reshape(decoded.shape),
        {f"{PACKAGE}/{label}": f"uint32[] shape\n{name}[] data\n"},
    )


def sequence(
    item: Codec,
    collect: Callable[[Iterable[Any]], Any],
    spread: Callable[[Any], Sequence[Any]] | None = None,
    remark: str = "",
) -> Codec:
    """`spread` gives a value's items, and `collect` makes the value from them again."""
    if item.type.endswith("]"):
        item = _wrapped(item)
    write_item, revive_item = item.write, item.revive

    def write(out: bytearray, value: Any) -> None:
        items = spread(value) if spread else value
        out += _PADDING[-len(out) & 3] + _count(len(items))
        for each in items:
            write_item(out, each)

    def revive(items: Any) -> Any:
        return collect(map(revive_item, items))

    return Codec(
        f"{item.type}[]", f"{item.label}List", write, revive, item.definitions, remark or item.remark
    )


def message(
    label: str,
    fields: Mapping[str, Codec],
    spread: Callable[[Any], Iterable[Any]],
    build: Callable[[dict[str, Any]], Any],
) -> Codec:
    """`spread` gives a value's fields in order. `build` gets, by name, those that the file has."""
    stored = {name: name.strip("_").lower() for name in fields}
    lines = (
        f"{codec.type} {stored[name]}{'  # ' if codec.remark else ''}{codec.remark}\n"
        for name, codec in fields.items()
    )
    used = {name: body for codec in fields.values() for name, body in codec.definitions.items()}
    parts = _parts(list(fields.values()))
    revivers = [
        (name, stored[name] + "_" * keyword.iskeyword(stored[name]), codec.revive)
        for name, codec in fields.items()
    ]

    def write(out: bytearray, value: Any) -> None:
        items = tuple(spread(value))
        for write_part, where in parts:
            write_part(out, items[where])

    def revive(decoded: Any) -> Any:
        return build(
            {name: each(getattr(decoded, key)) for name, key, each in revivers if hasattr(decoded, key)}
        )

    name = f"{PACKAGE}/{label}"
    if not fields:
        # ROS 2 has no empty message, and this is the member that it adds to one.
        placeholder = {name: "uint8 structure_needs_at_least_one_member\n"}
        return Codec(name, label, lambda out, value: out.append(0), revive, placeholder)
    return Codec(name, label, write, revive, {name: "".join(lines), **used})


def _parts(codecs: list[Codec]) -> list[tuple[Write, int | slice]]:
    """A writer for each field, but one for each run of scalars, with where its values are among the fields."""
    parts: list[tuple[Write, int | slice]] = []
    for scalars, run in groupby(enumerate(codecs), lambda field: field[1].type in _FORMATS):
        places, each = zip(*run, strict=True)
        if scalars:
            parts.append(
                (_scalars([_FORMATS[codec.type] for codec in each]), slice(places[0], places[-1] + 1))
            )
        else:
            parts += zip((codec.write for codec in each), places, strict=True)
    return parts


def _scalars(codes: list[str]) -> Write:
    packers = []
    for start in range(8):
        layout = "<"
        for code in codes:
            layout += "x" * (-(start + struct.calcsize(layout)) % struct.calcsize(code)) + code
        packers.append(struct.Struct(layout).pack)

    def write(out: bytearray, values: Any) -> None:
        out += packers[len(out) & 7](*values)

    return write


def remembering(codec: Codec) -> Codec:
    """Encodes again only when given another object. For immutable values, and one writer."""
    last: Any = object()
    by_alignment: dict[int, bytearray] = {}

    def write(out: bytearray, value: Any) -> None:
        nonlocal last
        start = len(out)
        if value is not last:
            last = value
            by_alignment.clear()
        elif start & 7 in by_alignment:
            out += by_alignment[start & 7]
            return
        codec.write(out, value)
        by_alignment[start & 7] = out[start:]

    return Codec(codec.type, codec.label, write, codec.revive, codec.definitions, codec.remark)


def _wrapped(codec: Codec) -> Codec:
    """ROS 2 has no arrays of arrays, so the inner one goes into a message. That adds no bytes."""
    name = f"{PACKAGE}/{codec.label}"
    definitions = {name: f"{codec.type} values\n", **codec.definitions}
    return Codec(name, codec.label, codec.write, lambda decoded: codec.revive(decoded.values), definitions)
