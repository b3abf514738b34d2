"""Runs the named parts, or all of them."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import bench

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

if __name__ == "__main__":
    parts = [module.name for module in iter_modules(bench.__path__) if not module.name.startswith("_")]
    asked = sys.argv[1:] or parts
    if unknown := set(asked) - set(parts):
        sys.exit(f"No part called {min(unknown)}. Choose from: {', '.join(parts)}.")
    for part in asked:
        print(f"\n== {part}", flush=True)
        import_module(f"bench.{part}").main()
