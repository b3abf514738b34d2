"""How long a grasp has been in trouble, and whether the carry has been given up."""

from enum import Enum, auto
from typing import Any, NamedTuple

from surefoot.core.frame import Grasp
from surefoot.core.limits import Limits
from surefoot.core.policy.carry import GraspPolicy
from surefoot.core.records.carry import HEAT_BOUND, GraspHold, HoldVerdict
from surefoot.core.units import to_ns


class Trouble(Enum):
    NONE = auto()
    STRAINED = auto()
    """The load has needed most of the grip that the hands have."""
    SLIPPING = auto()
    """The grasp is SLIPPING or UNKNOWN."""
    GIVEN_UP = auto()
    UNHELD = auto()
    """The load is lost, or the robot has no two arms to watch a grasp with."""


class GraspView(NamedTuple):
    trouble: Trouble = Trouble.NONE
    reason: str = ""
    given_up_for: str = ""
    """The name of the bound that ended the carry."""


class GraspTroubleWatch:
    """A carry that was given up stays so until the next tare."""

    def __init__(self, policy: GraspPolicy, grip_limit_n: float) -> None:
        self._policy = policy
        self._grip_limit_n = grip_limit_n
        self._troubled_since_ns: int | None = None
        self._strained = False
        self._given_up: GraspView | None = None

    def update(self, t_ns: int, hold: GraspHold | None, grasp: Grasp, limits: Limits | None) -> GraspView:
        """`limits` are those of the tick before, which say why the controller is setting the load down."""
        policy = self._policy
        if grasp is Grasp.TARE:
            self._given_up = None
            self._strained = False
        if hold and hold.verdict is HoldVerdict.LOST:
            return GraspView(Trouble.UNHELD, hold.reason)
        if hold is None or hold.verdict is HoldVerdict.HOLDING:
            self._troubled_since_ns = None
        elif self._troubled_since_ns is None:
            self._troubled_since_ns = t_ns
        elif t_ns - self._troubled_since_ns >= to_ns(policy.persists_s):
            self._give_up("grasp", hold.reason)
        # After a rest for heat the load is picked up again. Any other cause of a set-down stands.
        if grasp is Grasp.SET_DOWN and limits and limits.binding.get("set_down", HEAT_BOUND) != HEAT_BOUND:
            self._give_up(limits.binding["set_down"], limits.reason)
        if self._given_up:
            return self._given_up
        if hold is None:
            return GraspView()
        if self._troubled_since_ns is not None:
            return GraspView(Trouble.SLIPPING, hold.reason)
        self._strained |= policy.least_grip_factor * hold.needed_grip_n > self._grip_limit_n
        return GraspView(Trouble.STRAINED if self._strained else Trouble.NONE)

    def snapshot(self) -> dict[str, Any]:
        given_up = self._given_up and [self._given_up.given_up_for, self._given_up.reason]
        return {"given_up": given_up, "strained": bool(self._strained)}

    def restore(self, saved: dict[str, Any]) -> None:
        self._strained = bool(saved["strained"])
        if saved["given_up"] is not None:
            self._give_up(*map(str, saved["given_up"]))

    def _give_up(self, bound_name: str, reason: str) -> None:
        self._given_up = self._given_up or GraspView(Trouble.GIVEN_UP, reason, bound_name)
