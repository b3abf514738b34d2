"""Surefoot measures the ground and the payload, and publishes the limits a humanoid may walk by."""

from importlib import import_module
from typing import Any

from surefoot.core.version import VERSION as __version__

# Imported on first use, so that `surefoot --help` loads no numerics.
_HOMES = {
    "Frame": "surefoot.core.frame",
    "Guard": "surefoot.guard.guard",
    "Limits": "surefoot.core.limits",
    "SurefootError": "surefoot.core.errors",
}

__all__ = ["Frame", "Guard", "Limits", "SurefootError", "__version__"]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'surefoot' has no attribute {name!r}")
