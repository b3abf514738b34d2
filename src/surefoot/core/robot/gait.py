"""How a controller was measured to walk. `surefoot robot gait` writes it."""

from itertools import pairwise
from typing import Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section


class Pace(Section):
    """The gait at one speed. Each figure is near the worse end of the strides seen."""

    speed_mps: NonNegative
    strides: int = Field(ge=1)
    mu: Positive
    """The friction that a stance uses."""
    step_length_m: NonNegative
    step_width_m: NonNegative
    cadence_hz: Positive
    double_support_s: NonNegative
    clearance_m: NonNegative
    liftoff_mps: NonNegative


class MeasuredGait(Section):
    digest: str = ""
    """The digest of the controller that was measured. The gait counts for no other."""
    paces: tuple[Pace, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _slowest_first(self) -> Self:
        if any(slow.speed_mps >= fast.speed_mps for slow, fast in pairwise(self.paces)):
            raise ValueError("the paces are out of order. List each speed once, slowest first.")
        return self
