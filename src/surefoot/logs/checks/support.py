"""Which commands a log can support, and what it lacks for the others."""

from collections.abc import Collection
from dataclasses import dataclass

from surefoot.logs.mapping.columns import (
    ACCELERATION,
    FEET,
    GYRO,
    QUATERNION,
    ROTATION,
    WRENCH,
    WRISTS,
    prefixed,
)


@dataclass(frozen=True, slots=True)
class Support:
    supported: bool
    needs_robot: bool
    lacks: str | None
    """What it would take; or, for a supported command, what would let it judge more."""


def support(present: Collection[str], live: Collection[str], timed: bool) -> dict[str, Support]:
    """`live` are those of the present columns that ever change."""

    def has(prefix: str, names: tuple[str, ...]) -> bool:
        return all(name in present for name in prefixed(prefix, names))

    joints, torques = (any(name.startswith(kind) for name in live) for kind in ("q_", "tau_"))
    body = timed and joints and has("imu_", ACCELERATION + GYRO)
    wrists = [
        p for p in ("", *WRISTS) if has(p, WRENCH) and any(name in live for name in prefixed(p, WRENCH))
    ]
    posed = any(has(prefix, QUATERNION) or has(prefix, ROTATION) for prefix in wrists)
    if posed or (body and (torques or any(wrists))):
        weigh = Support(True, not posed, None)
    elif wrists:
        weigh = Support(False, False, "the sensor's orientation (qw qx qy qz, or r11 to r33)")
    else:
        weigh = Support(
            False, False, "a wrist's wrench and orientation, or joint angles and torques with an IMU"
        )
    feet = [prefix for prefix in FEET if f"{prefix}fz" in live]
    if timed and feet:
        wanted = {"z": "the foot's height, for stiffness", "x": "its position, for slip"}
        missing = [
            why for name, why in wanted.items() if not (body or any(p + name in present for p in feet))
        ]
        missing += (
            [] if any(f"{prefix}fx" in present for prefix in feet) else ["horizontal force, for friction"]
        )
        survey = Support(True, False, "; ".join(missing) or None)
    elif body and torques:
        survey = Support(True, True, None)
    else:
        force = "a foot's vertical force (left_fz), or joint angles and torques with an IMU"
        survey = Support(False, False, "time (t or t_ns)" if feet else force)
    return {"weigh": weigh, "survey": survey}
