"""`surefoot silicon`: write the LiDAR's histogram block, and take it as far as the tools here allow."""

import shutil
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.extras import require_extra
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.design.silicon.chip import build, macro
from surefoot.design.silicon.design import Design, load_design
from surefoot.design.silicon.flow import STEPS, Flow
from surefoot.design.silicon.result import Silicon, Verdict, build_faults
from surefoot.design.silicon.simulation import same_ticks
from surefoot.design.silicon.sources import make_sources
from surefoot.design.silicon.tools import Status
from surefoot.report.pages.page import write_page
from surefoot.report.pages.silicon_page import silicon_page
from surefoot.sim.devices.lidar.accuracy import study

_FRAMES = 100
_KEPT = ("*.log", "netlist_*.v", "*.def", *build.KEPT)
OPENRAM_PYTHON = ".venv-openram/bin/python"


def silicon(
    design: str | PathLike[str] | None = None,
    *,
    out: str | PathLike[str] = DEFAULT_OUT / "silicon",
    skip: Collection[str] = (),
    seed: int = 0,
    gds: bool = False,
    openram: str | PathLike[str] = OPENRAM_PYTHON,
    cell_masks: str | PathLike[str] | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Silicon:
    """`design` is a YAML file, or None for the reference design. `announce` is told each step's name.

    `gds` also lays the SRAM version out with a macro. `openram` is a Python that has OpenRAM, and `cell_masks` a GDS
    of the standard cells.
    """
    if unknown := [step for step in skip if step not in STEPS]:
        raise InputError(
            f"there is no step called '{unknown[0]}'", suggest(unknown[0], STEPS), place="--skip"
        )
    if seed < 0:
        raise InputError(f"the seed {seed} is negative", "Give 0 or more.", place="--seed")
    chosen = load_design(None if design is None else Path(design))
    folder = Path(out)
    if cell_masks is not None and not gds:
        raise InputError("only a GDS holds masks", "Add --gds.", place="--cell-masks")
    chip = (
        _chip_options(chosen, Path(openram), None if cell_masks is None else Path(cell_masks))
        if gds
        else None
    )

    announce("verilog")
    sources = make_sources(chosen, seed)
    files = [write_text(folder / name, text) for name, text in sources.files.items()]
    with TemporaryDirectory(prefix="surefoot-") as scratch:
        flow = Flow(Path(scratch), skip, announce)
        flow.run(chosen, sources, chip)
        made = sorted(path for pattern in _KEPT for path in Path(scratch).glob(pattern))
        files += [Path(shutil.copyfile(path, folder / path.name)) for path in made]

    announce("ranging")
    result = Silicon(
        verdict=_verdict(flow),
        design=chosen,
        assumed=chosen.assumed,
        seed=seed,
        counters=chosen.counters,
        counters_per_word=chosen.lanes,
        words=chosen.words,
        vectors=sources.cases,
        steps=tuple(flow.steps),
        simulations=tuple(flow.simulations),
        same_ticks=same_ticks(flow.simulations),
        synthesis=tuple(flow.syntheses),
        layout=flow.layout,
        chip=flow.chip,
        ranging=study(chosen.receiver, _FRAMES, np.random.default_rng(seed)),
        files=tuple(files),
        report=folder / "silicon.html",
    )
    write_page(
        silicon_page(result, "reference design" if design is None else Path(design).name), result.report
    )
    return result


def _chip_options(design: Design, openram: Path, cell_masks: Path | None) -> build.ChipOptions:
    """Whatever is missing is named now, and not after minutes of work."""
    require_extra(["klayout"], "silicon", "--gds")
    from surefoot.design.silicon.chip.masks import check_masks

    if cell_masks:
        check_masks(cell_masks)
    if not (macro.kept_macro(design).is_dir() or openram.is_file()):
        remedy = f"Install OpenRAM, or name the Python that has it: {macro.INSTALL}"
        raise InputError(f"there is no Python at {openram}", remedy, place="--openram")
    return build.ChipOptions(openram, cell_masks and cell_masks.absolute())


def _verdict(flow: Flow) -> Verdict:
    if any(run.mismatches for run in flow.simulations) or same_ticks(flow.simulations) is False:
        return Verdict.FAIL
    if build_faults(flow.syntheses, flow.layout, flow.chip):
        return Verdict.FAIL
    broke = any(step.status is Status.FAILED for step in flow.steps)
    return Verdict.PASS if flow.simulations and not broke else Verdict.UNVERIFIED
