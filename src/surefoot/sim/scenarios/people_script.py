"""What a scenario says of people, the things that hide them, and shoves. All of it is truth."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section

Coordinate = Annotated[float, Field(ge=-1e5, le=1e5)]
Place = tuple[Coordinate, Coordinate]


class Waypoint(Section):
    to: Place | None = None
    """A place to walk to, as x and y in metres."""
    meet: float | None = Field(None, ge=0.6, le=100)
    """Walk up to the robot and stand this far in front of it, then take whatever it offers."""
    wait: NonNegative = 0.0
    """How long to stand there, in seconds. A meeting ends sooner if the load is passed."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.to is None) == (self.meet is None):
            raise ValueError("a waypoint is one place. Give either 'to: [x, y]' or 'meet: DISTANCE'.")
        return self


class Person(Section):
    start: Place
    """Where they stand at first, as x and y in metres."""
    route: tuple[Waypoint, ...] = ()
    """Where they walk, and how long they wait."""
    speed: float = Field(1.3, gt=0, le=5)
    """In m/s."""
    eye_height: float = Field(1.6, ge=0.5, le=2.2)
    """In metres."""
    after_s: NonNegative = 0.0
    """When they set off."""
    after_m: float | None = None
    """They set off once `after_s` has passed and the robot has reached this x."""
    within_m: Positive | None = None
    """They also wait until the robot is this near."""
    track: tuple[tuple[float, Coordinate, Coordinate], ...] = ()
    """Rows of time, x and y, as they were recorded, in place of `route`. Such a person heeds no robot."""
    scatter: float = Field(0.0, ge=0, le=100)
    """Each seed moves every place by up to this much, in metres, and takes up to 20% off the speed."""


class Occluder(Section):
    """An upright box that the people sensor cannot see through. Nothing collides with it."""

    centre: Place
    """Of a box that the people sensor cannot see through."""
    size: tuple[Positive, Positive]
    """The box's extent along x and y, in metres."""


class Shove(Section):
    """A level push on the trunk."""

    at_s: float = Field(ge=0, le=1e6)
    """When it begins."""
    impulse: float = Field(gt=0, le=1000)
    """N·s."""
    direction_deg: float | None = None
    """The way that it pushes: 0 along the course, 90 to the left. Each seed draws one if it is left out."""
    duration_s: float = Field(0.15, ge=0.02, le=10)
    """How long it lasts."""
    height: float = Field(0.2, ge=-0.5, le=1)
    """Above the base."""
