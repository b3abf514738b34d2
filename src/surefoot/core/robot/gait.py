"""How a controller was measured to walk. `surefoot robot gait` writes it."""

from itertools import pairwise
from typing import Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section


class Pace(Section):
    """The gait at one speed. Each figure is near the worse end of the strides seen."""

    speed_mps: NonNegative
    """The speed that the robot made."""
    strides: int = Field(ge=1)
    """How many strides were measured."""
    mu: Positive
    """The friction that a stance uses."""
    step_length_m: NonNegative
    """Of a step at this speed."""
    step_width_m: NonNegative
    """Of a step at this speed."""
    cadence_hz: Positive
    """The steps in a second."""
    double_support_s: NonNegative
    """The time on both feet in each step."""
    clearance_m: NonNegative
    """How high a foot swings."""
    liftoff_mps: NonNegative
    """How fast a foot lifts."""


class MeasuredGait(Section):
    digest: str = ""
    """The digest of the controller that was measured. The gait counts for no other."""
    paces: tuple[Pace, ...] = Field(min_length=1)
    """The gait at each speed that was measured."""

    @model_validator(mode="after")
    def _slowest_first(self) -> Self:
        if any(slow.speed_mps >= fast.speed_mps for slow, fast in pairwise(self.paces)):
            raise ValueError("the paces are out of order. List each speed once, slowest first.")
        return self
