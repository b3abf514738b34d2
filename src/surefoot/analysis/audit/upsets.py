"""Shoves and falls. While the robot catches itself, it may leave its limits by what the shove explains."""

import math
from collections import deque

from surefoot.analysis.audit.moment import Moment
from surefoot.analysis.audit.verdicts import Suspension
from surefoot.core.units import NS_PER_S, Quat, Vec3, to_ns

WINDOW_NS = to_ns(0.3)
SHOVE_MPS = 0.15
"""The change in the centre of mass's velocity, within the window, that the feet must fail to explain."""
LOADING_MPS = 0.1
"""ω·Δ, for a load that moves the centre of mass by Δ = 3 cm."""
RECOVERY_NS = to_ns(0.85)
"""A stride, in which the two steps that catch a shove are taken."""


class Disturbances:
    """A shove is horizontal momentum that did not come through the feet."""

    def __init__(self) -> None:
        self.suspensions: list[Suspension] = []
        self._history: deque[tuple[int, complex]] = deque()
        self._pushed_mps = 0j

    def see(self, now: Moment) -> None:
        state, t_ns, history = now.state, now.frame.t_ns, self._history
        left, right = state.soles
        force_n = _horizontal(left.world_from_sole, left.force_n) + _horizontal(
            right.world_from_sole, right.force_n
        )
        if not (state.valid and math.isfinite(abs(force_n))):
            history.clear()
        else:
            if history:
                self._pushed_mps += force_n / state.mass_kg * (t_ns - history[-1][0]) / NS_PER_S
            history.append((t_ns, complex(*state.com_velocity_mps.tolist()[:2]) - self._pushed_mps))
            while t_ns - history[0][0] > WINDOW_NS:
                history.popleft()
            if (shove_mps := abs(history[-1][1] - history[0][1])) > SHOVE_MPS:
                self._suspend("shove", history[0][0], t_ns + RECOVERY_NS, shove_mps)
        if now.header.robot.hold and now.replayed.limits.identify_again:
            # The body moves back under a new load, and sways with the arms that weigh it.
            self._suspend("load", t_ns - RECOVERY_NS, t_ns + RECOVERY_NS, LOADING_MPS)
        if now.replayed.limits.fall is not None:
            self._suspend("fall", t_ns - WINDOW_NS, t_ns, math.inf)

    def excused_mps(self, from_s: float, to_s: float) -> float:
        """The hardest shove that was being caught in that time: zero for none, and infinite for a fall."""
        return max(
            (each.shove_mps for each in self.suspensions if each.from_s <= to_s and from_s <= each.to_s),
            default=0.0,
        )

    def _suspend(self, cause: str, from_ns: int, to_ns: int, shove_mps: float) -> None:
        from_s = from_ns / NS_PER_S
        to_s = to_ns / NS_PER_S
        for each in self.suspensions[-2:]:
            if each.cause == cause and from_s <= each.to_s:
                longer = Suspension(cause, each.from_s, to_s, max(each.shove_mps, shove_mps))
                self.suspensions[self.suspensions.index(each)] = longer
                return
        self.suspensions.append(Suspension(cause, from_s, to_s, shove_mps))


def _horizontal(world_from_sole: Quat, force_n: Vec3) -> complex:
    (w, x, y, z), (fx, fy, fz) = world_from_sole, force_n
    along_x = (1 - 2 * (y * y + z * z)) * fx + 2 * (x * y - z * w) * fy + 2 * (x * z + y * w) * fz
    along_y = 2 * (x * y + z * w) * fx + (1 - 2 * (x * x + z * z)) * fy + 2 * (y * z - x * w) * fz
    return complex(along_x, along_y)
