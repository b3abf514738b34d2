import signal
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT


def live(
    action: Annotated[
        Literal["run", "messages"], Parameter(help="messages writes the surefoot_msgs package under --out.")
    ] = "run",
    /,
    *,
    robot: Annotated[str | None, Parameter(help="A built-in name or a description. Required to run.")] = None,
    site: Annotated[str | None, Parameter(help="A built-in name or a file. By default, the robot's.")] = None,
    map: Annotated[str | None, Parameter(help="Which topic holds what: a YAML file, or unitree-g1.")] = None,
    admitted: Annotated[str | None, Parameter(help="The admitted set. Service needs one to move.")] = None,
    policy: Annotated[Path | None, Parameter(help="A file of thresholds.")] = None,
    mode: Annotated[str, Parameter(help="service, commissioning or shadow.")] = "service",
    state: Annotated[
        Path | None,
        Parameter(help="Where what it learns is kept. By default, under ~/.local/state/surefoot."),
    ] = None,
    new_walk: Annotated[
        str | None,
        Parameter(help="End the saved walk and forget its slips. Give the reason, which is logged."),
    ] = None,
    sim_time: Annotated[bool, Parameter(help="Take the time from /clock. Never on a real robot.")] = False,
    duration: Annotated[float | None, Parameter(help="In seconds. By default, until Ctrl-C.")] = None,
    domain: Annotated[int | None, Parameter(help="By default ROS_DOMAIN_ID, else 0.")] = None,
    interface: Annotated[
        str, Parameter(help="The robot's network interface, by name or address.")
    ] = "127.0.0.1",
    peer: Annotated[tuple[str, ...], Parameter(help="A computer to discover by unicast. May repeat.")] = (),
    multicast: Annotated[bool, Parameter(help="Discover by multicast on that interface.")] = False,
    dds_config: Annotated[Path | None, Parameter(help="A Cyclone DDS file, in place of those three.")] = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Run the guard on ROS 2 topics: sensors and a command in, the filtered command and the limits out."""
    from surefoot.commands import _live
    from surefoot.report.blocks import printable
    from surefoot.report.summaries.live_summary import show_live
    from surefoot.report.summaries.terminal import show_line

    if action == "messages":
        return finish(_live.live_messages(out=out), json, lambda made: show_line(str(made.package)))
    if robot is None:
        raise InputError("no robot is given", "Give its description, or a built-in name.", place="--robot")
    signals: list[int] = []
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {each: signal.signal(each, lambda number, _: signals.append(number)) for each in endings}
    try:
        result = _live.live(
            robot,
            site,
            map=map,
            admitted=admitted,
            policy=policy,
            mode=mode,
            state=state,
            new_walk=new_walk,
            sim_time=sim_time,
            duration=duration,
            domain=domain,
            interface=interface,
            peers=peer,
            multicast=multicast,
            dds_config=dds_config,
            out=out,
            ended=lambda: bool(signals),
            say=lambda news: print(printable(news), file=sys.stderr, flush=True),
        )
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
    return finish(result, json, show_live)
