"""A change set: the whole next state of one site, and the signatures that approve it."""

from typing import Annotated

from pydantic import Field

from surefoot.core.files.description import Section
from surefoot.core.files.digest import Sha256, digest
from surefoot.core.files.values import stated
from surefoot.core.site import PublicKey

SignatureText = Annotated[str, Field(pattern="^[0-9a-f]{128}$")]


class Change(Section):
    """What is signed. It has no field for a robot, so it holds for every robot at the site."""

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

    @property
    def id(self) -> str:
        return digest({"surefoot change": 1, **stated(self)})


class Signature(Section):
    key: PublicKey
    signature: SignatureText
    """Ed25519, of the change's id."""


class Approval(Section):
    change: Change
    signatures: tuple[Signature, ...] = ()
