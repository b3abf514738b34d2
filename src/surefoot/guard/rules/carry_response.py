"""What the robot must do about its grasp: slow, then set down. The posture sees to gripping harder."""

from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import Grasp
from surefoot.core.policy.carry import GraspPolicy
from surefoot.core.records.carry import HEAT_BOUND, GraspHold, HoldVerdict
from surefoot.core.units import to_ns
from surefoot.guard.situation import Situation


class GraspResponse:
    """UNKNOWN acts as SLIPPING. A load that was set down for good stays refused until the next tare."""

    def __init__(self, policy: GraspPolicy, grip_limit_n: float) -> None:
        self._policy = policy
        self._grip_limit_n = grip_limit_n
        self._troubled_ns: int | None = None
        self._strained = False
        self._given_up: Bound | None = None

    def bounds(self, t_ns: int, hold: GraspHold | None, now: Situation) -> tuple[Bound, ...]:
        policy = self._policy
        grasp = now.intent.grasp
        limits = now.limits
        if grasp is Grasp.TARE:
            self._given_up = None
            self._strained = False
        if hold and hold.verdict is HoldVerdict.LOST:
            return (Bound("grasp", stop=True, reason=hold.reason),)
        if hold is None or hold.verdict is HoldVerdict.HOLDING:
            self._troubled_ns = None
        elif self._troubled_ns is None:
            self._troubled_ns = t_ns
        elif t_ns - self._troubled_ns >= to_ns(policy.persists_s):
            self._give_up("grasp", hold.reason)
        if grasp is Grasp.SET_DOWN and limits and limits.binding.get("set_down", HEAT_BOUND) != HEAT_BOUND:
            self._give_up(limits.binding["set_down"], limits.reason)
        if self._given_up:
            return (self._given_up,)
        if hold is None:
            return ()
        if self._troubled_ns is not None:
            return (Bound("grasp", speed_mps=policy.slow_mps, reason=hold.reason),)
        self._strained |= policy.least_grip_factor * hold.needed_grip_n > self._grip_limit_n
        why = "The load takes most of the grip that the hands have."
        return (Bound("grip_limit", speed_mps=policy.strained_mps, reason=why),) if self._strained else ()

    def snapshot(self) -> dict[str, Any]:
        given_up = self._given_up and [self._given_up.name, self._given_up.reason]
        return {"given_up": given_up, "strained": bool(self._strained)}

    def restore(self, saved: dict[str, Any]) -> None:
        self._strained = bool(saved["strained"])
        if saved["given_up"] is not None:
            self._give_up(*map(str, saved["given_up"]))

    def _give_up(self, name: str, reason: str) -> None:
        self._given_up = self._given_up or Bound(name, stop=True, set_down=True, reason=reason)
