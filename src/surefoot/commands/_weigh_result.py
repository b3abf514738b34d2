"""What `weigh` returns, which `simulate` also gives for its payload."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from surefoot.core.kinds import Exit
from surefoot.core.records.payload import (
    IdentityVerdict,
    Inertia,
    LoadMotion,
    ManifestDiscrepancy,
    MotionVerdict,
    NextPose,
    PayloadIdentity,
    WeighedPose,
    WeighingSource,
)
from surefoot.core.units import Vec3
from surefoot.logs.mapping.problems import Problem

_EXITS = {
    IdentityVerdict.IDENTIFIED: Exit.GOOD,
    IdentityVerdict.INCONSISTENT: Exit.BAD,
    IdentityVerdict.UNKNOWN: Exit.NOT_ENOUGH_EVIDENCE,
}
UNWATCHED = LoadMotion(verdict=MotionVerdict.UNKNOWN, reason="The load was never carried.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighed:
    """The fields that it shares with `PayloadIdentity` mean the same. None marks what is not known."""

    version: int = 1
    verdict: IdentityVerdict
    reason: str
    source: WeighingSource
    gravity_mps2: float
    mass_kg: float | None
    sigma_mass: float | None
    includes_hand: bool = False
    """Nothing gave the hand's own weight, so the mass and its centre are those of the hand and the load together."""
    com_m: Vec3 | None
    com_frame: str
    sigma_com: Vec3 | None
    com_covariance: tuple[Vec3, Vec3, Vec3] | None
    inertia_kgm2: Inertia | None
    sigma_inertia: Inertia | None
    bounding_inertia: Vec3 | None
    bbox_m: Vec3 | None
    unseen_axis: Vec3 | None
    next_pose: NextPose | None
    tare_age_ms: float | None
    manifest_mass_kg: float | None
    manifest_disagrees: bool = False
    motion: LoadMotion
    poses: tuple[WeighedPose, ...]
    problems: tuple[Problem, ...] = ()
    report: Path | None = None
    identity: PayloadIdentity = field(repr=False, compare=False, metadata={"json": False})

    @property
    def exit_code(self) -> Exit:
        return _EXITS[self.verdict]


def weighed(identity: PayloadIdentity, motion: LoadMotion, gravity_mps2: float) -> Weighed:
    names = [each.name for each in fields(Weighed) if hasattr(identity, each.name)]
    shared = {name: _known(getattr(identity, name)) for name in names}
    return Weighed(**shared, identity=identity, motion=motion, gravity_mps2=gravity_mps2)


def last_weighing(findings: Iterable[object]) -> tuple[PayloadIdentity | None, LoadMotion, bool]:
    """The latest identity and motion of a guard's last grasp, and whether its manifest was wrong."""
    identity = None
    motion = UNWATCHED
    disagrees = False
    for finding in findings:
        if isinstance(finding, PayloadIdentity):
            if identity and identity.grasp_id != finding.grasp_id:
                motion = UNWATCHED
                disagrees = False
            identity = finding
        elif isinstance(finding, LoadMotion):
            motion = finding
        disagrees |= isinstance(finding, ManifestDiscrepancy)
    return identity, motion, disagrees


def weighed_by_guard(findings: Iterable[object], gravity_mps2: float) -> Weighed | None:
    """The result of the weighing in a guard's own log. None if the guard weighed nothing."""
    identity, motion, disagrees = last_weighing(findings)
    if identity is None:
        return None
    return replace(weighed(identity, motion, gravity_mps2), manifest_disagrees=disagrees)


def _known(value: Any) -> Any:
    first = value
    while isinstance(first, tuple) and first:
        first = first[0]
    return None if isinstance(first, float) and math.isnan(first) else value
