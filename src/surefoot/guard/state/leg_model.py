"""The drives' share of each leg joint's torque, and what a swinging leg shows to be wrong in it.

Near a straight knee, 1 N·m of error reads as 25 N under the foot. That is enough to hide a lift-off, or to make the
end of a swing look like soft ground. A foot in the air bears nothing, so there the whole residual is model error.
Each joint's is fitted by a Kalman filter, as

    residual = θ · (1, sign(q̇), q̈, q̇)

which is an offset, and the errors of dry friction, inertia and damping.
"""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.robot.calibration import JointCalibration
from surefoot.core.robot.sensors import JointTorque
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body

ROUNDED_RADPS = 0.05
"""Dry friction is rounded off under this speed."""
TERMS = 4
FRICTION, ARMATURE, DAMPING = range(3)
"""Rows of `drive_constants`, in the order of the terms after the offset."""

FRICTION_SIGMA_NM = 0.3
INERTIA_SIGMA_KGM2 = 0.005
DAMPING_SIGMA_NMS = 0.1
"""How wrong a description is taken to be at first. The offset's σ is its `bias_nm`."""
MOST_SIGMAS = 4.0
"""No term is taken to be wrong by more than this many of those σ."""
MEMORY_S = 30.0
"""In this much swing, a term may wander by its first σ, as a gearbox warms."""
RESIDUAL_DENSITY = 0.1
"""What no term explains, in N·m·√s: about 0.5 N·m that lasts 40 ms."""


@dataclass(frozen=True, slots=True)
class DriveFit:
    """One joint's constants, with what its swings have shown."""

    joint: str
    friction_nm: float
    armature_kgm2: float
    damping_nms: float
    sigma_friction_nm: float
    sigma_armature_kgm2: float

    @property
    def is_sure(self) -> bool:
        """The joint has swung enough to take a third off the first doubt of its friction."""
        return self.sigma_friction_nm < 2 / 3 * FRICTION_SIGMA_NM

    def calibration(self) -> JointCalibration:
        return JointCalibration(
            joint=self.joint,
            friction_nm=round(max(self.friction_nm, 0.0), 3),
            damping_nms=round(max(self.damping_nms, 0.0), 4),
            armature_kgm2=round(max(self.armature_kgm2, 0.0), 5),
        )


def drive_constants(body: Body) -> Array:
    """A column for each joint: as it was calibrated, else as it is described."""
    robot = body.robot
    measured = {each.joint: each for each in robot.calibration}
    constants = np.zeros((3, len(body.joint_names)))
    constants[ARMATURE] = body.model.dof_armature[BASE_DOFS:]
    constants[DAMPING] = body.model.dof_damping[BASE_DOFS:]
    for joint, name in enumerate(body.joint_names):
        if found := measured.get(name):
            constants[:, joint] = (found.friction_nm, found.armature_kgm2, found.damping_nms)
        elif drive := robot.actuator(name):
            constants[FRICTION, joint] = drive.friction_nm
    return constants


def first_sigmas(body: Body) -> Array:
    """Of the four terms."""
    offset_nm = (body.robot.sensors.joint_torque or JointTorque()).bias_nm
    return np.array([offset_nm, FRICTION_SIGMA_NM, INERTIA_SIGMA_KGM2, DAMPING_SIGMA_NMS])


@lean_kernel
def direction(rate_radps: float) -> float:
    return min(max(rate_radps / ROUNDED_RADPS, -1.0), 1.0)


@lean_kernel
def link_torque(constants: Array, joint: int, reported_nm: float, rate: float, acceleration: float) -> float:
    """What reaches the link of the torque that a drive reports."""
    lost_nm = constants[FRICTION, joint] * direction(rate) + constants[DAMPING, joint] * rate
    return float(reported_nm - lost_nm - constants[ARMATURE, joint] * acceleration)


@lean_kernel
def torque_variance(covariance: Array, turning: float) -> float:
    """Of a joint's offset and friction. `turning` is its `direction`: at rest it may hold any part of its friction."""
    moving = turning**2
    return float(covariance[0, 0] + moving * covariance[1, 1] + (1.0 - moving) * FRICTION_SIGMA_NM**2)


@lean_kernel
def learn(
    errors: Array, covariance: Array, terms: Array, unexplained_nm: float, sigmas: Array, step_s: float
) -> None:
    """One joint's update from one sample in the air: θ += P·x·e/s and P −= P·x·xᵀ·P/s, with s = xᵀ·P·x + R."""
    if not math.isfinite(unexplained_nm):
        return
    spread = (
        _row(covariance[0], terms),
        _row(covariance[1], terms),
        _row(covariance[2], terms),
        _row(covariance[3], terms),
    )
    total = RESIDUAL_DENSITY**2 / step_s
    for i in range(TERMS):
        total += terms[i] * spread[i]
    # A brush with the ground, or a gearbox crossing its play, counts for less the larger it is.
    total += unexplained_nm**2 * 0.04 / step_s
    for i in range(TERMS):
        most = MOST_SIGMAS * sigmas[i]
        errors[i] = min(max(errors[i] + spread[i] * unexplained_nm / total, -most), most)
        for j in range(TERMS):
            covariance[i, j] -= spread[i] * spread[j] / total
        if covariance[i, i] < sigmas[i] ** 2:
            covariance[i, i] += sigmas[i] ** 2 * step_s / MEMORY_S


@lean_kernel
def _row(row: Array, terms: Array) -> float:
    return float(row[0] * terms[0] + row[1] * terms[1] + row[2] * terms[2] + row[3] * terms[3])
