"""Plays baked loops through time, with no step in any joint whatever is asked."""

import math
from dataclasses import replace

import numpy as np

from surefoot.autonomy.walking.baked import GaitPose, Gaits
from surefoot.core.units import Array

EASING_STRIDES = 0.15
"""The time constant of each of the two lags that a change of speed passes through."""
RATE_WEIGHT_S = 0.1
_TRIED_PHASES = 128


class GaitPlayback:
    def __init__(self, gaits: Gaits, speed_mps: float = 0.0, turn_radps: float = 0.0) -> None:
        self.gaits = gaits
        self.phase = 0.0
        self.speed_mps, self.turn_radps = self._asked = gaits.within(speed_mps, turn_radps)
        """As now played. Move the asset at these, or its feet will skate."""

    def step(self, speed_mps: float, turn_radps: float, step_s: float) -> GaitPose:
        """A command that is not finite means rest."""
        gaits, period_s = self.gaits, self.gaits.walk.period_s
        wanted = gaits.within(speed_mps, turn_radps) if math.isfinite(speed_mps + turn_radps) else (0.0, 0.0)
        if not step_s > 0.0:
            return gaits.pose(self.phase, self.speed_mps, self.turn_radps)
        self.phase = (self.phase + step_s / period_s) % 1.0
        unchanged = gaits.pose(self.phase, self.speed_mps, self.turn_radps)
        share = -math.expm1(-step_s / (EASING_STRIDES * period_s))
        self._asked = _eased(self._asked, wanted, share)
        self.speed_mps, self.turn_radps = _eased((self.speed_mps, self.turn_radps), self._asked, share)
        pose = gaits.pose(self.phase, self.speed_mps, self.turn_radps)
        return replace(pose, dq=pose.dq + (pose.q - unchanged.q) / step_s)

    def match(self, q: Array, dq: Array) -> None:
        """Take up the phase that is nearest to these joints, at the speed now played."""

        def distance(phase: float) -> float:
            pose = self.gaits.pose(phase, self.speed_mps, self.turn_radps)
            return float(np.sum((pose.q - q) ** 2 + (RATE_WEIGHT_S * (pose.dq - dq)) ** 2))

        self.phase = min((index / _TRIED_PHASES for index in range(_TRIED_PHASES)), key=distance)


def _eased(now: tuple[float, float], goal: tuple[float, float], share: float) -> tuple[float, float]:
    return now[0] + share * (goal[0] - now[0]), now[1] + share * (goal[1] - now[1])
