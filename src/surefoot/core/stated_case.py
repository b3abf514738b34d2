"""A ground, a weather and a load as someone states them, with no robot standing there."""

import math
from dataclasses import dataclass

from surefoot.core.errors import InputError, suggest
from surefoot.core.kinds import Condition, GroundClass, PayloadClass

_RANGES = {
    "slope": (-60.0, 60.0),
    "step_height": (-1.0, 1.0),
    "stiffness": (100.0, 1e12),
    "sigma_stiffness": (0.0, 1e12),
    "slip": (0.0, 5.0),
    "temperature": (-149.0, 119.0),
    "depth_multiplier": (1.0, 100.0),
    "r_max": (0.01, 100.0),
    "mass": (0.0, 1000.0),
    "offset": (0.0, 5.0),
    "mu": (0.001, 5.0),
    "braking": (0.001, 50.0),
    "budget": (0.001, 100.0),
    "step_length": (0.01, 5.0),
}
_KINDS = {"ground": GroundClass, "condition": Condition, "forecast": Condition, "payload_class": PayloadClass}


@dataclass(frozen=True, kw_only=True)
class StatedCase:
    zone: str | None = None
    """A ZONE or ZONE/SUBZONE of the site. It gives the ground, and the least slope, step and condition."""
    ground: GroundClass = GroundClass.PAVED
    """The zone's ground class."""
    condition: Condition = Condition.DRY
    """The zone's attested condition."""
    slope: float = 0.0
    """The ground's slope, in degrees. It is always taken as downhill."""
    step_height: float = 0.0
    """The height of a curb or stair, in m."""
    stiffness: float | None = None
    """As measured, in N/m. Without it paving is FIRM, and other ground is the softest admitted."""
    sigma_stiffness: float = 0.0
    """The σ of the stiffness, in N/m."""
    slip: float | None = None
    """The friction in use when a foot slipped on this ground."""
    temperature: float | None = None
    """The temperature of the surface, as the robot reads it, in °C."""
    wet: bool = False
    """The robot senses rain, dew or a film of water."""
    forecast: Condition | None = None
    """What the weather feed says. It can only tighten the limits."""
    depth_multiplier: float | None = None
    """How many times noisier depth is than indoors."""
    r_max: float | None = None
    """The depth camera's foothold range in m, in place of the multiplier."""
    mass: float = 0.0
    """The mass of the payload, in kg."""
    offset: float = 0.35
    """How far the payload is ahead of the pelvis, in m."""
    payload_class: PayloadClass = PayloadClass.RIGID
    """The class of the payload."""
    mu: float | None = None
    """What if slip trials gave this 5th percentile, before the safety factor?"""
    braking: float | None = None
    """What if a walking trial here gave this braking, in m/s², at the robot's top speed?"""
    budget: float | None = None
    """What if the site's stopping budget were this, in m?"""
    step_length: float | None = None
    """What if the robot's longest step were this, in m?"""

    def __post_init__(self) -> None:
        for name, kind in _KINDS.items():
            given = getattr(self, name)
            if given is None and name == "forecast":
                continue
            if str(given).upper() not in kind.__members__:
                raise InputError(f"{given!r} is not known", suggest(str(given), kind), place=_flag(name))
            object.__setattr__(self, name, kind[str(given).upper()])
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not (math.isfinite(value) and low <= value <= high):
                remedy = f"Give a number from {low:g} to {high:g}; --help has the unit."
                raise InputError(f"{value:g} is out of range", remedy, place=_flag(name))
        if self.r_max is not None and self.depth_multiplier is not None:
            raise InputError("sets the same thing as --depth-multiplier", "Give only one.", place="--r-max")
        if self.sigma_stiffness and self.stiffness is None:
            raise InputError("has no stiffness to go with", "Add --stiffness.", place="--sigma-stiffness")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
