"""What has been found in each zone and sub-zone, kept so that a tick costs the same however many there are.

Rain, and a reading of a fixed sensor, are news for many areas at once. Each area hears them, in their order, when
it is next looked at. So what it holds never depends on when or how often that is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.guard.terrain.surface_sources import SurfaceReading
from surefoot.guard.terrain.zones import Area

SWEPT_AREAS = 2
"""Each `sweep` brings this many up to date, so that none has hours of readings to hear when the robot comes near."""


@dataclass(slots=True)
class AreaMemory:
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
    slipped: bool = False
    """The robot slipped here, so nothing that stands in for its own sensor may improve the condition."""
    own_worst: str = ""
    """The name of the worst condition that the robot's own sensor has read here in this walk."""

    def dwell(self, reading: SurfaceReading, policy: ConditionPolicy) -> None:
        self.sensed |= reading.valid
        self.warm_s = self.warm_s + reading.elapsed_s if reading.warm else 0.0
        self.dry_s = self.dry_s + reading.elapsed_s if reading.dry else 0.0
        if self.warm_s >= policy.thaw_dwell_s:
            if self.frozen:
                self.wet = "thawed"
                self.dry_s = 0.0
            self.frozen = ""
            self.cold = ""
            self.below_zero = False
        if self.dry_s >= policy.drying_dwell_s:
            self.wet = ""
            self.unexplained = ""

    def worsen(self, reading: SurfaceReading) -> None:
        self.below_zero |= reading.below_zero
        if reading.cold:
            self.cold = "surface inside the frost margin"
            self.warm_s = 0.0
        if reading.film:
            self.wet = "dew or film sensed"
            self.dry_s = 0.0
        if reading.ice_or_snow:
            self.frozen = "ice or snow sensed"
            self.warm_s = 0.0
        elif self.wet and reading.below_zero:
            self.frozen = "wet below 0 °C"

    def explains(self, reading: SurfaceReading) -> bool:
        """Whether the reading holds no bad news that the memory does not have already."""
        news = reading.ice_or_snow or (reading.cold and not self.cold) or (reading.film and not self.wet)
        return bool(self.frozen) or not news


@dataclass(slots=True)
class _News:
    """One link in the chain of a fixed sensor's readings. It is freed once every area has heard it."""

    reading: SurfaceReading | None = None
    rain_count: int = 0
    """How often rain had been sensed before it."""
    later: "_News | None" = None


class AreaMemories:
    """Index it by area. Change a memory only straight after getting it."""

    def __init__(
        self, areas: Sequence[Area], sensors: Sequence[str | None], policy: ConditionPolicy, stands_in: bool
    ) -> None:
        """`sensors` names each area's fixed sensor. Unless they stand in for the robot's, they only worsen it."""
        self._areas = areas
        self._policy = policy
        self._stands_in = stands_in
        self._memories = [_attested(area.zone.condition) for area in areas]
        self._latest = {sensor: _News() for sensor in sensors}
        self._heard = [self._latest[sensor] for sensor in sensors]
        self._rain_count = 0
        self._rain_heard = [0] * len(areas)
        self._swept = 0

    def __getitem__(self, index: int) -> AreaMemory:
        memory = self._memories[index]
        while (news := self._heard[index].later) is not None:
            assert news.reading is not None
            self._heard[index] = news
            self._hear_rain(index, news.rain_count)
            if self._stands_in and not memory.slipped:
                memory.dwell(news.reading, self._policy)
            memory.worsen(news.reading)
        if self._rain_heard[index] != self._rain_count:
            self._hear_rain(index, self._rain_count)
        return memory

    def __setitem__(self, index: int, memory: AreaMemory) -> None:
        self[index]  # What it has yet to hear came before this.
        self._memories[index] = memory

    def __iter__(self) -> Iterator[AreaMemory]:
        return (self[index] for index in range(len(self._areas)))

    def rain(self) -> None:
        """Wet every area that is out of doors."""
        self._rain_count += 1

    def relay(self, sensor: str, reading: SurfaceReading) -> None:
        """Give a reading to the areas of a fixed sensor."""
        news = _News(reading, self._rain_count)
        self._latest[sensor].later = news
        self._latest[sensor] = news

    def sweep(self) -> None:
        for _ in range(min(SWEPT_AREAS, len(self._areas))):
            self._swept = (self._swept + 1) % len(self._areas)
            self[self._swept]

    def _hear_rain(self, index: int, rain_count: int) -> None:
        if self._rain_heard[index] != rain_count and not self._areas[index].zone.indoor:
            self._memories[index].wet = "rain sensed"
            self._memories[index].dry_s = 0.0
        self._rain_heard[index] = rain_count


def _attested(condition: Condition) -> AreaMemory:
    return AreaMemory(
        frozen="attested" if condition is Condition.FROZEN else "",
        cold="attested" if condition in (Condition.FROZEN_POSSIBLE, Condition.FROZEN) else "",
        wet="attested" if condition is Condition.WET else "",
    )
