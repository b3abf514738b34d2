from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import End, Gravity, Json, Out, Start, finish
from surefoot.core.files.outputs import DEFAULT_OUT


def survey(
    log: Annotated[Path, Parameter(help="A table, bag or MCAP file of a walk, or a folder of segments.")],
    /,
    *,
    robot: Annotated[str | None, Parameter(help="A built-in name, a description, or a URDF or MJCF.")] = None,
    mass: Annotated[float | None, Parameter(help="In kg. Without it or --robot, the forces give it.")] = None,
    map: Annotated[
        str | None, Parameter(help="Says what the log's fields mean: a YAML file or a built-in name.")
    ] = None,
    gravity: Gravity = None,
    policy: Annotated[Path | None, Parameter(help="A YAML file of thresholds.")] = None,
    start: Start = None,
    end: End = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Find the steps in a log, and the ground and grip under each."""
    from surefoot.commands import _survey
    from surefoot.logs.mapping.problems import is_whole
    from surefoot.report.summaries.survey_summary import show_survey
    from surefoot.report.summaries.terminal import warn

    def summarise(found: _survey.Survey) -> None:
        show_survey(
            found.steps,
            found.traction,
            found.gravity_mps2,
            found.weight_n,
            found.report,
            found.failure,
            is_whole(found.problems),
            found.zero_s,
        )

    result = _survey.survey(
        log, robot=robot, mass=mass, map=map, gravity=gravity, policy=policy, start=start, end=end, out=out
    )
    for problem in result.problems:
        warn(problem.message)
    return finish(result, json, summarise)
