"""Users' files, as bytes and as text."""

from pathlib import Path

import chardet

from surefoot.core.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(raw: bytes) -> str:
    """The codec that reads a text that starts with these bytes."""
    return chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"] or "utf-8"


def read_bytes(path: Path, max_bytes: int, remedy: str) -> bytes:
    """The whole file. `remedy` tells the user what to do about one that is larger than `max_bytes`."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from None
    if len(raw) > max_bytes:
        raise InputError(f"is over the limit of {max_bytes >> 20} MiB", remedy, path)
    return raw
