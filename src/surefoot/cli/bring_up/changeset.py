from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.cli.bring_up._options import Reason, Store
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE

changeset = App(name="changeset", help="The only way to raise μ, add a condition or change a zone.")
File = Annotated[Path, Parameter(help="A change set.")]
SiteFile = Annotated[str, Parameter(help="The site's description.")]


@changeset.command
def keygen(
    file: Annotated[Path, Parameter(help="Where the private key goes.")], /, *, json: Json = False
) -> int:
    """Make a signing key. If SUREFOOT_KEY_PASSPHRASE is set, the key is encrypted with it."""
    from surefoot.commands.bring_up._changeset import changeset_keygen
    from surefoot.report.summaries.bring_up_summary import show_key

    return finish(changeset_keygen(file), json, show_key)


@changeset.command
def propose(
    site: SiteFile,
    /,
    *,
    reason: Reason,
    resolve: Annotated[tuple[str, ...], Parameter(help="A zone whose attestation issue this closes.")] = (),
    robot: Annotated[
        tuple[str, ...],
        Parameter(help="A robot to sign as it is now described, if not as in its last trial."),
    ] = (),
    policy: Annotated[Path | None, Parameter(help="The policy to sign. The one in force by default.")] = None,
    valid_days: Annotated[float | None, Parameter(help="When it expires. After 90 days by default.")] = None,
    store: Store = DEFAULT_STORE,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Propose the site as its file now stands, with every record that has passed."""
    from surefoot.commands.bring_up._changeset import changeset_propose
    from surefoot.report.summaries.bring_up_summary import show_change

    result = changeset_propose(
        site,
        reason=reason,
        resolve=resolve,
        robots=robot,
        policy=policy,
        valid_days=valid_days,
        store=store,
        out=out,
    )
    return finish(result, json, show_change)


@changeset.command
def diff(file: File, /, *, store: Store = DEFAULT_STORE, json: Json = False) -> int:
    """Show what a change set changes, and who has signed it."""
    from surefoot.commands.bring_up._changeset import changeset_diff
    from surefoot.report.summaries.bring_up_summary import show_change

    return finish(changeset_diff(file, store=store), json, show_change)


@changeset.command
def sign(
    file: File, /, *, key: Annotated[Path, Parameter(help="Your private key.")], json: Json = False
) -> int:
    """Add your signature to a change set's file."""
    from surefoot.commands.bring_up._changeset import changeset_sign
    from surefoot.report.summaries.bring_up_summary import show_change

    return finish(changeset_sign(file, key=key), json, show_change)


@changeset.command
def apply(
    file: File, /, *, site: SiteFile, store: Store = DEFAULT_STORE, out: Out = DEFAULT_OUT, json: Json = False
) -> int:
    """Put a signed change set in force."""
    from surefoot.commands.bring_up._changeset import changeset_apply
    from surefoot.report.summaries.bring_up_summary import show_change
    from surefoot.report.summaries.terminal import warn

    return finish(changeset_apply(file, site=site, store=store, out=out, warn=warn), json, show_change)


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
    from surefoot.commands.bring_up._changeset import changeset_rollback
    from surefoot.report.summaries.bring_up_summary import show_change

    return finish(changeset_rollback(site, reason=reason, to=to, store=store, out=out), json, show_change)


@changeset.command
def issues(
    *logs: Annotated[Path, Parameter(help="Run logs whose disagreements are to be filed.")],
    store: Store = DEFAULT_STORE,
    json: Json = False,
) -> int:
    """List the zones that keep disagreeing with their attested condition."""
    from surefoot.commands.bring_up._changeset import changeset_issues
    from surefoot.report.summaries.bring_up_summary import show_issues

    return finish(changeset_issues(*logs, store=store), json, show_issues)
