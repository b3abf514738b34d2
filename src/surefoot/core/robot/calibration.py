"""What one robot was measured to be, beyond its description. `surefoot robot calibrate` writes it."""

from pydantic import Field

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.units import Vec3


class JointCalibration(Section):
    """The link gets gain·τ − (friction_nm + friction_share·|τ|)·sign(q̇) − armature·q̈, for a reported torque τ."""

    joint: str
    torque_gain: Positive = 1.0
    friction_nm: NonNegative = 0.0
    friction_share: Fraction = 0.0
    armature_kgm2: NonNegative = 0.0


class Calibration(Section):
    """Only the guard reads it: a simulated robot is built from the rest of the description."""

    joints: tuple[JointCalibration, ...] = ()
    imu_tilt_rad: Vec3 = (0.0, 0.0, 0.0)
    """The IMU's true frame from its described one, as a rotation vector."""
    imu_delay_s: float = Field(0.0, ge=-0.05, le=0.05)
    """How much older an IMU sample is than a joint sample with the same stamp."""
