"""What a dossier is laid out from. Every string is plain text, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.report.blocks import Table

LONGEST_WORD = 28
"""In a table, a longer word may be broken anywhere, so that it fits the paper."""


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Command:
    text: str


@dataclass(frozen=True, slots=True)
class Form:
    """A table whose empty cells the reviewer fills in."""

    table: Table


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    base64: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Shape:
    kind: str
    path: str


@dataclass(frozen=True, slots=True)
class Plan:
    """An SVG drawing, in the pixels of its own box."""

    width: int
    height: int
    shapes: Sequence[Shape]
    labels: Sequence[tuple[int, int, str]]
    caption: str


Block = str | Table | Bullets | Command | Form | Download | Plan


@dataclass(frozen=True, slots=True)
class Part:
    title: str
    blocks: Sequence[Block] = ()
    parts: Sequence["Part"] = ()
