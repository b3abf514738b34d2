"""`surefoot ledger`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Controller, Gravity, Json, Out, run
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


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
    log: Annotated[
        Path | None, Parameter(help="Bill this log's work, or that of a folder of run logs.")
    ] = None,
    map: Annotated[
        str | None, Parameter(help="What the log's fields mean: a file or a built-in name.")
    ] = None,
    controller: Controller = None,
    runtime: Annotated[
        str | None, Parameter(help="How long a full pack lasts at the log's work, as in 2h.")
    ] = None,
    ranges: Annotated[
        tuple[str, ...], Parameter(name="--range", help="KEY=LOW:HIGH, for the σ. Repeat it for more.")
    ] = (),
    sweep: Annotated[
        tuple[str, ...], Parameter(help="KEY=FIRST:LAST:COUNT or KEY=A,B,C. Give two for a grid.")
    ] = (),
    solve: Annotated[
        str | None, Parameter(help="KEY=LOW:HIGH: find the value at which its checks pass.")
    ] = None,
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
    options = locals() | {"changes": _by_key(changes)}
    show = summaries.ledger_summary.summarise_ledger
    return run(commands.ledger, options, show, title="Working out the budgets", notes_to="announce")


def _by_key(changes: tuple[str, ...]) -> dict[str, str]:
    pairs = [change.partition("=") for change in changes]
    for key, _, value in pairs:
        if not (key.strip() and value.strip()):
            raise InputError(f"'{key}' needs a key and a value", "Write KEY=VALUE.", place="--set")
    return {key.strip(): value for key, _, value in pairs}
