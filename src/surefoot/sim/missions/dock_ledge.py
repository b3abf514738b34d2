"""The dock's ledge, which takes a robot that stands within its funnel, and its pilot contact."""

import cmath
import math

import mujoco
import numpy as np

from surefoot.core.site import MappedDock
from surefoot.core.units import Array, to_ns
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.surroundings import base_pose
from surefoot.sim.world.world import World

FUNNEL_M, FUNNEL_RAD = 0.08, math.radians(12.0)
RISES_NS = to_ns(0.5)
_HOLD = np.repeat([(1000.0, 20.0), (40.0, 0.6)], 3, axis=1)
"""For each kilogram of robot: stiffness and then damping, along and then about each axis."""


class DockLedge(WorldPart):
    """It holds nothing until it is asked for, and then only a robot that is really there."""

    def __init__(self, dock: MappedDock) -> None:
        self._dock = dock
        self._held: tuple[int, Array, Array] | None = None

    def miss(self, world: World) -> tuple[complex, float]:
        """Of the base from where it should stand: along plus i times across, and in heading."""
        place_m, heading_rad = base_pose(world)
        dock_rad = math.radians(self._dock.heading_deg)
        off_m = (place_m - complex(*self._dock.position_m)) * cmath.rect(1.0, -dock_rad)
        return off_m, math.remainder(heading_rad - dock_rad, math.tau)

    def offer(self, world: World, wanted: bool) -> bool:
        """Returns the state of the pilot contact."""
        if not wanted:
            self._held = None
        elif self._held is None:
            off_m, off_rad = self.miss(world)
            if max(abs(off_m.real), abs(off_m.imag)) <= FUNNEL_M and abs(off_rad) <= FUNNEL_RAD:
                self._held = (world.t_ns, world.data.xipos[world.base].copy(), world.data.qpos[3:7].copy())
        return self._held is not None and world.t_ns - self._held[0] >= RISES_NS

    def push(self, world: World) -> None:
        if self._held is None:
            return
        data, turned = world.data, np.zeros(3)
        mujoco.mju_subQuat(turned, data.qpos[3:7], self._held[2])
        off = np.concatenate([data.xipos[world.base] - self._held[1], turned])
        wrench = -world.mass_kg * (_HOLD[0] * off + _HOLD[1] * data.qvel[:6])
        wrench[3:] = data.xmat[world.base].reshape(3, 3) @ wrench[3:]
        data.xfrc_applied[world.base] += wrench
