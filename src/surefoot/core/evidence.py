"""Trial records, and the admitted set: the only source of a limit that lets the robot move."""

from os import PathLike
from pathlib import Path
from typing import Self

from surefoot.core.description import Description, Fraction, NonNegative, Positive, Section, load, locate
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.quantity import Origin
from surefoot.core.robot import Robot
from surefoot.core.site import Site

Band = tuple[NonNegative, NonNegative]


class Trial(Section):
    origin: Origin
    trials: int = 0
    """How many repetitions stand behind the record."""
    note: str = ""


class FrictionTrial(Trial):
    ground: GroundClass
    condition: Condition
    mu_p05: Positive
    """The 5th percentile of friction at slip onset, before the safety factor."""
    creep_band_m: Positive | None = None


class WalkTrial(Trial):
    """What the robot was shown to do on one ground, empty or with one band of loads."""

    ground: GroundClass
    conditions: tuple[Condition, ...]
    min_stiffness_n_per_m: Positive | None = None
    """The softest ground that it covers. None covers FIRM ground alone."""
    payload_class: PayloadClass | None = None
    """None for the empty robot."""
    mass_band_kg: Band = (0.0, 0.0)
    offset_band_m: Band = (0.0, 0.0)
    """Of the payload's centre of mass, from the pelvis, horizontally."""
    speed_mps: Positive
    braking_mps2: Positive
    slope_deg: NonNegative = 0.0
    step_m: NonNegative = 0.0
    """The highest curb or stair that it covers, up and down."""


class DropTrial(Trial):
    """How far one class and band of loads bounced and slid when dropped."""

    payload_class: PayloadClass
    mass_band_kg: Band
    height_m: Positive
    """The highest drop."""
    restitution: Fraction
    """The highest seen."""
    sliding_friction: Positive
    """The lowest seen."""


class AdmittedSet(Description):
    """The records that hold for one robot, sole, controller, gravity and site."""

    robot: str
    sole_material: str
    controller: str
    gravity_mps2: Positive
    site: str
    friction: tuple[FrictionTrial, ...] = ()
    walks: tuple[WalkTrial, ...] = ()
    drops: tuple[DropTrial, ...] = ()

    @classmethod
    def empty(cls, robot: Robot, site: Site) -> Self:
        keys = {"sole_material": robot.soles.material, "controller": robot.controller.name}
        return cls(robot=robot.name, site=site.name, gravity_mps2=site.gravity_mps2, **keys)

    def friction_for(self, ground: GroundClass, condition: Condition) -> FrictionTrial | None:
        """The lowest record for that ground and condition."""
        found = (trial for trial in self.friction if trial.ground is ground and trial.condition is condition)
        return min(found, key=lambda trial: trial.mu_p05, default=None)


def load_admitted(name: str | PathLike[str], beside: Path | None = None) -> AdmittedSet:
    """A built-in admitted set by name, or a YAML file."""
    return load(AdmittedSet, locate(name, "admitted", beside))
