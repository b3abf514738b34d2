"""An infrared thermometer, a moisture sensor and a rain sensor, on the robot or fixed on the site."""

import heapq
import math
from typing import Any

import shapely

from surefoot.core.frame import FixedSurfaceSample, InspectionSample, SurfaceSample
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import FixedSurfaceSensor, Site
from surefoot.core.units import Array, Vec2, to_ns
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

BIAS_SHARE = 0.8
"""Of each σ, the part that is calibration error and stays for the whole run. The rest is noise."""
DRIZZLE = 0.05
"""Lighter rain is not sensed."""


class SurfaceSensorPart(WorldPart):
    """The robot's own, which looks at the ground just ahead."""

    def __init__(self, sensor: SurfaceSensor, rain: float, starts_s: float) -> None:
        self._sensor = sensor
        self._rain = rain
        self._starts_ns = to_ns(starts_s)
        self._channel: SensorChannel[SurfaceSample] = SensorChannel(sensor)

    def start(self, world: World) -> None:
        self._random = world.random("surface")
        self._bias = self._random.standard_normal(2)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        if self._channel.due(world.t_ns):
            self._channel.post(world.t_ns, self._read(world))
        if sample := self._channel.arrived(world.t_ns):
            samples["surface"] = sample
        self.idle_until_ns = self._channel.wake_ns()

    def _read(self, world: World) -> SurfaceSample:
        sensor = self._sensor
        x_m, y_m, _ = world.data.xpos[world.base].tolist()
        rotation = world.data.xmat[world.base]
        heading_rad = math.atan2(rotation[3], rotation[0])
        spot_m = (x_m + sensor.ahead_m * math.cos(heading_rad), y_m + sensor.ahead_m * math.sin(heading_rad))
        rain = self._rain if world.t_ns >= self._starts_ns else 0.0
        noise = self._random.standard_normal(2)
        return SurfaceSample(
            world.t_ns, *_reading(world, sensor, (x_m, y_m), spot_m, rain, self._bias, noise)
        )


class FixedSensorsPart(WorldPart):
    """A site's own. Each reads one spot, in the first area that it speaks for, and knows nothing of the rest."""

    def __init__(self, site: Site, rain: float, starts_s: float, quiet_at_s: float | None) -> None:
        outlines = {zone.name: zone.polygon for zone in site.zones}
        outlines |= {
            f"{zone.name}/{part.name}": part.polygon for zone in site.zones for part in zone.subzones
        }
        self._sensors = site.surface_sensors
        self._spots_m: list[Vec2] = [
            shapely.Polygon(outlines[sensor.zones[0]]).representative_point().coords[0]
            for sensor in self._sensors
        ]
        self._rain = rain
        self._starts_ns = to_ns(starts_s)
        self._quiet_ns = math.inf if quiet_at_s is None else to_ns(quiet_at_s)
        self._due = [(0, index) for index in range(len(self._sensors))]
        """A heap of when each sensor next reports. A frame has room for one, so the others wait a tick."""

    def start(self, world: World) -> None:
        self._random = world.random("fixed surface")
        self._biases = self._random.standard_normal((len(self._sensors), 2))

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        if world.t_ns >= self._quiet_ns:
            self.idle_until_ns = math.inf
            return
        index = self._due[0][1]
        sensor = self._sensors[index]
        spot_m = self._spots_m[index]
        rain = self._rain if world.t_ns >= self._starts_ns else 0.0
        noise = self._random.standard_normal(2)
        reading = _reading(world, sensor, spot_m, spot_m, rain, self._biases[index], noise)
        samples["fixed_surface"] = FixedSurfaceSample(world.t_ns, sensor.name, *reading)
        heapq.heapreplace(self._due, (world.t_ns + to_ns(sensor.period_s), index))
        self.idle_until_ns = self._due[0][0]


class InspectionPart(WorldPart):
    """Hands the guard an inspection on the first tick."""

    def __init__(self, sample: InspectionSample) -> None:
        self._sample = sample

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        samples["inspection"] = self._sample
        self.idle_until_ns = math.inf


def _reading(
    world: World,
    sensor: SurfaceSensor | FixedSurfaceSensor,
    stands_m: Vec2,
    spot_m: Vec2,
    rain: float,
    bias: Array,
    noise: Array,
) -> tuple[float, float, bool, bool]:
    """Temperature, moisture, whether it rains, and whether ice shows. `bias` and `noise` are standard normal."""
    spot = world.terrain.area_at(*spot_m)
    ground = spot.ground
    moisture = ground.moisture if spot.indoor else max(ground.moisture, rain)
    errors = (BIAS_SHARE * bias + math.sqrt(1 - BIAS_SHARE**2) * noise).tolist()
    return (
        ground.temperature + sensor.temperature_sigma_c * errors[0],
        min(1.0, max(0.0, moisture + sensor.moisture_sigma * errors[1])),
        rain > DRIZZLE and not world.terrain.area_at(*stands_m).indoor,
        ground.ice_visible,
    )
