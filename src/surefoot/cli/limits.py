from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Gravity, Json, finish
from surefoot.cli.bring_up._options import Simulated
from surefoot.core.stated_case import StatedCase


def limits(
    *,
    case: Annotated[StatedCase | None, Parameter(name="*")] = None,
    robot: Annotated[str, Parameter(help="A built-in name, a description, or a URDF or MJCF.")] = "porter",
    site: Annotated[
        str | None, Parameter(help="A built-in name or a file. The robot's own by default.")
    ] = None,
    admitted: Annotated[str | None, Parameter(help="The admitted set. A built-in site has its own.")] = None,
    policy: Annotated[Path | None, Parameter(help="A policy file.")] = None,
    simulated: Simulated = False,
    gravity: Gravity = None,
    json: Json = False,
) -> int:
    """The limits for a stated ground, weather and load, and which bound binds."""
    from surefoot.commands._limits import limits as work_out
    from surefoot.report.summaries.limits_summary import show_limits

    result = work_out(
        case, robot=robot, site=site, admitted=admitted, policy=policy, simulated=simulated, gravity=gravity
    )
    return finish(result, json, show_limits)
