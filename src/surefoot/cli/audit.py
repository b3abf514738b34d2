from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.core.outputs import DEFAULT_OUT


def audit(
    log: Annotated[Path, Parameter(help="The MCAP file of a run.")],
    /,
    *,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Replay a run: was every limit earned by a measurement, and was it obeyed?"""
    from surefoot.commands import auditing
    from surefoot.report.audit_summary import show_audit
    from surefoot.report.terminal import progress

    with progress(f"Auditing {log.name}", 1.0) as update:
        result = auditing.audit(log, out=out, progress=update)
    return finish(result, json, show_audit)
