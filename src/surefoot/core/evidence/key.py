"""The kinds of trial, and what each one rests on. Evidence is never pooled across keys."""

import math
from enum import StrEnum

from surefoot.core.files.description import Positive, Section
from surefoot.core.files.digest import SHORT, digest, stated
from surefoot.core.robot import Robot
from surefoot.core.site import Site

GRAVITY_TOLERANCE = 0.01


class TrialKind(StrEnum):
    """In the order of a bring-up."""

    TREAD = "tread"
    PLATE = "plate"
    SLIP_ONSET = "slip-onset"
    INDUCED_SLIP = "induced-slip"
    DEPTH = "depth"
    FROST = "frost"
    WALK = "walk"
    STAIRS = "stairs"
    FALL = "fall"
    DUMMY = "dummy"
    REFERENCE_MASS = "reference-mass"
    GRASP_SLIP = "grasp-slip"
    SLOSH = "slosh"
    SHIFT = "shift"
    BALLAST_WALK = "ballast-walk"
    LOADED_STAIRS = "loaded-stairs"
    LOADED_FALL = "loaded-fall"
    DROP = "drop"
    LOADED_DUMMY = "loaded-dummy"
    ATTESTATION = "attestation"


class Sky(StrEnum):
    SUN = "SUN"
    RAIN = "RAIN"
    FOG = "FOG"


class Key(Section):
    """None marks what a record does not rest on."""

    robot: str
    sensor_suite: str | None = None
    sole_material: str | None = None
    end_effector: str | None = None
    controller: str | None = None
    gravity_mps2: Positive | None = None
    site: str

    def of(self, kind: TrialKind) -> "Key":
        """The part of it that this kind of trial rests on."""
        return Key(robot=self.robot, site=self.site, **{name: getattr(self, name) for name in RESTS_ON[kind]})

    def differences(self, present: "Key") -> list[str]:
        """How a record with this key differs from the robot and site of today. Empty if it holds."""
        return [
            f"{name.removesuffix('_mps2').replace('_', ' ')} '{theirs}', not '{ours}'"
            for name, theirs in self
            if theirs is not None and not _same(theirs, ours := getattr(present, name))
        ]


_SENSING = ("sensor_suite", "gravity_mps2")
_FEET = (*_SENSING, "sole_material")
_HANDS = (*_SENSING, "end_effector")
_WALKING = (*_FEET, "controller")
_CARRYING = (*_WALKING, "end_effector")
RESTS_ON: dict[TrialKind, tuple[str, ...]] = {
    TrialKind.TREAD: ("sole_material",),
    TrialKind.PLATE: _FEET,
    TrialKind.SLIP_ONSET: _FEET,
    TrialKind.INDUCED_SLIP: _FEET,
    TrialKind.DEPTH: _SENSING,
    TrialKind.FROST: _SENSING,
    TrialKind.WALK: _WALKING,
    TrialKind.STAIRS: _WALKING,
    TrialKind.FALL: _WALKING,
    TrialKind.DUMMY: _WALKING,
    TrialKind.REFERENCE_MASS: _HANDS,
    TrialKind.GRASP_SLIP: _HANDS,
    TrialKind.SLOSH: _HANDS,
    TrialKind.SHIFT: _HANDS,
    TrialKind.BALLAST_WALK: _CARRYING,
    TrialKind.LOADED_STAIRS: _CARRYING,
    TrialKind.LOADED_FALL: _CARRYING,
    TrialKind.DROP: ("gravity_mps2",),
    TrialKind.LOADED_DUMMY: _CARRYING,
    TrialKind.ATTESTATION: _CARRYING,
}
"""Besides the robot and the site."""


def key_of(robot: Robot, site: Site) -> Key:
    traits = robot.controller
    return Key(
        robot=robot.name,
        sensor_suite=robot.described_suite or digest(stated(robot.sensors))[:SHORT],
        sole_material=robot.soles.material,
        end_effector=digest(stated(robot.hands))[:SHORT] if robot.hands else "none",
        controller=f"{traits.name}@{traits.digest}" if traits.digest else traits.name,
        gravity_mps2=site.gravity_mps2,
        site=site.name,
    )


def _same(theirs: object, ours: object) -> bool:
    if isinstance(theirs, float) and isinstance(ours, float):
        return math.isclose(theirs, ours, rel_tol=GRAVITY_TOLERANCE)
    return theirs == ours
