"""The joints' drives: what reaches a link of the torque that is asked for, and what a drive reads of its joint."""

from typing import Any

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.sim.world.as_built import AsBuilt

ROUNDED_RADPS = 0.05
"""A robot with no model error has Coulomb friction that is rounded off under this speed."""
TAKE_UP_NM = 0.5
TAKE_UP_S = 0.01
"""A gearbox's play is all on one side from this torque up, and is crossed in about this time."""

_ROUNDED_NM, _STICKING_NM, _STICKING_SHARE, _GAIN, _PLAY_RAD, _DAMPING_NMS, _TAKEN_UP_RAD, _BEFORE_RADPS = (
    range(8)
)
"""Rows of `Drives._traits`."""


class Drives:
    """A built robot's friction is MuJoCo's `frictionloss`, which sticks, and is set from the torque on each tick.

    Its backlash has no mass: the motor leads the link by half the play, on the side that the torque pushes.
    """

    def __init__(self, body: Body, model: Any, data: Any, built: AsBuilt | None, tick_s: float) -> None:
        count = len(body.joint_names)
        dofs = slice(BASE_DOFS, BASE_DOFS + count)
        self.limits_nm = body.torque_limits_nm.copy()
        self.torque_nm = np.zeros(count)
        """What each drive reports: its mean torque over the last tick, before its gain's error and friction."""
        self.angles_rad = np.zeros(count)
        self.rates_radps = np.zeros(count)
        """These two are at the encoders, on the motors' side of the play."""
        self._traits = traits = np.zeros((8, count))
        traits[_GAIN] = 1.0
        if built:
            traits[_STICKING_NM] = built.friction_nm
            traits[_STICKING_SHARE] = built.friction_shares
            traits[_GAIN] = built.torque_gains
            traits[_PLAY_RAD] = built.backlash_rad
        else:
            drives = map(body.robot.actuator, body.joint_names)
            traits[_ROUNDED_NM] = [drive.friction_nm if drive else 0.0 for drive in drives]
        self._model = model
        self._data = data
        self._damping_nms = model.dof_damping[dofs]
        self._own_damping_nms = self._damping_nms.copy()
        self._servo_damping = b""
        self._tick_s = tick_s
        self._rates_radps = data.qvel[dofs]
        self._forces = (data.qfrc_applied[dofs], model.dof_frictionloss[dofs])
        self._readings = (data.qpos[BASE_COORDINATES:][:count], self.angles_rad, self.rates_radps)

    def damp(self, kd: Array) -> None:
        """Have the integrator solve the servos' damping, as a drive's fast inner loop does.

        Held for a tick, kd·q̇ is unstable on a link as light as a wrist. The torque given to `drive` still holds it.
        """
        if kd.tobytes() != self._servo_damping:
            self._servo_damping = kd.tobytes()
            self._traits[_DAMPING_NMS] = kd.clip(min=0.0) * self._traits[_GAIN]
            self._damping_nms[:] = self._own_damping_nms + self._traits[_DAMPING_NMS]
            mujoco.mj_passive(self._model, self._data)

    def drive(self, asked_nm: Array) -> None:
        """Before a tick."""
        _drive(asked_nm, self.limits_nm, self._traits, self.torque_nm, self._rates_radps, *self._forces)

    def read(self) -> None:
        """After a tick."""
        state = (self._traits, self.limits_nm, self.torque_nm, self._rates_radps)
        _read(*state, *self._readings, self._tick_s)


@lean_kernel
def _drive(
    asked: Array, limits: Array, traits: Array, given: Array, rates: Array, applied: Array, sticking: Array
) -> None:
    for joint in range(len(asked)):
        given[joint] = min(max(asked[joint], -limits[joint]), limits[joint])
        dragging = min(max(rates[joint] / ROUNDED_RADPS, -1.0), 1.0)
        applied[joint] = traits[_GAIN, joint] * given[joint] - traits[_ROUNDED_NM, joint] * dragging
        # The model's damping takes this back, at the rate of each step.
        applied[joint] += traits[_DAMPING_NMS, joint] * rates[joint]
        if traits[_STICKING_NM, joint] + traits[_STICKING_SHARE, joint] > 0.0:
            sticking[joint] = traits[_STICKING_NM, joint] + traits[_STICKING_SHARE, joint] * abs(given[joint])
        traits[_BEFORE_RADPS, joint] = rates[joint]


@lean_kernel
def _read(
    traits: Array,
    limits: Array,
    given: Array,
    rates: Array,
    angles: Array,
    read_angles: Array,
    read_rates: Array,
    tick_s: float,
) -> None:
    for joint in range(len(given)):
        # The tick's two implicit steps were damped at the rates after half of the change and after all of it.
        change = 0.75 * (rates[joint] - traits[_BEFORE_RADPS, joint])
        torque = given[joint] - traits[_DAMPING_NMS, joint] / traits[_GAIN, joint] * change
        given[joint] = min(max(torque, -limits[joint]), limits[joint])
        lead = 0.5 * traits[_PLAY_RAD, joint] * min(max(given[joint] / TAKE_UP_NM, -1.0), 1.0)
        crossing = (lead - traits[_TAKEN_UP_RAD, joint]) / TAKE_UP_S
        traits[_TAKEN_UP_RAD, joint] += crossing * tick_s
        read_angles[joint] = angles[joint] + traits[_TAKEN_UP_RAD, joint]
        read_rates[joint] = rates[joint] + crossing
