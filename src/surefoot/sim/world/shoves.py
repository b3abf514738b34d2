"""Pushes on the robot's trunk."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.core.units import to_ns
from surefoot.sim.scenarios.people_script import Shove
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World


class Shoves(WorldPart):
    def __init__(self, shoves: Sequence[Shove]) -> None:
        self._shoves = shoves

    def start(self, world: World) -> None:
        random, self._pushes = world.random("shoves"), []
        for shove in self._shoves:
            drawn = random.uniform(-math.pi, math.pi)
            angle = drawn if shove.direction_deg is None else math.radians(shove.direction_deg)
            force = shove.impulse / shove.duration_s * np.array((math.cos(angle), math.sin(angle), 0.0))
            self._pushes.append(
                (to_ns(shove.at_s), to_ns(shove.at_s + shove.duration_s), force, shove.height)
            )

    def push(self, world: World) -> None:
        for from_ns, until_ns, force, height_m in self._pushes:
            if from_ns <= world.t_ns < until_ns:
                data, base = world.data, world.base
                arm = data.xpos[base] + height_m * data.xmat[base, 2::3] - data.xipos[base]
                data.xfrc_applied[base, :3] += force
                data.xfrc_applied[base, 3:] += np.cross(arm, force)
