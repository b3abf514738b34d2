"""Keeps what a walk has learnt about friction. The ground can lower admitted μ, and only trials raise it."""

import math
from collections.abc import Callable
from typing import Any

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy.feet import TractionPolicy
from surefoot.core.records.feet import TractionBound

Surface = tuple[GroundClass | None, Condition | None]


class TractionBoundEstimator:
    """Admitted friction: μ = min(trial's 5th percentile, least friction at any slip) / safety factor.

    `trial_mu` gives the raw 5th-percentile friction of a surface, or NaN where it has no trial.
    """

    def __init__(
        self, policy: TractionPolicy, trial_mu: Callable[[Surface], float] = lambda _: math.nan
    ) -> None:
        self._safety_factor = policy.safety_factor
        self._trial_mu = trial_mu
        self._held: dict[Surface, float] = {}
        # By ground class alone: a slip in DRY must not be forgotten when the zone turns WET.
        self._ceilings: dict[GroundClass | None, float] = {}
        self.slips = 0

    def held(self, surface: Surface, mu: float) -> None:
        """A foot stood on the surface. `mu` is the most friction that it used while STICK, else NaN."""
        before = self._held.get(surface, math.nan)
        self._held[surface] = mu if math.isfinite(mu) and not mu <= before else before

    def slipped(self, surface: Surface, mu: float) -> None:
        """A confirmed slip under load began at `mu`. Without shear forces it is NaN and sets nothing."""
        self.slips += 1
        self._held.setdefault(surface, math.nan)
        if 0 <= mu < self._ceilings.get(surface[0], math.inf):
            self._ceilings[surface[0]] = mu

    def end_walk(self) -> None:
        self._held.clear()
        self._ceilings.clear()
        self.slips = 0

    @property
    def ceilings(self) -> tuple[tuple[GroundClass | None, float], ...]:
        """For each ground class on which a foot has slipped, the least friction at the onset of a slip."""
        return tuple(self._ceilings.items())

    def bound(self, surface: Surface, t_ns: int) -> TractionBound:
        """What is known of one surface. A slip outside every zone (ground None) caps every ground class."""
        trial = self._trial_mu(surface)
        ceiling = min(self._ceilings.get(ground, math.inf) for ground in (surface[0], None))
        least = min((mu for mu in (trial, ceiling) if math.isfinite(mu)), default=math.nan)
        return TractionBound(
            t_ns=t_ns,
            ground_class=surface[0],
            condition=surface[1],
            mu_trial_p05=trial,
            safety_factor=self._safety_factor,
            mu_live_lower=self._held.get(surface, math.nan),
            mu_live_ceiling=ceiling,
            mu_admitted=least / self._safety_factor,
        )

    def bounds(self, t_ns: int) -> tuple[TractionBound, ...]:
        """A bound for each surface that a foot has stood on."""
        return tuple(self.bound(surface, t_ns) for surface in self._held)

    def snapshot(self) -> dict[str, Any]:
        held = [[*_names(*surface), mu] for surface, mu in self._held.items() if math.isfinite(mu)]
        ceilings = [[*_names(ground), mu] for ground, mu in self._ceilings.items()]
        return {"held": held, "ceilings": ceilings, "slips": self.slips}

    def restore(self, saved: dict[str, Any]) -> None:
        """Adds to what is known, so that an old snapshot cannot lift a ceiling."""
        slips = max(self.slips, int(saved["slips"]))
        for ground, condition, mu in saved["held"]:
            self.held((ground and GroundClass(ground), condition and Condition(condition)), float(mu))
        for name, mu in saved["ceilings"]:
            ground = name and GroundClass(name)
            self._ceilings[ground] = min(self._ceilings.get(ground, math.inf), float(mu))
        self.slips = slips


def _names(*kinds: GroundClass | Condition | None) -> list[str | None]:
    return [kind and kind.value for kind in kinds]
