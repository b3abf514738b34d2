"""SHA-256 of descriptions and files."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from surefoot.core.errors import InputError

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
SHORT = 12
"""How many digits of a hash are shown, and are enough to name it."""
MOST_MODEL_BYTES = 32 * 2**20


def canonical(value: Any) -> str:
    """One spelling of a JSON value."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The digest of a file's bytes. That of a folder, such as a bag, covers every file's name and bytes."""
    try:
        if path.is_dir():
            files = (file for file in path.rglob("*") if file.is_file())
            return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from None


def model_digest(main: Path) -> str:
    """Of a URDF or MJCF file and the files that it includes. Comments, indentation and line endings play no part.

    Empty if there is no such file, which whatever loads the model reports.
    """
    files = [main] if main.is_file() else []
    hashes = []
    for file in files:
        try:
            with file.open("rb") as opened:
                text = opened.read(MOST_MODEL_BYTES)
        except OSError:
            return ""
        pieces = (piece.partition(b"-->")[2] for piece in (b"-->" + text).split(b"<!--"))
        text = b" ".join(b"".join(pieces).split()).replace(b"> <", b"><")
        hashes.append(hashlib.sha256(text).hexdigest())
        for name in re.findall(rb"""<include file ?= ?["']([^"'\0]{1,255})""", text):
            places = ((beside.parent / name.decode(errors="replace")).resolve() for beside in (main, file))
            files += [place for place in places if place.is_file() and place not in files][:1]
    return digest(hashes)[:SHORT] if hashes else ""
