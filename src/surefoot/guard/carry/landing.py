"""Where a load that is let go comes to rest."""

import cmath
import math
from dataclasses import dataclass

from surefoot.core.evidence.admitted import DropTrial
from surefoot.core.units import Polygon, Vec2

THROW = 1.47
_SIDES = 10
_CORNERS = [cmath.rect(1.0 / math.cos(math.pi / _SIDES), math.tau * k / _SIDES) for k in range(_SIDES)]
"""The corners of a polygon whose sides touch the unit circle from outside."""
_NORMALS = [cmath.rect(1.0, math.tau * (k + 0.5) / _SIDES) for k in range(_SIDES)]
"""The outward normal of the side that follows each corner."""


@dataclass(frozen=True, slots=True)
class LandingZone:
    """A disc that grows as it is swept from where the load leaves the hands to the farthest that it gets."""

    start_m: Vec2
    end_m: Vec2
    start_radius_m: float
    end_radius_m: float
    t_fall_s: float
    t_down_s: float
    """When the last bounce is over."""

    @property
    def polygon(self) -> Polygon:
        """The convex hull of a polygon drawn about each end's disc.

        Each side is taken from the end that reaches farther along its normal. Where that changes, both give a
        corner.
        """
        discs = ((complex(*self.start_m), self.start_radius_m), (complex(*self.end_m), self.end_radius_m))
        apart = discs[1][0] - discs[0][0]
        growth_m = self.end_radius_m - self.start_radius_m
        owners = [(apart / normal).real + growth_m > 0.0 for normal in _NORMALS]
        corners = []
        for k, corner in enumerate(_CORNERS):
            for owner in (owners[k],) if owners[k] == owners[k - 1] else (owners[k - 1], owners[k]):
                point = discs[owner][0] + discs[owner][1] * corner
                corners.append((point.real, point.imag))
        return tuple(corners)


def fall_time_s(height_m: float, rising_mps: float, gravity_mps2: float) -> float:
    """t = (v + √(v² + 2·g·h))/g, to fall a height h from an upward speed v."""
    return (rising_mps + math.sqrt(rising_mps**2 + 2.0 * gravity_mps2 * max(height_m, 0.0))) / gravity_mps2


def thrown_reach_m(height_m: float, ahead_m: float, size_m: float) -> float:
    """How far from the feet a load can first strike, if it is torn away at the worst moment of a topple.

    It swings about the feet at a radius r, and leaves with v² = 2·g·r·(1 − cos θ). Over all θ, the arc and the
    flight after it come to 1.12·r at most, whatever the gravity. `THROW` adds a margin for the fall's first speed.
    """
    return THROW * math.hypot(height_m, ahead_m) + size_m


def predict_landing(
    position_m: Vec2,
    height_m: float,
    velocity_mps: tuple[float, float, float],
    doubt_mps: float,
    size_m: float,
    drop: DropTrial,
    gravity_mps2: float,
) -> LandingZone:
    """Everywhere that the load may reach, through its fall, its bounces and its slide.

    With restitution e, the bounces last 2e/(1 − e) times the time that the impact speed stands for, and the
    slide after them is v²/(2μg). A corner that strikes first kicks the load any way, by up to e·h.

    `size_m` is from the load's centre to its farthest corner, and `doubt_mps` bounds the velocity's error.
    """
    vx, vy, rising = velocity_mps
    t_fall = fall_time_s(height_m, rising, gravity_mps2)
    bounce = min(drop.restitution, 0.9)
    bouncing_s = 2.0 * bounce / (1.0 - bounce) * (t_fall - rising / gravity_mps2)
    sliding_s = math.hypot(vx, vy) / (drop.sliding_friction * gravity_mps2)
    travel_s = t_fall + bouncing_s + sliding_s / 2
    end_m = (position_m[0] + vx * travel_s, position_m[1] + vy * travel_s)
    radius_m = size_m + bounce * max(height_m, 0.0)
    return LandingZone(
        position_m, end_m, radius_m, radius_m + doubt_mps * travel_s, t_fall, t_fall + bouncing_s
    )
