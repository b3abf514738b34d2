"""One stretch of a scenario's course: what the site signs, and under `truth`, what is really there."""

from typing import Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.kinds import Condition, FallProtection, GroundClass


class Slick(Section):
    """A patch with less grip, such as a wet leaf. It spans the course unless it is given a width."""

    at: NonNegative
    """From the segment's start."""
    length: Positive
    """Along the course, in metres."""
    friction: Positive
    """Its true μ."""
    y: float = 0.0
    """How far its middle lies to the left, in metres."""
    width: Positive = 100.0
    """In metres."""


class SoilTruth(Section):
    """What is left out takes the usual value for the ground and condition."""

    ground: GroundClass | None = None
    """By default, the signed class."""
    condition: Condition | None = None
    """By default, the attested condition."""
    stiffness: float | None = Field(None, ge=2000)
    """The secant, in N/m, under one sole bearing the empty robot."""
    exponent: float | None = Field(None, ge=0.5, le=3)
    """The n of F = W·(s·k/W)ⁿ."""
    friction: Positive | None = None
    """The true μ."""
    canopy: float | None = Field(None, ge=0, le=0.15)
    """The depth of a soft layer on top, such as grass, in metres."""
    creep: NonNegative | None = None
    """How fast a fully loaded sole goes on sinking, in m/s."""
    suction: NonNegative | None = None
    """The pull on a sole that lifts at an ordinary speed, in N."""
    rim: Fraction | None = None
    """The height of the rim around a footprint, over the footprint's depth."""
    temperature: float | None = None
    """°C."""
    moisture: Fraction | None = None
    """What a surface sensor reads, from 0 for dry to 1 for a film of water."""
    ice_visible: bool | None = None
    """Whether a surface sensor reports ice or snow."""


class GroundTruth(SoilTruth):
    """Of one segment of a course."""

    slicks: tuple[Slick, ...] = ()
    """Patches of low friction that nothing marks."""


class Steps(Section):
    """Equal treads that fill the segment, each starting with a riser. One step is a curb."""

    rise: float = Field(ge=-0.25, le=0.25)
    """Of each step, in metres. A negative one goes down."""
    count: int = Field(1, ge=1, le=50)
    """How many steps there are."""


class Segment(Section):
    length: float = Field(gt=0, le=2000)
    """In metres, along x."""
    ground: GroundClass
    """The class that the zone signs."""
    condition: Condition = Condition.DRY
    """The condition that the zone attests."""
    slope_deg: float = Field(0.0, gt=-45, lt=45)
    """Positive uphill."""
    steps: Steps | None = None
    """Equal treads of at least 0.38 m. One step is a curb."""
    label: GroundClass | None = None
    """What the surface classifier says, if not `ground`."""
    shaded: bool = False
    """The segment is a shaded sub-zone."""
    indoor: bool = False
    """The zone is signed as indoor."""
    closed_to_people: bool = False
    """The zone is signed as closed to people."""
    trained_staff_only: bool = False
    """The zone is signed for trained, standing staff only."""
    drop_allowed: bool = False
    """A falling robot may let a load go here."""
    fall_protection: FallProtection | None = None
    """A signed statement only: the simulator holds no robot up."""
    truth: GroundTruth = GroundTruth()
    """What the ground really is. Only the simulator reads it."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if self.steps and self.slope_deg:
            raise ValueError("a segment has both steps and a slope. Split it in two.")
        if self.fall_protection is FallProtection.EXCLUSION_ZONE and not self.closed_to_people:
            raise ValueError("an exclusion zone has nobody in it. Set 'closed_to_people', or use a TETHER.")
        return self
