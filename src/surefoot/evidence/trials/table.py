"""Tables of trial results: CSV with a header, one repetition to a row."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surefoot.core.errors import InputError
from surefoot.core.files.description import read_text
from surefoot.core.files.outputs import write_text
from surefoot.evidence.trials.row import Row

SUFFIXES = (".csv", ".tsv", ".txt")
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
_EMPTY = ("", "nan", "null", "none", "n/a", "na", "-")


def columns(row: type[Row]) -> list[str]:
    """Those of the step itself."""
    return [name for name in row.model_fields if name not in Row.model_fields]


def read_cells(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells that are not empty by their lower-case column names."""
    lines = ["" if line.startswith(("#", '"#', "sep=")) else line for line in read_text(path).splitlines()]
    header = next((line for line in lines if line.strip()), "")
    delimiter = max(",;\t", key=header.count)
    reader, names = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), list[str]()
    try:
        for cells in ([cell.strip() for cell in cells] for cells in reader):
            place = f"line {reader.line_num}"
            if not any(cells):
                continue
            if not names:
                names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"two columns are called '{twice[0]}'", "Remove one.", path, place)
            elif any(cells[len(names) :]):
                remedy = "Write decimals with a point, and quote any cell that holds the separator."
                raise InputError(f"has {len(cells)} cells under {len(names)} columns", remedy, path, place)
            else:
                given = (
                    (name, cell)
                    for name, cell in zip(names, cells, strict=False)
                    if cell.lower() not in _EMPTY
                )
                yield reader.line_num, {name: _pointed(cell, delimiter) for name, cell in given}
    except csv.Error as error:
        raise InputError(
            f"is not a table ({error})", "Save it as CSV.", path, f"line {reader.line_num}"
        ) from None


def parse_row(row: type[Row], cells: Mapping[str, Any], path: Path, place: str | None) -> Row:
    try:
        return row.model_validate({name: cell for name, cell in cells.items() if name in row.model_fields})
    except ValidationError as error:
        problem = error.errors()[0]
        column = problem["loc"][0]
        if problem["type"] == "missing":
            cause, remedy = (
                f"has no value for '{column}'",
                f"This step's columns are: {', '.join(columns(row))}.",
            )
        else:
            cause = f"{str(problem['input'])[:60]!r} does not fit the column '{column}'"
            wanted = (
                problem["msg"].removeprefix("Value error, ").replace("Input should", "It should").rstrip(".")
            )
            remedy = f"{wanted[0].upper()}{wanted[1:]}."
        raise InputError(cause, remedy, path, place) from None


def write_table(path: Path, row: type[Row], rows: Sequence[Row]) -> Path:
    names, text = [*columns(row), *Row.model_fields], io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(names)
    for each in rows:
        values = each.model_dump(mode="json")
        writer.writerow(
            f"{value:.5g}" if isinstance(value := values[name], float) else value for name in names
        )
    return write_text(path, text.getvalue())


def blank_table(comment: str, names: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """A table to fill in, with the cells that are already known."""
    text = io.StringIO()
    text.writelines(f"# {line}\n" for line in textwrap.wrap(comment, 100))
    writer = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _pointed(cell: str, delimiter: str) -> str:
    return cell.replace(",", ".") if delimiter != "," and _DECIMAL_COMMA.fullmatch(cell) else cell
