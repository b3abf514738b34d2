"""A joint's drive."""

from surefoot.core.description import NonNegative, Positive, Section


class Actuator(Section):
    joints: tuple[str, ...]
    """Names of the joints that have this drive; `*` matches any text."""
    torque_limit_nm: Positive
    armature_kgm2: NonNegative = 0.06
    """The rotor's inertia, seen at the joint."""
    damping_nms: NonNegative = 0.1
    friction_nm: NonNegative = 0.0
    gear_ratio: Positive | None = None
    motor_constant: Positive | None = None
    """At the rotor, N·m/√W."""
