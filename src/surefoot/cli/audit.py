from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot import commands
from surefoot.cli._output import End, Json, Out, Start, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries


def audit(
    log: Annotated[
        Path,
        Parameter(
            help="A run's MCAP file or folder of segments, a bundle to verify, or with --robot any log."
        ),
    ],
    /,
    *,
    robot: Annotated[str | None, Parameter(help="Run the log in shadow mode, as this robot's.")] = None,
    site: Annotated[
        str | None, Parameter(help="Where the log was made. For a bundle, your own copy to compare.")
    ] = None,
    map: Annotated[
        str | None, Parameter(help="What the log's fields mean: a file or a built-in name.")
    ] = None,
    admitted: Annotated[str | None, Parameter(help="The trial records to use in shadow mode.")] = None,
    policy: Annotated[Path | None, Parameter(help="The thresholds to use in shadow mode.")] = None,
    store: Annotated[
        Path | None,
        Parameter(help="The evidence store to check a signed run against. evidence.sqlite, if it is here."),
    ] = None,
    start: Start = None,
    end: End = None,
    bundle: Annotated[bool, Parameter(help="Pack the run into one file that verifies elsewhere.")] = False,
    tables: Annotated[Path | None, Parameter(help="A folder in which to look for its trial tables.")] = None,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Replay a run: was every limit earned by a measurement, and was it obeyed?"""
    return run(commands.audit, locals(), summaries.audit_summary.show_audit, f"Auditing {log.name}")
