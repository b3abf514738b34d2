"""The loads that are carried on trial."""

from typing import Any

from surefoot.core.kinds import PayloadClass
from surefoot.evidence.trials.plan import Loads
from surefoot.evidence.trials.rules.walks import CONTENTS
from surefoot.sim.loads.load_scenario import Payload

BOX_M = (0.30, 0.36, 0.26)
JUG_M = (0.26, 0.26, 0.26)
LONGEST_JUG_M = 0.45
WATER_KG_PER_M3 = 1000.0
FORWARD_M = 0.04
LONG_SHARE = 0.15
"""The long load's mass, over the heaviest."""


def ballast(kind: PayloadClass, mass_kg: float, size_m: tuple[float, float, float] | None = None) -> Payload:
    """A load of that class and whole mass, with a true manifest."""
    size = size_m or (JUG_M if kind is PayloadClass.LIQUID else BOX_M)
    truth: dict[str, Any] = {"mass": mass_kg, "size": size}
    if kind is PayloadClass.LIQUID:
        full_kg = WATER_KG_PER_M3 * size[0] * size[1] * size[2]
        fill = min(0.5, 0.8 * mass_kg / full_kg)
        truth |= {"mass": mass_kg - fill * full_kg, "liquid": {"fill": fill}}
    if kind is PayloadClass.LOOSE:
        truth |= {"mass": 0.7 * mass_kg, "ballast": {"mass": 0.3 * mass_kg}}
    tags = () if kind is PayloadClass.RIGID else (kind.lower(),)
    return Payload.model_validate({"truth": truth, "manifest": {"mass": mass_kg, "tags": tags, "size": size}})


def band_corners(kind: PayloadClass, loads: Loads) -> list[Payload]:
    """The heaviest, one of half that, and a light one that reaches farthest.

    For the class UNKNOWN: the heaviest with each kind of contents, unlabelled, and put on too far forward.
    """
    if kind is PayloadClass.UNKNOWN:
        truths = (ballast(each, loads.heaviest_kg, BOX_M).truth for each in CONTENTS)
        return [Payload(truth=truth.model_copy(update={"grip": (-FORWARD_M, 0.0)})) for truth in truths]
    long = ballast(kind, LONG_SHARE * loads.heaviest_kg, (loads.longest_m, 0.3, 0.1))
    if kind is PayloadClass.LIQUID:
        long = ballast(kind, loads.heaviest_kg / 2, (min(loads.longest_m, LONGEST_JUG_M), *JUG_M[1:]))
    return [ballast(kind, loads.heaviest_kg), ballast(kind, loads.heaviest_kg / 2), long]
