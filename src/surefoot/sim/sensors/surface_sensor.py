"""An infrared thermometer, a moisture sensor and a rain sensor that look at the ground just ahead."""

import math
from typing import Any

from surefoot.core.frame import SurfaceSample
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.units import to_ns
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

BIAS_SHARE = 0.8
"""Of each σ, the part that is calibration error and stays for the whole run. The rest is noise."""
DRIZZLE = 0.05
"""Lighter rain is not sensed."""


class SurfaceSensorPart(WorldPart):
    def __init__(self, sensor: SurfaceSensor, rain: float, starts_s: float) -> None:
        self._sensor, self._rain, self._starts_ns = sensor, rain, to_ns(starts_s)
        self._channel: SensorChannel[SurfaceSample] = SensorChannel(sensor)

    def start(self, world: World) -> None:
        self._random = world.random("surface")
        self._bias = BIAS_SHARE * self._random.standard_normal(2)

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
        spot = world.terrain.area_at(
            x_m + sensor.ahead_m * math.cos(heading_rad), y_m + sensor.ahead_m * math.sin(heading_rad)
        )
        ground = spot.ground
        rain = self._rain if world.t_ns >= self._starts_ns else 0.0
        moisture = ground.moisture if spot.indoor else max(ground.moisture, rain)
        errors = (self._bias + math.sqrt(1 - BIAS_SHARE**2) * self._random.standard_normal(2)).tolist()
        return SurfaceSample(
            t_ns=world.t_ns,
            temperature_c=ground.temperature + sensor.temperature_sigma_c * errors[0],
            moisture=min(1.0, max(0.0, moisture + sensor.moisture_sigma * errors[1])),
            raining=rain > DRIZZLE and not world.terrain.area_at(x_m, y_m).indoor,
            ice_or_snow=ground.ice_visible,
        )
