"""What running and catching share: the body as they see it, a foot's path, and the task that they hand on."""

import cmath
import math
from dataclasses import dataclass
from typing import TypeVar

from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Vec2, Vec3
from surefoot.sim.controller.support import PlantedFoot

N = TypeVar("N", float, complex)

SHORTEST_PLAN_S = 0.04
LANDED_SHARE = 0.15
"""Of the robot's weight."""
LEG = 1.05
"""The farthest that a sole gets from the centre of mass, in walking heights."""


def steer(position: N, rate: N, goal: N, end_rate: N, left_s: float) -> N:
    """The acceleration that begins the cubic to a goal. At the last moment, only the rate is still sought."""
    if left_s < SHORTEST_PLAN_S:
        return 2.0 * (end_rate - rate) / SHORTEST_PLAN_S
    return (6.0 * (goal - position) / left_s - 4.0 * rate - 2.0 * end_rate) / left_s


@dataclass(slots=True)
class Path:
    """A swinging sole's reference."""

    point: complex
    height_m: float
    yaw_rad: float
    velocity: complex = 0j
    rise_mps: float = 0.0
    across_mps2: complex = 0j
    up_mps2: float = 0.0

    def advance(self, across_mps2: complex, up_mps2: float, step_s: float) -> None:
        self.across_mps2, self.up_mps2 = across_mps2, up_mps2
        self.point += (self.velocity + across_mps2 * step_s / 2) * step_s
        self.height_m += (self.rise_mps + up_mps2 * step_s / 2) * step_s
        self.velocity += across_mps2 * step_s
        self.rise_mps += up_mps2 * step_s

    def turn(self, yaw_rad: float, left_s: float, step_s: float) -> None:
        self.yaw_rad += math.remainder(yaw_rad - self.yaw_rad, math.tau) * step_s / max(left_s, 0.05)


class Stride:
    """The estimated body over level ground, and the task for the whole-body controller."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self.robot, self.gravity_mps2 = robot, gravity_mps2
        self.pendulum_s = math.sqrt(robot.controller.com_height_m / gravity_mps2)
        self.feet = (PlantedFoot(1.0), PlantedFoot(-1.0))
        self.com = self.velocity = self.drift = 0j
        """`drift` is the velocity that the body would have with its angular momentum taken out."""
        self.com_m = self.rise_mps = self.weight_n = self.heading_rad = self.mu = 0.0
        self.cop_m: tuple[Vec2 | None, Vec2 | None] = (None, None)
        self._soles: tuple[list[float], list[float]] = ([], [])
        self.state: BodyState
        self.momentum: Vec3

    def measure(self, state: BodyState, limits: Limits, momentum: Vec3, step_s: float) -> None:
        self.state, self.momentum, self.weight_n = state, momentum, state.mass_kg * self.gravity_mps2
        polygons = (limits.cop_left, limits.cop_right)
        for foot, position_m, sole, polygon in zip(
            self.feet, state.sole_positions_m.tolist(), state.soles, polygons, strict=True
        ):
            foot.update(position_m, sole, polygon, self.weight_n, step_s)
        (x, y, self.com_m), (vx, vy, self.rise_mps) = state.com_m.tolist(), state.com_velocity_mps.tolist()
        self.com, self.velocity, self.heading_rad = complex(x, y), complex(vx, vy), state.heading_rad
        spin = complex(momentum[1], -momentum[0]) / (state.mass_kg * self.robot.controller.com_height_m)
        self.drift, self.mu = self.velocity + spin, limits.mu

    @property
    def capture(self) -> complex:
        return self.com + self.drift * self.pendulum_s

    def other(self, foot: PlantedFoot) -> PlantedFoot:
        return self.feet[foot is self.feet[0]]

    def landed(self, foot: PlantedFoot) -> bool:
        return foot.load_n > LANDED_SHARE * self.weight_n

    def path_of(self, foot: PlantedFoot) -> Path:
        """From where the sole is, at the speed that it has."""
        x, y, z = self.state.soles[foot.side < 0.0].velocity_mps
        moving = (complex(x, y), z) if math.isfinite(x + y + z) else (0j, 0.0)
        return Path(foot.point, foot.height_m, foot.yaw_rad, *moving)

    def press(self, foot: PlantedFoot, share: float, offset: complex) -> None:
        cop = offset / foot.facing
        self._soles[foot.side < 0.0][:] = (share, cop.real, cop.imag, foot.reach.real, foot.reach.imag)
        self._soles[foot.side < 0.0].extend([0.0] * 10)

    def swing(self, foot: PlantedFoot, path: Path) -> None:
        self._soles[foot.side < 0.0][:] = (
            *(-1.0, 0.0, 0.0, 0.0, 0.0),
            *(path.point.real, path.point.imag, path.height_m),
            *(path.velocity.real, path.velocity.imag, path.rise_mps),
            *(path.across_mps2.real, path.across_mps2.imag, path.up_mps2),
            path.yaw_rad,
        )

    def task(self, lift: float, facing: complex, turn_radps: float, mu: float) -> list[float]:
        """Once each foot has been told to press or to swing. `lift` is in weights."""
        left, right = ((sole[1], sole[2]) if sole[0] >= 0.0 else None for sole in self._soles)
        self.cop_m = (left, right)
        # The programme bounds each force at three of its units, and a leap needs more than three weights.
        unit = max(lift / 2.0, 1.0)
        twist_m = 0.3 * self.robot.soles.length_m
        rest = (lift / unit, cmath.phase(facing), turn_radps, twist_m, unit * self.weight_n)
        return [*self._soles[0], 0.0, 0.0, mu, *self._soles[1], 0.0, 0.0, mu, *rest]
