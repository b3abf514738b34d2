"""SHA-256 of descriptions and files."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from surefoot.core.errors import InputError

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
SHORT = 12
"""How many digits of a hash are shown, and are enough to name it."""


def stated(section: BaseModel) -> dict[str, Any]:
    """Its values that are not defaults, so that a key added in a later release changes no hash."""
    return section.model_dump(mode="json", exclude_defaults=True)


def canonical(value: Any) -> str:
    """One spelling of a JSON value."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Of a file's bytes. Of a folder, such as a bag, it covers every file's name and bytes."""
    try:
        if path.is_dir():
            files = (file for file in path.rglob("*") if file.is_file())
            return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from None
