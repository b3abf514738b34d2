"""What the store holds besides records."""

from pydantic import AwareDatetime

from surefoot.core.evidence.change_set import Approval
from surefoot.core.files.description import Section
from surefoot.core.files.digest import Sha256
from surefoot.core.site import Site
from surefoot.guard.gates.record import Record


class Revocation(Section):
    record: Sha256
    reason: str
    made: AwareDatetime


class ChangeSet(Approval):
    """A change with the site that it brings in. This is what its file holds."""

    site: Site
    applied: AwareDatetime | None = None
    """When it was put in force. The store notes this."""


class Disagreement(Section):
    """What one run found against one zone's attested condition."""

    site: str
    zone: str
    zone_sha256: Sha256
    log: Sha256
    count: int
    limit: int
    """How many disagreements file an issue, by that run's policy."""
    evidence: tuple[str, ...]


Item = Record | Revocation | ChangeSet | Disagreement
KINDS: dict[str, type[Item]] = {
    "record": Record,
    "revocation": Revocation,
    "change_set": ChangeSet,
    "disagreement": Disagreement,
}


def kind_name(item: Item) -> str:
    return next(name for name, kind in KINDS.items() if type(item) is kind)
