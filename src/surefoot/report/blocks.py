"""What a page or a terminal summary is made of. Every string here is plain text, never markup."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote

T = TypeVar("T")

MISSING = "–"
_NUMBER = re.compile(rf"{MISSING}?$|[-+−≥≤<> ]*\d[\d,.]*(e[-+]?\d+)?( |%|$)")


class Tone(StrEnum):
    GOOD = "good"
    BAD = "bad"
    UNSURE = "unsure"
    PLAIN = "plain"


_VERDICTS = {
    Tone.GOOD: "ADMITTED AGREES ARRIVED CONSISTENT HOLDING IDENTIFIED PASS RIGID STICK",
    Tone.BAD: "DISAGREES FAIL FELL INCONSISTENT LOST REFUSED RUNAWAY SHIFTED SLIP SLIPPING STOPPED",
    Tone.UNSURE: "EARLY INCOMPLETE LATE SLOSHING STALE UNKNOWN WORST_CASE",
}
_TONES = {word: tone for tone, words in _VERDICTS.items() for word in words.split()}


def tone_of(verdict: str) -> Tone:
    return _TONES.get(verdict, Tone.PLAIN)


class Link(str):
    """A cell that leads to a file beside the page. `file` is a path, and is quoted here."""

    href: str

    def __new__(cls, text: str, file: str, anchor: str = "") -> "Link":
        link = super().__new__(cls, text)
        link.href = f"./{quote(os.fsencode(file))}{anchor and '#'}{anchor}"
        return link


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    value: str
    note: str = ""
    tone: Tone | None = None
    """By default, that of the value as a verdict."""


@dataclass(frozen=True, slots=True)
class Table:
    """A cell that holds just a verdict takes its colour. Columns of numbers are set to the right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    open_rows: int = 12
    """On a page, a longer table starts folded."""

    @property
    def numeric(self) -> list[bool]:
        cells = ([row[index] for row in self.rows] for index in range(len(self.columns)))
        return [all(map(_NUMBER.match, column)) for column in cells]


def table_of(
    records: Iterable[T], columns: Mapping[str, Callable[[T], str]], title: str = "", open_rows: int = 12
) -> Table:
    """A row for each record. `columns` gives each heading with the function that makes its cell."""
    rows = [[cell(record) for cell in columns.values()] for record in records]
    return Table(list(columns), rows, title, open_rows)


def number(value: float | None, decimals: int = 2, unit: str = "", scale: float = 1.0) -> str:
    """`value` times `scale`, or a dash for what is unknown."""
    if value is None or not math.isfinite(value):
        return MISSING
    # Adding zero turns −0.0 into 0.0.
    return f"{round(value * scale, decimals) + 0.0:,.{decimals}f} {unit}".rstrip()


def measured(
    value: float | None, sigma: float | None, decimals: int = 2, unit: str = "", scale: float = 1.0
) -> str:
    """A value with its σ, such as `10.02 ± 0.05 kg`."""
    centre, spread = number(value, decimals, scale=scale), number(sigma, decimals, unit, scale)
    return number(value, decimals, unit, scale) if MISSING in (centre, spread) else f"{centre} ± {spread}"


def printable(text: object) -> str:
    """Control characters and stray surrogates spelt out, so that they drive nothing."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(words: Iterable[str]) -> str:
    """Such as `12 FIRM, 3 COMPLIANT`, commonest first."""
    return ", ".join(f"{count:,} {word}" for word, count in Counter(words).most_common())


def at_least(value: float, unit: str = "", scale: float = 1.0) -> str:
    """A lower bound, so it is rounded down."""
    if not math.isfinite(value):
        return MISSING
    decimals = 0 if value * scale >= 10 else 1
    return f"≥ {number(math.floor(round(value * scale * 10**decimals, 6)) / 10**decimals, decimals, unit)}"


def shown_s(t_s: float | None, zero_s: float, decimals: int = 2) -> str:
    return number(None if t_s is None else t_s - zero_s, decimals)


def clock_facts(zero_s: float) -> list[Fact]:
    return [Fact("Times", f"from {zero_s:.0f} s on the log's clock")] if zero_s else []
