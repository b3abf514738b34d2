from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from surefoot.cli._bring_up import Robot, Site, Store
from surefoot.cli._output import Json, Out, finish
from surefoot.core.errors import InputError
from surefoot.core.outputs import DEFAULT_OUT, DEFAULT_STORE

trials = App(name="trials", help="Judge bring-up trials, or simulate them, and record the evidence.")


@trials.default
def steps(*, json: Json = False) -> int:
    from surefoot.commands.trialling import trials_steps
    from surefoot.report.bring_up_summary import show_steps

    return finish(trials_steps(), json, show_steps)


@trials.command
def judge(
    step: Annotated[str, Parameter(help="One of those that `surefoot trials` lists.")],
    /,
    *files: Annotated[Path, Parameter(help="Tables of results, or logs that are not text.")],
    robot: Robot,
    site: Site = None,
    log: Annotated[tuple[Path, ...], Parameter(help="A log of any format. May be repeated.")] = (),
    set: Annotated[
        tuple[str, ...], Parameter(help="COLUMN=VALUE, for rows without it. May be repeated.")
    ] = (),
    map: Annotated[str | None, Parameter(help="The map of the logs.")] = None,
    policy: Annotated[Path | None, Parameter(help="A policy file.")] = None,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Judge one step by its pass rule, from your measured results or logs."""
    from surefoot.commands.trialling import trials_judge
    from surefoot.report.bring_up_summary import show_results
    from surefoot.report.terminal import warn

    if bad := [pair for pair in set if "=" not in pair]:
        raise InputError(f"'{bad[0]}' has no value", "Write it as in ground=SAND.", place="--set")
    values = {name.strip().lower(): value.strip() for name, _, value in (pair.partition("=") for pair in set)}
    result = trials_judge(
        step,
        *files,
        robot=robot,
        site=site,
        logs=log,
        values=values,
        map=map,
        policy=policy,
        store=store,
        warn=warn,
    )
    return finish(result, json, show_results)


@trials.command
def simulate(
    plan: Annotated[str, Parameter(help="A plan's file, or a built-in site.")] = "yard",
    /,
    *,
    only: Annotated[tuple[str, ...], Parameter(help="Just this step. May be repeated.")] = (),
    reuse: Annotated[
        bool, Parameter(help="Keep the tables in --out that were made under today's key.")
    ] = False,
    seed: int = 0,
    store: Annotated[Path | None, Parameter(help="Record the evidence in this store too.")] = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Run a plan of trials in the simulator. The evidence never admits a real robot."""
    from surefoot.commands.trialling import trials_simulate
    from surefoot.report.bring_up_summary import show_results
    from surefoot.report.terminal import progress

    with progress("Simulating trials") as update:
        result = trials_simulate(
            plan,
            only=only,
            reuse=reuse,
            seed=seed,
            store=store,
            out=out,
            progress=lambda note: update(0, note),
        )
    return finish(result, json, show_results)
