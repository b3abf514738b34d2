"""The newest signed inspection of each area, and whether it still stands in for a surface sensor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from surefoot.core.frame import InspectionSample
from surefoot.core.inspection import signed_text
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.units import to_ns
from surefoot.guard.gates.signing import verifies
from surefoot.guard.terrain.surface_sources import PLAUSIBLE_C, StandIns, speaks_for
from surefoot.guard.terrain.zones import Area

CLOCK_TOLERANCE_S = 60.0
"""How far ahead of the robot's clock the inspector's may be."""
VOIDING: dict[Condition | None, str] = {
    Condition.WET: "rain",
    Condition.FROZEN_POSSIBLE: "frost",
    Condition.FROZEN: "frost",
}
"""The forecasts that void an inspection."""


@dataclass(frozen=True, slots=True)
class Inspected:
    """What an inspection says of an area. Each of the three texts is the evidence; empty is none."""

    lapse: str = ""
    """Why it does not stand in. Empty while it does."""
    frozen: str = ""
    cold: str = ""
    wet: str = ""

    @property
    def in_force(self) -> bool:
        return not self.lapse

    @property
    def worst(self) -> tuple[Condition, str]:
        """The condition that it gives alone, and the evidence."""
        found = zip(
            (Condition.FROZEN, Condition.FROZEN_POSSIBLE, Condition.WET),
            (self.frozen, self.cold, self.wet),
            strict=True,
        )
        return next(
            ((condition, cause) for condition, cause in found if cause), (Condition.DRY, "inspected dry")
        )


@dataclass(slots=True)
class _Held:
    """One inspection, shared by all the areas that it speaks for."""

    made_unix_s: int
    says: Inspected
    expires_ns: float = -math.inf
    voided_by: str = ""
    """The forecast. It stays when that is withdrawn, since the rain may have fallen."""


_NOT_GIVEN = Inspected("no surface sensor, and no signed inspection has been given")
_EXPIRED = Inspected("no surface sensor, and the last inspection has expired")


class Inspections:
    def __init__(self, areas: Sequence[Area], stand_ins: StandIns, policy: ConditionPolicy) -> None:
        self._areas = areas
        self._stand_ins = stand_ins
        self._policy = policy
        self._by_area: dict[int, _Held] = {}
        self._held: list[_Held] = []
        self._not_voided: list[_Held] = []
        self._not_given = _NOT_GIVEN
        self._t_ns: float = -math.inf

    def offer(self, sample: InspectionSample) -> None:
        """A newer inspection replaces an older one. Giving the same one again neither extends nor revives it."""
        if fault := self._fault(sample):
            self._not_given = Inspected(f"no surface sensor, and the inspection that was given {fault}")
            return
        age_s = max(sample.unix_s - sample.made_unix_s, 0.0)
        expires_ns = sample.t_ns + to_ns(self._policy.inspection_lifetime_s - age_s)
        offered = _Held(sample.made_unix_s, findings_of(sample, self._policy), expires_ns)
        names = set(sample.zones)
        for index, area in enumerate(self._areas):
            if speaks_for(names, area):
                self._by_area[index] = _newer(self._by_area.get(index), offered)
        self._held = list({id(held): held for held in self._by_area.values()}.values())
        self._not_voided = list(self._held)
        self._t_ns = max(self._t_ns, sample.t_ns)

    def advance(self, t_ns: int, forecast: Condition | None) -> None:
        clock_went_back = t_ns < self._t_ns - to_ns(1.0)
        self._t_ns = t_ns
        if clock_went_back:
            for held in self._held:
                # Its age is no longer known, so it must be given again.
                held.expires_ns = -math.inf
        if forecast in VOIDING:
            while self._not_voided:
                self._not_voided.pop().voided_by = VOIDING[forecast]

    def of(self, index: int, forecast: Condition | None) -> Inspected:
        """A void inspection keeps its bad news until it would have expired."""
        held = self._by_area.get(index)
        if held is None or held.expires_ns == -math.inf:
            return self._not_given
        if self._t_ns >= held.expires_ns:
            return _EXPIRED
        voided_by = VOIDING.get(forecast, held.voided_by)
        if voided_by and not self._areas[index].zone.indoor:
            return replace(
                held.says, lapse=f"no surface sensor, and a {voided_by} forecast voided the inspection"
            )
        return held.says

    def snapshot(self, index: int) -> dict[str, Any] | None:
        held = self._by_area.get(index)
        return None if held is None else {"made_unix_s": held.made_unix_s, "voided_by": held.voided_by}

    def restore(self, index: int, saved: dict[str, Any] | None) -> None:
        """The inspection itself must be given again. What is kept stops a void or an older one from counting."""
        if saved is not None:
            held = _Held(int(saved["made_unix_s"]), Inspected(), voided_by=str(saved["voided_by"]))
            self._by_area[index] = held
            self._held.append(held)
            self._not_voided.append(held)

    def _fault(self, sample: InspectionSample) -> str:
        if sample.site != self._stand_ins.site_name:
            return "is of another site"
        if sample.key not in self._stand_ins.inspector_keys:
            return "is signed by a key that is not among the site's inspectors"
        if not PLAUSIBLE_C[0] < sample.temperature_c < PLAUSIBLE_C[1]:
            return "has no valid temperature"
        if sample.found not in (Condition.DRY, Condition.WET, Condition.FROZEN):
            return "found the ground neither dry, wet nor frozen"
        if not verifies(sample.key, signed_text(sample), sample.signature):
            return "was changed after it was signed"
        if not -CLOCK_TOLERANCE_S <= sample.unix_s - sample.made_unix_s < math.inf:
            return "is dated in the future: check both clocks"
        return ""


def findings_of(sample: InspectionSample, policy: ConditionPolicy) -> Inspected:
    wet = sample.found == Condition.WET
    frozen = sample.found == Condition.FROZEN or (wet and sample.temperature_c <= 0)
    frost_free_c = policy.inspection_frost_free_c
    too_cold = f"inspected at {sample.temperature_c:g} °C, and only {frost_free_c:g} °C rules out frost"
    return Inspected(
        frozen="inspected frozen" if frozen else "",
        cold=too_cold if sample.temperature_c < frost_free_c else "",
        wet="inspected wet" if wet else "",
    )


def _newer(held: _Held | None, offered: _Held) -> _Held:
    """Of two that were made in the same second, the bad news of both holds."""
    if held is None or offered.made_unix_s > held.made_unix_s:
        return offered
    if offered.made_unix_s < held.made_unix_s:
        return held
    age_is_known = held.expires_ns > -math.inf
    says = Inspected(
        frozen=held.says.frozen or offered.says.frozen,
        cold=held.says.cold or offered.says.cold,
        wet=held.says.wet or offered.says.wet,
    )
    expires_ns = min(held.expires_ns, offered.expires_ns) if age_is_known else offered.expires_ns
    return _Held(held.made_unix_s, says, expires_ns, held.voided_by)
