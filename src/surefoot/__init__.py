"""Surefoot measures the ground and the payload, and publishes the limits a humanoid may walk by."""

import lazy_loader

from surefoot.core.version import VERSION as __version__

# The names are listed in __init__.pyi. They load on first use, so that `surefoot --help` imports no numerics.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ += ["__version__"]
