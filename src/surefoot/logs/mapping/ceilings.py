"""The most that the readers accept. Each is far above real use, and is stated in docs/logs.md."""

from pathlib import Path

from surefoot.core.errors import InputError

FILE_BYTES = 2**40
ROW_BYTES = 2**20
FIELDS = 20_000
"""Columns of a table, or numbers in one message."""
NESTING = 32
BLOCK_BYTES = 2**28
"""One chunk, message or record, once decompressed."""
UNPACKED_BYTES = 2**36
"""A compressed file that has to be unpacked to disk."""
UNPACKED_RATIO = 1000
LOADED_BYTES = 2**29
"""A format that can only be read whole: xlsx, and MATLAB before 7.3."""
WHOLE_VALUES = 2**26
"""Numbers that a command may hold at once."""
LISTED_ELEMENTS = 256
"""A longer array is a picture or a scan, and its elements are not fields."""


def over(what: str, ceiling: int, remedy: str, file: Path, place: str | None = None) -> InputError:
    """The refusal for a size in bytes."""
    size = f"{ceiling >> 30} GiB" if ceiling >= 2**30 else f"{ceiling >> 20} MiB"
    return InputError(f"{what} is over the limit of {size}", remedy, file, place)
