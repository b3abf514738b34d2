from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from surefoot import commands
from surefoot.cli._output import Controller, Json, Out, run
from surefoot.cli.bring_up._options import Robot, Simulated, Site, Store
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.report import summaries

trials = App(name="trials", help="Plan, judge or simulate bring-up trials, and record the evidence.")


@trials.default
def steps(*, json: Json = False) -> int:
    return run(commands.trials_steps, locals(), summaries.bring_up_summary.show_steps)


@trials.command
def plan(
    *,
    robot: Robot,
    site: Site = None,
    mode: Annotated[str, Parameter(help="Such as WALK_FLAT, OUTDOOR_WET or CARRY_FLAT.")] = "WALK_FLAT",
    zone: Annotated[str | None, Parameter(help="Just this zone.")] = None,
    ground: Annotated[GroundClass | None, Parameter(help="Just this ground.")] = None,
    condition: Annotated[Condition | None, Parameter(help="By default, each zone's own.")] = None,
    stiffness: Annotated[float | None, Parameter(help="Of the softest ground, in N/m, if it yields.")] = None,
    speed: Annotated[float | None, Parameter(help="To be admitted, in m/s.")] = None,
    payload_class: PayloadClass | None = None,
    mass: Annotated[float, Parameter(help="Of the heaviest load, in kg.")] = 0.0,
    offset: Annotated[float, Parameter(help="Of the farthest load from the pelvis, in m.")] = 0.0,
    simulated: Simulated = False,
    store: Annotated[Path | None, Parameter(help="The evidence so far: evidence.sqlite by default.")] = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """The fewest trials for a mode, each with its rig, its count and a table to fill in."""
    return run(commands.trials_plan, locals(), summaries.bring_up_summary.show_plan)


@trials.command
def judge(
    step: Annotated[str, Parameter(help="One of those that `surefoot trials` lists.")],
    /,
    *files: Annotated[Path, Parameter(help="Tables of results, or logs that are not text.")],
    robot: Robot,
    site: Site = None,
    logs: Annotated[tuple[Path, ...], Parameter("--log", help="A log of any format. May be repeated.")] = (),
    values: Annotated[
        tuple[str, ...], Parameter("--set", help="COLUMN=VALUE, for rows without it. May be repeated.")
    ] = (),
    map: Annotated[str | None, Parameter(help="The map of the logs.")] = None,
    policy: Annotated[Path | None, Parameter(help="A policy file.")] = None,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Judge one step by its pass rule, from your measured results or logs."""
    options = locals() | {"values": _by_column(values)}
    return run(commands.trials_judge, options, summaries.bring_up_summary.show_results)


def _by_column(pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"'{bad[0]}' has no value", "Write it as in ground=SAND.", place="--set")
    return {name.strip().lower(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs)}


@trials.command
def simulate(
    plan: Annotated[str, Parameter(help="A plan's file, or a built-in site.")] = "yard",
    /,
    *,
    only: Annotated[tuple[str, ...], Parameter(help="Just this step. May be repeated.")] = (),
    controller: Controller = None,
    reuse: Annotated[
        bool, Parameter(help="Keep the tables in --out that were made under today's key.")
    ] = False,
    seed: int = 0,
    store: Annotated[Path | None, Parameter(help="Record the evidence in this store too.")] = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Run a plan of trials in the simulator. The evidence never admits a real robot."""
    return run(
        commands.trials_simulate,
        locals(),
        summaries.bring_up_summary.show_results,
        title="Simulating trials",
        notes_to="progress",
    )


@trials.command
def qualify(
    *,
    robot: Annotated[str, Parameter(help="The robot's description. The measured gait is written into it.")],
    site: Annotated[str, Parameter(help="The site's file.")],
    controller: Controller = None,
    speed: Annotated[float | None, Parameter(help="The fastest to try, in m/s.")] = None,
    load: Annotated[
        tuple[float, ...], Parameter(help="A load in kg that its hold is to carry. Repeat it for more bands.")
    ] = (),
    contacts: Annotated[Literal["soil", "mujoco"], Parameter(help="Whose contact model is used.")] = "soil",
    model_error: Annotated[
        bool, Parameter(negative="--exact-model", help="The simulated robot differs from its description.")
    ] = True,
    seed: int = 0,
    store: Store = DEFAULT_STORE,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """From a policy to a proposed change set, in simulation. The evidence never admits a real robot."""
    return run(
        commands.trials_qualify,
        locals(),
        summaries.bring_up_summary.show_qualification,
        title="Qualifying",
        notes_to="progress",
    )
