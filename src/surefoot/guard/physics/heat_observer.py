"""Each joint's temperature as far as it can be known: the thermal network, corrected by the sensors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from surefoot.core.policy.carry import HeatPolicy
from surefoot.core.robot import Robot
from surefoot.core.robot.actuator import DERATE_FROM_C, DERATED_SHARE, LIMIT_C, Actuator
from surefoot.core.units import SIGMAS, Array
from surefoot.guard.physics.thermal import ThermalNetwork

WINDING_GAIN = 0.5
HOUSING_GAIN = 0.1
"""With `WINDING_GAIN`, the share of a reading's difference from the model that corrects each node."""
EFFORT_S = 3.0
"""The span over which the present effort is averaged."""


class HeatObserver:
    """Predicts with the thermal network, and corrects it toward each reading plus 3σ of the sensor's bias.

    A drive without thermal constants is as hot as its last reading plus that 3σ, and NaN until it has one.
    """

    def __init__(self, robot: Robot, joint_names: Sequence[str], policy: HeatPolicy) -> None:
        self.network = ThermalNetwork(robot, joint_names, policy.air_c, policy.assumed_start_c)
        sensor = robot.sensors.windings
        self._allowance_c = SIGMAS * sensor.bias_c if sensor else 0.0
        self._unread = np.ones(len(joint_names), dtype=bool)
        self.loss_w: Array = np.zeros(len(joint_names))
        """The mean copper loss of late, at the reference temperature."""
        self._read_c: Array = np.full(len(joint_names), math.nan)
        ratings = np.array([_rating(robot.actuator(name)) for name in joint_names]).reshape(-1, 3)
        self.derate_from_c: Array = ratings[:, 0]
        self.limit_c: Array = ratings[:, 1]
        self._derated_share: Array = ratings[:, 2]

    @property
    def winding_c(self) -> Array:
        return np.where(self.network.modelled, self.network.winding_c, self._read_c)

    def derate(self) -> Array:
        """The share of each torque limit that is left. It falls linearly from `derate_from_c` to `limit_c`."""
        over = (self.winding_c - self.derate_from_c) / (self.limit_c - self.derate_from_c)
        derate: Array = 1.0 - (1.0 - self._derated_share) * np.fmin(np.fmax(over, 0.0), 1.0)
        return derate

    def time_to_derate_s(self, loss_w: Array, margin_c: float = 0.0) -> Array:
        """The network's forecast. A drive without one has no time left within `margin_c` of its derate."""
        times = self.network.time_to_derate_s(loss_w)
        times[~self.network.modelled & (self._read_c >= self.derate_from_c - margin_c)] = 0.0
        return times

    def work(self, torque_nm: Array, speed_radps: Array, dt_s: float) -> None:
        """Heat the network by these joint torques and speeds for `dt_s`."""
        self.network.step(torque_nm, speed_radps, dt_s)
        self.loss_w += min(dt_s / EFFORT_S, 1.0) * (self.network.loss_w - self.loss_w)

    def read(self, temperature_c: Array) -> bool:
        """Correct the network by the winding sensors. Returns whether the reading is whole.

        A whole reading has every joint that is modelled or was read before. A joint's first reading replaces
        the assumed start, and its housing is taken to be as hot.
        """
        network = self.network
        if temperature_c.shape != network.winding_c.shape:
            return False
        measured = np.isfinite(temperature_c)
        np.add(temperature_c, self._allowance_c, out=self._read_c, where=measured)
        innovation_c = np.where(measured, self._read_c - network.winding_c, 0.0)
        network.winding_c += np.where(self._unread, 1.0, WINDING_GAIN) * innovation_c
        network.housing_c += np.where(self._unread, 1.0, HOUSING_GAIN) * innovation_c
        self._unread &= ~measured
        return bool(measured.any() and measured[network.modelled | ~self._unread].all())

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
        self._unread[network.modelled] = False


def _rating(drive: Actuator | None) -> tuple[float, float, float]:
    """Where a drive starts to derate, its limit, and the share of its torque that is left there."""
    if drive and drive.thermal:
        return drive.thermal.derate_from_c, drive.thermal.limit_c, drive.thermal.derated_share
    limit_c = LIMIT_C if drive is None or drive.winding_limit_c is None else drive.winding_limit_c
    return limit_c - (LIMIT_C - DERATE_FROM_C), limit_c, DERATED_SHARE
