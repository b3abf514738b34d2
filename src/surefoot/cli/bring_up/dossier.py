from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.cli.bring_up._options import Simulated
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT


def dossier(
    file: Annotated[Path | None, Parameter(help="A dossier to verify. Without it, one is written.")] = None,
    /,
    *,
    robot: Annotated[
        str | None, Parameter(help="A built-in name, or a description. porter by default.")
    ] = None,
    site: Annotated[
        str | None, Parameter(help="A built-in name, or a description. To verify, your own copy.")
    ] = None,
    store: Annotated[
        Path | None, Parameter(help="The evidence store. To write, evidence.sqlite by default.")
    ] = None,
    admitted: Annotated[str | None, Parameter(help="Write it from this admitted set, not a store.")] = None,
    policy: Annotated[
        Path | None, Parameter(help="The policy file that the robot runs with, if any.")
    ] = None,
    tables: Annotated[Path | None, Parameter(help="A folder in which to look for trial tables.")] = None,
    simulated: Simulated = False,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Write one file for the safety reviewer of a robot at a site, or verify one."""
    from surefoot.commands.bring_up import _dossier
    from surefoot.report.dossier.summary import show_dossier, show_verification
    from surefoot.report.summaries.terminal import warn

    if file is None:
        written = _dossier.dossier(
            robot=robot or "porter",
            site=site,
            store=store,
            admitted=admitted,
            policy=policy,
            tables=tables,
            simulated=simulated,
            out=out,
            warn=warn,
        )
        return finish(written, json, show_dossier)
    for_writing = {"--admitted": admitted, "--policy": policy, "--tables": tables, "--simulated": simulated}
    for option in (option for option, value in for_writing.items() if value):
        raise InputError("a dossier brings its own", "Leave this out.", file, option)
    verified = _dossier.dossier_verify(file, site=site, robot=robot, store=store, warn=warn)
    return finish(verified, json, show_verification)
