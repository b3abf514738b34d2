"""JSON files that carry their own hash, so that any changed byte is found: change sets and exports."""

import json
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError, RefusedError
from surefoot.core.files.digest import digest
from surefoot.core.files.outputs import write_text

VERSION = 1
MOST_BYTES = 256 * 2**20


def write_sealed(path: Path, holds: str, content: Any) -> Path:
    return write_text(path, _text(holds, content))


def read_sealed(path: Path, holds: str) -> Any:
    """The seal shows damage and edits. It is the signatures inside that show who approved."""
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from None
    # One changed byte cannot take away both marks.
    if f'"holds": "{holds}"'.encode() not in raw[:200] and f'"{holds}": '.encode() not in raw[:300]:
        raise InputError(f"is not a Surefoot {holds}", "Give the file that Surefoot wrote.", path)
    try:
        document = json.loads(raw)
        content, version = document[holds], document["version"]
        whole = raw.replace(b"\r\n", b"\n") == _text(holds, content, version).encode()
    except (ValueError, KeyError, TypeError, RecursionError):
        whole = False
    if not whole:
        raise RefusedError(f"{path}: the file was changed after it was written. Get the original again.")
    if version != VERSION:
        raise InputError(f"has version {version}", "This release reads version 1; upgrade Surefoot.", path)
    return content


def _text(holds: str, content: Any, version: int = VERSION) -> str:
    document = {"version": version, "holds": holds, "sha256": digest([version, content]), holds: content}
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
