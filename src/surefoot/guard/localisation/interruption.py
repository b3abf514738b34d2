"""What a restart leaves unknown: how far the robot went after its last snapshot, and whether it was moved."""

import math
from dataclasses import dataclass
from typing import Any, Self

from surefoot.core.kinds import Mode
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.guard.setup import Setup
from surefoot.guard.state.unseen_motion import REACH_SIGMAS, STANDING_MPS, reach, speed_mps

SNAPSHOT_PERIOD_S = 0.5
"""A caller saves a snapshot at least this often, so a guard that dies has run at most this long since."""


@dataclass(frozen=True, slots=True)
class Interruption:
    """The last that a guard knew of the robot's motion."""

    t_ns: int | None
    """None where the snapshot's age cannot be told, or it was taken on another version of the site."""
    moving: bool = False
    speed_mps: float = 0.0
    yaw_radps: float = 0.0

    @classmethod
    def at(cls, t_ns: int, state: BodyState) -> Self:
        """Without a valid state the robot has been told to stop, and contact is not known."""
        speed = speed_mps(state)
        yaw_radps = abs(state.angular_velocity_radps.item(2))
        if not math.isfinite(speed + yaw_radps):
            return cls(None)
        stepping = state.valid and not all(state.contact)
        return cls(t_ns, stepping or speed >= STANDING_MPS, speed, yaw_radps)

    def away_s(self, t_ns: int) -> float:
        """Until this frame. It is inf if the frames' clock has started again."""
        return math.inf if self.t_ns is None or t_ns < self.t_ns else (t_ns - self.t_ns) / NS_PER_S

    def unseen(self, t_ns: int, setup: Setup) -> Vec2:
        """The σ of place and of heading that the time until this frame adds.

        The limits expire with the guard, and the robot then stops within the site's budget. In shadow it walks on.
        """
        traits = setup.robot.controller
        unseen_s = min(self.away_s(t_ns), setup.policy.localisation.resume_within_s)
        most_m = math.inf
        if setup.mode is not Mode.SHADOW:
            unseen_s = min(unseen_s, SNAPSHOT_PERIOD_S + setup.site.stopping_time_s) if self.moving else 0.0
            most_m = SNAPSHOT_PERIOD_S * traits.forward_mps + setup.site.stopping_budget_m
        distance_m, turn_rad = reach(traits, self.speed_mps, self.yaw_radps, unseen_s)
        return min(distance_m, most_m) / REACH_SIGMAS, min(turn_rad, math.pi) / REACH_SIGMAS

    def snapshot(self) -> list[Any]:
        return [self.t_ns, self.moving, self.speed_mps, self.yaw_radps]

    @classmethod
    def restored(cls, saved: list[Any]) -> Self:
        t_ns, moving, speed, yaw_radps = saved
        if not (0.0 <= speed < math.inf and 0.0 <= yaw_radps < math.inf):
            raise ValueError("interruption")
        return cls(None if t_ns is None else int(t_ns), bool(moving), speed, yaw_radps)
