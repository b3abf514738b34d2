"""The native column names, and the kind of quantity that each holds."""

import re
from collections.abc import Iterable, Mapping

from surefoot.logs.mapping.units import Kind

FORCE = ("fx", "fy", "fz")
MOMENT = ("tx", "ty", "tz")
WRENCH = FORCE + MOMENT
QUATERNION = ("qw", "qx", "qy", "qz")
ROTATION = tuple(f"r{row}{column}" for row in "123" for column in "123")
POSITION = ("x", "y", "z")
VELOCITY = ("vx", "vy", "vz")
ACCELERATION = ("ax", "ay", "az")
GYRO = ("wx", "wy", "wz")

FEET = ("left_", "right_")
WRISTS = ("left_wrist_", "right_wrist_")
BATTERY = ("battery_power", "battery_voltage", "battery_current")
JOINT_KINDS = {
    "q_": Kind.JOINT,
    "dq_": Kind.JOINT_RATE,
    "tau_": Kind.JOINT_EFFORT,
    "current_": Kind.NUMBER,
    "winding_": Kind.TEMPERATURE,
}


def prefixed(prefix: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(prefix + name for name in names)


BASE_POSE = prefixed("base_", POSITION + QUATERNION)
"""The base in the site's frame, from a localisation system."""

_WRIST = {
    "force": (FORCE, Kind.FORCE),
    "moment": (MOMENT, Kind.MOMENT),
    "quaternion": (QUATERNION, Kind.NUMBER),
    "rotation": (ROTATION, Kind.NUMBER),
}
_POSITION = {"position": (POSITION, Kind.LENGTH)}
_VELOCITY = {"velocity": (VELOCITY, Kind.SPEED)}
_INERTIAL = {"acceleration": (ACCELERATION, Kind.ACCELERATION), "gyro": (GYRO, Kind.ANGULAR_RATE)}
_PARTS: dict[str, Mapping[str, tuple[tuple[str, ...], Kind]]] = {
    "": _WRIST,
    **dict.fromkeys(WRISTS, _WRIST | _POSITION),
    **dict.fromkeys(FEET, _WRIST | _POSITION | _VELOCITY | _INERTIAL),
    "imu_": _INERTIAL | {"quaternion": _WRIST["quaternion"]},
    "odometry_": _VELOCITY | _POSITION | {"gyro": _INERTIAL["gyro"], "quaternion": _WRIST["quaternion"]},
    "odometry_var_": {"velocity": (VELOCITY, Kind.NUMBER), "position": (POSITION, Kind.NUMBER)},
    "base_": _POSITION | {"quaternion": _WRIST["quaternion"]},
}

VECTORS = {
    prefix + vector: prefixed(prefix, names)
    for prefix, parts in _PARTS.items()
    for vector, (names, _) in parts.items()
}
"""Columns that belong together, under the name that a map may give them: `left_force`, `imu_gyro`."""

KINDS = {
    prefix + name: kind
    for prefix, parts in _PARTS.items()
    for names, kind in parts.values()
    for name in names
} | dict(zip(BATTERY, (Kind.POWER, Kind.VOLTAGE, Kind.CURRENT), strict=True))


def kind_of(name: str) -> Kind | None:
    """None for a name that is not a native column's."""
    joint = re.fullmatch(r"(q_|dq_|tau_|current_|winding_)\S.*", name)
    return JOINT_KINDS[joint[1]] if joint else KINDS.get(name)


SLOWEST_GAIT_HZ = 2.5
"""Below this, the unit of time is more likely wrong than the recorder slow."""


def is_gait_signal(name: str) -> bool:
    """A foot's or the body's, unlike a wrist's, whose still poses may lie minutes apart."""
    return name.startswith((*FEET, "imu_", "q_", "dq_", "tau_")) and not name.startswith(WRISTS)
