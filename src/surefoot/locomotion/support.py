"""The feet as balance sees them, and how a centre of pressure is shared between them."""

import math
from dataclasses import dataclass

from surefoot.core.records.state import SoleObservation
from surefoot.core.units import Polygon


@dataclass(slots=True)
class Foot:
    side: float
    """1 for the left foot, −1 for the right."""
    point: complex = 0j
    height_m: float = 0.0
    facing: complex = 1 + 0j
    reach: complex = 0j
    """How far the centre of pressure may go: along the sole, and across it."""
    load_n: float = 0.0
    gradient: complex = 0j
    """Of the ground that it stands on or is swinging to."""

    def update(self, position_m: list[float], sole: SoleObservation, polygon: Polygon) -> None:
        w, x, y, z = sole.world_from_sole
        ahead = complex(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z))
        self.point, self.height_m = complex(position_m[0], position_m[1]), position_m[2]
        self.facing = ahead / (abs(ahead) or 1.0)
        self.reach = complex(*polygon[2]) if polygon else 0j
        self.load_n = sole.force_n[2]

    @property
    def yaw_rad(self) -> float:
        return math.atan2(self.facing.imag, self.facing.real)

    def within(self, offset: complex) -> complex:
        """The nearest admitted centre of pressure to this offset from the sole's centre, both in the world."""
        local, reach = offset / self.facing, self.reach
        x, y = min(max(local.real, -reach.real), reach.real), min(max(local.imag, -reach.imag), reach.imag)
        return complex(x, y) * self.facing


def along(first: Foot, second: Foot, point: complex) -> float:
    """Where a point lies on the way from the first foot (0) to the second (1)."""
    return ((point - first.point) / (second.point - first.point or 1.0)).real


def divide(
    first: Foot, second: Foot, cop: complex, least: float, most: float
) -> tuple[float, complex, complex]:
    """The second foot's share of the load, within these bounds, and each foot's own offset."""
    line = second.point - first.point
    share = along(first, second, cop)
    # Shifting load is free, but only along the line. What lies off it is cheapest along the soles.
    across = (line / first.facing).imag
    if abs(across) > 0.05:
        lengthwise = ((cop - first.point) / first.facing).imag / across
        usable = min(first.reach.real, second.reach.real)
        needed = abs(((cop - first.point - lengthwise * line) / first.facing).real)
        share = lengthwise if needed <= usable else share + (lengthwise - share) * usable / needed
    share = min(max(share, least), most)
    offset = cop - first.point - share * line
    return share, first.within(offset), second.within(offset)
