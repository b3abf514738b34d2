from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.cli.bring_up._options import Reason, Robot, Simulated, Site, Store
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE
from surefoot.report import summaries

evidence = App(name="evidence", help="List, move, revoke and verify the records in the evidence store.")
RecordId = Annotated[str, Parameter(help="The start of a record's id.")]


@evidence.command(name="list")
def list_(
    *,
    robot: Annotated[
        str | None, Parameter(help="Only its records, judged against it as it is today.")
    ] = None,
    site: Site = None,
    simulated: Simulated = False,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Every record, and whether it is in force."""
    return run(commands.evidence_list, locals(), summaries.bring_up_summary.show_records)


@evidence.command
def show(record: RecordId, /, *, store: Store = DEFAULT_STORE, json: Json = False) -> int:
    """One record, with its key and its logs."""
    return run(commands.evidence_show, locals(), summaries.bring_up_summary.show_record)


@evidence.command
def revoke(record: RecordId, /, *, reason: Reason, store: Store = DEFAULT_STORE, json: Json = False) -> int:
    """Take a record out of force. Run `surefoot admit` afterwards, to give the guard the new set."""
    return run(commands.evidence_revoke, locals(), summaries.bring_up_summary.show_records)


@evidence.command
def attest(
    name: Annotated[str, Parameter(help="As under the site's 'attestations'.")],
    /,
    *,
    statement: Annotated[str, Parameter(help="What the outside system vouches for.")],
    key: Annotated[Path, Parameter(help="Its private key.")],
    robot: Robot,
    site: Site = None,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Record the signed word of an outside system that the site requires."""
    return run(commands.evidence_attest, locals(), summaries.bring_up_summary.show_records)


@evidence.command
def export(*, store: Store = DEFAULT_STORE, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """Write the whole store to one JSON file."""
    return run(commands.evidence_export, locals(), summaries.bring_up_summary.show_transfer)


@evidence.command(name="import")
def import_(
    file: Annotated[Path, Parameter(help="An export.")],
    /,
    *,
    site: Annotated[
        str | None, Parameter(help="Says whose keys to trust, for a site that is new here.")
    ] = None,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Add what another store exported."""
    return run(commands.evidence_import, locals(), summaries.bring_up_summary.show_transfer)


@evidence.command
def verify(
    *,
    logs: Annotated[
        Path | None, Parameter(help="A folder to look for the logs in, if they have moved.")
    ] = None,
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """Check every hash and signature, and each record against its logs."""
    return run(commands.evidence_verify, locals(), summaries.bring_up_summary.show_verification)
