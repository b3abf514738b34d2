"""What every command shares: its common options, and how its result is printed."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from inspect import BoundArguments, signature
from pathlib import Path
from typing import Annotated, Any, Protocol, TypeVar

from cyclopts import Parameter

from surefoot.core.errors import InputError, SurefootError
from surefoot.core.files.outputs import unwritable
from surefoot.core.kinds import Exit
from surefoot.report import summaries

Json = Annotated[bool, Parameter(help="Print one JSON object and nothing else.")]
Out = Annotated[Path, Parameter(help="The folder that files go to.")]
Start = Annotated[float | None, Parameter(help="Leave out what lies before this, in the pages' seconds.")]
End = Annotated[float | None, Parameter(help="Leave out what lies after this.")]
Gravity = Annotated[float | None, Parameter(help="In m/s². The site's if there is one, else Earth's.")]
Controller = Annotated[
    str | None,
    Parameter(help="A policy's YAML file, module:factory or file.py:factory. By default, the robot's."),
]


class Result(Protocol):
    @property
    def exit_code(self) -> Exit: ...


R = TypeVar("R", bound=Result)


def run(
    command: Callable[..., R],
    options: Mapping[str, Any],
    summarise: Callable[[R], None],
    title: str = "",
    notes_to: str = "",
) -> int:
    """Call a command with the parsed options, print its result, and return its exit code.

    Each option but `json` has the name of one of the command's parameters. A bar shows the share that the command
    tells its `progress`. Otherwise it shows each stage, with the notes that the command tells its parameter `notes_to`.
    """
    given = dict(options)
    as_json = given.pop("json")
    call = BoundArguments(signature(command), given)
    if unknown := given.keys() - call.signature.parameters.keys():
        raise TypeError(f"{command.__name__} takes no {unknown}")
    if "warn" in call.signature.parameters:
        given["warn"] = summaries.terminal.warn
    tells_share = "progress" in call.signature.parameters and not notes_to
    with summaries.progress_bar.progress(title, by_stage=not tells_share) as show:
        if tells_share:
            given["progress"] = show
        elif notes_to:
            given[notes_to] = partial(show, None)
        result = command(*call.args, **call.kwargs)
    return finish(result, as_json, summarise)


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
