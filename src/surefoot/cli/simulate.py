from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Controller, Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries

Seed = Annotated[int, Parameter(help="The same seed gives the same run.")]


def simulate(
    scenario: Annotated[str, Parameter(help="A built-in name, such as crossing, or a YAML file.")],
    /,
    *,
    seed: Seed = 0,
    strategy: Annotated[
        str, Parameter(help="Who sets the limits: measured, or for comparison label, slow or none.")
    ] = "measured",
    slow_speed: Annotated[float | None, Parameter(help="The one speed of the slow strategy, in m/s.")] = None,
    controller: Controller = None,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Walk a simulated humanoid through a scenario, and write its log and report."""
    return run(
        commands.simulate,
        locals(),
        summaries.run_summary.show_run,
        title=f"Simulating {scenario} (the first run compiles for a minute)",
    )
