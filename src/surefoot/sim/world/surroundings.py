"""The scene round a walking robot, and the two sensors of it that the guard reads: LiDAR and dock beacon."""

import cmath
import math
from typing import Any

import numpy as np

from surefoot.core.frame import BeaconSample, LidarSample
from surefoot.core.robot.sensors import BeaconSensor
from surefoot.core.site import MappedDock
from surefoot.core.units import Array, to_ns
from surefoot.guard.physics.lidar_cloud import Points
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.scenarios.scenery import Prop, Scenery
from surefoot.sim.sensors.lidar_fan import LidarFan
from surefoot.sim.sensors.scanning_lidar import ScanningLidar
from surefoot.sim.sensors.sightlines import PERSON_RADIUS_M, in_sight
from surefoot.sim.world.crowd import Crowd
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.scene import Scene
from surefoot.sim.world.terrain import Terrain
from surefoot.sim.world.world import World

CLOTHES = (0.12, 0.2, 0.45)
CROWN_OVER_EYES_M = 0.12


def dock_panel(dock: MappedDock) -> list[Prop]:
    """A row of posts, so that it can face any way."""
    facing = cmath.rect(1.0, math.radians(dock.heading_deg))
    across_m = np.linspace(-0.5, 0.5, 5) * (dock.panel_width_m * 0.8)
    size_m = dock.panel_width_m / 4.5
    places = complex(*dock.position_m) + facing * (dock.panel_ahead_m + size_m / 2 + 1j * across_m)
    look = {"name": dock.name, "size": (size_m, size_m, 1.35), "colour": (0.75, 0.55, 0.08)}
    return [
        Prop.model_validate({"shape": "cylinder", "centre": (p.real, p.imag), **look})
        for p in places.tolist()
    ]


def scenery_of(staging: Staging) -> Scenery:
    scenery = staging.scenario.scenery
    panels = (post for dock in staging.site.docks for post in dock_panel(dock))
    return scenery.model_copy(update={"props": (*scenery.props, *panels)})


def base_pose(world: World) -> tuple[complex, float]:
    turn = world.data.xmat[world.base]
    return complex(*world.data.xpos[world.base, :2]), math.atan2(turn[3], turn[0])


class SimulatedSurroundings(WorldPart):
    def __init__(self, staging: Staging, terrain: Terrain, crowd: Crowd) -> None:
        robot, scenario = staging.robot, staging.scenario
        self._crowd, self._docks, self._lidar = crowd, staging.site.docks, robot.sensors.lidar
        self._occluders = scenario.scenery.occluders()
        self._terrain = terrain
        size_m = 2 * PERSON_RADIUS_M
        people = [
            Prop(
                shape="cylinder",
                centre=p.start,
                size=(size_m, size_m, p.eye_height + CROWN_OVER_EYES_M),
                colour=CLOTHES,
            )
            for p in scenario.people
        ]
        self.overlay = bool(scenario.shift and scenario.shift.overlay)
        lines = self._lidar.receiver.beams if self._lidar and self.overlay else 0
        carrier = self._lidar.mount.body if self._lidar else robot.base
        self.scene = Scene(scenery_of(staging), people, carrier, terrain, lines)
        self._daylight_lux = scenario.scenery.sun.lux if scenario.scenery.sun else 0.0
        self.fan: LidarFan | None = None
        self._scanner: tuple[ScanningLidar, SensorChannel[tuple[LidarSample, Points]]] | None = None
        self.cloud_m: Points | None = None
        """The echoes behind an ordinary LiDAR's latest sample."""
        self._scan_ns = 0
        self._in_flight: tuple[int, LidarSample] | None = None

    def start(self, world: World) -> None:
        lidar = self._lidar
        if lidar and lidar.scan:
            self._scanner = (ScanningLidar(lidar.mount, lidar.scan, world), SensorChannel(lidar.scan))
        elif lidar:
            LidarFan(lidar, world.model, world.random("lidar"))  # Refuses a link that the robot lacks.
            self.fan = LidarFan(lidar, self.scene.model, world.random("lidar"))
            self._link = world.model.body(lidar.mount.body).id
            self._latency_ns = to_ns(lidar.receiver.max_pulses / lidar.receiver.pulse_rate_hz)
        self._beacon = world.robot.sensors.beacon if self._docks else None
        self._beacons = SensorChannel[BeaconSample | None](self._beacon or BeaconSensor())
        self._noise = world.random("beacon")

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self.fan and t_ns >= self._scan_ns:
            self._in_flight = (t_ns + (self._latency_ns if self._scan_ns else 0), self._scan(world, self.fan))
            self._scan_ns += self.fan.period_ns
        if self._in_flight and self._in_flight[0] <= t_ns:
            samples["lidar"], self._in_flight = self._in_flight[1], None
        if self._scanner:
            scanner, sweeps = self._scanner
            if sweeps.due(t_ns):
                self.place_people()
                sweeps.post(t_ns, scanner.sweep(world, self.scene))
            if sweep := sweeps.arrived(t_ns):
                samples["lidar"], self.cloud_m = sweep
        if self._beacon:
            if self._beacons.due(t_ns):
                self._beacons.post(t_ns, self._sighting(world, self._beacon))
            samples["beacon"] = self._beacons.arrived(t_ns)
        self.idle_until_ns = min(
            self._scan_ns if self.fan else math.inf,
            self._in_flight[0] if self._in_flight else math.inf,
            self._beacons.wake_ns() if self._beacon else math.inf,
            self._scanner[1].wake_ns() if self._scanner else math.inf,
        )

    def place_people(self) -> None:
        for index, person in enumerate(self._crowd.history[-1].people if self._crowd.history else ()):
            self.scene.move(index, (*person.position_m, self._terrain.height_at(*person.position_m)))
        self.scene.settle()

    def laser_spots_m(self) -> Array:
        return self.fan.beams_m[1] if self.fan else np.zeros((0, 3))

    def _scan(self, world: World, fan: LidarFan) -> LidarSample:
        self.scene.carry(world.data.xpos[self._link], world.data.xquat[self._link])
        self.place_people()
        scan = fan.scan(self.scene.data, self._daylight_lux)
        if self.overlay:
            self.scene.draw(*fan.beams_m)
        return LidarSample(
            world.t_ns, scan.range_m, scan.sigma_m, tuple((scan.reading == Reading.PROXIMITY).tolist())
        )

    def _sighting(self, world: World, sensor: BeaconSensor) -> BeaconSample | None:
        """Of the nearest dock."""
        eye, heading_rad = base_pose(world)
        dock = min(self._docks, key=lambda each: abs(complex(*each.position_m) - eye))
        place = complex(*dock.position_m)
        if not in_sight(eye, self._occluders, world.terrain.wall_faces, [place], sensor.range_m)[0]:
            return None
        x, y, turn = (self._noise.standard_normal(3) * max(abs(place - eye), 1.0)).tolist()
        seen = (place - eye) * cmath.rect(1.0, -heading_rad) + sensor.sigma_m * complex(x, y)
        turn_rad = math.radians(dock.heading_deg) - heading_rad + sensor.sigma_rad * turn
        return BeaconSample(world.t_ns, dock.name, (seen.real, seen.imag), math.remainder(turn_rad, math.tau))
