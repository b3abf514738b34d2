from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def check(
    log: Annotated[Path, Parameter(help="A table, an MCAP file, a ROS bag or its folder.")],
    /,
    *,
    map: Annotated[str | None, Parameter(help="A YAML file that says what the log's fields mean.")] = None,
    robot: Annotated[str | None, Parameter(help="A built-in name, a description, a URDF or an MJCF.")] = None,
    mass: Annotated[float | None, Parameter(help="What the robot weighs as the log begins, in kg.")] = None,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Say whether a log can be trusted, and for which commands."""
    return run(
        commands.check,
        locals(),
        lambda r: summaries.check_summary.show_check(
            r.verdict, r.streams, r.problems, r.checks, r.commands, r.gravity_mps2, r.map
        ),
    )
