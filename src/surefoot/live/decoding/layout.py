"""Messages of a fixed size, read in place. Decoding all of a `LowState` would cost as much as the guard's tick."""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rosbags.interfaces import Nodetype

from surefoot.logs.formats.ros_types import Types
from surefoot.logs.run.codec import LITTLE_ENDIAN_CDR

_CODES = {"bool": "B", "byte": "B", "char": "B", "float32": "f", "float64": "d"}
_CODES |= dict(zip((f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)), "bhiqBHIQ", strict=True))
MOST_FIELDS = 4096


class CdrLayout:
    """Where each field lies in little-endian CDR, by the name that a map gives it."""

    def __init__(self, members: Sequence[tuple[str, str]]) -> None:
        self._places: dict[str, tuple[int, str]] = {}
        end = 0
        for path, code in members:
            size = struct.calcsize(code)
            end += -end % size
            self._places[path] = (len(LITTLE_ENDIAN_CDR) + end, code)
            end += size
        self._size = len(LITTLE_ENDIAN_CDR) + end

    def fits(self, data: bytes) -> bool:
        """CDR may add three bytes of padding."""
        return 0 <= len(data) - self._size <= 3 and data.startswith(LITTLE_ENDIAN_CDR[:2])

    def ordered(self, fields: Sequence[str]) -> list[str]:
        return sorted(fields, key=self._places.__getitem__)

    def reader(self, fields: Sequence[str]) -> Callable[["Flat"], tuple[Any, ...]]:
        """The fields must be `ordered`."""
        unpack = struct.Struct(self._form(fields)).unpack_from
        return lambda message: unpack(message.data)

    def writer(self, fields: Sequence[str]) -> Callable[[Sequence[Any]], bytes]:
        """From the values of these fields, which must be `ordered`, to a message whose others are zero."""
        form = self._form(fields)
        pack = struct.Struct(f"{form}{self._size - struct.calcsize(form)}x").pack
        return lambda values: LITTLE_ENDIAN_CDR + pack(*values)[len(LITTLE_ENDIAN_CDR) :]

    def _form(self, fields: Sequence[str]) -> str:
        form = "<"
        for offset, code in map(self._places.__getitem__, fields):
            form += f"{offset - struct.calcsize(form)}x{code}"
        return form


@dataclass(slots=True)
class Flat:
    layout: CdrLayout
    data: bytes


def layout_of(name: str, types: Types) -> CdrLayout | None:
    """None for a type with a string, a sequence or a stamp."""
    members: list[tuple[str, str]] = []
    for path, code in _members(Nodetype.NAME, name, "", types):
        if code is None or len(members) >= MOST_FIELDS:
            return None
        members.append((path[1:], code))
    return CdrLayout(members)


def _members(node: Any, detail: Any, path: str, types: Types) -> Iterator[tuple[str, str | None]]:
    if node == Nodetype.BASE:
        yield path, _CODES.get(detail[0])
    elif node == Nodetype.ARRAY:
        for index in range(detail[1]):
            yield from _members(detail[0][0], detail[0][1], f"{path}[{index}]", types)
    elif node == Nodetype.NAME and not detail.startswith("builtin_interfaces/") and types[detail][1]:
        for member, (inner, more) in types[detail][1]:
            yield from _members(inner, more, f"{path}.{member}", types)
    else:
        yield path, None
