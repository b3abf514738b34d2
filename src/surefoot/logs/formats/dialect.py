"""How a text table is written: its separator and its decimal mark."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from surefoot.logs.formats.cells import is_number

WHITESPACE = " "
"""As a separator, any run of spaces and tabs."""

_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?\d*,\d+([eE][-+]?\d+)?\s*")


def split(line: str, separator: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            pass
    if separator != WHITESPACE:
        return line.split(separator)
    cells: list[str] = []
    for cell in line.removeprefix("#").split():
        # 'fz [N]' is one heading, but '[s] [N]' is a row of units.
        if cells and cell[0] in "[(" and cells[-1][-1] not in "])":
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells


def separator_of(lines: Sequence[str]) -> str:
    """The one that gives rows of one width with the largest share of numbers."""
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0])):
        return declared[1]
    sample = [line for line in lines if re.search(r"\d", line) and not line.startswith("#")][-30:]

    def merit(separator: str) -> tuple[bool, float]:
        rows = [split(line, separator) for line in sample]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        cells = [cell for row in rows if len(row) == width for cell in row if cell.strip()]
        share = sum(map(is_number, cells)) / max(len(cells), 1)
        # A text column may hold spaces or commas, but seldom a tab or a semicolon in every row.
        return width > 1 and share > 0, share + (0.5 if separator in "\t;|" else 0.0)

    if not sample:
        return ","
    best = max(("\t", ";", "|", ",", WHITESPACE), key=merit)
    return best if merit(best)[0] else ","


def has_decimal_commas(rows: Sequence[Sequence[str]]) -> bool:
    cells = [cell for row in rows for cell in row]
    commas = list(filter(_DECIMAL_COMMA.fullmatch, cells))
    # If every one could be a whole number of thousands, none is guessed at, and so they are refused.
    if all(map(_THOUSANDS.fullmatch, commas)):
        return False
    return len(commas) > sum("." in cell and is_number(cell) for cell in cells)
