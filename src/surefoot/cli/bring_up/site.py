from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from surefoot import commands
from surefoot.cli._output import Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import FallProtection, GroundClass
from surefoot.report import summaries

site = App(name="site", help="Describe the place where your robot walks.")
SiteFile = Annotated[str, Parameter(help="The site's description.")]
Indoor = Annotated[bool, Parameter(help="No weather reaches it.")]
Closed = Annotated[bool, Parameter(help="Nobody can enter it while the robot is on.")]
Staff = Annotated[bool, Parameter(help="Only trained staff enter it, and they stay on their feet.")]
Protection = Annotated[FallProtection | None, Parameter(help="What stands in for fall trials there.")]
Keys = Annotated[
    tuple[str, ...],
    Parameter(
        "--key", help="A signer's public key, or a key file, which is made if missing. May be repeated."
    ),
]
Inspectors = Annotated[
    tuple[str, ...], Parameter("--inspector", help="Like --key, for someone who may sign an inspection.")
]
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
    keys: Keys = (),
    inspectors: Inspectors = (),
    stopping_budget: Budget = 0.8,
    stopping_time: StoppingTime = 1.5,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    force: Force = False,
    json: Json = False,
) -> int:
    """Draft a site of one zone."""
    return run(commands.site_init, locals(), summaries.site_summary.show_site)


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
    keys: Keys = (),
    inspectors: Inspectors = (),
    stopping_budget: Budget = 0.8,
    stopping_time: StoppingTime = 1.5,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    force: Force = False,
    json: Json = False,
) -> int:
    """Draft a site from a Nav2 map and its masks, and draw a picture to review."""
    return run(commands.site_import, locals(), summaries.site_summary.show_import)


@site.command
def draw(site: SiteFile, /, *, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """Draw a site's zones, map and start."""
    return run(commands.site_draw, locals(), lambda drawn: summaries.terminal.show_line(str(drawn.picture)))


@site.command
def inspect(
    site: SiteFile,
    /,
    *,
    found: Annotated[str, Parameter(help="The worst that you found: dry, wet or frozen.")],
    temperature: Annotated[float, Parameter(help="Of the surface at its coldest spot, as measured, in °C.")],
    key: Annotated[Path, Parameter(help="Your private key. The site lists it under 'inspectors'.")],
    zones: Annotated[
        tuple[str, ...], Parameter("--zone", help="ZONE or ZONE/SUBZONE. May be repeated.")
    ] = (),
    everywhere: Annotated[bool, Parameter(help="You inspected every zone and sub-zone.")] = False,
    note: Annotated[str, Parameter(help="Signed with the rest.")] = "",
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Sign an inspection of the ground, which stands in for a robot's surface sensor for 4 hours."""
    return run(commands.site_inspect, locals(), summaries.site_summary.show_inspection)
