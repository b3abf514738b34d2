"""A plan of simulated trials: the site's ground samples, and what the robot is to be tried at."""

from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import (
    Description,
    Fraction,
    NonNegative,
    Positive,
    Section,
    load,
    locate,
)
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.policy import Policy
from surefoot.sim.scenarios.physics import Physics


class Samples(Section):
    """One ground in one condition."""

    ground: GroundClass
    """The sample's class."""
    condition: Condition
    """The sample's condition."""
    friction: tuple[Positive, Positive]
    """The range over the samples. Everything but the sled is tried on the lowest."""
    indoor: bool = False
    """The sample is under a roof."""


class Walk(Section):
    ground: GroundClass
    """The class to walk on."""
    conditions: tuple[Condition, ...] = Field(min_length=1)
    """Each gives a record of its own."""
    speed_mps: Positive
    """The speed on trial. With `up_to_mps`, it is the one to fall back on."""
    up_to_mps: Positive | None = None
    """Search down from this for the fastest that passes, and try a step under that in place of `speed_mps`."""
    braking_mps2: Positive
    """The braking on trial at that speed."""
    softest_n_per_m: float | None = Field(None, ge=2000)
    """The softest ground that is tried."""
    slope_deg: float = Field(0.0, ge=0, lt=45)
    """It is walked both up and down."""
    step_m: float = Field(0.0, ge=0, le=0.25)
    """The rise of stairs, which are walked both up and down."""
    payload_class: PayloadClass | None = None
    """The class of the ballast. Without it the robot is empty."""
    heaviest_kg: float | None = Field(None, gt=0, le=100)
    """In place of that under `loads`."""
    longest_m: float | None = Field(None, ge=0.26, le=3)
    """These two are in place of those under `loads`, for a narrower band on this walk."""


class Loads(Section):
    heaviest_kg: float = Field(gt=0, le=100)
    """The top of the mass band."""
    longest_m: float = Field(0.3, ge=0.3, le=3)
    """A light load of this length, held near one end, sets the offset band."""
    drop_kg: NonNegative = 0.0
    """The heaviest that is dropped. Zero admits no release."""
    drop_height_m: Positive = 1.4
    """From which the loads are dropped."""
    restitution: tuple[Fraction, Fraction] = (0.2, 0.33)
    """The range of the loads' true bounce."""
    sliding_friction: tuple[Positive, Positive] = (0.41, 0.6)
    """These two are the ranges over the boxes that are dropped."""


class Plan(Description):
    robot: str
    """A built-in name or a description."""
    site: str
    """A built-in name or a file."""
    policy: Policy = Policy()
    """The guard's policy in the trials."""
    physics: Physics = Physics()
    """As in a scenario."""
    steps: tuple[TrialKind, ...] = ()
    """By default, all that the robot and the rest of the plan allow."""
    grounds: tuple[Samples, ...] = Field(min_length=1)
    """The samples of ground. Trials that need no particular one use the first."""
    walks: tuple[Walk, ...] = ()
    """The walks to try."""
    or_slower: bool = False
    """A walk that stays under its speed passes, for the speed that it reached."""
    loads: Loads | None = None
    """The loads to try."""

    @model_validator(mode="after")
    def _walks_are_provided_for(self) -> Self:
        sampled = {(each.ground, each.condition) for each in self.grounds}
        if any(condition is Condition.UNKNOWN for _, condition in sampled):
            raise ValueError("a sample is in a known condition. Replace UNKNOWN.")
        for walk in self.walks:
            for condition in walk.conditions:
                if (walk.ground, condition) not in sampled:
                    raise ValueError(f"a walk is on {condition} {walk.ground}. Add that to 'grounds'.")
            if walk.payload_class and self.loads is None:
                raise ValueError("a walk carries a load. Add 'loads'.")
            if walk.step_m and walk.slope_deg:
                raise ValueError("a walk has both steps and a slope. Split it in two.")
        return self


def load_plan(name: str | PathLike[str]) -> tuple[Plan, Path]:
    """A built-in plan by its site's name, or a YAML file. With the folder that it is in."""
    path = locate(name, "trials")
    return load(Plan, path), path.parent
