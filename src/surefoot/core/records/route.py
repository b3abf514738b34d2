"""What a navigator has planned."""

from dataclasses import dataclass

from surefoot.core.units import Vec2


@dataclass(frozen=True, slots=True)
class PlannedWay:
    """Filed for each new plan."""

    t_ns: int
    corners_m: tuple[Vec2, ...]
    """In the site's frame, from where the robot stood. Empty if there is no way."""
    problem: str = ""
    """Why there is no way."""
