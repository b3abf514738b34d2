"""The people in a run, and the sensor that scans for them."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import mujoco
import numpy as np

from surefoot.core.frame import PeopleSample
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.scenarios.people_script import Occluder, Person, Shove
from surefoot.sim.sensors.sightlines import free_range_m, in_sight
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.shoves import Shoves
from surefoot.sim.world.walker import Pedestrian
from surefoot.sim.world.world import World

STEP_NS = 20_000_000
_RAYS_A_SECTOR = 3
_REACH_FOR_LOAD_S = 0.8


class OfferedLoad(Protocol):
    """A load that the robot may hold out."""

    @property
    def offered(self) -> bool: ...

    @property
    def taken(self) -> bool: ...

    def take(self) -> None: ...


@dataclass(frozen=True, slots=True)
class PersonTruth:
    position_m: Vec2
    velocity_mps: Vec2
    in_sight: bool


@dataclass(frozen=True, slots=True)
class CrowdTruth:
    t_ns: int
    robot_m: Vec2
    """Its centre of mass."""
    robot_mps: Vec2
    people: tuple[PersonTruth, ...]


class Crowd(WorldPart):
    def __init__(
        self,
        people: Sequence[Person] = (),
        occluders: Sequence[Occluder] = (),
        load: OfferedLoad | None = None,
    ) -> None:
        self._people = people
        self._occluders = occluders
        self.load = load
        self.history: list[CrowdTruth] = []
        """One record for every 20 ms, for the judge of violations. Empty where there is nobody."""
        self._walked_ns = 0
        self._offered_s = 0.0

    def start(self, world: World) -> None:
        random = world.random("people")
        self._walls = world.terrain.wall_faces
        self._walkers = [Pedestrian(person, random) for person in self._people]
        self._noise = world.random("people sensor")
        self._sensor = sensor = world.robot.sensors.people or PeopleSensor()
        self._channel = SensorChannel[PeopleSample](sensor) if world.robot.sensors.people else None
        rays = sensor.sectors * _RAYS_A_SECTOR
        self._bearings_rad = (np.arange(rays) + 0.5) * math.tau / rays - math.pi
        self._all_clear = (np.empty((0, 2)), sensor.position_sigma_m, np.full(sensor.sectors, sensor.range_m))

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns, channel = world.t_ns, self._channel
        if self._walkers and t_ns >= self._walked_ns:
            self._walk(world)
        if channel is not None:
            if channel.due(t_ns):
                channel.post(t_ns, self._scan(world))
            if (sample := channel.arrived(t_ns)) is not None:
                samples["people"] = sample
        walk_ns = self._walked_ns if self._walkers else math.inf
        self.idle_until_ns = min(channel.wake_ns(), walk_ns) if channel else walk_ns

    def truth(self, world: World) -> list[object]:
        return list(self.history[-1:])

    def _walk(self, world: World) -> None:
        """Record the present, then move everyone on to the end of this step."""
        eye, heading = _pose(world)
        mujoco.mj_subtreeVel(world.model, world.data)
        (x, y, _), (vx, vy, _) = (
            a[world.base].tolist() for a in (world.data.subtree_com, world.data.subtree_linvel)
        )
        places = [walker.position for walker in self._walkers]
        seen = in_sight(eye, self._occluders, self._walls, places, self._sensor.range_m)
        people = tuple(
            PersonTruth((w.position.real, w.position.imag), (w.velocity.real, w.velocity.imag), visible)
            for w, visible in zip(self._walkers, seen, strict=True)
        )
        self.history.append(CrowdTruth(world.t_ns, (x, y), (vx, vy), people))
        self._walked_ns = world.t_ns + STEP_NS
        for walker in self._walkers:
            walker.advance(world.t_ns / NS_PER_S, STEP_NS / NS_PER_S, eye, heading)
            if walker.meeting and self.load is not None:
                self._receive(walker, self.load)

    def _receive(self, walker: Pedestrian, load: OfferedLoad) -> None:
        if load.taken and self._offered_s:
            self._offered_s = 0.0
            walker.move_on()
        elif load.offered:
            self._offered_s += STEP_NS / NS_PER_S
            if self._offered_s >= _REACH_FOR_LOAD_S:
                load.take()

    def _scan(self, world: World) -> PeopleSample:
        if not (self._walkers or self._occluders or len(self._walls)):
            return PeopleSample(world.t_ns, *self._all_clear)
        sensor, (eye, heading) = self._sensor, _pose(world)
        early_s = (self._walked_ns - world.t_ns) / NS_PER_S
        places = [walker.position - walker.velocity * early_s for walker in self._walkers]
        free = free_range_m(
            eye, heading + self._bearings_rad, self._occluders, self._walls, places, sensor.range_m
        )
        found = [
            (place - eye) * cmath.rect(1.0, -heading)
            for place, seen in zip(
                places, in_sight(eye, self._occluders, self._walls, places, sensor.range_m), strict=True
            )
            if seen and self._noise.random() >= sensor.miss_rate
        ]
        positions = np.array([(place.real, place.imag) for place in found]).reshape(-1, 2)
        positions += self._noise.normal(0.0, sensor.position_sigma_m, positions.shape)
        visible = free.reshape(-1, _RAYS_A_SECTOR).min(axis=1)
        return PeopleSample(world.t_ns, self._noise.permutation(positions), sensor.position_sigma_m, visible)


def crowd_parts(
    people: Sequence[Person] = (),
    occluders: Sequence[Occluder] = (),
    shoves: Sequence[Shove] = (),
    load: OfferedLoad | None = None,
) -> list[WorldPart]:
    """Every run needs these, for the people sensor and for a fall."""
    return [Crowd(people, occluders, load), BodyContact(), *([Shoves(shoves)] if shoves else [])]


def _pose(world: World) -> tuple[complex, float]:
    turn = world.data.xmat[world.base]
    return complex(*world.data.xpos[world.base, :2]), math.atan2(turn[3], turn[0])
