from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, run
from surefoot.cli.bring_up._options import Reason, Store
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE
from surefoot.report import summaries

changeset = App(name="changeset", help="The only way to raise μ, add a condition or change a zone.")
File = Annotated[Path, Parameter(help="A change set.")]
SiteFile = Annotated[str, Parameter(help="The site's description.")]


@changeset.command
def keygen(
    file: Annotated[Path, Parameter(help="Where the private key goes.")], /, *, json: Json = False
) -> int:
    """Make a signing key. If SUREFOOT_KEY_PASSPHRASE is set, the key is encrypted with it."""
    return run(commands.changeset_keygen, locals(), summaries.bring_up_summary.show_key)


@changeset.command
def propose(
    site: SiteFile,
    /,
    *,
    reason: Reason,
    resolve: Annotated[tuple[str, ...], Parameter(help="A zone whose attestation issue this closes.")] = (),
    robots: Annotated[
        tuple[str, ...],
        Parameter("--robot", help="A robot to sign as it is now described, if not as in its last trial."),
    ] = (),
    policy: Annotated[Path | None, Parameter(help="The policy to sign. The one in force by default.")] = None,
    valid_days: Annotated[float | None, Parameter(help="When it expires. After 90 days by default.")] = None,
    store: Store = DEFAULT_STORE,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Propose the site as its file now stands, with every record that has passed."""
    return run(commands.changeset_propose, locals(), summaries.bring_up_summary.show_change)


@changeset.command
def diff(file: File, /, *, store: Store = DEFAULT_STORE, json: Json = False) -> int:
    """Show what a change set changes, and who has signed it."""
    return run(commands.changeset_diff, locals(), summaries.bring_up_summary.show_change)


@changeset.command
def sign(
    file: File, /, *, key: Annotated[Path, Parameter(help="Your private key.")], json: Json = False
) -> int:
    """Add your signature to a change set's file."""
    return run(commands.changeset_sign, locals(), summaries.bring_up_summary.show_change)


@changeset.command
def apply(
    file: File, /, *, site: SiteFile, store: Store = DEFAULT_STORE, out: Out = DEFAULT_OUT, json: Json = False
) -> int:
    """Put a signed change set in force."""
    return run(commands.changeset_apply, locals(), summaries.bring_up_summary.show_change)


@changeset.command
def rollback(
    site: SiteFile,
    /,
    *,
    reason: Reason,
    to: Annotated[int | None, Parameter(help="A change set's number. The last but one by default.")] = None,
    store: Store = DEFAULT_STORE,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Propose going back to an earlier state. It is signed and applied like any other change set."""
    return run(commands.changeset_rollback, locals(), summaries.bring_up_summary.show_change)


@changeset.command
def issues(
    *logs: Annotated[Path, Parameter(help="Run logs whose disagreements are to be filed.")],
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """List the zones that keep disagreeing with their attested condition."""
    return run(commands.changeset_issues, locals(), summaries.bring_up_summary.show_issues)
