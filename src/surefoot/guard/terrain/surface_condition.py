"""The condition of each zone and sub-zone. It worsens at once, and improves only after a dwell."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.records.terrain import Agreement, SurfaceCondition
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.units import NS_PER_S
from surefoot.guard.terrain.zones import Area

SIGMAS = 3.0
PLAUSIBLE_C = (-150.0, 120.0)
"""No ground that a robot walks on reads outside this."""
THAWED = (Condition.DRY, Condition.WET)
COLD = (Condition.FROZEN_POSSIBLE, Condition.FROZEN)


@dataclass(frozen=True, slots=True)
class Judged:
    condition: Condition
    plausible: tuple[Condition, ...]
    """The conditions whose evidence must all hold."""
    cause: str


@dataclass(slots=True)
class _Memory:
    """What has been found in one area and has not yet cleared. Each text is the evidence; empty is none."""

    frozen: str = ""
    cold: str = ""
    wet: str = ""
    unexplained: str = ""
    below_zero: bool = False
    sensed: bool = False
    warm_s: float = 0.0
    dry_s: float = 0.0
    disagreements: int = 0


class SurfaceConditionAttestor:
    def __init__(
        self, areas: Sequence[Area], sensor: SurfaceSensor | None, policy: ConditionPolicy, map_version: int
    ) -> None:
        self._areas = areas
        self._sensor = sensor
        self._policy = policy
        self._map_version = map_version
        self._memories = [_attested(area.zone.condition) for area in areas]
        self._sample: SurfaceSample | None = None
        self._temperature_valid = self._moisture_valid = False
        self._filed: dict[int, tuple[Judged, Judged]] = {}
        self._slipped: set[int] = set()

    def observe(self, sample: SurfaceSample, candidates: Sequence[int]) -> None:
        """Take a reading of a point that lies in one of the candidate areas."""
        last = self._sample
        sensor = self._sensor
        policy = self._policy
        if sensor is None or (last is not None and sample.t_ns <= last.t_ns):
            return
        self._sample = sample
        self._temperature_valid = PLAUSIBLE_C[0] < sample.temperature_c < PLAUSIBLE_C[1]
        self._moisture_valid = -0.5 < sample.moisture < 1.5
        temperature = sample.temperature_c if self._temperature_valid else math.nan
        moisture = sample.moisture if self._moisture_valid else math.nan
        cold = temperature - SIGMAS * sensor.temperature_sigma_c <= policy.frost_margin_c
        film = moisture + SIGMAS * sensor.moisture_sigma >= policy.wet_moisture
        if sample.raining:
            for area, memory in zip(self._areas, self._memories, strict=True):
                if not area.zone.indoor:
                    memory.wet = "rain sensed"
                    memory.dry_s = 0.0
        if len(candidates) == 1:
            elapsed = 0.0 if last is None else min((sample.t_ns - last.t_ns) / NS_PER_S, 2 / sensor.rate_hz)
            warm = temperature > policy.thaw_above_c and not (cold or sample.ice_or_snow)
            dry = self._moisture_valid and not (film or sample.raining)
            self._dwell(self._memories[candidates[0]], elapsed, warm, dry)
        for memory in self._blamed(candidates, cold, film, sample.ice_or_snow):
            memory.below_zero |= temperature <= 0
            if cold:
                memory.cold = "surface inside the frost margin"
                memory.warm_s = 0.0
            if film:
                memory.wet = "dew or film sensed"
                memory.dry_s = 0.0
            if sample.ice_or_snow:
                memory.frozen = "ice or snow sensed"
                memory.warm_s = 0.0
            elif memory.wet and temperature <= 0:
                memory.frozen = "wet below 0 °C"

    def _blamed(self, candidates: Sequence[int], cold: bool, film: bool, ice: bool) -> list[_Memory]:
        """Near a border, bad news goes to an area that already explains it, else to one not yet sensed."""
        memories = [self._memories[index] for index in candidates]
        explaining = [
            memory
            for memory in memories
            if memory.frozen or not (ice or (cold and not memory.cold) or (film and not memory.wet))
        ]
        return explaining or [memory for memory in memories if not memory.sensed] or memories

    def _dwell(self, memory: _Memory, elapsed_s: float, warm: bool, dry: bool) -> None:
        memory.sensed |= self._temperature_valid and self._moisture_valid
        memory.warm_s = memory.warm_s + elapsed_s if warm else 0.0
        memory.dry_s = memory.dry_s + elapsed_s if dry else 0.0
        if memory.warm_s >= self._policy.thaw_dwell_s:
            if memory.frozen:
                memory.wet = "thawed"
                memory.dry_s = 0.0
            memory.frozen = memory.cold = ""
            memory.below_zero = False
        if memory.dry_s >= self._policy.drying_dwell_s:
            memory.wet = memory.unexplained = ""

    def expire(self, t_ns: int) -> None:
        """A sensor that has gone quiet reads nothing valid."""
        if self._sample is not None and self._sensor is not None:
            patience_s = self._sensor.latency_s + self._policy.missed_samples / self._sensor.rate_hz
            if abs(t_ns - self._sample.t_ns) > patience_s * NS_PER_S:
                self._temperature_valid = self._moisture_valid = False
                self._sample = None

    def slipped(self, index: int, overdrawn: bool) -> None:
        """A confirmed slip. `overdrawn` says that the foot asked for more friction than the trials found."""
        memory = self._memories[index]
        if self.judge(index).condition in COLD:
            memory.frozen = memory.frozen or "cold, with a confirmed slip"
            memory.warm_s = 0.0
        elif not (overdrawn or memory.wet):
            memory.unexplained = "a slip that nothing explains"
            memory.dry_s = 0.0
        if not overdrawn:
            self._slipped.add(index)

    def sensed(self, index: int) -> bool:
        return self._memories[index].sensed or self._sensor is None

    def judge(self, index: int, forecast: Condition | None = None) -> Judged:
        area = self._areas[index]
        memory = self._memories[index]
        # Shade is no warmer or drier than the zone around it, until the sensor has seen for itself.
        around = self._memories[area.parent] if area.parent is not None and not memory.sensed else memory
        stood_in = self._sensor is None and area.zone.indoor
        forecast = None if area.zone.indoor else forecast
        moisture_valid = self._moisture_valid or stood_in
        if cause := memory.frozen or around.frozen:
            return Judged(Condition.FROZEN, (Condition.FROZEN,), cause)
        if not (self._temperature_valid or stood_in):
            cause = "no valid surface temperature" if self._sensor else "outdoors with no surface sensor"
            return Judged(Condition.UNKNOWN, THAWED + COLD, cause)
        if area.zone.condition is Condition.UNKNOWN and not memory.sensed:
            return Judged(Condition.UNKNOWN, THAWED + COLD, "neither attested nor sensed")
        if cause := memory.cold or around.cold or ("frost forecast" if forecast in COLD else ""):
            may_be_ice = memory.below_zero and not moisture_valid
            return Judged(Condition.FROZEN_POSSIBLE, COLD if may_be_ice else COLD[:1], cause)
        if cause := memory.unexplained or ("" if moisture_valid else "no valid moisture reading"):
            return Judged(Condition.UNKNOWN, THAWED, cause)
        if cause := memory.wet or around.wet or ("rain forecast" if forecast is Condition.WET else ""):
            return Judged(Condition.WET, (Condition.WET,), cause)
        return Judged(Condition.DRY, (Condition.DRY,), "sensed dry" if self._sensor else "attested")

    def report(self, t_ns: int, index: int, sensed: Judged, hinted: Judged) -> SurfaceCondition | None:
        """A record, if the area's condition or evidence has changed since the last."""
        before = self._filed.get(index)
        slipped = index in self._slipped
        if before == (sensed, hinted) and not slipped:
            return None
        self._filed[index] = (sensed, hinted)
        self._slipped.discard(index)
        area = self._areas[index]
        memory = self._memories[index]
        differs = sensed.condition is not area.zone.condition
        # A silent sensor says nothing against the site's attestation.
        changed = before is None or before[0].condition is not sensed.condition
        memory.disagreements += slipped or (differs and changed and sensed.condition is not Condition.UNKNOWN)
        evidence = [sensed.cause, hinted.cause, *(["a slip under the trials' friction"] if slipped else [])]
        return SurfaceCondition(
            t_ns=t_ns,
            zone_id=area.zone.name,
            subzone_id=area.subzone,
            map_version=self._map_version,
            ground_class=area.zone.ground,
            condition=hinted.condition,
            sensed=sensed.condition,
            evidence=tuple(dict.fromkeys(evidence)),
            verdict=Agreement.DISAGREES if differs or slipped else Agreement.AGREES,
            disagreements=memory.disagreements,
            attestation_issue=memory.disagreements >= self._policy.issue_after_disagreements,
            sample_ns=None if self._sample is None else self._sample.t_ns,
        )

    def snapshot(self) -> dict[str, Any]:
        return {area.name: asdict(memory) for area, memory in zip(self._areas, self._memories, strict=True)}

    def restore(self, saved: dict[str, Any]) -> None:
        """Nobody watched the ground during the restart, so every dwell starts again."""
        for index, area in enumerate(self._areas):
            if area.name in saved:
                self._memories[index] = _Memory(**saved[area.name] | {"warm_s": 0.0, "dry_s": 0.0})


def _attested(condition: Condition) -> _Memory:
    return _Memory(
        frozen="attested" if condition is Condition.FROZEN else "",
        cold="attested" if condition in COLD else "",
        wet="attested" if condition is Condition.WET else "",
    )
