"""The hardest shove that a standing robot takes: on its ankles alone, and with steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from surefoot.core.robot import Robot
from surefoot.design.gaits.floor import NUDGE_AT_S, STILL, Floor, pendulum_s
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES, standing_pose
from surefoot.sim.scenarios.people_script import Shove

ANKLE_LEVELS = (0.152, 0.0138)
STEPPING_LEVELS = (0.554, 0.0346)
"""The hardest shove that is tried, and the step down to the next, in units of m·√(g·z)."""
QUIET, RESTED, RECOVERY = 2.0, 2.5, 14.0
"""In pendulum constants: before the shove, of standing after it, and the longest that it may take."""
PLANTED_M = 0.01


@dataclass(frozen=True, slots=True)
class Shoved:
    stepping: bool
    """Whether the feet may move."""
    impulse_ns: float
    """The hardest level at which every try ended standing. Zero if there is none."""
    speed_mps: float
    """What that gives the robot."""
    failed_ns: float | None
    """The level above, at which one failed. None if even the hardest was taken."""
    tries: int


def withstands(
    robot: Robot,
    gravity_mps2: float,
    seed: int,
    impulse_ns: float,
    direction_deg: float,
    stepping: bool,
    outside: str | None = None,
) -> bool:
    """A level push through the centre of mass. The robot must end standing."""
    constant_s = pendulum_s(robot, gravity_mps2)
    at_s, height_m = NUDGE_AT_S + QUIET * constant_s, robot.controller.com_height_m
    above_m = height_m - float(standing_pose(robot, gravity_mps2)[2])
    shove = Shove(at_s=at_s, impulse=impulse_ns, direction_deg=direction_deg, height=above_m)
    floor = Floor(robot, gravity_mps2, seed, [shove], outside=outside)
    soles = [floor.world.sites[sole] for sole in SOLES]
    planted, moved_s = floor.world.data.site_xpos[soles], at_s

    def over(floor: Floor) -> bool:
        nonlocal moved_s
        if not floor.controller.standing:
            moved_s = floor.t_s
        return floor.t_s > moved_s + RESTED * constant_s or not (stepping or floor.controller.standing)

    up = floor.run(at_s + RECOVERY * constant_s, STILL, over)
    stayed = np.linalg.norm(floor.world.data.site_xpos[soles] - planted, axis=1).max() < PLANTED_M
    return up and floor.t_s > moved_s + RESTED * constant_s and bool(stepping or stayed)


def hardest_shove(
    robot: Robot, gravity_mps2: float, seeds: Sequence[int], stepping: bool, outside: str | None = None
) -> Shoved:
    """Each start is shoved from four sides, and the starts' directions together go evenly round the circle."""
    mass_kg = Body(robot, gravity_mps2).mass_kg
    unit_ns = mass_kg * gravity_mps2 * pendulum_s(robot, gravity_mps2)
    tries = [
        (seed, 90.0 * (side + index / len(seeds))) for index, seed in enumerate(seeds) for side in range(4)
    ]
    hardest, step = STEPPING_LEVELS if stepping else ANKLE_LEVELS
    failed_ns = None
    for level in np.arange(hardest, step / 2, -step).tolist():
        impulse_ns = min(round(level * unit_ns, 1), 1000.0)
        taken = partial(
            withstands, robot, gravity_mps2, impulse_ns=impulse_ns, stepping=stepping, outside=outside
        )
        failure = next(((seed, deg) for seed, deg in tries if not taken(seed, direction_deg=deg)), None)
        if failure is None:
            return Shoved(stepping, impulse_ns, impulse_ns / mass_kg, failed_ns, len(tries))
        # What failed is the likeliest to fail again, so it goes first.
        tries.insert(0, tries.pop(tries.index(failure)))
        failed_ns = impulse_ns
    return Shoved(stepping, 0.0, 0.0, failed_ns, len(tries))
