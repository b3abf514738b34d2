"""Decompression that stops at a stated size."""

import bz2
import gzip
import io
import lzma
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lz4.frame
import zstandard

from surefoot.core.errors import InputError
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity

MAGIC = {
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x1f\x8b\x08": "gzip",
    b"\x04\x22\x4d\x18": "lz4",
    b"\xfd7zXZ\0": "xz",
}
MAGIC |= {b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)}

_BROKEN = (EOFError, OSError, RuntimeError, zlib.error, lzma.LZMAError, zstandard.ZstdError)
_STEP = 2**18


def compression_of(head: bytes) -> str | None:
    return next((name for magic, name in MAGIC.items() if head.startswith(magic)), None)


def _blocks(file: Any, method: str) -> Iterator[bytes]:
    if method == "zstd":
        reader: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    else:
        openers: dict[str, Any] = {"gzip": gzip.open, "lz4": lz4.frame.open, "xz": lzma.open, "bz2": bz2.open}
        reader = openers[method](file)
    while block := reader.read1(_STEP):
        yield block


def inflated(data: bytes, method: str, file: Path) -> bytes:
    """As much as can be decompressed. The caller knows how long it should be."""
    if method in ("", "none"):
        return data
    if method not in MAGIC.values():
        raise InputError(
            f"is compressed with {method[:20]!r}", "Record with zstd, lz4 or no compression.", file
        )
    blocks, size = [], 0
    try:
        for block in _blocks(io.BytesIO(data), method):
            blocks.append(block)
            size += len(block)
            if size > ceilings.BLOCK_BYTES:
                raise too_large_a_block(file)
    except _BROKEN:
        pass
    return b"".join(blocks)


def too_large_a_block(file: Path) -> InputError:
    return ceilings.over("a chunk or message", ceilings.BLOCK_BYTES, "Record with smaller chunks.", file)


def unpacked(path: Path, method: str, problems: Problems) -> tuple[Path, Any]:
    """A temporary copy, and the object that keeps it for as long as it lives."""
    folder = tempfile.TemporaryDirectory(prefix="surefoot-")
    copy = Path(folder.name) / path.stem
    # Real logs shrink by a factor of ten or so, and idle ones by a few hundred.
    ratio = max(ceilings.BLOCK_BYTES, ceilings.UNPACKED_RATIO * path.stat().st_size)
    ceiling, size = min(ceilings.UNPACKED_BYTES, ratio, shutil.disk_usage(folder.name).free * 9 // 10), 0
    with path.open("rb") as source, copy.open("wb") as target:
        try:
            for block in _blocks(source, method):
                size += target.write(block)
                if size > ceiling:
                    folder.cleanup()
                    raise ceilings.over("its unpacked size", ceiling, "Unpack it yourself first.", path)
        except _BROKEN:
            message = f"{path} is cut short or damaged after {size:,} unpacked bytes."
            problems.add("truncated", Severity.INCOMPLETE, path.name, message)
    return copy, folder
