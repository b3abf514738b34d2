"""Writing files so that a failed command never damages an earlier output."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from surefoot.core.errors import InputError

DEFAULT_OUT = Path("surefoot-out")
DEFAULT_STORE = Path("evidence.sqlite")
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet takes a cell that starts so for a formula."""


def new_draft(target: Path) -> Path:
    """A new, empty NAME.PID.partial file beside `target`.

    In a container every run has the same process number, so one that a killed run left is passed over.
    """
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return _reserve(target.with_stem(f"{target.stem}.{number}.partial") for number in count(os.getpid()))
    except OSError as error:
        raise unwritable(target, error) from error


def set_aside(path: Path) -> None:
    """Move a file out of the way, to the first of NAME.1, NAME.2, … that is free."""
    if path.is_file():
        path.replace(_reserve(path.with_stem(f"{path.stem}.{number}") for number in count(1)))


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path beside `target` to write to. It takes the target's place only if the block succeeds."""
    draft = new_draft(target)
    written = False
    try:
        yield draft
        written = True
        draft.replace(target)
    except OSError as error:
        if written or error.errno in DISK_FULL:
            raise unwritable(target, error) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> Path:
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8")
    return target


def unwritable(target: Path | str | None, error: OSError) -> InputError:
    full = error.errno in DISK_FULL
    remedy = (
        "Free some space, or write to another disk." if full else "Give --out a folder that you can write to."
    )
    return InputError(f"cannot be written ({error.strerror})", remedy, target)


def _reserve(candidates: Iterator[Path]) -> Path:
    """Create the first of them that does not exist. Two processes never get the same one."""
    while True:
        path = next(candidates)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
