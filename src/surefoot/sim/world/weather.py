"""A scenario's weather, and the sensors that it acts on."""

import math

from surefoot.core.files.description import Fraction, NonNegative, Section
from surefoot.core.inspection import Inspection
from surefoot.core.kinds import Condition
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.sim.scenarios.stand_in_script import StandInScript
from surefoot.sim.sensors.depth_camera import DepthCameraPart, Visibility
from surefoot.sim.sensors.surface_sensor import FixedSensorsPart, InspectionPart, SurfaceSensorPart
from surefoot.sim.world.part import WorldPart


class Weather(Section):
    """Each intensity runs from none at 0 to the worst at 1. None of it reaches an indoor segment."""

    sun: Fraction = 0.0
    """Glare, from 0 to 1."""
    rain: Fraction = 0.0
    """From 0 to 1."""
    fog: Fraction = 0.0
    """From 0 to 1."""
    wet_lens: Fraction = 0.0
    """From 0 to 1."""
    starts_s: NonNegative = 0.0
    """The weather is clear until then."""
    forecast: Condition | None = None
    """What the weather feed says, true or not."""

    def optics(self) -> Visibility:
        """Every coefficient is assumed. At its worst, each weather makes depth 3 to 4 times noisier."""
        lens_contrast = 1.0 - 0.75 * self.wet_lens
        return Visibility(
            noise_gain=math.hypot(1.0, 2.8 * self.sun, 3.85 * self.rain) * lens_contrast**-0.9,
            extinction_per_m=1.1 * self.fog,
            dropout=1.0 - (1.0 - 0.35 * self.sun) * (1.0 - 0.12 * self.rain),
            droplets=0.03 * self.rain,
            contrast=lens_contrast * (1.0 - 0.3 * self.sun) * math.exp(-0.9 * self.fog),
        )


def weather_parts(robot: Robot, weather: Weather) -> list[WorldPart]:
    """Those of the depth camera and the surface sensor that the robot has."""
    parts: list[WorldPart] = []
    if robot.sensors.depth:
        parts.append(DepthCameraPart(robot.sensors.depth, weather.optics(), weather.starts_s))
    if robot.sensors.surface:
        parts.append(SurfaceSensorPart(robot.sensors.surface, weather.rain, weather.starts_s))
    return parts


def stand_in_parts(
    site: Site, weather: Weather, script: StandInScript, inspection: Inspection | None
) -> list[WorldPart]:
    """The site's fixed surface sensors, and the scenario's inspection."""
    parts: list[WorldPart] = []
    if site.surface_sensors:
        parts.append(FixedSensorsPart(site, weather.rain, weather.starts_s, script.sensors_quiet_at))
    if inspection:
        unix_s = inspection.made.timestamp() + script.inspection_age_s
        parts.append(InspectionPart(inspection.sample(0, unix_s)))
    return parts
