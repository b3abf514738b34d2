from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.cli.bring_up._options import Robot, Simulated, Site
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.report import summaries


def admit(
    *,
    robot: Robot = "porter",
    site: Site = None,
    store: Annotated[
        Path | None, Parameter(help="The evidence store: evidence.sqlite, unless the site is built in.")
    ] = None,
    admitted: Annotated[str | None, Parameter(help="Judge this admitted set instead of a store.")] = None,
    simulated: Simulated = False,
    zone: Annotated[str | None, Parameter(help="Ask about one zone.")] = None,
    ground: Annotated[GroundClass | None, Parameter(help="Ask about one ground.")] = None,
    condition: Annotated[Condition | None, Parameter(help="Ask about one condition.")] = None,
    payload_class: Annotated[PayloadClass | None, Parameter(help="Ask about one class of load.")] = None,
    mass: Annotated[float, Parameter(help="Of that load, in kg.")] = 0.0,
    offset: Annotated[float, Parameter(help="Of its centre of mass from the pelvis, in m.")] = 0.0,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """What a robot is admitted to do at a site, and what is missing for the rest."""
    return run(commands.admit, locals(), summaries.admit_summary.show_admission)
