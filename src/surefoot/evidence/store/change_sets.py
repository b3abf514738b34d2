"""Proposing, checking and applying change sets: the only way to raise μ, add a condition or change a zone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.change_set import Change
from surefoot.core.files.digest import SHORT
from surefoot.core.files.values import signed
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site, Trust
from surefoot.evidence.store.entries import ChangeSet
from surefoot.evidence.store.history import History
from surefoot.evidence.store.holdings import Holdings
from surefoot.guard.gates.approval import short_of_signatures
from surefoot.guard.gates.record import Record, now

NO_TRUST = "Name the keys that may sign under 'trust'; `surefoot changeset keygen` makes one."
VALID_DAYS = 90.0
MOST_VALID_DAYS = 366.0
RENEWAL_DUE = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Terms:
    """What a change set signs beside the site and the records."""

    robots: tuple[Robot, ...] = ()
    """Any other robot stays as it was last signed, or as it was judged in a trial since."""
    policy: Policy | None = None
    """By default the one in force, and at first the defaults."""
    valid_days: float = VALID_DAYS


def propose(
    history: History, site: Site, reason: str, resolves: Iterable[str] = (), terms: Terms | None = None
) -> ChangeSet:
    """The site as given, with every record that has passed and still stands."""
    terms = terms or Terms()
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
    if not 0 < terms.valid_days <= MOST_VALID_DAYS:
        remedy = f"Give a number of days above 0, up to {MOST_VALID_DAYS:g}."
        raise InputError(f"{terms.valid_days} cannot be right", remedy, place="--valid-days")
    robots = _latest_robots(history, site.name) | {robot.name: signed(robot) for robot in terms.robots}
    policy = signed(terms.policy) if terms.policy else _policy_of(current)
    values = {"resolves": closing, "robots": robots, "policy": policy}
    return _next(history, site, records, reason, terms.valid_days, values)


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
    robots = earlier.change.robots or _latest_robots(history, site)
    values = {"robots": robots, "policy": _policy_of(earlier)}
    return _next(history, earlier.site, records, reason, VALID_DAYS, values)


def renewal_due(change: Change) -> bool:
    """Whether it may be proposed again with nothing else changed."""
    return change.expires is None or change.expires - now() < RENEWAL_DUE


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
    if as_filed and history.current(site.name) is None and not change.signs(site):
        raise RefusedError(
            "A site's first change set must describe the site as its file does. Propose it again."
        )
    history.add(change_set.model_copy(update={"applied": now()}) if as_filed else change_set)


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
    if not change.signs(site):
        raise RefusedError("The site in the change set is not the one that its signatures cover.")


def _after(before: ChangeSet | None) -> tuple[str | None, int]:
    return (before.change.id, before.change.number + 1) if before else (None, 1)


def _policy_of(change_set: ChangeSet | None) -> dict[str, Any]:
    policy = change_set.change.policy if change_set else None
    return signed(Policy()) if policy is None else policy


def _latest_robots(history: History, site: str) -> dict[str, dict[str, Any]]:
    robots: dict[str, dict[str, Any]] = {}
    for item in history.items:
        if isinstance(item, Record) and item.key.site == site and item.robot:
            robots[item.key.robot] = item.robot
        elif isinstance(item, ChangeSet) and item.change.site == site:
            robots |= item.change.robots or {}
    return robots


def _next(
    history: History, site: Site, records: list[str], reason: str, valid_days: float, values: dict[str, Any]
) -> ChangeSet:
    parent, number = _after(history.current(site.name))
    proposed = now().replace(microsecond=0)
    change = Change(
        site=site.name,
        number=number,
        parent=parent,
        site_sha256=site.sha256,
        records=tuple(sorted(records)),
        reason=reason,
        proposed=proposed.isoformat(),
        expires=proposed + timedelta(days=valid_days),
        start=site.start,
        **values,
    )
    return ChangeSet(change=change, site=site.model_copy(update={"change_set": 0}))
