"""What one robot's leg drives were measured to be. `surefoot robot calibrate` writes it."""

from surefoot.core.files.description import NonNegative, Section


class JointCalibration(Section):
    """The link gets τ − friction_nm·sign(q̇) − damping_nms·q̇ − armature_kgm2·q̈, of a reported torque τ.

    Only the guard reads it. A simulated robot is built from `actuators`.
    """

    joint: str
    friction_nm: NonNegative
    damping_nms: NonNegative
    armature_kgm2: NonNegative
