"""Argument parsing. Each module here is one command, and imports what it needs only when it runs."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules

from cyclopts import App, CycloptsError, Parameter

from surefoot.core.errors import InputError, RefusedError, SurefootError
from surefoot.core.kinds import Exit
from surefoot.core.version import VERSION

_CALL_REMEDY = "Run `surefoot --help` or `surefoot COMMAND --help` for the options."


def _app() -> App:
    app = App(
        name="surefoot",
        help="Measure the ground and the payload, and publish the limits that a humanoid may walk by.",
        version=VERSION,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for module in iter_modules(__path__):
        if not module.name.startswith("_"):
            app.command(getattr(import_module(f"{__name__}.{module.name}"), module.name))
    return app


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    # The matrices are small, so more threads only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        return int(_app()(words, exit_on_error=False, print_error=False) or Exit.GOOD)
    except CycloptsError as error:
        return _refuse(InputError(str(error), _CALL_REMEDY), words)
    except RefusedError as error:
        return _refuse(error, words, Exit.BAD)
    except SurefootError as error:
        return _refuse(error, words)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        import traceback

        traceback.print_exc()
        return _refuse(SurefootError(f"a fault in Surefoot itself: {error!r}"), words, Exit.FAULT)


def _refuse(error: SurefootError, words: Sequence[str], code: Exit = Exit.UNUSABLE) -> int:
    from surefoot.cli._output import print_error

    print_error(error, as_json="--json" in words)
    return code
