"""Place and route of the SRAM version's logic with qflow. The macro itself has no layout here."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from surefoot.design.silicon import tools
from surefoot.design.silicon.protocol import Architecture

PROGRAMS = ("qflow", "yosys", "graywolf", "qrouter", "magic", "netgen-lvs")
LOG = "qflow.log"
ROUTED = f"{Architecture.SRAM.logic}.def"


@dataclass(frozen=True, slots=True)
class Layout:
    """What a stage that was not reached would have found is None."""

    reached: str
    """The last stage that gave a result."""
    die_area_m2: float | None
    failed_routes: int | None
    max_clock_hz: float | None
    """From register to register, with the routed wires' delays."""
    design_rule_errors: int | None
    matches_netlist: bool | None


def lay_out(folder: Path) -> Layout:
    top, project = Architecture.SRAM.logic, folder / "layout"
    (project / "source").mkdir(parents=True)
    shutil.copyfile(folder / f"{top}.v", project / "source" / f"{top}.v")

    def stage(*names: str) -> str:
        # qflow also stops for a design rule error, which is a result here.
        return tools.run(["qflow", "-T", tools.TECHNOLOGY, *names, top], project, f"../{LOG}", check=False)

    stage("synthesize", "place")
    placed = project / ROUTED
    if not placed.is_file():
        raise tools.ToolError(f"qflow placed nothing; see {LOG}")
    reached, area_m2 = "placement", _die_area_m2(placed.read_text(encoding="utf-8"))
    clock_hz = rule_errors = matches = None

    routing = re.search(
        r"^Final: (?:No failed routes|Failed net routes: (\d+))", stage("route"), re.MULTILINE
    )
    failed = None if routing is None else int(routing[1] or 0)
    if routing:
        reached = "routing"
        shutil.copyfile(placed, folder / ROUTED)
    if failed == 0:
        if timing := re.search(r"maximum clock frequency \(zero margin\) = ([\d.]+) MHz", stage("backanno")):
            reached, clock_hz = "timing", float(timing[1]) * 1e6
        if rules := re.search(r"^drc = (\d+)", stage("migrate", "drc"), re.MULTILINE):
            reached, rule_errors = "design rule check", int(rules[1])
        if comparison := re.search(r"^Total errors = (\d+)", stage("lvs"), re.MULTILINE):
            reached, matches = "layout against netlist", comparison[1] == "0"
    return Layout(reached, area_m2, failed, clock_hz, rule_errors, matches)


def _die_area_m2(text: str) -> float | None:
    units = re.search(r"UNITS DISTANCE MICRONS (\d+)", text)
    corners = re.search(r"DIEAREA \( (\S+) (\S+) \) \( (\S+) (\S+) \)", text)
    if units is None or corners is None:
        return None
    left, bottom, right, top = (float(number) * 1e-6 / int(units[1]) for number in corners.groups())
    return (right - left) * (top - bottom)
