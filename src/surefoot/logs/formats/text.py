"""Text tables. A regular block goes through Polars; any other is read cell by cell, which finds the fault."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.files.text import encoding_of
from surefoot.core.progress import report_reading
from surefoot.logs.formats import cells, dialect
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.source import Batch, Channel

_BLOCK_CHARACTERS = 2**21
_SAMPLE_LINES = 300
_RECORDING_LINES = 1000
"""A longer table that ends in mid-row lost its recorder, and is worth reading. A shorter one is refused."""
_POLARS_FROM = 2**16
"""A smaller block is read sooner than Polars is imported."""


class TextTable:
    def __init__(self, path: Path, problems: Problems, shown: Path | None = None) -> None:
        self._file, self.path, self._problems = path, shown or path, problems
        with path.open("rb") as file:
            self._encoding = encoding_of(file.read(2**16))
        head = next(self._blocks(0), (0, ""))[1]
        # Binary data can pass for UTF-16, and then reads as one endless line of foreign letters.
        if "\0" in head[:1024].rstrip("\0") or not ("\n" in head or head.isascii()):
            remedy = "Give a text table, xlsx, Parquet, HDF5, MATLAB, MCAP or a ROS bag."
            raise InputError("is not in a format that Surefoot reads", remedy, self.path)
        lines = head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
        self._separator = dialect.separator_of(lines)
        rows = [dialect.split(line, self._separator) for line in lines]
        self._heading = cells.find_heading(rows, self.path)
        self._decimal_comma = dialect.has_decimal_commas(rows[self._heading.data_row :])
        self._header = next((row for row in rows[: self._heading.data_row] if self._is_header(row)), None)
        names = self._heading.names
        self._index = {name: index for index, name in enumerate(names)}
        self.channels = {self.path.name: Channel(self.path.name, names, units=self._heading.units)}

    def count(self, channel: str) -> int:
        blocks = self._blocks(self._heading.data_row)
        return sum(not self._is_blank(line) for _, text in blocks for line in text.split("\n"))

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        for line, text in self._blocks(self._heading.data_row):
            batch = self._regular(text, fields, clock) or self._by_cell(line, text, fields, clock)
            if batch:
                yield batch

    def _blocks(self, skip: int) -> Iterator[tuple[int, str]]:
        """Whole lines, with the number of the first."""
        size = self._file.stat().st_size or 1
        with self._file.open(encoding=self._encoding, errors="replace") as file:
            for _ in range(skip):
                file.readline()
            line = skip + 1
            while text := file.read(_BLOCK_CHARACTERS):
                text += file.readline(ceilings.ROW_BYTES + 1)
                self._refuse_long_rows(text, line)
                yield line, text
                report_reading(os.lseek(file.fileno(), 0, os.SEEK_CUR) / size)
                line += text.count("\n")

    def _refuse_long_rows(self, text: str, line: int) -> None:
        start = 0
        while len(text) - start > ceilings.ROW_BYTES:
            end = text.rfind("\n", start, start + ceilings.ROW_BYTES + 1)
            if end < 0:
                place = f"line {line + text.count(chr(10), 0, start)}"
                raise ceilings.over(
                    "a row", ceilings.ROW_BYTES, "Write one sample to a line.", self.path, place
                )
            start = end + 1

    def _regular(self, text: str, fields: Sequence[str], clock: str | None) -> Batch | None:
        if len(text) < _POLARS_FROM or "#" in text or not text.endswith("\n"):
            return None
        if self._decimal_comma and "." in text:
            return None
        if self._separator == dialect.WHITESPACE:
            text = "".join(" ".join(line.split()) + "\n" for line in text.splitlines())
        raw = text.encode()
        data = np.frombuffer(raw, np.uint8)
        marks, ends = np.flatnonzero(data == ord(self._separator)), np.flatnonzero(data == ord("\n"))
        if (np.diff(np.searchsorted(marks, ends), prepend=0) != len(self._index) - 1).any():
            return None
        import polars as pl

        for clock_type in (pl.Int64, pl.Float64):
            types = {name: clock_type if name == clock else pl.Float64 for name in fields}
            schema = {f"c{index}": types.get(name, pl.String) for name, index in self._index.items()}
            try:
                table = pl.read_csv(
                    io.BytesIO(raw),
                    has_header=False,
                    separator=self._separator,
                    schema=schema,
                    columns=sorted({self._index[name] for name in fields}),
                    decimal_comma=self._decimal_comma,
                )
            except pl.exceptions.PolarsError:
                continue
            if len(table) == len(ends):
                return {name: table[f"c{self._index[name]}"].to_numpy() for name in fields}
        return None

    def _by_cell(self, first: int, text: str, fields: Sequence[str], clock: str | None) -> Batch | None:
        lines, width = text.split("\n"), len(self._index)
        rows: list[list[str]] = []
        numbers = []
        for number, line in enumerate(lines, first):
            row = dialect.split(line, self._separator)
            if self._is_blank(line) or row == self._header:
                continue
            is_last = number == first + len(lines) - 1 and number > _RECORDING_LINES
            if is_last and rows and self._is_cut(row, rows[-1]):
                message = f"{self.path} ends in the middle of line {number}, which was left out."
                self._problems.add("truncated", Severity.INCOMPLETE, self.path.name, message)
                continue
            if len(row) != width:
                row = self._fitted(row, number)
            rows.append(row)
            numbers.append(number)
        if not rows:
            return None
        comma, index = self._decimal_comma, self._index
        return {
            name: cells.column(
                [r[index[name]] for r in rows], numbers, name, name == clock, comma, self.path, "line"
            )
            for name in fields
        }

    def _is_cut(self, row: Sequence[str], before: Sequence[str]) -> bool:
        """Of a last line that has no line end."""
        if len(row) != len(before):
            return len(row) < len(before) and any(map(cells.is_number, before[len(row) :]))
        return cells.is_number(before[-1]) and cells.is_number(row[-1] + "0") and not cells.is_number(row[-1])

    def _fitted(self, row: list[str], line: int) -> list[str]:
        """A row may lack unnamed last cells or a comment, or have empty ones to spare. Other misfits shift values."""
        names = self._heading.names
        unnamed = self._header is not None and all(
            name.isdigit() or name == "Comment" for name in names[len(row) :]
        )
        if any(map(cells.tidy, row[len(names) :])) or (len(row) < len(names) and not unnamed):
            cause = f"the row has {len(row)} cells, but the table has {len(names)} columns"
            remedy = "Give it one cell for each column, or delete it. Decimal commas need ';' between cells."
            raise InputError(cause, remedy, self.path, f"line {line}")
        return row + [""] * (len(names) - len(row))

    def _is_blank(self, line: str) -> bool:
        rest = line.strip(f' \t\0\x1a\xa0\ufeff"{self._separator}')
        return not rest or (rest.startswith(("#", "//", "%", "```")) and not rest.startswith(_CELL_ERRORS))

    def _is_header(self, row: Sequence[str]) -> bool:
        names = self._heading.names
        return len(row) == len(names) and sum(n in c for c, n in zip(row, names, strict=True)) > len(row) // 2


_CELL_ERRORS = ("#N/A", "#VALUE", "#DIV", "#REF", "#NUM", "#NAME", "###")
