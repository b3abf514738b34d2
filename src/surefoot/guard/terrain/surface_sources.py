"""What tells each area's condition, and what one reading of a surface sensor says.

The guard, `admit`, `limits` and `trials plan` all ask `surface_source`, so they cannot disagree.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self

from surefoot.core.frame import FixedSurfaceSample, SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.numerics.quick import quick
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import FixedSurfaceSensor, Site
from surefoot.core.units import NS_PER_S, SIGMAS
from surefoot.guard.terrain.zones import Area

PLAUSIBLE_C = (-150.0, 120.0)
"""No ground that a robot walks on reads outside this."""
PLAUSIBLE_MOISTURE = (-0.5, 1.5)
NO_SOURCE = "outdoors with no surface sensor, and the site names no fixed sensor or inspector to stand in"


class SurfaceSource(StrEnum):
    ROBOT_SENSOR = "ROBOT_SENSOR"
    FIXED_SENSOR = "FIXED_SENSOR"
    """While it is quiet, an inspection may stand in for it."""
    INDOOR = "INDOOR"
    """The zone stays as attested."""
    INSPECTION = "INSPECTION"
    NONE = "NONE"
    """Every condition is plausible."""


@dataclass(frozen=True)
class StandIns:
    """What a site names to stand in for a robot's surface sensor."""

    site_name: str = ""
    sensors: tuple[FixedSurfaceSensor, ...] = ()
    inspector_keys: frozenset[str] = frozenset()

    @classmethod
    def of(cls, site: Site) -> Self:
        return cls(site.name, site.surface_sensors, frozenset(each.key for each in site.inspectors))

    def sensor_for(self, area: Area) -> FixedSurfaceSensor | None:
        """The sensor that names the area itself, else the one that speaks for it through its zone."""
        sensor = self._by_area.get(area.name) or self._by_area.get(area.zone.name)
        return sensor if sensor and (area.subzone is None or speaks_for(sensor.zones, area)) else None

    @cached_property
    def _by_area(self) -> dict[str, FixedSurfaceSensor]:
        return {name: sensor for sensor in self.sensors for name in sensor.zones}


NO_STAND_INS = StandIns()


def surface_source(sensor: SurfaceSensor | None, stand_ins: StandIns, area: Area) -> SurfaceSource:
    """Nothing stands in for a sensor that the robot has: when that one goes quiet, the condition is unknown."""
    if sensor is not None:
        return SurfaceSource.ROBOT_SENSOR
    if stand_ins.sensor_for(area):
        return SurfaceSource.FIXED_SENSOR
    if area.zone.indoor:
        return SurfaceSource.INDOOR
    return SurfaceSource.INSPECTION if stand_ins.inspector_keys else SurfaceSource.NONE


def speaks_for(names: Collection[str], area: Area) -> bool:
    """A zone's name covers its sub-zones, except the shaded ones, which freeze first and dry last."""
    return area.name in names or (not area.shaded and area.zone.name in names)


@quick
@dataclass(frozen=True, slots=True)
class SurfaceReading:
    """One sample, held against the policy's thresholds at 3σ. A failed reading is neither good news nor bad."""

    elapsed_s: float
    """The time that it counts for towards a dwell."""
    valid: bool
    cold: bool
    below_zero: bool
    film: bool
    raining: bool
    ice_or_snow: bool
    warm: bool
    dry: bool

    @property
    def condition(self) -> Condition | None:
        """What this one reading shows. None where it failed and brought no bad news."""
        if self.ice_or_snow or (self.film and self.below_zero):
            return Condition.FROZEN
        if self.cold:
            return Condition.FROZEN_POSSIBLE
        if self.film or self.raining:
            return Condition.WET
        return Condition.DRY if self.valid else None


class SurfaceFeed:
    """The samples of one surface sensor, on the robot or fixed on the site."""

    def __init__(
        self,
        sensor: SurfaceSensor | FixedSurfaceSensor,
        period_s: float,
        latency_s: float,
        policy: ConditionPolicy,
        origin: str,
    ) -> None:
        self._sensor = sensor
        self._period_s = period_s
        self._patience_ns = (latency_s + policy.missed_samples * period_s) * NS_PER_S
        self._policy = policy
        self.dry_cause = f"sensed dry{origin and f' by {origin}'}"
        self.silent_cause = f"no valid surface temperature{origin and f' from {origin}'}"
        self.sample_ns: int | None = None
        self.temperature_valid = False
        self.moisture_valid = False

    @classmethod
    def of_robot(cls, sensor: SurfaceSensor, policy: ConditionPolicy) -> Self:
        return cls(sensor, 1 / sensor.rate_hz, sensor.latency_s, policy, "")

    @classmethod
    def of_site(cls, sensor: FixedSurfaceSensor, policy: ConditionPolicy) -> Self:
        return cls(sensor, sensor.period_s, 0.0, policy, f"the fixed sensor '{sensor.name}'")

    def read(self, sample: SurfaceSample | FixedSurfaceSample) -> SurfaceReading | None:
        """None for a sample that is no newer than the last."""
        last_ns = self.sample_ns
        if last_ns is not None and sample.t_ns <= last_ns:
            return None
        self.sample_ns = sample.t_ns
        self.temperature_valid = PLAUSIBLE_C[0] < sample.temperature_c < PLAUSIBLE_C[1]
        self.moisture_valid = PLAUSIBLE_MOISTURE[0] < sample.moisture < PLAUSIBLE_MOISTURE[1]
        temperature_c = sample.temperature_c if self.temperature_valid else math.nan
        moisture = sample.moisture if self.moisture_valid else math.nan
        cold = temperature_c - SIGMAS * self._sensor.temperature_sigma_c <= self._policy.frost_margin_c
        film = moisture + SIGMAS * self._sensor.moisture_sigma >= self._policy.wet_moisture
        return SurfaceReading(
            elapsed_s=0.0 if last_ns is None else min((sample.t_ns - last_ns) / NS_PER_S, 2 * self._period_s),
            valid=self.temperature_valid and self.moisture_valid,
            cold=cold,
            below_zero=temperature_c <= 0,
            film=film,
            raining=sample.raining,
            ice_or_snow=sample.ice_or_snow,
            warm=temperature_c > self._policy.thaw_above_c and not (cold or sample.ice_or_snow),
            dry=self.moisture_valid and not (film or sample.raining),
        )

    def expire(self, t_ns: int) -> None:
        if self.sample_ns is not None and abs(t_ns - self.sample_ns) > self._patience_ns:
            self.sample_ns = None
            self.temperature_valid = False
            self.moisture_valid = False
