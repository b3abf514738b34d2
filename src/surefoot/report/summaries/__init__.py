"""What each command prints in the terminal."""

import lazy_loader

# The modules are listed in __init__.pyi. They load on first use, so that a command's `--help` imports no numerics.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
