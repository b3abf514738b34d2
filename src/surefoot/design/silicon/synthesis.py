"""Synthesis with Yosys and timing with OpenSTA."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from surefoot.core.quantity import Origin
from surefoot.design.silicon import tools
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.protocol import Architecture


@dataclass(frozen=True, slots=True)
class Synthesis:
    architecture: Architecture
    cells: int
    """Standard cells, flip-flops among them. The macro is not one."""
    flip_flops: int
    cell_area_m2: float
    macro_area_m2: float | None
    macro_area_origin: Origin | None
    widest_read_mux: int
    """In inputs."""
    slack_s: float | None = None
    """The worst setup slack; None unless it was timed."""


def synthesise(folder: Path, design: Design, architecture: Architecture) -> Synthesis:
    shutil.copyfile(tools.library_of(tools.TECHNOLOGY), folder / "cells.lib")
    log = f"yosys_{architecture}.log"
    output = tools.run(["yosys", "-s", f"synthesis_{architecture}.ys"], folder, log)
    counts = {name: int(n) for name, n in re.findall(r"^ +([A-Z]\w*|\$\w+) +(\d+)$", output, re.MULTILINE)}
    area = re.search(r"Chip area for module .*: ([\d.]+)", output)
    if area is None or not counts or any(name.startswith("$") for name in counts):
        raise tools.ToolError(f"yosys did not map every cell to the library; see {log}")
    words = json.loads((folder / f"words_{architecture}.json").read_text(encoding="utf-8"))
    macro_area_m2 = design.memory.stated_area_m2 if architecture is Architecture.SRAM else None
    return Synthesis(
        architecture,
        cells=sum(counts.values()),
        flip_flops=sum(count for name, count in counts.items() if name.startswith("DFF")),
        cell_area_m2=float(area[1]) * 1e-12,
        macro_area_m2=macro_area_m2,
        macro_area_origin=None if macro_area_m2 is None else Origin.STATED,
        widest_read_mux=max(map(_mux_inputs, words["modules"][architecture.logic]["cells"].values())),
    )


def worst_slack_s(folder: Path, architecture: str) -> float:
    log = f"opensta_{architecture}.log"
    output = tools.run(["sta", "-no_splash", "-exit", f"timing_{architecture}.tcl"], folder, log)
    slack = re.search(r"^worst slack (?:max )?(-?[\d.]+)", output, re.MULTILINE)
    # OpenSTA carries on after an error, and would time whatever was left.
    if slack is None or re.search(r"^Error|unconstrained|black box", output, re.MULTILINE):
        raise tools.ToolError(f"OpenSTA did not time the whole design; see {log}")
    return float(slack[1]) * 1e-9


def _mux_inputs(cell: dict[str, Any]) -> int:
    """Of a cell of the netlist as it was before words were split into gates."""
    size = {"$mem_v2": "SIZE", "$pmux": "S_WIDTH"}.get(cell["type"])
    return int(cell["parameters"][size], 2) if size else 2 * (cell["type"] == "$mux")


def saving(before: float, after: float) -> float:
    """The share of `before` that is gone."""
    return 1.0 - after / before
