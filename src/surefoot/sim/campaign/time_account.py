"""Where a run's time went: to which bound, and at what speed."""

from collections import defaultdict

from surefoot.core.units import NS_PER_S
from surefoot.sim.campaign.result import BoundTime
from surefoot.sim.loop.run import LOOK_NS, Run

HANDLING = "handling"
"""Stands for the bound while the controller's arms keep it from walking."""


class TimeAccount:
    """Call `watch` after every tick."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = defaultdict(float)
        self._metres: dict[str, float] = defaultdict(float)
        self._walked_m = 0.0

    def watch(self, run: Run) -> None:
        if run.world.t_ns % LOOK_NS:
            return
        bound = run.limits.binding.get("forward_mps", "none") if run.controller.arms.may_walk else HANDLING
        self._seconds[bound] += LOOK_NS / NS_PER_S
        self._metres[bound] += run.referee.distance_m - self._walked_m
        self._walked_m = run.referee.distance_m

    def counted(self) -> tuple[BoundTime, ...]:
        return tuple(
            BoundTime(bound, self._seconds[bound], self._metres[bound]) for bound in sorted(self._seconds)
        )
