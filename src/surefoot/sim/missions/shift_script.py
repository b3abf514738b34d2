"""What a scenario says of a robot that decides for itself."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.sim.scenarios.people_script import Place

Seconds = Annotated[float, Field(ge=0, le=1e6)]


class Outage(Section):
    """The camera gives no frames."""

    from_s: Seconds
    """The camera gives no frame from then until `until_s`."""
    until_s: Seconds
    """When the frames come again."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.until_s <= self.from_s:
            raise ValueError("the outage ends before it starts. Set 'until_s' after 'from_s'.")
        return self


class Seeing(Section):
    """What both machines' scenarios say of the sensor channel."""

    channel: bool = True
    """False runs the same asset in an engine that has no sensor channel."""
    outages: tuple[Outage, ...] = ()
    """When the camera gives no frames."""

    def dark(self, t_s: float) -> bool:
        return any(outage.from_s <= t_s < outage.until_s for outage in self.outages)


class Patrol(Section):
    """A figure of eight that lies along x."""

    centre: Place = (6.0, 0.0)
    """As x and y, in metres."""
    length: float = Field(9.0, ge=3, le=1000)
    """Of the figure, in metres."""
    width: float = Field(4.5, ge=2, le=1000)
    """Of the figure, in metres."""


class Voice(Section):
    person: int = Field(ge=0)
    """Counted from 0 in `people`."""
    at_s: Seconds
    """When it begins."""
    duration_s: Seconds = 2.0
    """How long it lasts."""


class Evacuation(Section):
    exit: Place
    """As x and y, in metres."""
    alarm_at_s: Seconds = 0.0
    """The robot sets off for the exit, at a walk."""
    arm_at_s: tuple[Seconds, ...] = ()
    """Each is an operator's action that asks for running."""


class ShiftScript(Seeing):
    patrol: Patrol = Patrol()
    """A figure of eight."""
    charge: Fraction = 0.95
    """The pack's charge at the start."""
    next_shift_in_h: NonNegative = Field(8.0, le=1000)
    """From the start of one shift to that of the next. The pack is to be full by then."""
    shifts: int = Field(1, ge=1, le=100)
    """How many it works, with a charge between each two."""
    shift_h: Positive | None = None
    """How long a shift lasts. Without it, a shift lasts until the charge is low."""
    starts_docked: bool = False
    """It leaves the dock as the run begins."""
    time_compression: float = Field(1.0, ge=1, le=1000)
    """How many seconds of the day, and of the pack's drain, each second of patrol stands for."""
    gift_kg: float = Field(0.0, ge=0, le=0.5)
    """A thing in the left hand, for the first person who comes within arm's length."""
    gets_up: bool = False
    """After a fall the robot gets up and goes on. The run still ends FELL."""
    voices: tuple[Voice, ...] = ()
    """Someone calls to the robot."""
    evacuation: Evacuation | None = None
    """An alarm sends the robot to the exit."""
    overlay: bool = False
    """Draws the LiDAR's fan into the scene."""
