from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from surefoot.cli._output import Gravity, Json, Out, finish
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import FallProtection, GroundClass

site = App(name="site", help="Describe the place where your robot walks.")
SiteFile = Annotated[str, Parameter(help="The site's description.")]
Indoor = Annotated[bool, Parameter(help="No weather reaches it.")]
Closed = Annotated[bool, Parameter(help="Nobody can enter it while the robot is on.")]
Staff = Annotated[bool, Parameter(help="Only trained staff enter it, and they stay on their feet.")]
Protection = Annotated[FallProtection | None, Parameter(help="What stands in for fall trials there.")]
Keys = Annotated[
    tuple[str, ...],
    Parameter(help="A signer's public key, or a key file, which is made if missing. May be repeated."),
]
Inspectors = Annotated[tuple[str, ...], Parameter(help="Like --key, for someone who may sign an inspection.")]
Budget = Annotated[float, Parameter(help="The longest stop, in m.")]
StoppingTime = Annotated[float, Parameter(help="The longest stop, in s.")]
Force = Annotated[bool, Parameter(help="Replace a description that is already there.")]


@site.command
def init(
    name: Annotated[str, Parameter(help="Evidence is tied to it.")],
    /,
    *,
    ground: GroundClass = GroundClass.PAVED,
    size: Annotated[tuple[float, float], Parameter(help="The zone's length and width, in m.")] = (10.0, 6.0),
    indoor: Indoor = False,
    closed_to_people: Closed = False,
    trained_staff_only: Staff = False,
    enclosed: Annotated[bool, Parameter(help="Walls or barriers keep the robot inside it.")] = False,
    fall_protection: Protection = None,
    key: Keys = (),
    inspector: Inspectors = (),
    stopping_budget: Budget = 0.8,
    stopping_time: StoppingTime = 1.5,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    force: Force = False,
    json: Json = False,
) -> int:
    """Draft a site of one zone."""
    from surefoot.commands.bring_up._site_init import site_init
    from surefoot.report.summaries.site_summary import show_site

    result = site_init(
        name,
        ground=ground,
        size=size,
        indoor=indoor,
        closed_to_people=closed_to_people,
        trained_staff_only=trained_staff_only,
        enclosed=enclosed,
        fall_protection=fall_protection,
        keys=key,
        inspectors=inspector,
        stopping_budget=stopping_budget,
        stopping_time=stopping_time,
        gravity=gravity,
        out=out,
        force=force,
    )
    return finish(result, json, show_site)


@site.command(name="import")
def import_(
    map: Annotated[Path, Parameter(help="The YAML file of a Nav2 map.")],
    /,
    *,
    keepout: Annotated[Path | None, Parameter(help="The YAML file of a keep-out mask.")] = None,
    speed: Annotated[Path | None, Parameter(help="The YAML file of a speed mask.")] = None,
    zones: Annotated[
        Path | None, Parameter(help="GeoJSON, in metres. By default the map is one zone.")
    ] = None,
    name: Annotated[str | None, Parameter(help="Evidence is tied to it. By default, the map's.")] = None,
    start: Annotated[
        tuple[float, float, float] | None, Parameter(help="Where the robot starts: x, y and heading in rad.")
    ] = None,
    speed_type: Annotated[
        Literal["percent", "absolute"], Parameter(help="Type 1 or 2 of Nav2's speed filter.")
    ] = "percent",
    speed_base: Annotated[float | None, Parameter(help="The filter's base. 100 for percent.")] = None,
    speed_multiplier: Annotated[
        float | None, Parameter(help="The filter's multiplier. -1 for percent.")
    ] = None,
    full_speed: Annotated[float | None, Parameter(help="What 100% is, in m/s. By default 1.")] = None,
    ground: GroundClass = GroundClass.PAVED,
    indoor: Indoor = False,
    closed_to_people: Closed = False,
    trained_staff_only: Staff = False,
    fall_protection: Protection = None,
    key: Keys = (),
    inspector: Inspectors = (),
    stopping_budget: Budget = 0.8,
    stopping_time: StoppingTime = 1.5,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    force: Force = False,
    json: Json = False,
) -> int:
    """Draft a site from a Nav2 map and its masks, and draw a picture to review."""
    from surefoot.commands.bring_up._site_import import site_import
    from surefoot.report.summaries.site_summary import show_import
    from surefoot.report.summaries.terminal import warn

    result = site_import(
        map,
        keepout=keepout,
        speed=speed,
        zones=zones,
        name=name,
        start=start,
        speed_type=speed_type,
        speed_base=speed_base,
        speed_multiplier=speed_multiplier,
        full_speed=full_speed,
        ground=ground,
        indoor=indoor,
        closed_to_people=closed_to_people,
        trained_staff_only=trained_staff_only,
        fall_protection=fall_protection,
        keys=key,
        inspectors=inspector,
        stopping_budget=stopping_budget,
        stopping_time=stopping_time,
        gravity=gravity,
        out=out,
        force=force,
        warn=warn,
    )
    return finish(result, json, show_import)


@site.command
def draw(site: SiteFile, /, *, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """Draw a site's zones, map and start."""
    from surefoot.commands.bring_up._site_import import site_draw
    from surefoot.report.summaries.terminal import show_line

    return finish(site_draw(site, out=out), json, lambda drawn: show_line(str(drawn.picture)))


@site.command
def inspect(
    site: SiteFile,
    /,
    *,
    found: Annotated[str, Parameter(help="The worst that you found: dry, wet or frozen.")],
    temperature: Annotated[float, Parameter(help="Of the surface at its coldest spot, as measured, in °C.")],
    key: Annotated[Path, Parameter(help="Your private key. The site lists it under 'inspectors'.")],
    zone: Annotated[tuple[str, ...], Parameter(help="ZONE or ZONE/SUBZONE. May be repeated.")] = (),
    everywhere: Annotated[bool, Parameter(help="You inspected every zone and sub-zone.")] = False,
    note: Annotated[str, Parameter(help="Signed with the rest.")] = "",
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Sign an inspection of the ground, which stands in for a robot's surface sensor for 4 hours."""
    from surefoot.commands.bring_up._site_inspect import site_inspect
    from surefoot.report.summaries.site_summary import show_inspection

    result = site_inspect(
        site,
        found=found,
        temperature=temperature,
        key=key,
        zones=zone,
        everywhere=everywhere,
        note=note,
        out=out,
    )
    return finish(result, json, show_inspection)
