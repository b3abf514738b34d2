"""What the latest steps of this walk measured on one ground class.

The history says what the next step may expect. It never stands in for that step's own measurement.
"""

import math
from collections import deque
from statistics import fmean
from typing import Any, NamedTuple

from surefoot.core.policy.feet import SinkagePolicy
from surefoot.core.records.feet import PatchClass, SinkageBand, SinkageTag, Step
from surefoot.core.units import SIGMAS


class _StepSinkage(NamedTuple):
    sinkage_m: float
    sigma_m: float
    canopy_m: float


class GroundHistory:
    """The sinkage, sinking rate and suction of the last `history_steps` steps."""

    def __init__(self, policy: SinkagePolicy) -> None:
        self._policy = policy
        self._sinkages: deque[_StepSinkage] = deque(maxlen=policy.history_steps)
        self._rates: deque[tuple[float, float]] = deque(maxlen=policy.history_steps)
        """Each step's sinking rate and its σ, in m/s."""
        self._pulls: deque[tuple[float, float]] = deque(maxlen=policy.history_steps)
        """Each step's extraction force (zero unless it was ADHESIVE) and the speed of its lift."""

    def add(self, step: Step, weight_n: float, lift_mps: float) -> None:
        patch = step.patch
        track = step.sinkage
        if patch.class_ is not PatchClass.UNKNOWN and not patch.own_print:
            canopy = patch.canopy_m if patch.class_ is PatchClass.LAYERED else 0.0
            # A foot that bore only part of the weight is scaled up to all of it. A canopy crushes flat under any
            # load, so it is not scaled.
            scale = max(weight_n / patch.load_n, 1.0)
            sinkage = canopy + scale * (patch.sinkage_m - canopy)
            self._sinkages.append(_StepSinkage(sinkage, scale * patch.sigma_sinkage, canopy))
        if math.isfinite(track.rate_m_per_s + track.sigma_rate):
            self._rates.append((track.rate_m_per_s, max(track.sigma_rate, 1e-4)))
        if math.isfinite(track.extraction_n):
            pull_n = track.extraction_n if SinkageTag.ADHESIVE in track.tags else 0.0
            self._pulls.append((pull_n, lift_mps if lift_mps > 0 else self._policy.liftoff_mps))

    def band(self) -> SinkageBand | None:
        """The sinkage to expect, with σ² = scatter between steps + mean variance of one. None before any step."""
        if not self._sinkages:
            return None
        mean = fmean(sinking.sinkage_m for sinking in self._sinkages)
        scatter = fmean((sinking.sinkage_m - mean) ** 2 for sinking in self._sinkages)
        rate, sigma_rate = self.pooled_rate()
        yielding = rate > max(self._policy.yielding_rate_m_per_s, SIGMAS * sigma_rate)
        tags = {SinkageTag.YIELDING: yielding, SinkageTag.ADHESIVE: self._is_adhesive()}
        return SinkageBand(
            steps=len(self._sinkages),
            sinkage_m=mean,
            sigma_m=math.sqrt(scatter + fmean(sinking.sigma_m**2 for sinking in self._sinkages)),
            canopy_m=fmean(sinking.canopy_m for sinking in self._sinkages),
            rate_m_per_s=rate,
            sigma_rate=sigma_rate,
            tags=tuple(tag for tag, found in tags.items() if found),
        )

    def pooled_rate(self) -> tuple[float, float]:
        """The inverse-variance mean of the sinking rates, Σ(r/σ²)/Σ(1/σ²), and its σ, 1/√Σ(1/σ²).

        A yield of 5 mm/s is lost in the error of one stance, and shows in the mean of several.
        """
        weight = sum(sigma**-2 for _, sigma in self._rates)
        if not weight:
            return math.nan, math.nan
        return sum(rate * sigma**-2 for rate, sigma in self._rates) / weight, weight**-0.5

    def liftoff_mps(self, allowed_n: float) -> float:
        """The fastest lift that keeps the pull under `allowed_n`, taking suction to grow with lift speed."""
        speeds = [lift_mps * allowed_n / pull_n for pull_n, lift_mps in self._pulls if pull_n]
        return min(self._policy.liftoff_mps, *speeds) if self._is_adhesive() else math.inf

    def _is_adhesive(self) -> bool:
        policy = self._policy
        return sum(pull_n > 0 for pull_n, _ in self._pulls) >= min(
            policy.adhesive_steps, policy.history_steps
        )

    def snapshot(self) -> dict[str, Any]:
        kept: dict[str, Any] = {"sinkings": self._sinkages, "rates": self._rates, "pulls": self._pulls}
        return {name: [list(entry) for entry in entries] for name, entries in kept.items()}

    def restore(self, saved: dict[str, Any]) -> None:
        self._sinkages.extend(_StepSinkage(*map(float, entry)) for entry in saved["sinkings"])
        self._rates.extend((float(rate), float(sigma)) for rate, sigma in saved["rates"])
        self._pulls.extend((float(pull), float(speed)) for pull, speed in saved["pulls"])
