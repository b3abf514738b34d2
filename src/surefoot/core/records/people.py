"""Findings about people and falls."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FallPlan:
    """How to fall, once no step can catch the robot."""

    mode: str
    direction_rad: float


@dataclass(frozen=True, slots=True)
class PeopleView:
    """What is known of people and of a fall, for the other stages."""

    fall: FallPlan | None = None
