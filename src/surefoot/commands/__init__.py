"""One typed function for each command. Each returns what `--json` prints."""

import lazy_loader

# The names are listed in __init__.pyi. They load on first use, so that `surefoot --help` imports no numerics.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
