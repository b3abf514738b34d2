"""What one robot's leg drives were measured to be. `surefoot robot calibrate` writes it."""

from surefoot.core.files.description import NonNegative, Section


class JointCalibration(Section):
    """The link gets τ − friction_nm·sign(q̇) − damping_nms·q̇ − armature_kgm2·q̈, of a reported torque τ.

    Only the guard reads it. A simulated robot is built from `actuators`.
    """

    joint: str
    """The joint's name in the model."""
    friction_nm: NonNegative
    """Friction that does not grow with speed."""
    damping_nms: NonNegative
    """Friction that grows with speed."""
    armature_kgm2: NonNegative
    """The rotor's effective inertia at the joint."""
