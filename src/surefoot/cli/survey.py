from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import End, Gravity, Json, Out, Start, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries

if TYPE_CHECKING:
    from surefoot.commands._survey import Survey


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
    return run(commands.survey, locals(), _summarise, f"Surveying {log.name}")


def _summarise(found: "Survey") -> None:
    from surefoot.logs.mapping.problems import is_whole

    summaries.survey_summary.show_survey(
        found.steps,
        found.traction,
        found.gravity_mps2,
        found.weight_n,
        found.report,
        found.failure,
        is_whole(found.problems),
        found.zero_s,
    )
