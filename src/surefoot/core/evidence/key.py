"""The kinds of trial, and what each one rests on. Evidence is never pooled across keys."""

import math
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.evidence.parts import ABSENT, SENSOR, parts_of, sensors_behind, suite_hash
from surefoot.core.files.description import Positive, Section
from surefoot.core.files.digest import SHORT, digest
from surefoot.core.files.values import signed
from surefoot.core.robot import Robot
from surefoot.core.site import Site

GRAVITY_TOLERANCE = 0.01


class TrialKind(StrEnum):
    """The kinds of trial, in the order of a bring-up."""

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
    LOAD_LOSS = "load-loss"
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


@dataclass(frozen=True, slots=True)
class Basis:
    """What one kind of trial rests on, besides the robot's name and the site's."""

    fields: tuple[str, ...]
    """The names of fields of the `Key`."""
    body: tuple[str, ...] = ()
    """Parts of the body, as `parts_of` names them."""
    uses: tuple[str, ...] = ()
    """Sensors that it used, if the robot had them. Fitting one later voids nothing."""
    tests: tuple[str, ...] = ()
    """Sensors that decide how the estimator on trial works. Fitting one later voids the trial too."""


_GRAVITY = ("gravity_mps2",)
_FEET = (*_GRAVITY, "sole_material")
_HANDS = (*_GRAVITY, "end_effector")
_WALKING = (*_FEET, "controller")
_CARRYING = (*_WALKING, "end_effector")

_WHOLE_BODY = ("model", "soles", "drives", "reaction_s", "com_height_m")
_JOINTS = ("imu", "encoders", "joint_torque")
_LEGS = (*_JOINTS, "feet", "odometry")
_ARMS = ("wrists", "touch")

_FOOT_CHECK = Basis(_FEET, ("model", "soles"), _JOINTS, tests=("feet", "odometry"))
_HAND_CHECK = Basis(_HANDS, ("model",), (*_JOINTS, "feet"), tests=_ARMS)
_WALK = Basis(_WALKING, _WHOLE_BODY, (*_LEGS, "depth"))
_LOADED_WALK = Basis(_CARRYING, _WHOLE_BODY, (*_LEGS, *_ARMS, "depth", "windings"))

RESTS_ON: dict[TrialKind, Basis] = {
    TrialKind.TREAD: Basis(("sole_material",)),
    TrialKind.PLATE: _FOOT_CHECK,
    TrialKind.SLIP_ONSET: Basis(_FEET, uses=_LEGS),
    TrialKind.INDUCED_SLIP: _FOOT_CHECK,
    TrialKind.DEPTH: Basis(_GRAVITY, tests=("depth",)),
    TrialKind.FROST: Basis(_GRAVITY, tests=("surface",)),
    TrialKind.WALK: _WALK,
    TrialKind.STAIRS: _WALK,
    TrialKind.FALL: Basis(_WALKING, _WHOLE_BODY, _LEGS),
    TrialKind.DUMMY: Basis(_WALKING, _WHOLE_BODY, (*_LEGS, "lidar"), tests=("people",)),
    TrialKind.REFERENCE_MASS: _HAND_CHECK,
    TrialKind.GRASP_SLIP: _HAND_CHECK,
    TrialKind.SLOSH: _HAND_CHECK,
    TrialKind.SHIFT: _HAND_CHECK,
    TrialKind.LOAD_LOSS: _HAND_CHECK,
    TrialKind.BALLAST_WALK: _LOADED_WALK,
    TrialKind.LOADED_STAIRS: _LOADED_WALK,
    TrialKind.LOADED_FALL: Basis(_CARRYING, _WHOLE_BODY, (*_LEGS, *_ARMS)),
    TrialKind.DROP: Basis(_GRAVITY),
    TrialKind.LOADED_DUMMY: Basis(_CARRYING, _WHOLE_BODY, (*_LEGS, *_ARMS, "lidar"), tests=("people",)),
    TrialKind.ATTESTATION: Basis(
        _CARRYING, _WHOLE_BODY, (*_LEGS, *_ARMS, "depth", "surface", "people", "lidar", "windings")
    ),
}


class Key(Section):
    """None marks what a record does not rest on."""

    robot: str
    sensor_suite: str | None = None
    """A hash of all the sensors. A record of the first release rests on this, and has no `parts`."""
    sole_material: str | None = None
    end_effector: str | None = None
    controller: str | None = None
    gravity_mps2: Positive | None = None
    site: str
    parts: dict[str, str] | None = None
    """A hash of each part of the body and of each sensor."""

    def of(self, kind: TrialKind) -> "Key":
        """The part of it that this kind of trial rests on."""
        basis = RESTS_ON[kind]
        named = Key(robot=self.robot, site=self.site, **{name: getattr(self, name) for name in basis.fields})
        if not (basis.uses or basis.tests):
            return named
        if self.parts is None:
            return named.model_copy(update={"sensor_suite": self.sensor_suite})
        used = (*basis.body, *(SENSOR + name for name in basis.uses))
        parts = {name: self.parts[name] for name in used if name in self.parts}
        parts |= {SENSOR + name: self.parts.get(SENSOR + name, ABSENT) for name in basis.tests}
        return named.model_copy(update={"parts": parts})

    def with_sensors_of(self, robot: Robot, kind: TrialKind) -> "Key":
        """A first release's key with its suite's hash resolved into sensors, if the robot still has them all."""
        sensors = sensors_behind(self.sensor_suite, robot) if self.sensor_suite and not self.parts else None
        return self if sensors is None else self.model_copy(update={"parts": sensors}).of(kind)

    def differences(self, present: "Key") -> list[str]:
        """How a record with this key differs from the robot and site of today. Empty if it holds."""
        named = [
            f"{name.removesuffix('_mps2').replace('_', ' ')} '{theirs}', not '{ours}'"
            for name, theirs in self
            if name != "parts" and theirs is not None and not _same(theirs, ours := getattr(present, name))
        ]
        today = present.parts or {}
        return named + [
            f"no '{name}'" if theirs == ABSENT else f"other values of '{name}'"
            for name, theirs in (self.parts or {}).items()
            if theirs != today.get(name, ABSENT)
        ]

    def may_be(self, other: "Key") -> bool:
        """Whether both can hold for one robot: they agree on all that both rest on."""
        ours = {**dict(self), "parts": None, **(self.parts or {})}
        theirs = {**dict(other), **(other.parts or {})}
        shared = (name for name, value in ours.items() if value is not None and theirs.get(name) is not None)
        return all(ours[name] == theirs[name] for name in shared if name != "sensor_suite")


def key_of(robot: Robot, site: Site) -> Key:
    traits = robot.controller
    carrier = robot.hold or robot.hands
    return Key(
        robot=robot.name,
        sensor_suite=suite_hash(robot),
        sole_material=robot.soles.material,
        end_effector=digest(signed(carrier))[:SHORT] if carrier else ABSENT,
        controller=f"{traits.name}@{traits.digest}" if traits.digest else traits.name,
        gravity_mps2=site.gravity_mps2,
        site=site.name,
        parts=parts_of(robot),
    )


def _same(theirs: object, ours: object) -> bool:
    if isinstance(theirs, float) and isinstance(ours, float):
        return math.isclose(theirs, ours, rel_tol=GRAVITY_TOLERANCE)
    return theirs == ours
