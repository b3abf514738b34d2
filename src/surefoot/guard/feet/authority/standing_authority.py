"""The CoP authority of a foot while the robot stands on both."""

import math

from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.units import Array, Vec2
from surefoot.guard.feet.authority.tilt_gauge import TiltGauge
from surefoot.guard.feet.sole_rows import FZ, T

STANDING_S = 0.08
"""Both feet loaded for this long is standing. It is just over a step's double support, since a robot that halts on soft
ground needs the wider authority at once.
"""
STANDING_GROWTH = 2.5
"""How many times the largest torque that was tried a standing foot may be granted."""
SHARED_LOAD = 0.65
LONE_LOAD = 0.85
"""Shares of the weight on one foot. From the first to the second, what standing has shown fades out."""


class StandingAuthority:
    """The ground bears a torque, so under half the weight the CoP may go twice as far: Δx = k_θ·θ/F.

    Soil under a standing foot has been packed, and often bears more than its stiffness suggests. Tilt
    against torque shows how much. That holds for this load alone, and no later stance inherits it.
    """

    def __init__(self, policy: FeetPolicy, sole_m: Vec2) -> None:
        self._policy = policy
        self._sole_m = sole_m
        self._gauge = TiltGauge(policy)
        self._since_s = math.inf
        self._now_s = 0.0
        self.share = math.nan
        """The share of the robot's weight that is on this foot."""

    def weigh(self, rows: Array, weight_n: float) -> bool:
        """Whether the foot is loaded at the end of these rows."""
        if len(rows):
            self._now_s = rows.item(-1, T)
            self.share = rows.item(-1, FZ) / weight_n
        return self.share > self._policy.contact.loaded_share

    def advance(self, rows: Array, weight_n: float, both_loaded: bool) -> None:
        """Measure tilt against torque for as long as both feet stay loaded."""
        if not both_loaded:
            self._since_s = math.inf
        elif self._since_s > self._now_s:
            self._since_s = self._now_s
            self._gauge.begin(self._now_s, weight_n)
        else:
            self._gauge.advance(rows)

    def widened(self, authority_m: Vec2) -> Vec2:
        """Scale the authority under the whole weight to this foot's share of it, once the robot is standing."""
        if not self._now_s - self._since_s >= STANDING_S:
            return authority_m
        policy = self._policy.authority
        trusts_tilt = policy.cop_authority_from == "measured_tilt_vs_ankle_torque"
        fade = (
            min(max((LONE_LOAD - self.share) / (LONE_LOAD - SHARED_LOAD), 0.0), 1.0) if trusts_tilt else 0.0
        )
        # Rounded up, so that the force's noise does not keep changing the bound.
        share = min(max(math.ceil(10 * self.share - 0.3) / 10 + 0.03, 0.5), 1.0)
        along, across = (
            min(max(whole, fade * shown) / share, policy.edge_share * span / 2)
            for whole, shown, span in zip(
                authority_m, self._gauge.on_soft(STANDING_GROWTH), self._sole_m, strict=True
            )
        )
        return along, across
