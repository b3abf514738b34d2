"""Findings about holding, carrying and letting go of a load."""

from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.numerics.quick import quick
from surefoot.core.units import Polygon, Vec2

HEAT_BOUND = "heat"
"""A set-down that this bound asks for is a rest: the load is taken up again once the request ends."""


class Hand(StrEnum):
    LEFT = "L"
    RIGHT = "R"
    BOTH = "BOTH"


class HoldVerdict(StrEnum):
    HOLDING = "HOLDING"
    SLIPPING = "SLIPPING"
    LOST = "LOST"
    UNKNOWN = "UNKNOWN"


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class GraspHold:
    """How near the grasp is to letting go. The margins are those of the worse palm; NaN where unseen."""

    t_ns: int
    hand: Hand
    verdict: HoldVerdict
    margin_n: float
    """Friction left over for force, once torsion has taken its share."""
    sigma_margin_n: float
    torsion_margin_nm: float
    grip_n: float
    friction: float
    """The palm's stated friction, or less where this grasp has slipped at less."""
    needed_grip_n: float
    """The grip at which the recent load would use up all the friction."""
    reason: str = ""
    samples_ns: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadedBounds:
    """What the loaded machine may do. The bands are those of the trial behind it, or None without one."""

    t_ns: int
    mass_band: Vec2 | None
    com_offset_band: Vec2 | None
    a_torque_mps2: float
    a_friction_mps2: float
    v_stop_mps: float
    capture_regions: tuple[Polygon, ...]
    """About the stance foot, heading along x, for a walk at `v_stop_mps`."""
    descent_admitted: bool
    thermal_carry_s: float
    """Until the first joint reaches its derate, at the present effort."""
    lost_reach_m: float = 0.0
    """How much shorter the step is that catches the robot, with the load's σ or its worst corner."""
    firm_floor_n_per_m: float = 0.0
    """The least stiffness that a FIRM reading vouches for, at the loaded weight."""
    sinkage_m: float = 0.0
    cop_authority_m: float | None = None
    """The sinkage and the authority are those expected on the soft ground underfoot. The feet measure both."""
    slosh_band: float = 0.0
    """Taken off the admitted friction."""
    reason: str = ""


class ArmImpedance(StrEnum):
    STIFF = "STIFF"
    COMPLIANT = "COMPLIANT"


class ArmSwing(StrEnum):
    REPLACED_BY_TORSO = "REPLACED_BY_TORSO"
    NONE = "NONE"


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class CarryPosture:
    """How to hold the load. Distances are from the base, in the heading frame."""

    payload_offset_m: float
    """How far ahead the load's centre of mass then is."""
    palms_m: Vec2
    """The point midway between the palms: ahead, then above."""
    arm_impedance: ArmImpedance
    stiffness_n_per_m: float
    """The stiffness between the trunk and a compliantly held load. Infinite for stiff arms."""
    step_freq_band_hz: Vec2
    arm_swing: ArmSwing
    grip_n: float
    """The least squeeze."""
    max_tilt_rad: float
    """How far the load may be tilted, while it is weighed too. Zero for a liquid or a loose load."""
    hugged: bool = False


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class ReleaseOption:
    """Whether the load may be dropped if the robot falls now, and where it would come to rest."""

    t_ns: int
    admitted: bool
    reason: str
    landing_zone_polygon: Polygon
    """In the world. It holds the whole load, from first impact to rest."""
    t_fall_s: float
    people_clear: bool
    drop_allowed: bool
    fall_improved: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class JointHeat:
    """Filed once a second, with one entry for each joint that has thermal constants."""

    t_ns: int
    joints: tuple[str, ...]
    winding_c: tuple[float, ...]
    derate_from_c: tuple[float, ...]
    derate: tuple[float, ...]
    """The share of the torque limit that is left."""
    time_to_limit_s: tuple[float, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Collision:
    """A push that neither the model, the feet nor the load explains."""

    t_ns: int
    place: str
    """An arm's joint, or the trunk."""
    size: float
    """N·m at a joint, and N on the trunk."""


@quick
@dataclass(frozen=True, slots=True)
class CarryView:
    """What is known of the carry, for the other stages."""

    hold: GraspHold | None = None
    """The state of the grasp. None while the hands are empty."""
    bounds: LoadedBounds | None = None
    carry_posture: CarryPosture | None = None
    release: ReleaseOption | None = None
    lost: bool = False
    """The load is confirmed gone, and nobody meant it to be."""
    spring_n_per_m: float | None = None
    """Set while compliant arms make the load a sprung body."""
    torque_share: float = 1.0
    """The torque scale times the worst thermal derate."""
