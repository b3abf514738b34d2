"""Writing files so that a failed command never damages an earlier output."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from surefoot.core.errors import InputError

DEFAULT_OUT = Path("surefoot-out")
DEFAULT_STORE = Path("evidence.sqlite")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path beside `target` to write to. It takes the target's place only if the block succeeds."""
    draft = target.with_name(f"{target.stem}.{os.getpid()}.partial{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
    except OSError as error:
        raise _unwritable(target, error) from error
    try:
        yield draft
        try:
            draft.replace(target)
        except OSError as error:
            raise _unwritable(target, error) from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> Path:
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8")
    return target


def _unwritable(target: Path, error: OSError) -> InputError:
    return InputError(
        f"cannot be written ({error.strerror})", "Give --out a folder that you can write to.", target
    )
