"""A stop is what the robot does, not what it was told: this follows the body after each stop, and latches a runaway."""

import math
from collections import deque
from typing import Any

from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.records.position import PositionStatus, Runaway, RunawayReset, SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, STRIDE_S, to_ns
from surefoot.guard.health.down_watch import is_low
from surefoot.guard.setup import Setup

LOOK_NS = to_ns(0.02)
AT_REST_MPS = 0.12
"""Over a stride. It allows for the estimate's error, since a robot that counts as halted has less room to stray."""
SURELY_AT_REST_MPS = 0.05
"""Until it has been this slow, a robot that counts as halted may be creeping on, so it is held to its budget too."""
PLANTED_MPS = 0.02
"""On two feet and slower than this, all that moves is the estimate's own drift."""
GOING_DOWN = 2.5
"""In pendulum constants. A robot with fall pads gets this long after a fall alarm to go down as planned."""
FORESIGHT_S = 0.3
MOST_FORESIGHT_M = 0.04
"""A robot that is still going is judged where it will be this much later, which makes up for the estimate's error."""


class StopWatch:
    """Places are complex numbers, x + iy, on a track that takes the fix's corrections and none of its jumps."""

    def __init__(self, setup: Setup) -> None:
        self.runaway = ""
        """What the robot did. It stays until the operator resets it."""
        self._obeys = setup.mode is not Mode.SHADOW
        self._budget_m = setup.site.stopping_budget_m
        self._drift_m = setup.policy.guard.drift_m
        self._com_height_m = setup.robot.controller.com_height_m
        pendulum_s = math.sqrt(self._com_height_m / setup.site.gravity_mps2)
        self._going_down_ns = to_ns(GOING_DOWN * pendulum_s) if setup.robot.fall_pads else 0
        self._unalarmed_ns = 0
        self._latched_ns: int | None = None
        self._restored = False
        self._looked_ns = 0
        self._last: tuple[complex, complex | None] | None = None
        """Where it last was: in the world, and on the site if the fix was trusted."""
        self._track: deque[tuple[int, complex]] = deque()
        self._told_ns = 0
        self._halted: complex | None = None
        self._has_surely_halted = False

    def update(
        self,
        t_ns: int,
        state: BodyState,
        position: SitePosition,
        limits: Limits | None,
        act: OperatorSample | None,
        findings: list[object],
    ) -> bool:
        """`limits` are those of the tick before. Returns whether `runaway` has changed."""
        if self.runaway:
            return self._while_latched(t_ns, act, findings)
        if limits is None or limits.fall is None:
            self._unalarmed_ns = t_ns
        if limits is None or limits.forward_mps or limits.backward_mps or limits.sideways_mps:
            self._last = None
            return False
        # A robot that has fallen, or gets up, is not expected to stay where it was. A warning alone excuses nothing.
        if limits.fall and is_low(state, self._com_height_m):
            self._last = None
            return False
        if not (self._obeys and state.valid) or (self._last and t_ns - self._looked_ns < LOOK_NS):
            return False
        self._looked_ns = t_ns
        if not (broken := self._judge(t_ns, *self._follow(t_ns, state, position), bool(limits.fall))):
            return False
        if limits.fall and t_ns - self._unalarmed_ns < self._going_down_ns:
            return False
        self.runaway = f"Told to stand, the robot {broken}."
        self._latched_ns = t_ns
        findings.append(Runaway(t_ns, self._told_ns, self.runaway))
        return True

    def _follow(self, t_ns: int, state: BodyState, position: SitePosition) -> tuple[complex, complex]:
        """Its place, measured from where it was told to stand, and its velocity over the last stride."""
        x_m, y_m, _ = state.com_m.tolist()
        in_world = complex(x_m, y_m)
        is_fixed = position.status is PositionStatus.FIXED
        on_site = complex(*position.to_site(x_m, y_m))
        track = self._track
        if self._last is None:
            track.clear()
            track.append((t_ns, 0j))
            self._told_ns = t_ns
            self._halted = None
            self._has_surely_halted = False
        else:
            was_in_world, was_on_site = self._last
            turn = complex(math.cos(position.turn_rad), math.sin(position.turn_rad))
            moved = (
                on_site - was_on_site
                if is_fixed and was_on_site is not None
                else (in_world - was_in_world) * turn
            )
            track.append((t_ns, track[-1][1] + moved))
        self._last = (in_world, on_site if is_fixed else None)
        while t_ns - track[0][0] > STRIDE_S * NS_PER_S:
            track.popleft()
        place = track[-1][1]
        velocity = (place - track[0][1]) / STRIDE_S
        if self._halted is not None and len(track) > 1 and all(state.contact) and abs(velocity) < PLANTED_MPS:
            self._halted += place - track[-2][1]
        return place, velocity

    def _judge(self, t_ns: int, place: complex, velocity: complex, toppling: bool) -> str:
        """A robot that topples leans farther than one may drift, so it is held only to the budget."""
        has_had_a_stride = t_ns - self._told_ns >= STRIDE_S * NS_PER_S
        if self._halted is None and has_had_a_stride and abs(velocity) <= AT_REST_MPS:
            self._halted = place
        foresight_m = min(abs(velocity) * FORESIGHT_S, MOST_FORESIGHT_M)
        self._has_surely_halted |= has_had_a_stride and abs(velocity) <= SURELY_AT_REST_MPS
        if (toppling or not self._has_surely_halted) and abs(place) + foresight_m > self._budget_m:
            return f"passed its stopping budget of {self._budget_m:g} m"
        if self._halted is None or toppling:
            return ""
        drifted = abs(place - self._halted) + foresight_m > self._drift_m
        return f"halted, and drifted {self._drift_m:g} m from there" if drifted else ""

    def _while_latched(self, t_ns: int, act: OperatorSample | None, findings: list[object]) -> bool:
        """An act from before the latch, or before a restart, resets nothing."""
        if self._restored:
            self._restored = False
            self._latched_ns = t_ns
            return True
        if act is None or act.action is not OperatorAction.RESET_RUNAWAY:
            return False
        if self._latched_ns is None or not self._latched_ns < act.t_ns:
            return False
        self.runaway = ""
        self._last = None
        findings.append(RunawayReset(t_ns, act.note))
        return True

    def snapshot(self) -> dict[str, Any]:
        return {"runaway": self.runaway}

    def restore(self, saved: dict[str, Any]) -> None:
        self.runaway = self.runaway or str(saved.get("runaway", ""))
        self._restored = bool(self.runaway)
