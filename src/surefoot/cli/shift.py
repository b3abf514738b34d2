from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def shift(
    folder: Annotated[Path, Parameter(help="Run logs and folders of segments, at any depth.")],
    /,
    *,
    clips: Annotated[int, Parameter(help="How many of the gravest incidents get a page in 3D.")] = 5,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Add up a day's run logs: distance, loads, time lost, incidents and trends."""
    return run(commands.shift, locals(), summaries.shift_summary.show_shift, f"Reading {folder}")
