"""The face sensor and the microphones. Behaviours read them, and the guard does not."""

import cmath
import math

import numpy as np

from surefoot.autonomy.machines.greeting import FaceSample
from surefoot.autonomy.perception.listening import SoundSample
from surefoot.core.robot.sensors import FaceSensor, Microphones
from surefoot.core.units import NS_PER_S
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.scenarios.scenario import Scenario
from surefoot.sim.world.crowd import Crowd
from surefoot.sim.world.surroundings import base_pose
from surefoot.sim.world.world import World

DEAFENING_W = 1.5
"""Gear noise follows the power through the joints. Above this it is louder than a talker."""
EARSHOT_M = 12.0


class Faces:
    def __init__(self, sensor: FaceSensor, scenario: Scenario, crowd: Crowd, world: World) -> None:
        self._sensor, self._people, self._crowd = sensor, scenario.people, crowd
        self._channel, self._random = SensorChannel[FaceSample | None](sensor), world.random("faces")

    def sample(self, world: World) -> FaceSample | None:
        if self._channel.due(world.t_ns):
            self._channel.post(world.t_ns, self._nearest(world))
        return self._channel.arrived(world.t_ns)

    def _nearest(self, world: World) -> FaceSample | None:
        if not self._crowd.history:
            return None
        sensor, head = self._sensor, world.sites.get("head", world.sites["imu"])
        (x, y, z), turn = world.data.site_xpos[head].tolist(), world.data.site_xmat[head]
        found = []
        for person, truth in zip(self._people, self._crowd.history[-1].people, strict=True):
            off = complex(*truth.position_m) - complex(x, y)
            in_view = abs(cmath.phase(off / complex(turn[0], turn[3]))) <= math.radians(sensor.fov_deg) / 2
            if truth.in_sight and in_view and sensor.nearest_m <= abs(off) <= sensor.range_m:
                off *= cmath.rect(1.0, -base_pose(world)[1])
                found.append(
                    (abs(off), off.real, off.imag, world.terrain.height_at(x, y) + person.eye_height - z)
                )
        if not found:
            return None
        ahead, left, up = (min(found)[1:] + self._random.normal(0.0, sensor.sigma_m, 3)).tolist()
        return FaceSample(world.t_ns, (ahead, left, up))


class Ears:
    def __init__(self, sensor: Microphones, scenario: Scenario, crowd: Crowd, world: World) -> None:
        self._sensor, self._crowd = sensor, crowd
        self._voices = scenario.shift.voices if scenario.shift else ()
        self._channel, self._random = SensorChannel[SoundSample | None](sensor), world.random("microphones")

    def sample(self, world: World) -> SoundSample | None:
        if self._channel.due(world.t_ns):
            bearing_rad = self._loudest(world)
            noise_rad = float(self._random.normal(0.0, self._sensor.sigma_rad))
            heard = None if bearing_rad is None else SoundSample(world.t_ns, bearing_rad + noise_rad)
            self._channel.post(world.t_ns, heard)
        return self._channel.arrived(world.t_ns)

    def _loudest(self, world: World) -> float | None:
        through_w = np.abs(world.torque_nm * world.data.qvel[world.joints])
        if through_w.sum() > DEAFENING_W:
            return math.pi / 2 if world.joint_names[through_w.argmax()].startswith("left") else -math.pi / 2
        (place_m, heading_rad), t_s = base_pose(world), world.t_ns / NS_PER_S
        talkers = [
            complex(*self._crowd.history[-1].people[voice.person].position_m) - place_m
            for voice in self._voices
            if 0.0 <= t_s - voice.at_s < voice.duration_s
        ]
        nearest = min(talkers, key=abs, default=complex(math.inf))
        return (
            math.remainder(cmath.phase(nearest) - heading_rad, math.tau) if abs(nearest) < EARSHOT_M else None
        )
