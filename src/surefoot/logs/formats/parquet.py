"""Parquet tables, with structs and lists spread into fields."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from surefoot.core.errors import InputError
from surefoot.core.progress import report_reading
from surefoot.logs.formats import cells
from surefoot.logs.formats.refusal import library_errors
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.ceilings import LISTED_ELEMENTS
from surefoot.logs.mapping.source import Batch, Channel, batch_rows
from surefoot.logs.mapping.units import split_unit

_BATCHES_AT_ONCE = 16
"""Each slice decodes a whole row group, so slices are longer than batches."""


class ParquetTable:
    def __init__(self, file: Path, path: Path) -> None:
        self.path = path
        self._columns: dict[str, pl.Expr] = {}
        units: dict[str, str] = {}
        with library_errors(path, "Parquet"):
            self._table = pl.scan_parquet(file.resolve(), glob=False, hive_partitioning=False)
            self._rows = int(self._table.select(pl.len()).collect().item())
            self._head = self._table.head(16).collect()
            for index, (heading, kind) in enumerate(self._head.schema.items()):
                name, unit = split_unit(heading.strip())
                self._spread(name, pl.nth(index), kind, 0)
                units |= {name: unit} if unit else {}
        if self._rows > ceilings.UNPACKED_RATIO * file.stat().st_size:
            cause = f"claims {self._rows:,} rows, which is over the limit of {ceilings.UNPACKED_RATIO} a byte"
            raise InputError(cause, "Export it again.", path)
        self.channels = {path.name: Channel(path.name, tuple(self._columns), units=units)}

    def count(self, channel: str) -> int:
        return self._rows

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        step = batch_rows(len(fields))
        chosen = self._table.select(self._columns[name].alias(str(i)) for i, name in enumerate(fields))
        for start in range(0, self._rows, step * _BATCHES_AT_ONCE):
            with library_errors(self.path, "Parquet"):
                table = chosen.slice(start, step * _BATCHES_AT_ONCE).collect()
            for index, part in enumerate(table.iter_slices(step)):
                first = start + index * step + 1
                report_reading(first / self._rows)
                yield {n: self._numbers(c, n, n == clock, first) for n, c in zip(fields, part, strict=True)}

    def _numbers(self, series: pl.Series, name: str, exact: bool, first: int) -> Any:
        if series.dtype == pl.String:
            texts = series.fill_null("").to_list()
            return cells.column(texts, range(first, first + len(texts)), name, exact, False, self.path, "row")
        keeps = series.dtype.is_integer() or series.dtype in (pl.Datetime, pl.Duration)
        return (series if exact and keeps else series.cast(pl.Float64)).to_numpy()

    def _spread(self, name: str, column: pl.Expr, kind: Any, depth: int) -> None:
        if depth > ceilings.NESTING or len(self._columns) > ceilings.FIELDS:
            cause = f"nests over {ceilings.NESTING} levels or has over {ceilings.FIELDS} columns"
            raise InputError(cause, "Export the columns that matter.", self.path)
        if isinstance(kind, pl.Struct):
            for field in kind.fields:
                self._spread(f"{name}.{field.name}", column.struct.field(field.name), field.dtype, depth + 1)
        elif isinstance(kind, pl.List | pl.Array):
            items = column.arr.to_list() if isinstance(kind, pl.Array) else column
            longest = self._head.select(items.list.len().max()).item() or 0
            for index in range(longest if longest <= LISTED_ELEMENTS else 0):
                self._spread(
                    f"{name}[{index}]", items.list.get(index, null_on_oob=True), kind.inner, depth + 1
                )
        elif kind.is_numeric() or kind in (pl.Boolean, pl.String, pl.Datetime, pl.Duration, pl.Null):
            self._columns[name] = column
