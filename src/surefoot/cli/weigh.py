from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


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
    return run(
        commands.weigh,
        locals(),
        lambda done: summaries.weigh_summary.show_weighing(
            done.identity, done.motion, done.gravity_mps2, done.report, done.includes_hand
        ),
    )
