"""Every joint's winding and housing temperature, the derate that follows, and the time left before it.

Each drive is two thermal masses: copper loss heats the winding, which heats the housing, which the air cools.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.motor import copper_loss_w, resistance_ratio, rotor_torque_nm

HORIZON_S = 3600.0
"""A joint that lasts this long is taken to last for ever."""

_CONSTANTS = (
    "winding_j_per_k",
    "housing_j_per_k",
    "winding_to_housing_k_per_w",
    "housing_to_air_k_per_w",
    "derate_from_c",
    "limit_c",
    "derated_share",
)
_DRIVE = ("gear_ratio", "gear_efficiency", "motor_constant")
_JOINT = np.dtype([(name, "f8") for name in (*_CONSTANTS, *_DRIVE)])


class ThermalNetwork:
    """One entry for each joint. A drive without thermal constants reads NaN and is never derated."""

    def __init__(self, robot: Robot, joint_names: Sequence[str], ambient_c: float, start_c: float) -> None:
        self.joints = np.zeros(len(joint_names), _JOINT)
        for index, drive in enumerate(map(robot.actuator, joint_names)):
            if drive and drive.thermal:
                constants = (getattr(drive.thermal, name) for name in _CONSTANTS)
                self.joints[index] = (*constants, *(getattr(drive, name) for name in _DRIVE))
        self.modelled = self.joints["limit_c"] > self.joints["derate_from_c"]
        self.ambient_c = ambient_c
        self.derate_from_c: Array = np.where(self.modelled, self.joints["derate_from_c"], np.nan)
        self.limit_c: Array = np.where(self.modelled, self.joints["limit_c"], np.nan)
        self.winding_c: Array = np.where(self.modelled, start_c, np.nan)
        self.housing_c: Array = self.winding_c.copy()
        self.loss_w: Array = np.zeros(len(joint_names))
        """The copper loss of the last step, at the reference temperature."""
        self.derate: Array = np.ones(len(joint_names))
        """The share of each torque limit that is left."""

    def step(self, torque_nm: Array, speed_radps: Array, dt_s: float) -> None:
        """Advance every joint by `dt_s`."""
        state = (self.winding_c, self.housing_c, self.loss_w, self.derate)
        _step(self.joints, torque_nm, speed_radps, self.ambient_c, dt_s, *state)

    def time_to_derate_s(self, loss_w: Array) -> Array:
        """How long each joint can bear these steady losses (at the reference temperature) before it derates, or inf."""
        times = np.full(len(loss_w), math.inf)
        _forecast(self.joints, loss_w, self.ambient_c, self.winding_c, self.housing_c, times)
        return times


@kernel
def temperatures_after(
    joint: Any, winding_c: float, housing_c: float, loss_w: float, air_c: float, dt: float
) -> tuple[float, float]:
    """The winding's and the housing's temperatures after `dt`, by backward Euler, which is stable for any step:

        C_w·Ṫ_w = P − Q
        C_h·Ṫ_h = Q − (T_h − T_air)/R_ha
        Q = (T_w − T_h)/R_wh

    C is a heat capacity, R a thermal resistance, and P the copper loss at the winding's temperature.
    """
    inner = 1.0 / joint.winding_to_housing_k_per_w
    outer = 1.0 / joint.housing_to_air_k_per_w
    winding = joint.winding_j_per_k / dt
    housing = joint.housing_j_per_k / dt
    into_winding = winding * winding_c + loss_w * resistance_ratio(winding_c)
    into_housing = housing * housing_c + outer * air_c
    # The 2 × 2 system [[a, −inner], [−inner, d]]·T = (into_winding, into_housing), by Cramer's rule.
    a = winding + inner
    d = housing + inner + outer
    determinant = a * d - inner**2
    return (
        (d * into_winding + inner * into_housing) / determinant,
        (a * into_housing + inner * into_winding) / determinant,
    )


@kernel
def _step(
    joints: Any,
    torque_nm: Array,
    speed_radps: Array,
    air_c: float,
    dt: float,
    winding_c: Array,
    housing_c: Array,
    loss_w: Array,
    derate: Array,
) -> None:
    """Advance the state arrays in place. The derate falls linearly from `derate_from_c` to `limit_c`."""
    for i in range(len(joints)):
        joint = joints[i]
        if joint.limit_c > joint.derate_from_c:
            rotor_nm = rotor_torque_nm(torque_nm[i], speed_radps[i], joint.gear_ratio, joint.gear_efficiency)
            # A torque that was not read is taken to be the last one that was.
            if math.isfinite(rotor_nm + speed_radps[i]):
                loss_w[i] = copper_loss_w(rotor_nm, joint.motor_constant)
            winding_c[i], housing_c[i] = temperatures_after(
                joint, winding_c[i], housing_c[i], loss_w[i], air_c, dt
            )
            over = (winding_c[i] - joint.derate_from_c) / (joint.limit_c - joint.derate_from_c)
            derate[i] = 1.0 - (1.0 - joint.derated_share) * min(max(over, 0.0), 1.0)


@kernel
def _forecast(
    joints: Any, loss_w: Array, air_c: float, winding_c: Array, housing_c: Array, times: Array
) -> None:
    """Integrate each joint forward, in growing steps, and write when it reaches `derate_from_c` into `times`."""
    for i in range(len(joints)):
        joint = joints[i]
        winding = winding_c[i]
        housing = housing_c[i]
        elapsed = 0.0
        if winding >= joint.derate_from_c:
            times[i] = 0.0
        while winding < joint.derate_from_c and elapsed < HORIZON_S:
            dt = 0.25 + 0.04 * elapsed
            before = winding
            winding, housing = temperatures_after(joint, winding, housing, loss_w[i], air_c, dt)
            elapsed += dt
            if winding >= joint.derate_from_c:
                times[i] = elapsed - dt * (winding - joint.derate_from_c) / (winding - before)
