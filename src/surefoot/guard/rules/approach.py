"""Slowing for the ground that lies ahead, so that the robot reaches it at the speed that it allows."""

import math
from typing import Any, NamedTuple

from surefoot.core.bound import Bound
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.stopping import stopping_speed
from surefoot.guard.rules.governor import Allowance
from surefoot.guard.schedule import GROUND_PERIOD_NS

KEEP_OFF_M = 0.1
"""The robot halts this far short of ground that it may not enter, so that it can still turn away."""
SPEED_STEP_MPS = 0.02
"""Approach speeds are rounded down to this, so that the bounds do not change on every pass."""


class Braking(NamedTuple):
    """How the robot can slow on the ground that it is on."""

    braking_mps2: float
    latency_s: float
    speed_mps: float
    """The fastest that this ground allows anyway."""

    @classmethod
    def on(cls, underfoot: list[Allowance]) -> "Braking":
        """As on the worst of several grounds. A bound may be one period old, which adds to the latency."""
        return cls(
            min(allowed.braking_mps2 for allowed in underfoot),
            max(allowed.latency_s for allowed in underfoot) + GROUND_PERIOD_NS / NS_PER_S,
            min(allowed.speed_mps for allowed in underfoot),
        )


def slowing_bound(
    name: str, limit: str, distance_m: float, final_mps: float, reason: str, braking: Braking, robot: Robot
) -> list[Bound]:
    """The v for which v·t + (v² − u²)/2a ≤ d, to reach the speed u within the distance d.

    `limit` is the field of `Bound` for the direction. There is no bound where v would limit nothing.
    """
    speed_mps = stopping_speed(distance_m, braking.braking_mps2, braking.latency_s, final_mps)
    speed_mps = max(final_mps, SPEED_STEP_MPS * math.floor(speed_mps / SPEED_STEP_MPS))
    if not speed_mps < min(braking.speed_mps, getattr(robot.controller, limit)):
        return []
    speeds: dict[str, Any] = {limit: speed_mps}
    return [Bound(name, reason=reason, **speeds)]


def approach_bound(
    there: Allowance, what: str, limit: str, distance_m: float, cap_mps: float, braking: Braking, robot: Robot
) -> list[Bound]:
    """Reach other ground at its own speed or `cap_mps`, or halt short of it if it is refused."""
    if there.speed_mps > 0:
        final_mps = min(there.speed_mps, cap_mps)
        return slowing_bound("approach", limit, distance_m, final_mps, f"Nearing {what}.", braking, robot)
    why = next(bound.reason for bound in there.bounds if bound.stop)
    reason = f"Cannot enter {what}. {why}"
    return slowing_bound("approach", limit, distance_m - KEEP_OFF_M, 0.0, reason, braking, robot)
