"""`surefoot silicon`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.core.files.outputs import DEFAULT_OUT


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
    out: Out = DEFAULT_OUT / "silicon",
    json: Json = False,
) -> int:
    """Write the LiDAR's histogram block as Verilog, and simulate, synthesise, time and lay it out."""
    from surefoot.commands import _silicon
    from surefoot.report.summaries.silicon_summary import summarise_silicon
    from surefoot.report.summaries.terminal import progress

    with progress("Building the histogram block") as update:
        result = _silicon.silicon(
            design, out=out, skip=skip, seed=seed, announce=lambda step: update(0, step)
        )
    return finish(result, json, summarise_silicon)
