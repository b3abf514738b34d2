"""What every command shares: its common options, and how its result is printed."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Protocol, TypeVar

from cyclopts import Parameter

from surefoot.core.errors import InputError, SurefootError
from surefoot.core.files.outputs import unwritable
from surefoot.core.kinds import Exit

Json = Annotated[bool, Parameter(help="Print one JSON object and nothing else.")]
Out = Annotated[Path, Parameter(help="The folder that files go to.")]
Gravity = Annotated[float | None, Parameter(help="In m/s². The site's if there is one, else Earth's.")]
Controller = Annotated[
    str | None,
    Parameter(help="A policy's YAML file, module:factory or file.py:factory. By default, the robot's."),
]


class Result(Protocol):
    @property
    def exit_code(self) -> Exit: ...


R = TypeVar("R", bound=Result)


def finish(result: R, as_json: bool, summarise: Callable[[R], None]) -> int:
    """Print the result, and return its exit code."""
    from surefoot.core.files.plain import plain

    with printing():
        if as_json:
            print(json.dumps(plain(result), allow_nan=False))
        else:
            summarise(result)
    return result.exit_code


@contextmanager
def printing() -> Iterator[None]:
    """A reader that leaves early, as `head` does, changes no exit code. Output that is lost otherwise is an error."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise unwritable("standard output", error) from error


def print_error(error: SurefootError, as_json: bool) -> None:
    # Text from a file must not drive the terminal.
    message = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(error))
    with suppress(OSError):
        print(f"surefoot: {message}", file=sys.stderr)
    if as_json:
        detail = vars(error) if isinstance(error, InputError) else {}
        with suppress(InputError), printing():
            print(json.dumps({"version": 1, "error": {"message": str(error), **detail}}))
