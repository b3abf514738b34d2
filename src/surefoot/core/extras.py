"""Importing what only an extra installs."""

from importlib import import_module
from typing import Any

from surefoot.core.errors import InputError


def import_extra(module: str, extra: str, needed_by: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        remedy = f"Install it with: pip install 'surefoot[{extra}]'"
        raise InputError(f"{needed_by} needs the extra '{extra}' ({error})", remedy) from None
