"""`surefoot silicon`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def silicon(
    design: Annotated[
        Path | None, Parameter(help="A YAML design. Without one, the reference design.")
    ] = None,
    /,
    *,
    skip: Annotated[
        tuple[str, ...],
        Parameter(
            help="Steps to leave out: icarus, verilator, synthesis, timing, layout.", consume_multiple=True
        ),
    ] = (),
    seed: Annotated[int, Parameter(help="For the photons and the test vectors.")] = 0,
    gds: Annotated[
        bool, Parameter(help="Also route the SRAM version with an OpenRAM macro, and write a GDS.")
    ] = False,
    openram: Annotated[Path, Parameter(help="The Python that has OpenRAM.")] = Path(
        ".venv-openram/bin/python"
    ),
    cell_masks: Annotated[
        Path | None, Parameter(help="A GDS of the OSU 0.35 µm cells. Without it they are outlines.")
    ] = None,
    out: Out = DEFAULT_OUT / "silicon",
    json: Json = False,
) -> int:
    """Write the LiDAR's histogram block as Verilog, and simulate, synthesise, time and lay it out."""
    return run(
        commands.silicon,
        locals(),
        summaries.silicon_summary.summarise_silicon,
        title="Building the histogram block",
        notes_to="announce",
    )
