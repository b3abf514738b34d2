"""Proposing, checking and applying change sets: the only way to raise μ, add a condition or change a zone."""

from collections.abc import Iterable

from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.change_set import Change
from surefoot.core.files.digest import SHORT
from surefoot.core.site import Site, Trust
from surefoot.evidence.store.entries import ChangeSet
from surefoot.evidence.store.history import History
from surefoot.evidence.store.holdings import Holdings
from surefoot.guard.gates.approval import short_of_signatures
from surefoot.guard.gates.record import now

NO_TRUST = "Name the keys that may sign under 'trust'; `surefoot changeset keygen` makes one."


def propose(history: History, site: Site, reason: str, resolves: Iterable[str] = ()) -> ChangeSet:
    """The site as given, with every record that has passed and still stands."""
    if site.trust is None:
        raise InputError(f"the site {site.name} trusts no keys", NO_TRUST)
    zones, closing = [zone.name for zone in site.zones], tuple(sorted(set(resolves)))
    for name in set(closing) - set(zones):
        raise InputError(f"the site has no zone '{name}'", suggest(name, zones), place="--resolve")
    current = history.current(site.name)
    if current and current.site.zones != site.zones and site.map_version <= current.site.map_version:
        remedy = (
            f"Set 'map_version' to {current.site.map_version + 1}, so that logs say which zones they ran on."
        )
        raise InputError("the zones differ from those in force, and the map's version does not", remedy)
    records = [record.id for record in Holdings(history, site.name).proposable()]
    return _next(history, site, records, reason, closing)


def roll_back(history: History, site: str, reason: str, number: int | None = None) -> ChangeSet:
    """A new change set that brings back an earlier state. It may loosen, so it is signed like any other."""
    applied = history.change_sets.get(site, [])
    number = len(applied) - 1 if number is None else number
    if not 1 <= number < len(applied):
        remedy = (
            f"Give --to a number from 1 to {len(applied) - 1}."
            if len(applied) > 1
            else "Revoke records instead."
        )
        raise InputError(f"{site} has no earlier change set {max(number, 1)} to go back to", remedy)
    earlier = applied[number - 1]
    records = [name for name in earlier.change.records if name not in history.revoked]
    return _next(history, earlier.site, records, reason)


def trust_for(history: History, site: Site) -> Trust:
    """That of the state in force, so that a change set cannot vouch for itself. At first, the site file's."""
    current = history.current(site.name)
    trust = (current.site if current else site).trust
    if trust is None:
        raise InputError(f"the site {site.name} trusts no keys", NO_TRUST)
    return trust


def apply(history: History, change_set: ChangeSet, site: Site, as_filed: bool = True) -> None:
    """`site` says which site this is, and whom to trust if nothing is in force yet.

    With `as_filed`, a first change set must describe exactly that site, and not another of the same name.
    """
    change = change_set.change
    if change.site != site.name:
        raise RefusedError(f"The change set is for the site {change.site}, not {site.name}.")
    trust = trust_for(history, site)
    check(history, change_set, history.current(site.name), trust)
    if as_filed and history.current(site.name) is None and change.site_sha256 != site.sha256:
        raise RefusedError(
            "A site's first change set must describe the site as its file does. Propose it again."
        )
    history.add(change_set)


def check(history: History, change_set: ChangeSet, before: ChangeSet | None, trust: Trust | None) -> None:
    """Raises unless it follows `before`, describes its own site, and has its signatures and records."""
    change = change_set.change
    if (change.parent, change.number) != _after(before):
        state = (
            f"change set {before.change.number} ({before.change.id[:SHORT]})" if before else "no change set"
        )
        raise RefusedError(
            f"Change set {change.number} was proposed against another state of {change.site}, which is now at "
            f"{state}. Propose it again."
        )
    require_own_site(change_set)
    if trust is None or change_set.site.trust is None:
        raise RefusedError("The change set would leave the site with no keys to trust.")
    if short := short_of_signatures(change_set, trust):
        raise RefusedError(short)
    # The guard knows only the new site, so that must be satisfied too.
    if short := short_of_signatures(change_set, change_set.site.trust):
        raise RefusedError(f"It changes who is trusted, so the new signers must approve it as well. {short}")
    for name in change.records:
        if name not in history.records:
            raise RefusedError(f"Record {name[:SHORT]} is not in this store. Import it first.")


def require_own_site(change_set: ChangeSet) -> None:
    change, site = change_set.change, change_set.site
    if (change.site, change.site_sha256) != (site.name, site.sha256):
        raise RefusedError("The site in the change set is not the one that its signatures cover.")


def _after(before: ChangeSet | None) -> tuple[str | None, int]:
    return (before.change.id, before.change.number + 1) if before else (None, 1)


def _next(
    history: History, site: Site, records: list[str], reason: str, resolves: tuple[str, ...] = ()
) -> ChangeSet:
    parent, number = _after(history.current(site.name))
    change = Change(
        site=site.name,
        number=number,
        parent=parent,
        site_sha256=site.sha256,
        records=tuple(sorted(records)),
        resolves=resolves,
        reason=reason,
        proposed=now().isoformat(timespec="seconds"),
    )
    return ChangeSet(change=change, site=site)
