"""What the gates admit, and what no admitted mode may ever do."""

from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.kinds import Condition, FallProtection, GroundClass, PayloadClass
from surefoot.core.units import Vec2

_ALWAYS = ("raise_pfl", "write_torque_scale", "gate_estop", "bypass_cross_site_zone_config_gate")
GROUND_FORBID = (
    "stiffness_from_label",
    "raise_mu_from_no_slip",
    "upgrade_condition_from_feed",
    "indoor_sigma_outdoors",
    "step_beyond_r_max",
    *_ALWAYS,
)
PAYLOAD_FORBID = (
    "mass_from_manifest",
    "walk_before_identified",
    "empty_bounds_when_loaded",
    "rigid_from_label",
    "release_into_uncleared_zone",
    "release_no_drop_class",
    *_ALWAYS,
)


class AdmittedMode(StrEnum):
    FALL_SAFE = "FALL_SAFE"
    WALK_FLAT = "WALK_FLAT"
    WALK_SLOPE = "WALK_SLOPE"
    WALK_STAIRS = "WALK_STAIRS"
    OUTDOOR_FIRM = "OUTDOOR_FIRM"
    OUTDOOR_COMPLIANT = "OUTDOOR_COMPLIANT"
    OUTDOOR_WET = "OUTDOOR_WET"
    OUTDOOR_FROZEN = "OUTDOOR_FROZEN"
    CARRY_FLAT = "CARRY_FLAT"
    CARRY_STAIRS = "CARRY_STAIRS"
    CARRY_OUTDOOR = "CARRY_OUTDOOR"
    CARRY_LIQUID = "CARRY_LIQUID"
    CARRY_RELEASE = "CARRY_RELEASE"


@dataclass(frozen=True, slots=True, kw_only=True)
class OutdoorGroundAdmission:
    """The empty robot on one ground. The guard files it whenever the ground or its condition changes."""

    t_ns: int = 0
    robot_class: str
    sensor_suite_hash: str
    sole_material: str
    controller: str
    gravity_mps2: float
    ground_class: GroundClass
    condition: Condition
    site: str
    modes_admitted: tuple[AdmittedMode, ...]
    """This gate's modes, and those of the gates under it."""
    restrictions: tuple[FallProtection, ...] = ()
    """What stands in for fall trials. The modes hold only while it is in place."""
    missing: tuple[str, ...]
    forbid: tuple[str, ...] = GROUND_FORBID


@dataclass(frozen=True, slots=True, kw_only=True)
class PayloadCarryAdmission:
    """One band of loads on one ground. The guard files it whenever either changes."""

    t_ns: int = 0
    robot_class: str
    sensor_suite_hash: str
    end_effector: str
    controller: str
    gravity_mps2: float
    payload_class: PayloadClass
    mass_band: Vec2 | None
    com_offset_band: Vec2 | None
    """The bands of mass and offset are those of the loaded trial, and None without one."""
    ground_class: GroundClass
    condition: Condition
    site: str
    modes_admitted: tuple[AdmittedMode, ...]
    restrictions: tuple[FallProtection, ...] = ()
    missing: tuple[str, ...]
    forbid: tuple[str, ...] = PAYLOAD_FORBID
