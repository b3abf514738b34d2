"""Turns whatever another library raises on a damaged file into a refusal."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from surefoot.core.errors import InputError


@contextmanager
def library_errors(path: Path, what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Polars is not an Exception.
        cause = f"cannot be read as {what} ({str(error).strip().partition(chr(10))[0][:200]})"
        raise InputError(cause, "It is cut short or damaged: copy or export it again.", path) from None
