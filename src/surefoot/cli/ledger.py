"""`surefoot ledger`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Gravity, Json, Out, finish
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT


def ledger(
    robot: Annotated[
        str, Parameter(help="A built-in name, a description, a variant of one, or a URDF or MJCF.")
    ],
    /,
    *,
    changes: Annotated[
        tuple[str, ...],
        Parameter(name="--set", help="KEY=VALUE, as in battery.capacity_wh=530. Repeat it for more."),
    ] = (),
    sweep: Annotated[str | None, Parameter(help="KEY=FIRST:LAST:COUNT or KEY=A,B,C.")] = None,
    compare: Annotated[str | None, Parameter(help="A second design, which --set leaves alone.")] = None,
    explain: Annotated[str | None, Parameter(help="An entry or a check, to trace to its inputs.")] = None,
    site: Annotated[
        str | None, Parameter(help="A built-in name or a file. The robot's own by default.")
    ] = None,
    policy: Annotated[Path | None, Parameter(help="A policy file.")] = None,
    gravity: Gravity = None,
    out: Out = DEFAULT_OUT / "ledger",
    json: Json = False,
) -> int:
    """Budget a robot's power, heat, battery, grasp, contact, optics and voice, and check them together."""
    pairs = [change.partition("=") for change in changes]
    for key, _, value in pairs:
        if not (key.strip() and value.strip()):
            raise InputError(f"'{key}' needs a key and a value", "Write KEY=VALUE.", place="--set")
    from surefoot.commands import _ledger
    from surefoot.report.summaries.ledger_summary import summarise_ledger
    from surefoot.report.summaries.terminal import progress

    with progress("Working out the budgets") as update:
        result = _ledger.ledger(
            robot,
            changes={key.strip(): value for key, _, value in pairs},
            gravity=gravity,
            site=site,
            policy=policy,
            sweep=sweep,
            compare=compare,
            explain=explain,
            out=out,
            announce=lambda budget: update(0, budget),
        )
    return finish(result, json, summarise_ledger)
