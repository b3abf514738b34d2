"""How much energy the pads take on the ground that a fall would land on."""

from dataclasses import dataclass

from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy.people import FallPolicy


@dataclass(frozen=True, slots=True)
class PadImpact:
    """The energy that the pads can absorb at one place, and the hazards there."""

    band_j: float
    hazards: frozenset[str] = frozenset()


def landing(
    policy: FallPolicy,
    ground: GroundClass | None,
    condition: Condition,
    *,
    felt_soft: bool,
    edge_m: float = 0.0,
    hints: Hints | None = None,
) -> PadImpact:
    """The worst of the signed ground and what the hints make of it.

    Ground is softer than concrete only where a band says so and the feet have felt it give.
    """
    hints = hints or Hints()
    # A class or a condition that is not known may be any of them.
    grounds = set(GroundClass) if ground is None else {ground, hints.surface_label or ground}
    conditions = {condition, hints.forecast or condition}
    if Condition.UNKNOWN in conditions:
        conditions = set(Condition)
    factors = [] if felt_soft else [1.0]
    hazards = set[str]()
    for one in grounds:
        for state in conditions:
            bands = [band for band in policy.bands if band.ground is one and state in band.conditions]
            factors.append(min((band.factor for band in bands), default=1.0))
            hazards.update(hazard for band in bands for hazard in band.hazards)
    factor = min(factors)
    if not edge_m < policy.curb_m:
        factor = min(factor, policy.curb_factor)
        hazards.add("curb")
    return PadImpact(policy.pad_energy_j * factor, frozenset(hazards))
