"""Velocity commands by the clock, as from a joystick, in place of a route."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from surefoot.core.limits import Limits
from surefoot.core.units import Polygon, Vec3

Leg = tuple[float, Vec3]
"""How many seconds a command lasts, and the command: forward, leftward and yaw rate."""


class ScriptedCommands:
    """Stands in for a `RouteFollower`. After its last leg it asks for nothing."""

    ahead_m: Polygon = ()
    arrived = False

    def __init__(self, legs: Sequence[Leg], now_s: Callable[[], float]) -> None:
        self._commands = [*(command for _, command in legs), (0.0, 0.0, 0.0)]
        self._ends_s = list(accumulate(duration_s for duration_s, _ in legs))
        self._now_s = now_s
        self.duration_s = self._ends_s[-1]

    def command(self, pose: Vec3, limits: Limits) -> Vec3:
        return self._commands[bisect_right(self._ends_s, self._now_s())]
