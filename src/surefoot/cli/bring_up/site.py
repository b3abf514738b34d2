from typing import Annotated, Literal

from cyclopts import Parameter

from surefoot.cli._output import Gravity, Json, Out, finish
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import FallProtection, GroundClass


def site(
    action: Annotated[Literal["init"], Parameter(help="init writes a site of one zone.")],
    name: Annotated[str, Parameter(help="Evidence is tied to it.")],
    /,
    *,
    ground: GroundClass = GroundClass.PAVED,
    size: Annotated[tuple[float, float], Parameter(help="The zone's length and width, in m.")] = (10.0, 6.0),
    indoor: Annotated[bool, Parameter(help="No weather reaches it.")] = False,
    closed_to_people: Annotated[bool, Parameter(help="Nobody can enter it while the robot is on.")] = False,
    enclosed: Annotated[bool, Parameter(help="Walls or barriers keep the robot inside it.")] = False,
    fall_protection: Annotated[
        FallProtection | None, Parameter(help="What stands in for fall trials there.")
    ] = None,
    key: Annotated[
        tuple[str, ...],
        Parameter(help="A signer's public key, or a key file, which is made if missing. May be repeated."),
    ] = (),
    stopping_budget: Annotated[float, Parameter(help="The longest stop, in m.")] = 0.8,
    stopping_time: Annotated[float, Parameter(help="The longest stop, in s.")] = 1.5,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    force: Annotated[bool, Parameter(help="Replace a description that is already there.")] = False,
    json: Json = False,
) -> int:
    """Describe the place where your robot walks."""
    from surefoot.commands.bring_up._site_init import site_init
    from surefoot.report.summaries.bring_up_summary import show_site

    result = site_init(
        name,
        ground=ground,
        size=size,
        indoor=indoor,
        closed_to_people=closed_to_people,
        enclosed=enclosed,
        fall_protection=fall_protection,
        keys=key,
        stopping_budget=stopping_budget,
        stopping_time=stopping_time,
        gravity=gravity,
        out=out,
        force=force,
    )
    return finish(result, json, show_site)
