"""The drives' true temperatures, the derate that they impose on themselves, and the winding sensors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot.core.files.description import Section
from surefoot.core.frame import WindingSample
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.thermal import ThermalNetwork
from surefoot.sim.missions.channel import SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import World

PERIOD_NS = 20_000_000
LOSS_SPREAD = 0.05
"""Of each real motor's loss about its description's, as a standard deviation."""


class Warmth(Section):
    """A scenario's `heat` section. Only the simulator reads it."""

    air_c: float = 25.0
    """The temperature of the air."""
    drives_c: float = 35.0
    """At the start. A robot that has been working is warm."""


@dataclass(frozen=True, slots=True)
class WindingState:
    """Simulator truth."""

    t_ns: int
    winding_c: Array


class DriveHeat(WorldPart):
    def __init__(self, warmth: Warmth) -> None:
        self._warmth = warmth

    def start(self, world: World) -> None:
        self.network = ThermalNetwork(
            world.robot, world.joint_names, self._warmth.air_c, self._warmth.drives_c
        )
        self._cold_limits_nm, self._random = world.torque_limits_nm.copy(), world.random("windings")
        count, self._sensor = len(world.joint_names), world.robot.sensors.windings
        self._effort = np.sqrt(self._random.normal(1.0, LOSS_SPREAD, count))
        if self._sensor:
            self._channel: SensorChannel[WindingSample] = SensorChannel(self._sensor)
            self._bias_c = self._random.normal(0.0, self._sensor.bias_c, count)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns, network = world.t_ns, self.network
        if t_ns % PERIOD_NS:
            return
        self.idle_until_ns = t_ns + PERIOD_NS
        network.step(self._effort * world.torque_nm, world.data.qvel[world.joints], PERIOD_NS / NS_PER_S)
        np.multiply(self._cold_limits_nm, network.derate, out=world.torque_limits_nm)
        if self._sensor:
            if self._channel.due(t_ns):
                winding_c = np.where(network.modelled, network.winding_c, self._warmth.drives_c)
                reading = self._random.normal(winding_c + self._bias_c, self._sensor.noise_c)
                self._channel.post(t_ns, WindingSample(t_ns, reading))
            samples["windings"] = self._channel.arrived(t_ns)

    def truth(self, world: World) -> list[object]:
        return [] if world.t_ns % NS_PER_S else [WindingState(world.t_ns, self.network.winding_c.copy())]
