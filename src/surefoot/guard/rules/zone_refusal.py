"""Why a signed zone may not be walked in the condition that it is in."""

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.site import Zone
from surefoot.guard.terrain.surface_condition import Judged


def zone_refusal(zone: Zone, judged: Judged, admitted: AdmittedSet) -> str:
    """Empty if the zone's signature allows every plausible condition, and outdoors the evidence does too."""
    for condition in judged.plausible:
        if condition not in zone.conditions:
            cause = "" if len(judged.plausible) > 1 else f": {judged.cause}"
            return f"{zone.name} may not be walked when {condition}{cause}."
        if not zone.indoor and (refusal := admitted.outdoor_refusal(zone.ground, condition)):
            return refusal
    return ""


def condition_doubt(area_name: str, judged: Judged) -> str:
    """Why more than one condition is plausible, which is the real cause of whatever one of them refuses."""
    return f"The condition of {area_name} is not known: {judged.cause}." if len(judged.plausible) > 1 else ""
