"""Importing what only an extra installs."""

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from surefoot.core.errors import InputError


def import_extra(module: str, extra: str, needed_by: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise _lacking(extra, needed_by, str(error)) from None


def require_extra(modules: Iterable[str], extra: str, needed_by: str) -> None:
    """For modules that another process will import."""
    for module in modules:
        if find_spec(module) is None:
            raise _lacking(extra, needed_by, f"No module named '{module}'")


def _lacking(extra: str, needed_by: str, why: str) -> InputError:
    remedy = f"Install it with: pip install 'surefoot[{extra}]'"
    return InputError(f"{needed_by} needs the extra '{extra}' ({why})", remedy)
