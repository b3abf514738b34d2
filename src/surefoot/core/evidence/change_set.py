"""A change set: the whole next state of one site, and the signatures that approve it."""

from typing import Annotated

from pydantic import AwareDatetime, Field, JsonValue

from surefoot.core.files.description import Section
from surefoot.core.files.digest import Sha256, digest
from surefoot.core.files.values import stated
from surefoot.core.site import PublicKey, Site
from surefoot.core.units import Vec3

SignatureText = Annotated[str, Field(pattern="^[0-9a-f]{128}$")]


class Change(Section):
    """What is signed. Its site and its policy hold for every robot there."""

    site: str
    number: int = Field(ge=1)
    parent: Sha256 | None = None
    """The change before it, which ties it to one state of one site."""
    site_sha256: Sha256
    records: tuple[Sha256, ...] = ()
    """Every record that is in force afterwards."""
    resolves: tuple[str, ...] = ()
    """Zones whose attestation issue it closes."""
    reason: str
    proposed: str
    expires: AwareDatetime | None = None
    start: Vec3 | None = None
    policy: dict[str, JsonValue] | None = None
    robots: dict[str, dict[str, JsonValue]] | None = None
    """The signed values of each robot's description, by its name. The first release signed none of these four."""

    @property
    def id(self) -> str:
        return digest({"surefoot change": 1, **stated(self)})

    def signs(self, site: Site) -> bool:
        return (self.site, self.site_sha256) == (site.name, site.sha256) and self.start in (None, site.start)


class Signature(Section):
    key: PublicKey
    signature: SignatureText
    """Ed25519, of the change's id."""


class Approval(Section):
    change: Change
    signatures: tuple[Signature, ...] = ()
