"""What the state estimator tells the later stages, and what they tell it back."""

from dataclasses import dataclass

from surefoot.core.numerics.quick import quick
from surefoot.core.units import Array, Quat, Vec3


@quick
@dataclass(frozen=True, slots=True)
class SoleObservation:
    """One sole at one instant. NaN marks whatever the source cannot give.

    Position and velocity come from a reference that does not rest on this foot.
    """

    t_ns: int
    force_n: Vec3
    """What the ground exerts on the sole, in the sole frame."""
    moment_nm: Vec3
    """The ground's moment about the sole's centre."""
    position_m: Vec3
    velocity_mps: Vec3
    world_from_sole: Quat
    sigma_displacement_m: Vec3
    """The σ of the change in position since `reference_ns`, along the world's axes."""
    sigma_velocity_mps: float
    """The σ of each horizontal axis of one sample."""
    reference_ns: int
    """When the reference was last tied to this foot: at touchdown, and now and then in a long stance."""
    disputed: bool = False
    """Force and kinematics disagree about whether the foot is on the ground."""


@dataclass(frozen=True, slots=True)
class ContactAdvice:
    """How far the base filter may rest on one foot: not at all if it slides, and less if it sinks."""

    holds: bool = True
    sink_rate_mps: float = 0.0
    """How fast the foot is expected to sink, positive downward."""


@quick
@dataclass(frozen=True, slots=True)
class BodyState:
    """The whole robot, in the world frame. `valid` is false while the filter settles, and on bad input."""

    t_ns: int
    valid: bool
    position_m: Array
    world_from_base: Array
    """A rotation matrix."""
    heading_rad: float
    velocity_mps: Array
    angular_velocity_radps: Array
    """The base's rate of turn, in the base frame."""
    specific_force_mps2: Array
    """At the IMU, in the base frame, less the estimated bias."""
    sigma_position_m: float
    """Horizontal drift since the start."""
    sigma_velocity_mps: float
    q: Array
    dq: Array
    mass_kg: float
    """With the published payload, as are the next two."""
    com_m: Array
    com_velocity_mps: Array
    sole_positions_m: Array
    """Two rows, left then right. These agree with `position_m`, unlike those in `soles`."""
    contact: tuple[bool, bool]
    soles: tuple[SoleObservation, SoleObservation]
    sigma_support_n: float = 0.0
    """The σ of the feet's vertical force, where it comes from joint torques. A straight knee makes it large."""
