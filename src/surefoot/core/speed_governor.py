"""Keeps a policy that walks faster than it is told, as a loaded one may, inside the speed limit."""

import cmath
import math
from collections import deque

from surefoot.core.units import NS_PER_S, STRIDE_S, Vec3, to_ns

SAMPLE_NS = to_ns(0.05)
LEARNING_S = 0.5
STEADY_MPS = 0.08
"""A command that has moved by more than this within a stride teaches nothing, since a robot lags it."""
UNLEARNT_MPS = 0.08
MOST_SHARE = 0.3
"""Of the limit. A larger excess is a jump of the pose, or a robot that must be stopped."""


class SpeedGovernor:
    def __init__(self) -> None:
        self._recent: deque[tuple[int, complex, float]] = deque(maxlen=round(to_ns(STRIDE_S) / SAMPLE_NS) + 1)
        self._excess_mps = 0.0

    def expect_excess(self) -> None:
        """For a new load, whose effect is not yet learnt."""
        self._excess_mps = max(self._excess_mps, UNLEARNT_MPS)

    def most_mps(self, limit_mps: float) -> float:
        """The forward command at which the robot goes no faster than `limit_mps`."""
        return limit_mps - min(self._excess_mps, MOST_SHARE * limit_mps)

    def see(self, t_ns: int, pose: Vec3, sent_mps: float) -> None:
        recent = self._recent
        if recent and 0 <= t_ns - recent[-1][0] < SAMPLE_NS:
            return
        if recent and not 0 <= t_ns - recent[-1][0] < 3 * SAMPLE_NS:
            recent.clear()
        recent.append((t_ns, complex(*pose[:2]), sent_mps))
        sent = [each[2] for each in recent]
        if len(recent) != recent.maxlen or not 0.0 < max(sent) - STEADY_MPS < min(sent):
            return
        from_ns, from_m, _ = recent[0]
        speed_mps = ((recent[-1][1] - from_m) * cmath.exp(-1j * pose[2])).real * NS_PER_S / (t_ns - from_ns)
        # ė = (v − v_sent − e)/τ
        excess_mps = min(speed_mps - sum(sent) / len(sent), MOST_SHARE * sent_mps)
        if math.isfinite(excess_mps):
            learnt_mps = (excess_mps - self._excess_mps) * SAMPLE_NS / NS_PER_S / LEARNING_S
            self._excess_mps = max(self._excess_mps + learnt_mps, 0.0)
