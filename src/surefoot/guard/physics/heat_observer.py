"""Each joint's temperature as far as it can be known: the thermal network, corrected by the sensors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from surefoot.core.policy.carry import HeatPolicy
from surefoot.core.robot import Robot
from surefoot.core.units import SIGMAS, Array
from surefoot.guard.physics.thermal import ThermalNetwork

WINDING_GAIN = 0.5
HOUSING_GAIN = 0.1
"""With `WINDING_GAIN`, the share of a reading's difference from the model that corrects each node."""
EFFORT_S = 3.0
"""The span over which the present effort is averaged."""


class HeatObserver:
    """Predicts with the thermal network, and corrects it toward each reading plus 3σ of the sensor's bias."""

    def __init__(self, robot: Robot, joint_names: Sequence[str], policy: HeatPolicy) -> None:
        self.network = ThermalNetwork(robot, joint_names, policy.air_c, policy.assumed_start_c)
        sensor = robot.sensors.windings
        self._allowance_c = SIGMAS * sensor.bias_c if sensor else 0.0
        self._unread = np.ones(len(joint_names), dtype=bool)
        self.loss_w: Array = np.zeros(len(joint_names))
        """The mean copper loss of late, at the reference temperature."""

    def work(self, torque_nm: Array, speed_radps: Array, dt_s: float) -> None:
        """Heat the network by these joint torques and speeds for `dt_s`."""
        self.network.step(torque_nm, speed_radps, dt_s)
        self.loss_w += min(dt_s / EFFORT_S, 1.0) * (self.network.loss_w - self.loss_w)

    def read(self, temperature_c: Array) -> bool:
        """Correct the network by the winding sensors. Returns whether every modelled joint had a reading.

        A joint's first reading replaces the assumed start, and its housing is taken to be as hot.
        """
        network = self.network
        if temperature_c.shape != network.winding_c.shape:
            return False
        innovation_c = temperature_c + self._allowance_c - network.winding_c
        measured = np.isfinite(innovation_c)
        innovation_c[~measured] = 0.0
        network.winding_c += np.where(self._unread, 1.0, WINDING_GAIN) * innovation_c
        network.housing_c += np.where(self._unread, 1.0, HOUSING_GAIN) * innovation_c
        self._unread &= ~measured
        return bool(measured[network.modelled].all())

    def snapshot(self) -> dict[str, Any]:
        nodes = (self.network.winding_c, self.network.housing_c)
        return {"temperatures_c": [node[self.network.modelled].tolist() for node in nodes]}

    def restore(self, saved: dict[str, Any]) -> None:
        network = self.network
        winding, housing = saved["temperatures_c"]
        if not math.isfinite(sum(winding) + sum(housing)):
            raise ValueError("temperatures_c")
        network.winding_c[network.modelled] = winding
        network.housing_c[network.modelled] = housing
        self._unread[:] = False
