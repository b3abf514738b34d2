from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Controller, Gravity, Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries
from surefoot.sim.campaign.options import check_options


def campaign(
    scenario: Annotated[str, Parameter(help="A built-in name, such as outdoor-carry, or a YAML file.")],
    /,
    *,
    runs: Annotated[int, Parameter(help="How many seeds each strategy runs.")],
    seed: Annotated[int, Parameter(help="The first seed.")] = 0,
    strategies: Annotated[
        tuple[str, ...],
        Parameter(
            "--strategy",
            help="Any of measured, label, slow and none, with commas. By default, all.",
            show_default=False,
        ),
    ] = (),
    find_slow: Annotated[
        bool,
        Parameter(help="Only search for the fastest constant speed at which slow meets the fall target."),
    ] = False,
    workers: Annotated[int | None, Parameter(help="Local processes. By default, one for each core.")] = None,
    scheduler: Annotated[str | None, Parameter(help="The address of a Dask scheduler to run on.")] = None,
    controller: Controller = None,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Compare the strategies over many seeded runs of a scenario. The same command again resumes."""
    check_options(runs, seed, workers, scheduler, gravity)
    return run(
        commands.campaign,
        locals(),
        lambda done: summaries.campaign_summary.show_campaign(done, done.ran, done.table, done.report),
        title=f"Running {scenario} (the first run compiles for a minute)",
    )
