"""Where the robot is on its site.

`BodyState` is in the world frame, which is dead reckoning: smooth, and slowly drifting. Zones, docks and the map are
in the site frame. `SitePosition` joins the two, as the transform from `map` to `odom` does in ROS.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.numerics.quick import quick
from surefoot.core.records.state import BodyState
from surefoot.core.units import Vec2, Vec3


class PositionStatus(StrEnum):
    """What the position rests on. In every status but FIXED that is dead reckoning, and σ grows."""

    RECKONED = "RECKONED"
    """The robot has no localisation, or its first fix has not come. The position is dead reckoning from the start."""
    FIXED = "FIXED"
    """The fix agrees with dead reckoning, and is followed. σ is at least 0.04 m, and covers any dead reckoning that
    began in the last 30 s.
    """
    LOST = "LOST"
    """There was no usable fix for 1 s, and it has not been back for 2 s. A fix that is frozen, not finite, out of
    order or has a σ over 1 m counts as none.
    """
    JUMPED = "JUMPED"
    """The fix missed by over 4σ. The position stays, with a σ that covers both places, until the new place has held
    for 2 s.
    """
    DRIFTED = "DRIFTED"
    """Within 30 s the fix has left dead reckoning by over 3σ. The drift is taken back, and σ covers both places
    until the fix comes back or is confirmed. A fix that does not drift again for 45 s is trusted again.
    """
    UNCONFIRMED = "UNCONFIRMED"
    """The fix is over 1 m or 20° away, and beyond dead reckoning's 3σ; or the robot may have been moved. The robot
    stands, under the bound `localisation`, until the operator answers.
    """


@quick
@dataclass(frozen=True, slots=True)
class SitePosition:
    """The site frame from the world frame: site = Rz(turn_rad) · world + offset_m.

    The default says that the two frames are the same, with no doubt.
    """

    t_ns: int = 0
    status: PositionStatus = PositionStatus.RECKONED
    offset_m: Vec3 = (0.0, 0.0, 0.0)
    turn_rad: float = 0.0
    sigma_m: float = 0.0
    """The σ of the robot's horizontal place on the site."""
    sigma_heading_rad: float = 0.0
    disagreement_m: float = 0.0
    """How far the fix is from this position, while the fix is not trusted."""
    travel_rad: float = 0.0
    """The way that the robot has lately gone on the site. Dead reckoning errs most along it."""
    sigma_across_m: float | None = None
    """The σ of the place across that way. None where it is `sigma_m`."""

    def to_site(self, x_m: float, y_m: float) -> Vec2:
        """A point of the world frame, on the site."""
        cos = math.cos(self.turn_rad)
        sin = math.sin(self.turn_rad)
        return (cos * x_m - sin * y_m + self.offset_m[0], sin * x_m + cos * y_m + self.offset_m[1])

    def to_world(self, x_m: float, y_m: float) -> Vec2:
        """A point of the site, in the world frame."""
        cos = math.cos(self.turn_rad)
        sin = math.sin(self.turn_rad)
        x_m -= self.offset_m[0]
        y_m -= self.offset_m[1]
        return (cos * x_m + sin * y_m, cos * y_m - sin * x_m)

    def locate(self, state: BodyState) -> Vec3:
        """The base's x, y and heading on the site."""
        x_m, y_m = self.to_site(state.position_m.item(0), state.position_m.item(1))
        return (x_m, y_m, math.remainder(state.heading_rad + self.turn_rad, math.tau))

    def sigma_at(self, range_m: float) -> float:
        """σ of the place on the site of something seen this far from the robot."""
        return math.hypot(self.sigma_m, self.sigma_heading_rad * range_m)


@dataclass(frozen=True, slots=True)
class Runaway:
    """The robot passed its stopping budget, or drifted from where it halted."""

    t_ns: int
    told_ns: int
    """When it was told to stand."""
    reason: str


@dataclass(frozen=True, slots=True)
class RunawayReset:
    t_ns: int
    note: str
