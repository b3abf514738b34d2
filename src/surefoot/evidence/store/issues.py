"""Attestation issues: a zone whose sensed condition keeps disagreeing with what the site attested."""

from collections.abc import Iterable

from surefoot.core.evidence.bring_up_results import AttestationIssue
from surefoot.core.files.digest import digest
from surefoot.core.files.values import stated
from surefoot.core.records.terrain import Agreement, SurfaceCondition
from surefoot.core.site import Site
from surefoot.evidence.store.entries import ChangeSet, Disagreement
from surefoot.evidence.store.history import History


def disagreements(
    site: Site, findings: Iterable[SurfaceCondition], log: str, limit: int
) -> list[Disagreement]:
    """What one run found. The guard counts for each sub-zone; an issue is filed against the zone."""
    against = [each for each in findings if each.verdict is Agreement.DISAGREES and each.disagreements]
    found = []
    for zone in site.zones:
        own = [each for each in against if each.zone_id == zone.name]
        if counts := {each.subzone_id: each.disagreements for each in own}:
            found.append(
                Disagreement(
                    site=site.name,
                    zone=zone.name,
                    zone_sha256=digest(stated(zone)),
                    log=log,
                    count=sum(counts.values()),
                    limit=limit,
                    evidence=tuple(dict.fromkeys(cause for each in own for cause in each.evidence)),
                )
            )
    return found


def open_issues(history: History) -> list[AttestationIssue]:
    """Disagreements add up over runs and robots, until a change set alters the zone or resolves it."""
    piles: dict[tuple[str, str], list[Disagreement]] = {}
    for item in history.items:
        if isinstance(item, Disagreement):
            piles.setdefault((item.site, item.zone), []).append(item)
        elif isinstance(item, ChangeSet):
            for name in item.change.resolves:
                piles.pop((item.change.site, name), None)
    issues = []
    for (site, zone), pile in piles.items():
        if current := history.current(site):
            signed = {digest(stated(each)) for each in current.site.zones}
            pile = [each for each in pile if each.zone_sha256 in signed]
        count = sum(each.count for each in pile)
        if pile and count >= min(each.limit for each in pile):
            evidence = tuple(dict.fromkeys(cause for each in pile for cause in each.evidence))
            issues.append(AttestationIssue(site, zone, count, len(pile), evidence))
    return issues
