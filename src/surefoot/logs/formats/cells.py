"""Cells of a table that a person saved: which are numbers, and which row names the columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.errors import InputError
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.columns import KINDS, kind_of
from surefoot.logs.mapping.units import is_unit, split_unit

_MISSING = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"})
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)([eEdD][+-]?\d+)?|inf(inity)?)", re.ASCII | re.IGNORECASE)
_GROUPED = [re.compile(rf"[+-]?\d{{1,3}}([\s'{group}]\d{{3}})+[{mark}]\d+") for group, mark in (",.", ".,")]
"""With thousands set apart and a decimal point, then with a decimal comma. Both marks leave no doubt."""
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f")) | {ord("−"): "-"}
_UNITS_LABEL = re.compile(r"#?\s*(units?:?|Y_Unit_Label)", re.IGNORECASE)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()


def number(cell: str, decimal_comma: bool = False) -> float | None:
    """NaN for an empty cell, and None for text."""
    text = tidy(cell)
    if _GROUPED[decimal_comma].fullmatch(text):
        text = re.sub(r"[\s.']" if decimal_comma else r"[\s,']", "", text)
    if decimal_comma:
        # Beside decimal commas, 1.234 may mean a thousand and more.
        if "." in text:
            return None
        text = text.replace(",", ".")
    if _NUMBER.fullmatch(text):
        return float(text.lower().replace("d", "e"))
    return math.nan if text.lower() in _MISSING else None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(tidy(cell).replace(",", ".")))


def _date(cell: str) -> int | None:
    """Nanoseconds since 1970 of an ISO 8601 date and time."""
    try:
        moment = datetime.fromisoformat(tidy(cell)) if ":" in cell else None
    except ValueError:
        return None
    if moment is None or not 1700 < moment.year < 2250:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _UNIX_EPOCH) // timedelta(microseconds=1) * 1000


def column(
    cells: Sequence[str],
    rows: Sequence[int],
    name: str,
    exact: bool,
    decimal_comma: bool,
    file: Path,
    row: str,
) -> NDArray[Any]:
    """One column's numbers. `row` is what this format calls a row, for the error."""
    if exact and all(re.fullmatch(r"\s*-?[0-8]?[0-9]{1,18}\s*", cell) for cell in cells):
        return np.array([int(tidy(cell)) for cell in cells], np.int64)
    if exact and _date(cells[0]) is not None:
        dates = [_date(cell) for cell in cells]
        if None not in dates:
            return np.array(dates, np.int64).view("datetime64[ns]")
        bad = dates.index(None)
        remedy = "Write it as the other rows do, or delete the row."
    else:
        values = [number(cell, decimal_comma) for cell in cells]
        if None not in values:
            return np.array(values, np.float64)
        bad = values.index(None)
        mark = "comma" if decimal_comma else "point"
        remedy = f"Write a plain number with a decimal {mark} and no unit, or leave the cell empty."
    place = f"{row} {rows[bad]}, column '{name}'"
    raise InputError(f"{cells[bad].strip()[:40]!r} is not a number", remedy, file, place)


@dataclass(frozen=True, slots=True)
class Heading:
    names: tuple[str, ...]
    """A column without a name goes by its number, from 1."""
    units: dict[str, str]
    data_row: int
    """Index of the first row under the titles, the header and the units."""


def find_heading(rows: Sequence[Sequence[str]], file: Path) -> Heading:
    """From a table's first rows."""
    numeric = [sum(map(is_number, row)) for row in rows]
    if not any(numeric):
        cause = "has no rows of numbers" if any(map(any, rows)) else "is empty"
        raise InputError(cause, "Give a table with a header and one row for each sample.", file, "line 1")
    width = Counter(len(row) for row, n in zip(rows, numeric, strict=True) if n).most_common(1)[0][0]
    if max(map(len, rows)) > ceilings.FIELDS:
        raise InputError(f"has over {ceilings.FIELDS} columns", "Write one sample to a row.", file)
    first = next(
        i for i, row in enumerate(rows) if numeric[i] and len(row) == width and not _is_title(rows, i)
    )
    header = _header_row(rows[:first], width)
    if header is None:
        start = next(i for i in range(first + 1) if i == first or all(map(is_number, rows[i] or [""])))
        return Heading(tuple(str(n + 1) for n in range(width)), {}, start)
    pairs = [_named(cell) for cell in rows[header]]
    names, units = [name for name, _ in pairs], [unit for _, unit in pairs]
    start = header + 1
    # LabVIEW's measurement files give the units above the header, and call the time X_Value.
    stated = [row for row in rows[:header] if row and tidy(row[0]) == "Y_Unit_Label"][-1:]
    if any(row[:2] == ["X_Dimension", "Time"] for row in rows[:header]) and names[0] == "X_Value":
        names[0] = "t"
    for index in range(header + 1, len(rows)):
        if _is_units(rows[index]):
            stated.append(rows[index])
            start = index + 1
        elif any(map(is_number, rows[index])):
            break
        elif any(map(tidy, rows[index])) and all(re.fullmatch(r"[-=:_+\s]*", cell) for cell in rows[index]):
            start = index + 1
    for row in stated:
        given = ["" if _UNITS_LABEL.fullmatch(tidy(cell)) else tidy(cell).lstrip("#% ") for cell in row]
        units[: len(row)] = [new or old for new, old in zip(given, units, strict=False)]
    names = _distinct(names, file, header)
    return Heading(tuple(names), {n: u for n, u in zip(names, units, strict=False) if u}, start)


def _is_title(rows: Sequence[Sequence[str]], index: int) -> bool:
    """A row such as 'Rate,1000' holds a number, but a header without one follows it."""
    if not any(number(cell.replace(",", ".")) is None for cell in rows[index]):
        return False
    later = rows[index + 1 : index + 40]
    below = [
        i for i, row in enumerate(later) if len(row) == len(rows[index]) and not any(map(is_number, row))
    ]
    named = any(_known(later[i]) and any(any(map(is_number, r)) for r in later[i:]) for i in below)
    filled = sum(bool(tidy(cell)) for cell in rows[index])
    fuller = any(sum(bool(tidy(cell)) for cell in later[i]) > filled for i in below)
    return (named or fuller) and not any(_known(row) > 1 for row in rows[:index])


def _named(cell: str) -> tuple[str, str | None]:
    name, unit = split_unit(tidy(cell).lstrip("#%").strip().strip("'\""))
    joined = re.sub(r"[\s-]+", "_", name)
    return joined if joined.lower() in KINDS else name, unit


def _known(row: Sequence[str]) -> int:
    names = [_named(cell)[0].lower() for cell in row]
    return sum(name in ("t", "t_ns", "time", "x_value") or kind_of(name) is not None for name in names)


def _header_row(above: Sequence[Sequence[str]], width: int) -> int | None:
    """The row with the most native names, else the fullest and then the lowest that is not of units."""
    ranked = [
        (_known(row), min(width, sum(bool(tidy(cell)) for cell in row)), index)
        for index, row in enumerate(above)
        if _known(row) > 1 or (len(row) >= width - 1 and any(row) and not all(map(is_number, row)))
        if _known(row) or not _is_mostly_units(row, above[:index])
        if any(re.search(r"\w", cell) for cell in row)
    ]
    return max(ranked)[2] if ranked else None


def _is_mostly_units(row: Sequence[str], before: Sequence[Sequence[str]]) -> bool:
    """A header may well have a column called m or s, so one unit does not make it the row under a header."""
    cells = [tidy(cell).lstrip("#") for cell in row if re.search(r"[^\s-]", cell)]
    units = sum(is_unit(cell) or cell[:1] in "[(" for cell in cells)
    is_under_header = bool(before) and sum(map(bool, map(tidy, before[-1]))) >= len(cells)
    return _is_units(row) and (2 * units >= len(cells) or (is_under_header and units > 1))


def _is_units(row: Sequence[str]) -> bool:
    """One known unit is enough, since the columns that are not read may be in volts or anything else."""
    cells = [tidy(cell).lstrip("#") for cell in row if re.search(r"[^\s-]", cell)]
    words = [cell for cell in cells if number(cell) is None and not is_number(cell)]
    has_unit = any(is_unit(cell) or cell[:1] in "[(" for cell in words)
    return has_unit and all(cell == "1" for cell in cells if is_number(cell))


def _distinct(names: Sequence[str], file: Path, row: int) -> list[str]:
    seen: dict[str, int] = {}
    result = []
    for position, name in enumerate(names, 1):
        key = name.lower()
        if key in seen and (key in ("t", "t_ns") or kind_of(key)):
            cause = f"columns {seen[key]} and {position} are both called '{name}'"
            raise InputError(cause, "Rename or delete one of them.", file, f"line {row + 1}")
        result.append(f"{name}#{position}" if name and key in seen else name or str(position))
        seen.setdefault(key, position)
    return result
