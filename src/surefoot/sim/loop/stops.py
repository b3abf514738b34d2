"""Judges a stop by what the robot's body does, not by what it was told."""

import math
from collections import deque
from collections.abc import Sequence

from surefoot.core.units import STRIDE_S, Vec2

AT_REST_MPS = 0.08
DRIFT_M = 0.3
"""How far a robot may stray from where it halted."""


class StopJudge:
    """Follows the true centre of mass, and latches the first stop that the robot did not keep.

    `shoves_s` are the spans of time in which something pushes the robot. A stop starts afresh after each.
    """

    def __init__(self, budget_m: float, shoves_s: Sequence[Vec2] = ()) -> None:
        self._budget_m = budget_m
        self._shoves_s = shoves_s
        self._last_stride: deque[tuple[float, Vec2]] = deque()
        self._told_at_m: Vec2 | None = None
        self._told_s = 0.0
        self._halted_at_m: Vec2 | None = None
        self.speed_mps = 0.0
        """Over the last stride."""
        self.runaway = ""
        """What the robot did in the first stop that it broke. Empty while it has kept them all."""
        self.runaway_s = math.inf

    @property
    def at_rest(self) -> bool:
        return self.speed_mps <= AT_REST_MPS

    def watch(self, t_s: float, position_m: Vec2, told_to_stand: bool) -> None:
        self._update_speed(t_s, position_m)
        shoved = any(from_s <= t_s <= to_s + STRIDE_S for from_s, to_s in self._shoves_s)
        if shoved or not told_to_stand:
            self._told_at_m = None
            self._halted_at_m = None
            return
        if self._told_at_m is None:
            self._told_at_m = position_m
            self._told_s = t_s
        # A robot that has only just set off has a slow last stride too, so a whole stride must have passed.
        if self._halted_at_m is None and self.at_rest and t_s - self._told_s >= STRIDE_S:
            self._halted_at_m = position_m
        if self._halted_at_m is None:
            if math.dist(position_m, self._told_at_m) > self._budget_m:
                self._latch(t_s, f"passed its stopping budget of {self._budget_m:g} m")
        elif math.dist(position_m, self._halted_at_m) > DRIFT_M:
            self._latch(t_s, f"halted, and drifted {DRIFT_M:g} m from there")

    def _update_speed(self, t_s: float, position_m: Vec2) -> None:
        track = self._last_stride
        track.append((t_s, position_m))
        while t_s - track[0][0] > STRIDE_S:
            track.popleft()
        self.speed_mps = math.dist(position_m, track[0][1]) / STRIDE_S

    def _latch(self, t_s: float, what: str) -> None:
        if not self.runaway:
            self.runaway = f"Told to stand at {self._told_s:.1f} s, the robot {what} at {t_s:.1f} s."
            self.runaway_s = t_s
