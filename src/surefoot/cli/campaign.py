from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Controller, Gravity, Json, Out, finish
from surefoot.core.files.outputs import DEFAULT_OUT


def campaign(
    scenario: Annotated[str, Parameter(help="A built-in name, such as outdoor-carry, or a YAML file.")],
    /,
    *,
    runs: Annotated[int, Parameter(help="How many seeds each strategy runs.")],
    seed: Annotated[int, Parameter(help="The first seed.")] = 0,
    strategy: Annotated[
        list[str] | None,
        Parameter(help="Any of measured, label, slow and none, with commas. By default, all."),
    ] = None,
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
    from surefoot.commands import _campaign
    from surefoot.report.summaries.campaign_summary import show_campaign
    from surefoot.report.summaries.terminal import progress, warn

    with progress(f"Running {scenario} (the first run compiles for a minute)", 1.0) as update:
        result = _campaign.campaign(
            scenario,
            runs=runs,
            seed=seed,
            strategies=strategy or (),
            find_slow=find_slow,
            workers=workers,
            scheduler=scheduler,
            controller=controller,
            gravity=gravity,
            out=out,
            progress=update,
            warn=warn,
        )
    return finish(result, json, lambda done: show_campaign(done, done.ran, done.table, done.report))
