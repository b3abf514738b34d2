import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from surefoot.cli._output import Controller, Json, Out, finish
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT

live = App(
    name="live",
    help="Run the guard on ROS 2 topics: sensors and a command in, the filtered command and the limits out.",
)
Domain = Annotated[int | None, Parameter(help="By default ROS_DOMAIN_ID, else 0.")]
Interface = Annotated[str, Parameter(help="The robot's network interface, by name or address.")]
Peers = Annotated[tuple[str, ...], Parameter(help="A computer to discover by unicast. May repeat.")]
Multicast = Annotated[bool, Parameter(help="Discover by multicast on that interface.")]
DdsConfig = Annotated[Path | None, Parameter(help="A Cyclone DDS file, in place of those three.")]


@contextmanager
def _until_signalled() -> Iterator[Callable[[], bool]]:
    """Yields whether Ctrl-C, SIGTERM or SIGHUP has come."""
    signals: list[int] = []
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {each: signal.signal(each, lambda number, _: signals.append(number)) for each in endings}
    try:
        yield lambda: bool(signals)
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _say(news: str) -> None:
    from surefoot.report.blocks import printable

    print(printable(news), file=sys.stderr, flush=True)


@live.default
def run(
    action: Annotated[
        Literal["run", "messages"], Parameter(help="messages writes the surefoot_msgs package under --out.")
    ] = "run",
    /,
    *,
    robot: Annotated[str | None, Parameter(help="A built-in name or a description. Required to run.")] = None,
    site: Annotated[str | None, Parameter(help="A built-in name or a file. By default, the robot's.")] = None,
    map: Annotated[
        str | None, Parameter(help="Which topic holds what: files or built-in names, joined by +.")
    ] = None,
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
    simulated: Annotated[
        bool, Parameter(help="Count simulated evidence, and hear only the robot of `surefoot live robot`.")
    ] = False,
    page_port: Annotated[
        int, Parameter(help="The operator's page, on 127.0.0.1. By default, any free port.")
    ] = 0,
    duration: Annotated[float | None, Parameter(help="In seconds. By default, until Ctrl-C.")] = None,
    segment: Annotated[float, Parameter(help="The seconds in each segment of the log.")] = 120.0,
    disk: Annotated[
        float | None, Parameter(help="The GB that the logs in --out may take. By default, none is dropped.")
    ] = None,
    domain: Domain = None,
    interface: Interface = "127.0.0.1",
    peer: Peers = (),
    multicast: Multicast = False,
    dds_config: DdsConfig = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Run the guard on ROS 2 topics: sensors and a command in, the filtered command and the limits out."""
    from surefoot.commands import _live
    from surefoot.report.summaries.live_summary import show_live
    from surefoot.report.summaries.terminal import show_line

    if action == "messages":
        return finish(_live.live_messages(out=out), json, lambda made: show_line(str(made.package)))
    if robot is None:
        raise InputError("no robot is given", "Give its description, or a built-in name.", place="--robot")
    with _until_signalled() as ended:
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
            simulated=simulated,
            page_port=page_port,
            duration=duration,
            segment=segment,
            disk=disk,
            domain=domain,
            interface=interface,
            peers=peer,
            multicast=multicast,
            dds_config=dds_config,
            out=out,
            ended=ended,
            say=_say,
        )
    return finish(result, json, show_live)


@live.command
def doctor(
    *,
    robot: Annotated[str, Parameter(help="A description, a URDF or an MJCF. It is not changed.")],
    bag: Annotated[Path | None, Parameter(help="Read a bag of ROS 2, in place of the network.")] = None,
    duration: Annotated[float, Parameter(help="How long to listen, in seconds.")] = 10.0,
    force: Annotated[bool, Parameter(help="Replace the drafts that are already there.")] = False,
    domain: Domain = None,
    interface: Interface = "127.0.0.1",
    peer: Peers = (),
    multicast: Multicast = False,
    dds_config: DdsConfig = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Listen to a running stack, draft the map and the description's sensors, and say what is missing."""
    from surefoot.commands.live_tools._doctor import live_doctor
    from surefoot.report.summaries.live_summary import show_diagnosis

    result = live_doctor(
        robot,
        bag=bag,
        duration=duration,
        force=force,
        domain=domain,
        interface=interface,
        peers=peer,
        multicast=multicast,
        dds_config=dds_config,
        out=out,
        say=_say,
    )
    return finish(result, json, show_diagnosis)


@live.command
def act(
    action: Annotated[
        str, Parameter(help="confirm-position, at-start, inspection, reset-runaway or end-walk.")
    ],
    /,
    *,
    name: Annotated[str, Parameter(help="Yours. It goes into the log.")],
    reason: Annotated[str, Parameter(help="It goes into the log.")],
    page: Annotated[str | None, Parameter(help="The address that the node printed, with its token.")] = None,
    state: Annotated[Path | None, Parameter(help="The node's --state, if it was given one.")] = None,
    found: Annotated[str | None, Parameter(help="For an inspection: DRY, WET or FROZEN.")] = None,
    temperature: Annotated[
        float | None, Parameter(help="For an inspection: the coldest spot's, in °C.")
    ] = None,
    zone: Annotated[
        tuple[str, ...], Parameter(help="For an inspection: ZONE or ZONE/SUBZONE. May repeat.")
    ] = (),
    key: Annotated[Path | None, Parameter(help="For an inspection: the inspector's key file.")] = None,
    json: Json = False,
) -> int:
    """Do one of the operator's actions on a running node."""
    from surefoot.commands.live_tools._act import Acted, live_act
    from surefoot.report.summaries.terminal import show_line

    def show(done: Acted) -> None:
        fate = "is in the log" if done.recorded else "waits for the node's next tick"
        show_line(f"{done.action} {fate}. {done.note}")

    result = live_act(
        action,
        name=name,
        reason=reason,
        page=page,
        state=state,
        found=found,
        temperature=temperature,
        zones=zone,
        key=key,
    )
    return finish(result, json, show)


@live.command(name="robot")
def serve(
    scenario: Annotated[str, Parameter(help="A YAML file whose robot is a G1.")],
    /,
    *,
    controller: Controller = None,
    seed: int = 0,
    drive: Annotated[
        bool, Parameter(help="Ask for the scenario's route on /cmd_vel_raw, as a planner would.")
    ] = False,
    lockstep: Annotated[bool, Parameter(help="Wait on each tick for `surefoot live --sim-time`.")] = False,
    rate: Annotated[float, Parameter(help="Simulated seconds to a second, at most.")] = 1.0,
    duration: Annotated[
        float | None, Parameter(help="In simulated seconds. By default, until Ctrl-C.")
    ] = None,
    domain: Domain = None,
    json: Json = False,
) -> int:
    """Serve a simulated scenario on 127.0.0.1 as a stock G1: LowState, tf, its sensors and the walker's request."""
    from surefoot.commands.live_tools._robot import Served, live_robot
    from surefoot.report.summaries.terminal import show_line, show_verdict

    def show(run: Served) -> None:
        show_verdict(
            run.outcome or "ENDED",
            f"{run.reason} Simulated, on {run.commands:,} commands.",
        )
        for fault in (*run.violations, *run.trespasses):
            show_line(str(fault))

    with _until_signalled() as ended:
        result = live_robot(
            scenario,
            controller=controller,
            seed=seed,
            drive=drive,
            lockstep=lockstep,
            rate=rate,
            duration=duration,
            domain=domain,
            ended=ended,
            say=_say,
        )
    return finish(result, json, show)
