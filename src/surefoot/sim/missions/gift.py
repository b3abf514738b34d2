"""The light thing in the humanoid's left hand: its weight, and the pull of whoever takes it."""

import numpy as np

from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.arms import PALMS
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

NOTICED_S = 1.2
"""A person reaches for it once it has been held out for this long."""
PULL_N = 8.0
TAKING_S = 0.4


class Gift(WorldPart):
    def __init__(self, mass_kg: float) -> None:
        self._mass_kg = mass_kg
        self._out_s = 0.0
        self._t_s = 0.0
        self._pulled_from_s: float | None = None
        self.gripped = True
        self.held_out = False
        """These two are the robot's to set."""

    @property
    def offered(self) -> bool:
        return self.gripped and self._out_s > NOTICED_S

    @property
    def taken(self) -> bool:
        return not self.gripped and self._pulled_from_s is not None

    @property
    def dropped(self) -> bool:
        return not self.gripped and self._pulled_from_s is None

    def take(self) -> None:
        self._pulled_from_s = self._pulled_from_s or self._t_s

    def push(self, world: World) -> None:
        if not self.gripped:
            return
        data = world.data
        palm = world.sites[PALMS[0]]
        forward = data.xmat[world.base, ::3]
        t_s = world.t_ns / NS_PER_S
        self._out_s = self._out_s + t_s - self._t_s if self.held_out else 0.0
        self._t_s = t_s
        if not self.held_out:
            self._pulled_from_s = None
        share = min((t_s - (self._pulled_from_s or t_s)) / TAKING_S, 1.0)
        weight_n = np.array([0.0, 0.0, -self._mass_kg * world.gravity_mps2])
        data.xfrc_applied[world.model.site_bodyid[palm], :3] += (
            share * PULL_N * forward + (1 - share) * weight_n
        )
