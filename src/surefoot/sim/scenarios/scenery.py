"""What a scenario says of the things that cameras and LiDARs see. All of it is truth."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Section
from surefoot.core.units import Polygon
from surefoot.sim.scenarios.people_script import Coordinate, Occluder, Place

Colour = tuple[Fraction, Fraction, Fraction]
"""The share of red, green and blue light that a surface returns."""
Size = Annotated[float, Field(ge=0.01, le=1e4)]

WALL_M = 0.3
HIDES_ABOVE_M = 1.4
HEADROOM_M = 1.8


class Prop(Section):
    """An upright thing. It does not push back: touching one ends the run."""

    name: str = "prop"
    """A report of a contact names it."""
    shape: Literal["box", "cylinder", "mound"] = "box"
    """Its form."""
    centre: Place
    """As x and y, in metres."""
    size: tuple[Size, Size, Size]
    """Along x, along y, and its height. A cylinder or a mound takes its diameter from the first."""
    above: NonNegative = 0.0
    """The height of its underside."""
    colour: Colour = (0.1, 0.1, 0.12)
    """The shares of red, green and blue light that it reflects."""

    @property
    def outline(self) -> Polygon:
        """The corners of the box that holds it, in the plan."""
        x_m, y_m = self.centre
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return tuple((x_m + x * self.size[0] / 2, y_m + y * self.size[1] / 2) for x, y in signs)

    def gap_m(self, point: complex) -> float:
        """From a point in the plan to its outline. Zero or less inside."""
        off = point - complex(*self.centre)
        if self.shape != "box":
            return abs(off) - self.size[0] / 2
        return math.hypot(
            max(abs(off.real) - self.size[0] / 2, 0.0), max(abs(off.imag) - self.size[1] / 2, 0.0)
        )


class Lamp(Section):
    """A downlight."""

    at: tuple[Coordinate, Coordinate, Size]
    """As x, y and z, in metres."""
    lux: float = Field(150.0, ge=0, le=1e6)
    """On the floor straight under it."""


class Sun(Section):
    lux: float = Field(ge=0, le=2e5)
    """On a surface that faces it."""
    azimuth_deg: float = 0.0
    """Its direction, from x toward y."""
    elevation_deg: float = Field(45.0, gt=0, le=90)
    """Its height over the horizon."""


class Hall(Section):
    """Four walls."""

    corners: tuple[Place, Place]
    """Two opposite corners of its four walls."""
    height: Size = 4.5
    """Of the walls, in metres."""
    colour: Colour = (0.3, 0.33, 0.38)
    """The shares of red, green and blue light that the walls reflect."""

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        (x0, y0), (x1, y1) = self.corners
        if not (x0 + 1.0 <= x1 and y0 + 1.0 <= y1):
            raise ValueError(
                "the hall has no room. Give its least x and y, then its greatest, 1 m or more apart."
            )
        return self

    def walls(self) -> list[Prop]:
        (x0, y0), (x1, y1) = self.corners
        x, y, half = (x0 + x1) / 2, (y0 + y1) / 2, WALL_M / 2
        along, across = (x1 - x0 + 2 * WALL_M, WALL_M, self.height), (WALL_M, y1 - y0, self.height)
        places = [
            ((x, y0 - half), along),
            ((x, y1 + half), along),
            ((x0 - half, y), across),
            ((x1 + half, y), across),
        ]
        return [Prop(name="wall", centre=centre, size=size, colour=self.colour) for centre, size in places]


class Scenery(Section):
    floor: Colour = (0.42, 0.38, 0.34)
    """The floor's colour, as the shares of red, green and blue light that it reflects."""
    hall: Hall | None = None
    """Four walls round the scene."""
    props: tuple[Prop, ...] = Field((), max_length=500)
    """Things that stand about. Tall ones hide people."""
    lamps: tuple[Lamp, ...] = Field((), max_length=100)
    """Lights that cast shadows."""
    sun: Sun | None = None
    """A far light that casts shadows."""
    bounce: Fraction = 0.6
    """Light that reaches a shadow from all round, over the light that the shadow lacks."""
    ambient_lux: NonNegative = 0.0
    """Light that reaches every shadow."""

    def solids(self) -> list[Prop]:
        return [*(self.hall.walls() if self.hall else ()), *self.props]

    def in_the_way(self) -> list[Prop]:
        return [prop for prop in self.solids() if prop.above < HEADROOM_M]

    def occluders(self) -> list[Occluder]:
        """What a person could stand behind unseen."""
        tall = (prop for prop in self.in_the_way() if prop.size[2] > HIDES_ABOVE_M and min(prop.size) > 0.1)
        return [
            Occluder(centre=p.centre, size=p.size[:2] if p.shape == "box" else (p.size[0],) * 2) for p in tall
        ]
