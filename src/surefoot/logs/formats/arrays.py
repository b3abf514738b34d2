"""HDF5 and MATLAB files. Arrays with the same number of rows form one channel."""

import math
import posixpath
import struct
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from surefoot.core.progress import report_reading
from surefoot.logs.formats.refusal import library_errors
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.source import Batch, Channel, batch_rows

HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
MATLAB_MAGIC = b"MATLAB "

_WIDEST = 1024
"""A wider row is a picture."""


@dataclass(frozen=True, slots=True)
class _Field:
    array: str
    member: str | None
    index: tuple[int, ...]


class ArrayFile:
    def __init__(self, file: Path, path: Path, is_hdf5: bool, is_matlab: bool) -> None:
        self.path = path
        with library_errors(path, "an HDF5 or MATLAB file"):
            self._arrays = _hdf5_arrays(file, path) if is_hdf5 else _matlab_arrays(file, path)
            self._arrays = {
                n: a for n, a in self._arrays.items() if a.shape and a.size > (a.dtype.names is None)
            }
            lengths = Counter(a.size for a in self._arrays.values() if a.size == max(a.shape))
            self._axes = {name: _row_axis(array.shape, lengths) for name, array in self._arrays.items()}
            by_rows: dict[int, list[str]] = {}
            for name, array in self._arrays.items():
                by_rows.setdefault(array.shape[self._axes[name]], []).append(name)
            self.channels: dict[str, Channel] = {}
            self._fields: dict[str, dict[str, _Field]] = {}
            self._rows: dict[str, int] = {}
            for rows, names in by_rows.items():
                self._add(rows, names, transposed=is_hdf5 and is_matlab, alone=len(by_rows) == 1)

    def count(self, channel: str) -> int:
        return self._rows[channel]

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        wanted = {name: self._fields[channel][name] for name in fields}
        arrays = {field.array: self._arrays[field.array] for field in wanted.values()}
        rows = self._rows[channel]
        step = batch_rows(sum(array.size // rows for array in arrays.values()))
        for start in range(0, rows, step):
            report_reading(start / rows)
            with library_errors(self.path, "an HDF5 or MATLAB file"):
                blocks = {
                    name: np.moveaxis(array[(slice(None),) * axis + (slice(start, start + step),)], axis, 0)
                    for name, array in arrays.items()
                    for axis in [self._axes[name]]
                }
            yield {
                name: (blocks[f.array][f.member] if f.member else blocks[f.array])[(slice(None), *f.index)]
                for name, f in wanted.items()
            }

    def _add(self, rows: int, names: Sequence[str], transposed: bool, alone: bool) -> None:
        group = list(PurePosixPath(posixpath.commonpath([posixpath.dirname(name) for name in names])).parts)
        if len(names) == 1 and self._arrays[names[0]].dtype.names:
            group = names[0].split("/")
        fields: dict[str, _Field] = {}
        units = {}
        for name in names:
            array = self._arrays[name]
            row = [size for axis, size in enumerate(array.shape) if axis != self._axes[name]]
            attributes = getattr(array, "attrs", {})
            unit = attributes.get("units", attributes.get("unit", ""))
            for member in array.dtype.names or [None]:
                kind = array.dtype[member] if member else array.dtype
                shape = (*row, *kind.shape)
                if (
                    kind.base.kind not in "biuf"
                    or math.prod(shape) > _WIDEST
                    or len(fields) > ceilings.FIELDS
                ):
                    continue
                stem = "/".join([*name.split("/")[len(group) :], *([member] if member else [])])
                for index in np.ndindex(shape):
                    shown = [f"[{i}]" for i, size in zip(index, shape, strict=True) if size > 1]
                    label = stem + "".join(reversed(shown) if transposed else shown)
                    fields[label] = _Field(name, member, index)
                    if isinstance(unit, str | bytes) and unit and not member:
                        units[label] = unit if isinstance(unit, str) else unit.decode(errors="replace")
        title = "/".join(group) or self.path.name
        if title in self.channels or not (alone or group):
            title = f"{title} ({rows} rows)"
        if fields:
            self.channels[title] = Channel(title, tuple(fields), units=units)
            self._fields[title], self._rows[title] = fields, rows


def _row_axis(shape: Sequence[int], vector_lengths: Counter[int]) -> int:
    """Rows run along the axis that is as long as a vector in the file, else along the longest."""
    return max(
        range(len(shape)), key=lambda axis: (shape[axis] > 9 and vector_lengths[shape[axis]], shape[axis])
    )


def _hdf5_arrays(file: Path, path: Path) -> dict[str, Any]:
    import h5py

    arrays = {}

    def visit(name: str, node: Any) -> None:
        if name.count("/") > ceilings.NESTING:
            raise ValueError(f"groups nest over the limit of {ceilings.NESTING} levels")
        # Data that live in other files are not followed.
        if not isinstance(node, h5py.Dataset) or name.startswith("#") or node.external or node.is_virtual:
            return
        if node.attrs.get("MATLAB_class") in (b"char", b"string") or "MATLAB_empty" in node.attrs:
            return
        if node.chunks and math.prod(node.chunks) * node.dtype.itemsize > ceilings.BLOCK_BYTES:
            raise ceilings.over("a chunk", ceilings.BLOCK_BYTES, "Save it with smaller chunks.", path, name)
        ceiling = max(ceilings.BLOCK_BYTES, ceilings.UNPACKED_RATIO * node.id.get_storage_size())
        if node.shape and node.nbytes > ceiling:
            raise ceilings.over(
                "its unpacked size", ceiling, "Save only the rows that were written.", path, name
            )
        if "MATLAB_object_decode" not in node.attrs:
            arrays[name] = node

    h5py.File(file, "r").visititems(visit)
    return arrays


def _matlab_arrays(file: Path, path: Path) -> dict[str, Any]:
    from scipy.io import loadmat

    if _matlab_bytes(file) > ceilings.LOADED_BYTES:
        raise ceilings.over("its unpacked size", ceilings.LOADED_BYTES, "Save it with -v7.3.", path)
    arrays = {}
    pending = [
        (name, value) for name, value in loadmat(file, simplify_cells=True).items() if name[:2] != "__"
    ]
    for name, value in pending:
        if isinstance(value, dict) and name.count("/") < ceilings.NESTING:
            pending += [(f"{name}/{key}", child) for key, child in value.items()]
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            arrays[name] = value
    return arrays


def _matlab_bytes(file: Path) -> int:
    """What a version 5 to 7 file unpacks to, counted only as far as the limit."""
    total = file.stat().st_size
    with file.open("rb") as stream:
        order = "<" if stream.read(128).endswith(b"IM") else ">"
        while total <= ceilings.LOADED_BYTES and len(tag := stream.read(8)) == 8:
            kind, size = struct.unpack(f"{order}II", tag)
            packed, inflater = stream.read(min(size, total)), zlib.decompressobj()
            while kind == 15 and packed and not inflater.eof and total <= ceilings.LOADED_BYTES:
                total += len(inflater.decompress(packed, 2**24))
                packed = inflater.unconsumed_tail
    return total
