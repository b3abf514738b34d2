"""All that a dossier's page is made from. It travels inside the page, so that a reviewer can make the page again."""

import base64
import hashlib
import re
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import AwareDatetime, Base64Bytes, ValidationError

from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files.description import Positive, Section
from surefoot.core.files.digest import Sha256, canonical
from surefoot.core.files.values import in_full
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.version import VERSION
from surefoot.evidence.store.history import History
from surefoot.evidence.store.holdings import Holdings, HoldingStatus
from surefoot.evidence.store.issues import open_issues
from surefoot.evidence.store.trial_tables import find_tables
from surefoot.guard.people.topple import Topple
from surefoot.guard.physics.model.body import Body

_EMBEDDED = re.compile(r'<script type="application/json" id="surefoot-dossier">([^<]*)</script>')
_AGAIN = "Ask for the file as `surefoot dossier` wrote it. One from a later release needs that release."
_NOT_FOR_A_REVIEWER = ("electronics", "battery", "dock", "design", "site")
"""Keys of a robot that no bound reads and no signature covers."""


class BodyFigures(Section):
    """From the robot's model, which a dossier does not hold. See `Topple`."""

    mass_kg: Positive
    reach_m: Positive
    energy_j: Positive
    head_speed_mps: Positive
    effective_mass_kg: Positive

    @classmethod
    def of(cls, robot: Robot, site: Site) -> Self:
        topple = Topple.of(Body(robot, site.gravity_mps2))
        return cls(**{name: getattr(topple, name) for name in cls.model_fields})


class EnclosedTable(Section):
    name: str
    content: Base64Bytes

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class SetAside(Section):
    """A record of this robot at this site that the store holds, and that does not count."""

    id: Sha256
    trial: str
    made: AwareDatetime
    status: HoldingStatus
    why: str


class DossierContents(Section):
    version: Literal[1] = 1
    release: str
    made: AwareDatetime
    robot: Robot
    site: Site
    policy: Policy
    admitted: AdmittedSet
    body: BodyFigures
    tables: tuple[EnclosedTable, ...]
    logs: dict[Sha256, str]
    """The names of the records' other sources."""
    set_aside: tuple[SetAside, ...] | None
    """None if no store was read."""
    disputed_zones: tuple[str, ...]
    """Those with an open attestation issue."""

    @property
    def sources(self) -> list[str]:
        """The SHA-256 of each table and log that is accounted for."""
        return [*(table.sha256 for table in self.tables), *self.logs]


def gather(
    robot: Robot,
    site: Site,
    policy: Policy,
    admitted: AdmittedSet,
    history: History | None,
    tables: Path | None,
    made: datetime,
) -> str:
    """The contents, as the JSON that a page embeds. It names no folder of this computer."""
    found = find_tables(admitted.records, history, tables)
    issues = open_issues(history) if history else []
    contents = DossierContents(
        release=VERSION,
        made=made,
        robot=robot,
        site=site,
        policy=admitted.policy_with(policy),
        admitted=admitted,
        body=BodyFigures.of(robot, site),
        tables=tuple(
            EnclosedTable(name=path.name, content=base64.b64encode(path.read_bytes()))
            for path in found.tables.values()
        ),
        logs=found.logs,
        set_aside=_set_aside(Holdings(history, site.name), robot, site) if history else None,
        disputed_zones=tuple(issue.zone for issue in issues if issue.site == site.name),
    )
    values = in_full(contents)
    values["robot"] = {key: value for key, value in values["robot"].items() if key not in _NOT_FOR_A_REVIEWER}
    values["robot"]["model"]["file"] = robot.model.file and robot.model.file.name
    values["robot"]["controller"]["files"] = [file.name for file in robot.controller.files]
    # With no "<" in it, no text can end the element that holds it.
    return canonical(values).replace("<", "\\u003c")


def embedded_in(page: str, path: Path) -> str:
    found: list[str] = _EMBEDDED.findall(page)
    if len(found) != 1:
        raise InputError("is not a whole dossier", _AGAIN, path)
    return found[0]


def read_contents(embedded: str, path: Path) -> DossierContents:
    try:
        contents = DossierContents.model_validate_json(embedded)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or None
        raise InputError(f"its contents cannot be read ({first['msg']})", _AGAIN, path, place) from None
    # Only a simulator sets these, to stand for `sensors` under a signature. Here they could hide an edit.
    robot = contents.robot.model_copy(update={"described_sensors": None, "described_suite": None})
    return contents.model_copy(update={"robot": robot})


def _set_aside(holdings: Holdings, robot: Robot, site: Site) -> tuple[SetAside, ...]:
    found = []
    for record in holdings.records:
        status, why = holdings.status_for(record, robot, site)
        if record.key.robot == robot.name and status is not HoldingStatus.IN_FORCE:
            found.append(
                SetAside(id=record.id, trial=str(record.scope), made=record.made, status=status, why=why)
            )
    return tuple(found)
