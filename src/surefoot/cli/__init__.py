"""Argument parsing. Each module here is one command, and imports what it needs only when it runs."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from surefoot.cli._overview import COMMANDS, PURPOSE, module_of, overview
from surefoot.core.errors import InputError, RefusedError, SurefootError
from surefoot.core.kinds import Exit
from surefoot.core.version import VERSION

_CALL_REMEDY = "Run `surefoot --help` or `surefoot COMMAND --help` for the options."


def _run(words: list[str]) -> int:
    if words in ([], ["--help"], ["-h"]):
        print(overview())
        return Exit.GOOD
    from cyclopts import App, CycloptsError, Parameter

    app = App(
        name="surefoot",
        help=PURPOSE,
        version=VERSION,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name in words[:1] if words[0] in COMMANDS else COMMANDS:
        app.command(getattr(import_module(module_of(name)), name))
    try:
        return int(app(words, exit_on_error=False, print_error=False) or Exit.GOOD)
    except CycloptsError as error:
        raise InputError(str(error), _CALL_REMEDY) from error


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    # The matrices are small, so more threads only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None and words[:1] != ["live"]:
        # Imports make many objects and little garbage, so collecting every 700 only slows the start.
        # Fewer collections are longer ones, which a live tick cannot wait for.
        gc.set_threshold(50_000)
    try:
        return _run(words)
    except RefusedError as error:
        return _refuse(error, words, Exit.BAD)
    except SurefootError as error:
        return _refuse(error, words)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from surefoot.core.files.outputs import DISK_FULL, unwritable

        if isinstance(error, OSError) and error.errno in DISK_FULL:
            return _refuse(unwritable(error.filename or "a temporary file", error), words)
        import traceback

        traceback.print_exc()
        return _refuse(SurefootError(f"a fault in Surefoot itself: {error!r}"), words, Exit.FAULT)
    finally:
        if argv is None:
            # Python would otherwise look for garbage among everything imported, as it exits.
            gc.freeze()


def _refuse(error: SurefootError, words: Sequence[str], code: Exit = Exit.UNUSABLE) -> int:
    from surefoot.cli._output import print_error

    print_error(error, as_json="--json" in words)
    return code
