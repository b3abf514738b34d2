import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def view(
    log: Annotated[Path, Parameter(help="The .mcap file that a run wrote, or its folder of segments.")],
    /,
    *,
    start: Annotated[float, Parameter(help="In the seconds that the log's other pages show.")] = 0.0,
    end: Annotated[float | None, Parameter(help="Likewise. By default, its end.")] = None,
    serve: Annotated[
        bool, Parameter(help="Write no page, and serve it on 127.0.0.1 with a switch for each layer.")
    ] = False,
    port: Annotated[int, Parameter(help="For --serve. If it is taken, the next free one is used.")] = 8080,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Play a run in 3D: the robot, footholds, centre-of-pressure polygons, people and the load."""
    options = locals() | {"listening": _announce}
    show_line = summaries.terminal.show_line
    return run(
        commands.view, options, lambda done: show_line(f"Open {done.page} in a browser." if done.page else "")
    )


def _announce(address: str) -> None:
    print(f"Open {address} in a browser. Ctrl+C ends it.", file=sys.stderr, flush=True)
