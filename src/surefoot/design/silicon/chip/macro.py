"""The SRAM macro, from OpenRAM. It takes minutes, so each one is kept."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from surefoot.core.files.digest import SHORT, digest
from surefoot.design.silicon import tools
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.sources import filled

MACRO = "sram_macro"
VIEWS = tuple(f"{MACRO}.{suffix}" for suffix in ("gds", "lef", "v", "lib"))
LOG = "openram.log"
INSTALL = "python3 -m venv .venv-openram && .venv-openram/bin/pip install openram 'numpy<2'"
"""OpenRAM fails under NumPy 2.4, which is why it has a Python of its own."""
_COMPILE = """
import importlib.util, runpy, sys
folder = importlib.util.find_spec("openram").submodule_search_locations[0]
sys.path.insert(0, folder)
runpy.run_path(folder + "/sram_compiler.py", run_name="__main__")
"""


def kept_macro(design: Design) -> Path:
    """The folder in which this design's macro is kept, once it has been made."""
    return user_cache_path("surefoot") / "macros" / digest(filled("openram_config.py", design))[:SHORT]


def fetch_macro(design: Design, python: Path, folder: Path) -> None:
    """Put the macro's `VIEWS` into `folder`. `python` has OpenRAM, and runs only if the macro is not kept."""
    kept = kept_macro(design)
    if not kept.is_dir():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=kept.parent) as scratch:
            draft = Path(scratch) / "macro"
            draft.mkdir()
            (draft / "config.py").write_text(filled("openram_config.py", design), encoding="utf-8")
            tools.run([str(python.absolute()), "-c", _COMPILE, "config.py"], draft, folder / LOG)
            next(draft.glob("*.lib")).rename(draft / f"{MACRO}.lib")
            draft.rename(kept)
    for name in VIEWS:
        shutil.copyfile(kept / name, folder / name)
