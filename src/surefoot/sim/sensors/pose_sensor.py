"""A localisation system with its errors, and an operator who acts on cue."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from surefoot.core.frame import OperatorSample, PoseSample
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Localisation
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.scenarios.localisation_script import LocalisationScript, OperatorAct
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

WANDER_S = 10.0
WANDER_SHARE = 0.75
"""Of the variance. A scan matcher's error follows the map and the view, so most of it changes slowly."""


class PoseSensor(WorldPart):
    """It always reports the σ of its description, however wrong the script makes it."""

    def __init__(self, sensor: Localisation, script: LocalisationScript) -> None:
        self._sensor = sensor
        self._script = script
        self._channel: SensorChannel[PoseSample | None] = SensorChannel(sensor)
        self._sigmas = np.array([sensor.sigma_m] * 3 + [sensor.sigma_rad])
        self._kept = math.exp(-1.0 / (sensor.rate_hz * WANDER_S))

    def start(self, world: World) -> None:
        self._random = world.random("localisation")
        self._wander = self._random.standard_normal(4)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._channel.due(t_ns):
            t_s = t_ns / NS_PER_S
            sample = self._sample(world, self._noise() + self._scripted_error(t_s))
            dropped = any(spell.elapsed_s(t_s) is not None for spell in self._script.dropouts)
            self._channel.post(t_ns, None if dropped else sample)
        samples["pose"] = self._channel.arrived(t_ns)
        self.idle_until_ns = self._channel.wake_ns()

    def _noise(self) -> Array:
        """Of x, y, z and the heading."""
        step, white = self._random.standard_normal((2, 4))
        self._wander = self._kept * self._wander + math.sqrt(1.0 - self._kept**2) * step
        both = math.sqrt(WANDER_SHARE) * self._wander + math.sqrt(1.0 - WANDER_SHARE) * white
        return np.asarray(self._sigmas * both)

    def _scripted_error(self, t_s: float) -> Array:
        error = np.zeros(4)
        for jump in self._script.jumps:
            if jump.elapsed_s(t_s) is not None:
                error += (*jump.by, 0.0, math.radians(jump.turn_deg))
        for drift in self._script.drifts:
            rates = (*drift.velocity, 0.0, math.radians(drift.turn_deg_per_s))
            error += np.multiply(rates, drift.elapsed_s(t_s) or 0.0)
        return error

    def _sample(self, world: World, error: Array) -> PoseSample:
        sensor = self._sensor
        position_m = world.data.qpos[:3] + error[:3]
        if sensor.planar:
            position_m[2] = 0.0
        turn = np.array([math.cos(error[3] / 2), 0.0, 0.0, math.sin(error[3] / 2)])
        site_from_base = np.empty(4)
        mujoco.mju_mulQuat(site_from_base, turn, world.data.qpos[3:7])
        return PoseSample(world.t_ns, position_m, site_from_base, sensor.sigma_m, sensor.sigma_rad)


class Operator(WorldPart):
    def __init__(self, acts: Sequence[OperatorAct]) -> None:
        self._acts = deque(sorted(acts, key=lambda act: act.at_s))

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        acts = self._acts
        if acts and world.t_ns >= to_ns(acts[0].at_s):
            act = acts.popleft()
            samples["operator"] = OperatorSample(world.t_ns, act.action, act.note)
        self.idle_until_ns = to_ns(acts[0].at_s) if acts else math.inf


def position_parts(robot: Robot, script: LocalisationScript, acts: Sequence[OperatorAct]) -> list[WorldPart]:
    sensor = robot.sensors.localisation
    return [*([PoseSensor(sensor, script)] if sensor else []), Operator(acts)]
