"""An inspection: a person's signed word on the ground's condition and measured temperature."""

from os import PathLike
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, Field

from surefoot.core.evidence.change_set import SignatureText
from surefoot.core.files.description import Description, load
from surefoot.core.files.digest import digest
from surefoot.core.frame import InspectionSample
from surefoot.core.kinds import Condition
from surefoot.core.site import PublicKey


class Inspection(Description):
    """The file that `surefoot site inspect` writes."""

    site: str
    """The name of the site."""
    zones: tuple[str, ...] = Field(min_length=1)
    """Zones by name, and sub-zones as ZONE/SUBZONE. A shaded sub-zone must be named."""
    found: Literal["DRY", "WET", "FROZEN"]
    """The condition that was found."""
    temperature_c: float
    """Of the surface itself, at the coldest spot."""
    made: AwareDatetime
    """When it was made."""
    note: str = ""
    """It goes into the log."""
    key: PublicKey
    """The inspector's public key."""
    signature: SignatureText
    """By that key, over all the rest."""

    def sample(self, t_ns: int, unix_s: float) -> InspectionSample:
        """For `Frame.inspection`. `unix_s` is what `time.time()` gives at `t_ns`."""
        return InspectionSample(
            t_ns=t_ns,
            unix_s=unix_s,
            site=self.site,
            zones=self.zones,
            found=Condition(self.found),
            temperature_c=self.temperature_c,
            made_unix_s=int(self.made.timestamp()),
            note=self.note,
            key=self.key,
            signature=self.signature,
        )


def signed_text(sample: InspectionSample) -> str:
    """What the inspector's key signs. The prefix keeps it from passing for any other signed thing."""
    stated = (sample.site, sample.zones, sample.found, float(sample.temperature_c), int(sample.made_unix_s))
    return f"inspection:{digest([*stated, sample.note])}"


def load_inspection(path: str | PathLike[str]) -> Inspection:
    return load(Inspection, Path(path))
