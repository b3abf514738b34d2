"""xlsx workbooks. Each sheet that holds numbers is a channel."""

import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.logs.formats import cells
from surefoot.logs.formats.dialect import has_decimal_commas
from surefoot.logs.formats.refusal import library_errors
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.source import Batch, Channel, batch_rows

MAGIC = b"PK\x03\x04"

_WHAT = "an xlsx workbook"
_MOST_ROWS = 2**20


class Workbook:
    def __init__(self, file: Path, path: Path) -> None:
        self.path, self._file = path, file
        with library_errors(path, _WHAT), zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > ceilings.LOADED_BYTES:
                raise ceilings.over("its unpacked size", ceilings.LOADED_BYTES, "Save it as CSV.", path)
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise InputError(
                    "is a zip archive, not an xlsx workbook", "Unpack it, or save it as xlsx.", path
                )
        self._headings: dict[str, cells.Heading] = {}
        with library_errors(path, _WHAT), file.open("rb") as stream:
            sheets = [sheet.title for sheet in self._book(stream).worksheets]
        for sheet in sheets:
            head = list(islice(self._rows(sheet), 300))
            width = max(map(len, head), default=0)
            if any(cells.is_number(cell) for row in head for cell in row):
                self._headings[sheet] = cells.find_heading(
                    [row + [""] * (width - len(row)) for row in head], path
                )
        if not self._headings:
            raise InputError("has no sheet with numbers", "Give a header and one row for each sample.", path)
        self.channels = {name: Channel(name, h.names, units=h.units) for name, h in self._headings.items()}

    def count(self, channel: str) -> int:
        return sum(1 for _ in self._data(channel))

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        names, data, comma = self._headings[channel].names, self._data(channel), None
        while part := list(islice(data, batch_rows(len(names)))):
            numbers, rows = zip(*part, strict=True)
            comma = has_decimal_commas(rows[:300]) if comma is None else comma
            where, batch = f"sheet '{channel}', row", {}
            for name in fields:
                index = names.index(name)
                texts = [row[index] if index < len(row) else "" for row in rows]
                batch[name] = cells.column(texts, numbers, name, name == clock, comma, self.path, where)
            yield batch

    def _data(self, sheet: str) -> Iterator[tuple[int, list[str]]]:
        rows = islice(enumerate(self._rows(sheet), 1), self._headings[sheet].data_row, None)
        return ((number, row) for number, row in rows if any(map(cells.tidy, row)))

    def _book(self, stream: Any) -> Any:
        from openpyxl import load_workbook

        return load_workbook(stream, read_only=True, data_only=True, keep_links=False)

    def _rows(self, name: str) -> Iterator[list[str]]:
        with self._file.open("rb") as stream:
            with library_errors(self.path, _WHAT):
                sheet = self._book(stream)[name]
                # The size that a sheet declares is often wrong.
                sheet.reset_dimensions()
                rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
            while True:
                with library_errors(self.path, _WHAT):
                    part = [[_text(value) for value in row] for row in islice(rows, 300)]
                if not part:
                    return
                yield from part


def _text(value: object) -> str:
    return "" if value is None else value.isoformat() if isinstance(value, datetime) else str(value)
