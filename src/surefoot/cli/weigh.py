from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Gravity, Json, Out, finish
from surefoot.core.files.outputs import DEFAULT_OUT


def weigh(
    log: Annotated[Path, Parameter(help="Still poses, a moving log, or a run that Surefoot wrote.")],
    /,
    *,
    empty: Annotated[Path | None, Parameter(help="A log of the same poses with nothing held.")] = None,
    robot: Annotated[
        str | None,
        Parameter(help="A built-in name, a description, or a URDF or MJCF. Joint torques need it."),
    ] = None,
    map: Annotated[str | None, Parameter(help="A YAML file that says what the log's fields mean.")] = None,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Identify what a hand is holding: its mass and centre of mass with their σ, and whether it moves."""
    from surefoot.commands import _weigh
    from surefoot.report.summaries.terminal import warn
    from surefoot.report.summaries.weigh_summary import show_weighing

    result = _weigh.weigh(log, empty=empty, robot=robot, map=map, gravity=gravity, out=out, warn=warn)
    return finish(
        result,
        json,
        lambda done: show_weighing(
            done.identity, done.motion, done.gravity_mps2, done.report, done.includes_hand
        ),
    )
