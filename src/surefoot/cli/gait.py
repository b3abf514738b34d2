"""`surefoot gait`."""

from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def gait(
    robot: Annotated[str, Parameter(help="A built-in name, a description, or a URDF or MJCF.")] = "greeter",
    *,
    controller: Annotated[
        str | None,
        Parameter(help="In place of the reference controller: a policy's YAML file, or module:factory."),
    ] = None,
    only: Annotated[
        tuple[str, ...],
        Parameter(
            help="Parts: bake, shove, walk, run, bound, rise, map. By default, all but map.",
            consume_multiple=True,
        ),
    ] = (),
    gravity: Gravity = None,
    speed: Annotated[float | None, Parameter(help="To bake, walk, run and bound at, in m/s.")] = None,
    speeds: Annotated[tuple[float, ...], Parameter(help="Of the map, in m/s.", consume_multiple=True)] = (),
    step_times: Annotated[tuple[float, ...], Parameter(help="Of the map, in s.", consume_multiple=True)] = (),
    starts: Annotated[int, Parameter(help="How many perturbed starts each figure takes.")] = 5,
    seed: Annotated[int, Parameter(help="Of the first start.")] = 0,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Bake a robot's loops, and simulate how it takes a shove, walks, runs, bounds and gets up."""
    return run(commands.gait, locals(), summaries.gait_summary.show_gaits, title="Simulating gaits")
