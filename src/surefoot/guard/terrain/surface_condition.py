"""The condition of each zone and sub-zone. It worsens at once, and improves only after a dwell."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from surefoot.core.frame import FixedSurfaceSample, InspectionSample, SurfaceSample
from surefoot.core.health.checkpoints import Checkpoints
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.records.terrain import SEVERITY, Agreement, SurfaceCondition
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.guard.terrain.area_memories import AreaMemories, AreaMemory
from surefoot.guard.terrain.inspections import Inspections
from surefoot.guard.terrain.surface_sources import (
    NO_SOURCE,
    NO_STAND_INS,
    StandIns,
    SurfaceFeed,
    SurfaceReading,
    SurfaceSource,
    surface_source,
)
from surefoot.guard.terrain.zones import Area

THAWED = (Condition.DRY, Condition.WET)
COLD = (Condition.FROZEN_POSSIBLE, Condition.FROZEN)
SLIPPED_COLD = "cold, with a confirmed slip"
SLIPPED_WET = "wet, with a confirmed slip"
RAIN_KEY = ""
"""In a snapshot, whose other keys are the names of areas."""


@dataclass(frozen=True, slots=True)
class Judged:
    condition: Condition
    plausible: tuple[Condition, ...]
    """The conditions whose evidence must all hold."""
    cause: str


class SurfaceConditionAttestor:
    """`sensor` is the robot's own. Where it has none, the site's fixed sensors and inspections stand in.

    A robot that has one still heeds the bad news that they bring.
    """

    def __init__(
        self,
        areas: Sequence[Area],
        sensor: SurfaceSensor | None,
        policy: ConditionPolicy,
        map_version: int,
        stand_ins: StandIns = NO_STAND_INS,
    ) -> None:
        self._areas = areas
        self._policy = policy
        self._map_version = map_version
        self._own = None if sensor is None else SurfaceFeed.of_robot(sensor, policy)
        fixed = [stand_ins.sensor_for(area) for area in areas]
        self._fixed = {each.name: SurfaceFeed.of_site(each, policy) for each in fixed if each}
        self._feeds = [self._own or (self._fixed[each.name] if each else None) for each in fixed]
        """The feed that must be valid for each area's condition to be known."""
        names = [each.name if each else None for each in fixed]
        self._memories = AreaMemories(areas, names, policy, stands_in=sensor is None)
        self._t_ns: int | None = None
        self.sources = [surface_source(sensor, stand_ins, area) for area in areas]
        self._inspections = Inspections(areas, stand_ins, policy)
        self._filed: dict[int, tuple[Judged, Judged]] = {}
        self._slipped: set[int] = set()
        self._own_rain = False
        """The robot's own sensor has felt rain in this walk."""

    def observe(self, sample: SurfaceSample, candidates: Sequence[int]) -> None:
        """Take the robot's own reading of a point that lies in one of the candidate areas."""
        if self._own is None or (reading := self._own.read(sample)) is None:
            return
        if reading.raining:
            self._memories.rain()
            self._own_rain = True
        if len(candidates) == 1:
            self._memories[candidates[0]].dwell(reading, self._policy)
        for memory in self._blamed(candidates, reading):
            memory.worsen(reading)
            if (found := reading.condition) is not None:
                memory.own_worst = _worse(found, Condition(memory.own_worst or found)).value

    def observe_fixed(self, sample: FixedSurfaceSample) -> None:
        """Take a reading of a fixed sensor. One that the site does not name is ignored."""
        feed = self._up_to_date(self._fixed.get(sample.sensor))
        if feed is None or (reading := feed.read(sample)) is None:
            return
        if reading.raining:
            self._memories.rain()
        self._memories.relay(sample.sensor, reading)

    def inspect(self, sample: InspectionSample) -> None:
        self._inspections.offer(sample)

    def _blamed(self, candidates: Sequence[int], reading: SurfaceReading) -> list[AreaMemory]:
        """Near a border, bad news goes to an area that already explains it, else to one not yet sensed."""
        memories = [self._memories[index] for index in candidates]
        explaining = [memory for memory in memories if memory.explains(reading)]
        return explaining or [memory for memory in memories if not memory.sensed] or memories

    def expire(self, t_ns: int, forecast: Condition | None = None) -> None:
        """A sensor that has gone quiet reads nothing valid. An inspection runs out, or `forecast` voids it."""
        if self._own is not None:
            self._own.expire(t_ns)
        self._t_ns = t_ns
        self._inspections.advance(t_ns, forecast)
        self._memories.sweep()

    def _up_to_date(self, feed: SurfaceFeed | None) -> SurfaceFeed | None:
        """A site may have many fixed sensors, so each is found to be quiet only when it is looked at."""
        if feed is not None and feed is not self._own and self._t_ns is not None:
            feed.expire(self._t_ns)
        return feed

    def keep_before_slip(self, index: int, t_ns: int, checkpoints: Checkpoints) -> None:
        """Save what `slipped` may change. A sensor that still finds the area wet or frozen says so again."""
        checkpoints.keep(t_ns, self._memories[index], "frozen", "wet", "unexplained", "slipped")

    def slipped(self, index: int, overdrawn: bool) -> None:
        """A confirmed slip. `overdrawn` says that the foot asked for more friction than the trials found."""
        memory = self._memories[index]
        condition = self.judge(index).condition
        if condition in COLD:
            memory.frozen = memory.frozen or SLIPPED_COLD
            memory.warm_s = 0.0
            memory.slipped = True
        elif not overdrawn:
            if condition is Condition.WET:
                # An inspection that found it wet may be followed by one that finds it dry.
                memory.wet = memory.wet or SLIPPED_WET
            elif not memory.wet:
                memory.unexplained = "a slip that nothing explains"
                memory.dry_s = 0.0
            memory.slipped = True
        if not overdrawn:
            self._slipped.add(index)

    def best_found(self, index: int) -> Condition | None:
        """The area is no better than this, by the robot's own sensor and by its condition now. None if unknown."""
        findings = self._own_and_present(index)
        return min(findings, key=SEVERITY.__getitem__, default=None)

    def worst_found(self, index: int) -> Condition | None:
        """The area has been no worse than this all this walk. None unless the robot's own sensor has shown that."""
        findings = self._own_and_present(index) if self._memories[index].sensed else ()
        return max(findings, key=SEVERITY.__getitem__, default=None)

    def _own_and_present(self, index: int) -> tuple[Condition, ...]:
        """The worst that the robot's own sensor has read in this walk, and the condition now; or nothing."""
        own_worst = self._memories[index].own_worst
        present = self.judge(index).condition
        if not own_worst or present is Condition.UNKNOWN:
            return ()
        rained_on = self._own_rain and not self._areas[index].zone.indoor
        return _worse(Condition(own_worst), Condition.WET if rained_on else Condition.DRY), present

    def end_walk(self) -> None:
        """Forget what slips taught. What a sensor found clears only by its dwell."""
        self._own_rain = False
        for memory in self._memories:
            memory.own_worst = ""
            memory.unexplained = ""
            memory.slipped = False
            if memory.frozen == SLIPPED_COLD:
                memory.frozen = ""
            if memory.wet == SLIPPED_WET:
                memory.wet = ""

    def sensed(self, index: int) -> bool:
        return self._memories[index].sensed or self._own is None

    def judge(self, index: int, forecast: Condition | None = None) -> Judged:
        """The first row of the table that matches."""
        area = self._areas[index]
        memory = self._memories[index]
        source = self.sources[index]
        feed = self._up_to_date(self._feeds[index])
        # Shade is no warmer or drier than the zone around it, until a sensor has seen for itself.
        around = self._memories[area.parent] if area.parent is not None and not memory.sensed else memory
        forecast = None if area.zone.indoor else forecast
        inspected = self._inspections.of(index, forecast)
        inspection_stands_in = inspected.in_force and source is not SurfaceSource.ROBOT_SENSOR
        stood_in = inspection_stands_in or source is SurfaceSource.INDOOR
        temperature_valid = stood_in or (feed is not None and feed.temperature_valid)
        moisture_valid = stood_in or (feed is not None and feed.moisture_valid)
        if cause := memory.frozen or around.frozen or inspected.frozen:
            return Judged(Condition.FROZEN, (Condition.FROZEN,), cause)
        if not temperature_valid:
            condition = Condition.FROZEN_POSSIBLE if inspected.cold else Condition.UNKNOWN
            return Judged(condition, THAWED + COLD, self._why_unknown(index, inspected.lapse))
        if area.zone.condition is Condition.UNKNOWN and not (memory.sensed or inspection_stands_in):
            return Judged(Condition.UNKNOWN, THAWED + COLD, "neither attested nor sensed")
        if (
            cause := memory.cold
            or around.cold
            or inspected.cold
            or ("frost forecast" if forecast in COLD else "")
        ):
            may_be_ice = memory.below_zero and not moisture_valid
            return Judged(Condition.FROZEN_POSSIBLE, COLD if may_be_ice else COLD[:1], cause)
        if cause := memory.unexplained or ("" if moisture_valid else "no valid moisture reading"):
            return Judged(Condition.UNKNOWN, THAWED, cause)
        rain_forecast = "rain forecast" if forecast is Condition.WET else ""
        if cause := memory.wet or around.wet or inspected.wet or rain_forecast:
            return Judged(Condition.WET, (Condition.WET,), cause)
        if feed is not None and feed.temperature_valid and feed.moisture_valid:
            return Judged(Condition.DRY, (Condition.DRY,), feed.dry_cause)
        return Judged(Condition.DRY, (Condition.DRY,), "inspected dry" if inspected.in_force else "attested")

    def _why_unknown(self, index: int, inspection_lapse: str) -> str:
        if (feed := self._feeds[index]) is not None:
            return feed.silent_cause
        return inspection_lapse if self.sources[index] is SurfaceSource.INSPECTION else NO_SOURCE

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
        feed = self._feeds[index]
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
            sample_ns=None if feed is None else feed.sample_ns,
        )

    def snapshot(self) -> dict[str, Any]:
        return {RAIN_KEY: self._own_rain} | {
            area.name: asdict(memory) | {"inspection": self._inspections.snapshot(index)}
            for index, (area, memory) in enumerate(zip(self._areas, self._memories, strict=True))
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """Nobody watched the ground during the restart, so every dwell starts again."""
        self._own_rain = bool(saved.get(RAIN_KEY))
        for index, area in enumerate(self._areas):
            if area.name in saved:
                memory = saved[area.name] | {"warm_s": 0.0, "dry_s": 0.0}
                self._inspections.restore(index, memory.pop("inspection", None))
                self._memories[index] = AreaMemory(**memory)


def _worse(first: Condition, second: Condition) -> Condition:
    return first if SEVERITY[first] >= SEVERITY[second] else second
