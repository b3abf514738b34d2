"""The posture of each fall mode, found by a search over simulated falls of `porter`."""

from collections.abc import Mapping
from dataclasses import dataclass

from surefoot.core.records.people import FallMode
from surefoot.core.units import Vec3


@dataclass(frozen=True, slots=True)
class Posture:
    leg_give_rad: float
    """How far from its target a joint is when its drive gives all that it has."""
    arm_give_rad: float
    angles_rad: Mapping[str, Vec3]
    """(a, b, c) of a + b·cos φ + c·sin φ for a left limb, with φ the fall's direction from the heading.

    The right limb is its mirror image. A joint that is not listed holds still.
    """


POSTURES: Mapping[FallMode, Posture] = {}
