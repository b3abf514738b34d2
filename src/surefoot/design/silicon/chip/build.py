"""The tools that make the chip, in their order: OpenRAM, qflow, qrouter, KLayout, Magic, OpenSTA and Icarus."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.design.silicon import tools
from surefoot.design.silicon.chip import floorplan
from surefoot.design.silicon.chip.floorplan import TOP
from surefoot.design.silicon.chip.macro import MACRO, fetch_macro
from surefoot.design.silicon.chip.stubs import with_stubs
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.simulation import play
from surefoot.design.silicon.sources import filled
from surefoot.design.silicon.synthesis import worst_slack_s

TECHNOLOGY = "osu035"
"""Its process is that of OpenRAM's `scn4m_subm`."""
PROGRAMS = ("qflow", "yosys", "graywolf", "qrouter", "magic", "sta", "iverilog", "vvp")
KEPT = (f"{TOP}.gds", f"{TOP}.png", f"{MACRO}.v")
_CELLS = tools.library_of(TECHNOLOGY)
_LOGIC = f"{TOP}_logic"
_OUTSIDE_PINS = re.compile(r"(clk|rst|command|channel|bin|ready|count|count_valid)(\[\d+\])?")


@dataclass(frozen=True, slots=True)
class ChipOptions:
    openram_python: Path
    cell_masks: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Chip:
    die_area_m2: float
    failed_routes: int
    design_rule_errors: int
    macro_rule_errors: int
    """Those of `design_rule_errors` that the macro has by itself."""
    slack_s: float
    """The worst setup slack at the design's clock."""
    mismatches: int
    """Of the vectors' reads, on the routed cells and OpenRAM's model of the macro."""
    outline_cells: tuple[str, ...]
    """The standard cells that have no masks in the GDS."""


def build_chip(
    folder: Path,
    design: Design,
    expected: Sequence[int],
    options: ChipOptions,
    announce: Callable[[str], None],
) -> Chip:
    """`folder` already holds the block's Verilog, its testbench and its vectors."""
    from surefoot.design.silicon.chip import masks

    def write(name: str, **values: object) -> None:
        (folder / name).write_text(filled(name, design, **values), encoding="utf-8")

    announce("gds: the macro, which takes minutes the first time")
    fetch_macro(design, options.openram_python, folder)
    announce("gds: placing and routing")
    macro_lef, stubs = with_stubs((folder / f"{MACRO}.lef").read_text(encoding="utf-8"))
    (folder / f"{MACRO}.lef").write_text(macro_lef, encoding="utf-8")
    placed = floorplan.with_macro(_place_logic(folder, design), macro_lef, design)
    (folder / "placed.def").write_text(placed, encoding="utf-8")
    write("qrouter.cfg", cells=_CELLS.with_suffix(".lef"))
    routing = tools.run(["qrouter", "-nog", "-s", "qrouter.cfg"], folder, "qrouter.log")
    failures = re.findall(r"^Final: (?:No failed routes|Failed net routes: (\d+))", routing, re.MULTILINE)
    if not failures:
        raise tools.ToolError("qrouter did not finish; see qrouter.log")
    (folder / "placed.def").unlink()
    routed = (folder / f"{TOP}.def").read_text(encoding="utf-8")

    announce("gds: masks and design rules")
    outlines = masks.write_gds(folder, _CELLS.with_suffix(".lef"), stubs, options.cell_masks)
    masks.draw(folder / f"{TOP}.gds", folder / f"{TOP}.png")
    write("drc.tcl")
    errors = _rule_errors(folder)

    announce("gds: timing and vectors")
    verilog, loads_pf = floorplan.netlist(routed, design)
    (folder / "netlist_chip.v").write_text(verilog, encoding="utf-8")
    write("timing_chip.tcl", cells=_CELLS, loads_pf=loads_pf)
    return Chip(
        die_area_m2=floorplan.die_area_m2(routed),
        failed_routes=int(failures[-1] or 0),
        design_rule_errors=errors[TOP],
        macro_rule_errors=errors[MACRO],
        slack_s=worst_slack_s(folder, "chip"),
        mismatches=_mismatches(folder, expected),
        outline_cells=outlines,
    )


def _place_logic(folder: Path, design: Design) -> str:
    """The DEF of the logic alone, with the chip's own pins on its left edge."""
    project = folder / "chip"
    (project / "source").mkdir(parents=True)
    source = filled(f"{_LOGIC}.v", design) + (folder / "histogram_sram_logic.v").read_text(encoding="utf-8")
    (project / "source" / f"{_LOGIC}.v").write_text(source, encoding="utf-8")
    tools.run(["qflow", "-T", TECHNOLOGY, "synthesize", _LOGIC], project, folder / "qflow_chip.log")
    gates = (project / f"{_LOGIC}.blif").read_text(encoding="utf-8")
    ports = " ".join(re.findall(r"^\.(?:in|out)puts (.*)", gates, re.MULTILINE)).split()
    pads = "".join(f"twpin_{port} nonfixed\n" for port in ports if _OUTSIDE_PINS.fullmatch(port))
    (project / f"{_LOGIC}.cel2").write_text(
        f"padgroup outside permute\n{pads}restrict side L\n", encoding="utf-8"
    )
    tools.run(["qflow", "-T", TECHNOLOGY, "place", _LOGIC], project, folder / "qflow_chip.log")
    return (project / f"{_LOGIC}.def").read_text(encoding="utf-8")


def _rule_errors(folder: Path) -> dict[str, int]:
    """Magic's count for the macro alone, and for the whole chip."""
    shutil.copyfile(_CELLS.with_name("SCN4M_SUBM.20.tech"), folder / "process.tech")
    output = tools.run(["magic", "-dnull", "-noconsole", "-T", "process", "drc.tcl"], folder, "magic.log")
    if "\nchecked" not in output:
        raise tools.ToolError("Magic did not finish; see magic.log")
    return {
        cell: sum(map(int, re.findall(rf"^errors {cell} (\d+)", output, re.MULTILINE)))
        for cell in (MACRO, TOP)
    }


def _mismatches(folder: Path, expected: Sequence[int]) -> int:
    # The model's delays are in ticks of the testbench, whose clock has a period of three.
    model = (folder / f"{MACRO}.v").read_text(encoding="utf-8")
    model = model.replace("DELAY = 3", "DELAY = 1").replace("VERBOSE = 1", "VERBOSE = 0")
    (folder / f"{MACRO}.v").write_text(model, encoding="utf-8")
    sources = [f"-DBLOCK={TOP}", str(_CELLS.with_suffix(".v")), "testbench.v", "netlist_chip.v", f"{MACRO}.v"]
    tools.run(["iverilog", "-o", "chip.vvp", *sources], folder, "icarus_chip.log")
    wrong, _, _ = play(["vvp", "-n", "chip.vvp"], folder, "icarus_chip.log", expected)
    return len(wrong)
