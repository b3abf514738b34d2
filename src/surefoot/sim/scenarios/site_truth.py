"""What is really on a site, where a scenario walks through the site's own zones. Only the simulator reads it."""

from typing import Self

import shapely
from pydantic import Field, model_validator

from surefoot.core.files.description import Section
from surefoot.core.kinds import GroundClass
from surefoot.sim.scenarios.people_script import Place
from surefoot.sim.scenarios.segment import SoilTruth, Steps

SHAPE_KEYS = ("height", "slope_deg", "steps", "toward_deg")


class ZoneTruth(SoilTruth):
    """Of a zone or a sub-zone. Only a zone has a shape, and by default that is the worst that it signs."""

    label: GroundClass | None = None
    """What the surface classifier says, if not the signed ground."""
    height: float | None = Field(None, ge=-100, le=100)
    """Above the start, where the zone begins. By default, that of the zone from which it is entered."""
    slope_deg: float | None = Field(None, gt=-45, lt=45)
    """Positive uphill."""
    steps: Steps | None = None
    """The zone's true steps. By default, the one that it signs."""
    toward_deg: float | None = Field(None, ge=-360, le=360)
    """The way in which the slope or the steps run. By default, straight in from where the zone is entered."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if self.steps and self.slope_deg:
            raise ValueError("a zone has both steps and a slope. Give one, or split the zone in two.")
        return self


class Patch(SoilTruth):
    """Ground that differs from its zone's where nothing is signed, such as a frozen puddle."""

    polygon: tuple[Place, ...] = Field(min_length=3)
    """Its corners, as x and y in the site's frame."""
    cleared_s: float | None = Field(None, gt=0)
    """When it is gone, as a spill that has been mopped."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if not shapely.Polygon(self.polygon).is_valid:
            raise ValueError("the polygon crosses itself or has no area. List its corners in order round it.")
        return self


class SiteTruth(Section):
    zones: dict[str, ZoneTruth] = Field(default_factory=dict)
    """By the zone's name, or as zone/sub-zone."""
    patches: tuple[Patch, ...] = ()
    """Ground of its own, where nothing is signed."""
