"""What a robot draws from its pack, from its joints' torques and rates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.numerics.compiled import kernel
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.motor import REFERENCE_C, copper_loss_w, resistance_ratio, rotor_torque_nm

_DRIVE = np.dtype([(name, "f8") for name in ("gear_ratio", "gear_efficiency", "motor_constant")])


class Flows(NamedTuple):
    """In watts, each shaped like the torques."""

    copper_w: Array
    gear_w: Array
    """Lost in the gearbox."""
    joint_w: Array
    """Mechanical, τ·ω: negative while the joint brakes."""
    drawn_w: Array
    """From the pack."""


class PowerModel:
    def __init__(self, robot: Robot, joint_names: Sequence[str]) -> None:
        if robot.electronics is None:
            raise InputError(f"{robot.name} has no 'electronics'", "Add that section to its description.")
        self.electronics = robot.electronics
        self._drives = np.zeros(len(joint_names), _DRIVE)
        for index, name in enumerate(joint_names):
            drive = robot.actuator(name)
            if not (drive and drive.gear_ratio and drive.motor_constant):
                remedy = "Give it an entry in 'actuators' with 'gear_ratio' and 'motor_constant'."
                raise InputError(f"the losses of joint '{name}' are not described", remedy)
            self._drives[index] = (drive.gear_ratio, drive.gear_efficiency, drive.motor_constant)

    def flows(self, torque_nm: Array, speed_radps: Array, winding_c: Array | float = REFERENCE_C) -> Flows:
        """For one sample of every joint, or for rows of them. An unknown winding is at the reference."""
        shape = (-1, len(self._drives))
        torques, speeds = (np.array(each, float).reshape(shape) for each in (torque_nm, speed_radps))
        windings = np.where(np.isnan(winding_c), REFERENCE_C, winding_c) + np.zeros(shape[1])
        shares = (self.electronics.inverter_efficiency, self.electronics.regeneration)
        return Flows(
            *_flows(self._drives, torques, speeds, windings, *shares).reshape(4, *np.shape(torque_nm))
        )

    def draw_w(self, torque_nm: Array, speed_radps: Array, winding_c: Array | float = REFERENCE_C) -> float:
        """The whole robot, awake. Of rows of samples, the mean."""
        drawn_w = self.flows(torque_nm, speed_radps, winding_c).drawn_w
        return self.electronics.awake_w + float(np.mean(drawn_w.sum(axis=-1)))


def cost_of_transport(power_w: float, mass_kg: float, gravity_mps2: float, speed_mps: float) -> float:
    """P/(m·g·v)."""
    return power_w / (mass_kg * gravity_mps2 * speed_mps)


@kernel
def _flows(
    drives: Any, torque_nm: Array, speed_radps: Array, winding_c: Array, inverter: float, regeneration: float
) -> Array:
    flows = np.empty((4, torque_nm.shape[0], torque_nm.shape[1]))
    for row in range(torque_nm.shape[0]):
        for i in range(len(drives)):
            drive, torque, speed = drives[i], torque_nm[row, i], speed_radps[row, i]
            rotor_nm = rotor_torque_nm(torque, speed, drive.gear_ratio, drive.gear_efficiency)
            copper_w = copper_loss_w(rotor_nm, drive.motor_constant) * resistance_ratio(winding_c[i])
            shaft_w = rotor_nm * drive.gear_ratio * speed
            motor_w = shaft_w + copper_w
            flows[0, row, i] = copper_w
            flows[1, row, i] = shaft_w - torque * speed
            flows[2, row, i] = torque * speed
            flows[3, row, i] = motor_w / inverter if motor_w > 0.0 else motor_w * regeneration
    return flows
