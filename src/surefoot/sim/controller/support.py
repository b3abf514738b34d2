"""The feet as balance sees them, and how a centre of pressure is shared between them."""

import math
from dataclasses import dataclass, field

from surefoot.core.numerics.scalars import clamp
from surefoot.core.records.state import SoleObservation
from surefoot.core.units import Polygon
from surefoot.sim.controller.grip import GripController

SOFT_REACH_M = 0.015
ENOUGH_REACH_M = 0.035
TRIAL_HZ = 2.5
SIDEWAYS_SHARE = 0.65
"""Of the admitted sideways reach. Near its edge a sole rolls over, on any ground."""


@dataclass(slots=True)
class PlantedFoot:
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
    grip: GripController = field(default_factory=GripController)

    def update(
        self, position_m: list[float], sole: SoleObservation, polygon: Polygon, weight_n: float, step_s: float
    ) -> None:
        w, x, y, z = sole.world_from_sole
        ahead = 1.0 - 2.0 * (y * y + z * z) + 2j * (x * y + w * z)
        self.point, self.height_m = position_m[0] + 1j * position_m[1], position_m[2]
        self.facing = ahead / (abs(ahead) or 1.0)
        self.reach = polygon[2][0] + 1j * SIDEWAYS_SHARE * polygon[2][1] if polygon else 0j
        self.load_n = sole.force_n[2]
        self.grip.feel(sole, self.facing, weight_n, step_s)

    @property
    def soft(self) -> bool:
        """Whether the ground gives the ankle next to no say."""
        return self.reach.real < SOFT_REACH_M

    @property
    def yaw_rad(self) -> float:
        return math.atan2(self.facing.imag, self.facing.real)

    def within(self, offset: complex) -> complex:
        """The nearest admitted centre of pressure to this offset from the sole's centre, both in the world."""
        local, reach = offset / self.facing, self.reach
        x, y = clamp(local.real, -reach.real, reach.real), clamp(local.imag, -reach.imag, reach.imag)
        return (x + 1j * y) * self.facing


def across(first: PlantedFoot, second: PlantedFoot, point: complex) -> float:
    """Where a point lies sideways, from the first foot (0) to the second (1)."""
    facing = first.facing + second.facing
    return ((point - first.point) / facing).imag / (((second.point - first.point) / facing).imag or 1e-9)


def nearest_share(first: PlantedFoot, second: PlantedFoot, cop: complex) -> float:
    """The second foot's share of the load that brings two feet nearest to a centre of pressure.

    Shifting load moves it only along the line between them. What lies off that line is cheapest along the soles.
    """
    line, sideways = second.point - first.point, across(first, second, cop)
    square = ((cop - first.point) / (line or 1.0)).real
    needed = abs(((cop - first.point - sideways * line) / first.facing).real)
    usable = min(first.reach.real, second.reach.real)
    return sideways if needed <= usable else square + (sideways - square) * usable / needed


def offsets(first: PlantedFoot, second: PlantedFoot, cop: complex, share: float) -> tuple[complex, complex]:
    """What each foot can add toward a centre of pressure, with the second bearing that share."""
    rest = cop - first.point - share * (second.point - first.point)
    return first.within(rest), second.within(rest)


def tried(
    first: PlantedFoot, second: PlantedFoot, now: tuple[complex, complex], share: float, t_s: float
) -> tuple[complex, complex]:
    """Offsets that press one toe and the other heel in turn, with whatever reach balance leaves over.

    The two moments cancel, so the robot stays still while the guard measures tilt against torque. `share`
    is the first foot's.
    """
    if min(first.reach.real, second.reach.real) >= ENOUGH_REACH_M:
        return now
    spare = (
        share * (first.reach.real - abs((now[0] / first.facing).real)),
        (1.0 - share) * (second.reach.real - abs((now[1] / second.facing).real)),
    )
    moment = max(min(spare), 0.0) * clamp(2.0 * math.sin(math.tau * TRIAL_HZ * t_s), -1.0, 1.0)
    return now[0] + moment / share * first.facing, now[1] - moment / (1.0 - share) * second.facing
