"""The `payload` section of a scenario: what the load is, and what its manifest says."""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.frame import Manifest
from surefoot.core.units import Vec3

Size = tuple[Positive, Positive, Positive]

LIGHTEST_SHELL_KG = 0.03
"""An empty carton. A load of zero mass is simulated as this."""
REAR_OVERHANG_M = 0.15
"""A longer load is taken this far from its near end, since its middle is out of reach."""


class Liquid(Section):
    """Fills the load from its floor. A cylinder stands upright, and is as wide as the load's shorter side."""

    fill: float = Field(gt=0, le=1)
    """The share of the container's height that it fills."""
    shape: Literal["box", "cylinder"] = "box"
    """Of the container."""
    density: Positive = 1000.0
    """In kg/m³."""
    damping_ratio: Fraction = 0.02
    """Of each slosh mode."""


class Ballast(Section):
    """A weight inside the load that slides fore and aft."""

    mass: Positive
    """In kg."""
    travel: Positive = 0.05
    """Each way from where it starts."""
    friction: NonNegative = 0.08
    """Between the weight and the container's floor."""
    loose_after: NonNegative = 0.0
    """It is wedged until the load has been carried this many metres."""


class Slick(Section):
    """The load's surface turns slippery on the way, as a cold box does when it sweats."""

    after: NonNegative
    """Metres carried."""
    friction: Positive
    """What the grip's friction falls to."""
    over: Positive = 1.0
    """Seconds."""


class LoadTruth(Section):
    mass: float = Field(ge=0, le=100)
    """Of the rigid part. Liquid and ballast add to it."""
    size: Size = (0.30, 0.36, 0.26)
    """Ahead, between the palms, and up."""
    com: Vec3 = (0.0, 0.0, 0.0)
    """Of the rigid part, from the middle of the load."""
    grip: tuple[float, float] | None = None
    """Where the palms take it, from its middle: ahead, then above."""
    friction: Positive = 0.8
    """Against the palms."""
    restitution: float = Field(0.25, gt=0, lt=1)
    """Of a bounce on the ground."""
    ground_friction: Positive = 0.5
    """Of a slide on the ground."""
    liquid: Liquid | None = None
    """What sloshes in it."""
    ballast: Ballast | None = None
    """A loose weight in it."""
    slick: Slick | None = None
    """Its sides grow slippery on the way."""

    @model_validator(mode="after")
    def _inside(self) -> Self:
        length, _, height = self.size
        if not all(0.02 <= side <= 3.0 for side in self.size):
            raise ValueError("each side of a load is 0.02 to 3 m. Give 'size' in metres.")
        if any(abs(part) >= side / 2 for part, side in zip(self.com, self.size, strict=True)):
            raise ValueError("the centre of mass is outside the load. Give 'com' from the load's middle.")
        if self.grip and (abs(self.grip[0]) > length / 2 or abs(self.grip[1]) > height / 2):
            raise ValueError("the grip is outside the load. Give 'grip' from the load's middle.")
        if self.ballast and self.ballast.travel >= length / 2:
            raise ValueError("the ballast would leave the load. Keep 'travel' under half its length.")
        return self

    def fitted(self, widest_m: float) -> Self:
        """A plain box whose size was left out is made small enough for a small robot."""
        if self.size[1] <= widest_m or self.model_fields_set & {"size", "com", "grip", "liquid", "ballast"}:
            return self
        share = 0.8 * widest_m / self.size[1]
        return self.model_copy(update={"size": tuple(share * side for side in self.size)})

    @property
    def grip_m(self) -> Vec3:
        ahead, above = self.grip or (min(REAR_OVERHANG_M - self.size[0] / 2, 0.0), 0.0)
        return (ahead, 0.0, above)

    @property
    def shell_kg(self) -> float:
        return max(self.mass, LIGHTEST_SHELL_KG)

    @property
    def liquid_kg(self) -> float:
        if self.liquid is None:
            return 0.0
        length, width, height = self.size
        area = length * width if self.liquid.shape == "box" else math.pi * min(length, width) ** 2 / 4
        return self.liquid.density * area * height * self.liquid.fill

    @property
    def total_kg(self) -> float:
        return self.shell_kg + self.liquid_kg + (self.ballast.mass if self.ballast else 0.0)


class Label(Section):
    mass: NonNegative | None = None
    """In kg, as the label says."""
    tags: tuple[str, ...] = ()
    """Such as `liquid`, `loose` or `fragile`."""
    size: Size | None = None
    """The container's length, width and height, in metres."""

    def hint(self) -> Manifest:
        return Manifest(self.mass, frozenset(self.tags), self.size)


class Handling(Section):
    """What someone does to the load on a robot's `hold`. Nobody tells the robot."""

    at_s: NonNegative
    """When it is done."""
    action: Literal["PUT", "ADD", "TAKE", "SLIDE"]
    """SLIDE takes away the hold's friction or its straps, and the load goes off forward."""
    mass: float | None = Field(None, ge=-100, le=100)
    """For PUT, in place of that under `truth`. For ADD, what is added, or taken out if it is negative."""

    @model_validator(mode="after")
    def _mass_fits(self) -> Self:
        if self.action == "ADD" and self.mass is None:
            raise ValueError("nothing is added. Give 'mass'.")
        if self.action == "PUT" and (self.mass or 0.0) < 0.0:
            raise ValueError("a load's mass is not negative. To take some out, use ADD.")
        return self


class Payload(Section):
    truth: LoadTruth
    """What the load really is. Only the simulator reads it."""
    manifest: Label | None = None
    """What its label says. It is a hint."""
    handling: tuple[Handling, ...] = Field((Handling(at_s=3.5, action="PUT"),), min_length=1)
    """What someone does to a load on a hold. By default it is put on at 3.5 s, and the robot sets off 1.5 s later."""
    sets_off_empty: bool = False
    """These two are for a robot with a `hold`. By default it is sent off once its first load is on."""
