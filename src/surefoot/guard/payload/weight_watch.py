"""Notices a load that nobody announced: weight on the feet that the robot's model does not explain."""

import math
from collections import deque
from statistics import fmean
from typing import Any, NamedTuple

from surefoot.core.records.payload import UnexplainedWeight
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, SIGMAS, to_ns
from surefoot.guard.payload.foot_check import SENSED_TOLERANCE, TORQUE_TOLERANCE
from surefoot.guard.setup import Setup


class _Block(NamedTuple):
    """A quarter of the time for which weight must go unexplained."""

    length_s: float
    impulse_ns: float
    """The vertical force on the feet, integrated over the block, in N·s."""
    gained_mps: float
    """The change in the vertical speed of the centre of mass."""
    sigma_n: float
    """The mean σ of that force."""


class WeightWatch:
    """The verdict changes only when both halves of the last second agree, so a jolt changes nothing."""

    def __init__(self, setup: Setup) -> None:
        self.unexplained_kg = 0.0
        """Zero while the model explains the weight."""
        share = SENSED_TOLERANCE if setup.robot.sensors.feet else TORQUE_TOLERANCE
        self._tolerance_kg = share * setup.body.empty_mass_kg
        weighed_kg = setup.robot.model.weighed_kg or setup.body.empty_mass_kg
        self._unmodelled_kg = weighed_kg - setup.body.empty_mass_kg
        """The model's own error, which is never a load."""
        self._restored = False
        self._gravity_mps2 = setup.site.gravity_mps2
        self._block_ns = to_ns(setup.policy.payload.model.unexplained_s / 4)
        self._blocks: deque[_Block] = deque(maxlen=4)
        self._start: BodyState | None = None
        self._force_n = 0.0
        self._sigma_n = 0.0
        self._count = 0

    def update(self, state: BodyState, held: bool, findings: list[object]) -> bool:
        """Return whether the verdict has changed. A `held` load is the payload estimator's to check."""
        if self._restored:
            self._restored = False
            return True
        start = self._start
        left, right = state.soles
        self._force_n += left.force_n[2] + right.force_n[2]
        self._sigma_n += state.sigma_support_n
        self._count += 1
        if start is not None and 0 <= state.t_ns - start.t_ns < self._block_ns:
            return False
        length_ns = 0 if start is None else state.t_ns - start.t_ns
        force_n = self._force_n / self._count
        sigma_n = self._sigma_n / self._count
        self._start = state
        self._sigma_n = 0.0
        self._force_n = 0.0
        self._count = 0
        if held or start is None or not (0 < length_ns < 2 * self._block_ns and math.isfinite(force_n)):
            self._blocks.clear()
            return held and self._change(state.t_ns, 0.0, findings)
        length_s = length_ns / NS_PER_S
        gained_mps = float(state.com_velocity_mps[2] - start.com_velocity_mps[2])
        self._blocks.append(_Block(length_s, force_n * length_s, gained_mps, sigma_n))
        if len(self._blocks) < 4:
            return False
        first, second, third, fourth = self._blocks
        explained_kg = state.mass_kg + self._unmodelled_kg
        earlier_kg = self._mass_kg(first, second) - explained_kg
        later_kg = self._mass_kg(third, fourth) - explained_kg
        # Straight knees cannot feel a load, so what they read must stand out from their own doubt too.
        doubt_kg = SIGMAS * fmean(block.sigma_n for block in self._blocks) / self._gravity_mps2
        if min(earlier_kg, later_kg) > max(self._tolerance_kg, doubt_kg) and not math.isnan(later_kg):
            return self._change(state.t_ns, later_kg, findings)
        if earlier_kg <= self._tolerance_kg and later_kg <= self._tolerance_kg:
            return self._change(state.t_ns, 0.0, findings)
        return False

    def _mass_kg(self, first: _Block, second: _Block) -> float:
        """m = ∫F dt / (g·T + Δv), over the time T of both blocks. NaN for a body in free fall."""
        length_s = first.length_s + second.length_s
        supported_mps = self._gravity_mps2 * length_s + first.gained_mps + second.gained_mps
        return (first.impulse_ns + second.impulse_ns) / supported_mps if supported_mps > 0 else math.nan

    def _change(self, t_ns: int, mass_kg: float, findings: list[object]) -> bool:
        if (mass_kg > 0) == (self.unexplained_kg > 0):
            return False
        self.unexplained_kg = mass_kg
        findings.append(UnexplainedWeight(t_ns, mass_kg))
        return True

    def snapshot(self) -> dict[str, Any]:
        return {"unexplained_kg": self.unexplained_kg}

    def restore(self, saved: dict[str, Any]) -> None:
        self.unexplained_kg = float(saved.get("unexplained_kg", 0.0))
        self._restored = True
