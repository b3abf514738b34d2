"""Findings about the payload.

The grasp frame lies midway between the palms that hold the load, and turns with them. With the hands
level its x is forward and its z is up. NaN marks what is not known.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.kinds import PayloadClass
from surefoot.core.numerics.quick import quick
from surefoot.core.records.carry import GraspHold
from surefoot.core.units import Vec2, Vec3

UNSEEN: Vec3 = (math.nan, math.nan, math.nan)
Inertia = tuple[float, float, float, float, float, float]
"""About the centre of mass: xx, yy, zz, xy, xz, yz."""


class IdentityVerdict(StrEnum):
    """INCONSISTENT means that no rigid load explains the readings, and UNKNOWN that they show too little."""

    IDENTIFIED = "IDENTIFIED"
    INCONSISTENT = "INCONSISTENT"
    UNKNOWN = "UNKNOWN"


class WeighingSource(StrEnum):
    WRIST_FT = "WRIST_FT"
    JOINT_TORQUE = "JOINT_TORQUE"
    BOTH = "BOTH"


class ModelStatus(StrEnum):
    """A STALE model is still the best guess at the load, but the measurements no longer vouch for it."""

    LIVE = "LIVE"
    """A load is IDENTIFIED."""
    STALE = "STALE"
    """For 2 s the feet have borne another weight than the model's, or the guard was restarted."""
    EMPTY = "EMPTY"
    """The weight is measured to be gone. A lost load empties the model at once, with no blend."""


class MotionVerdict(StrEnum):
    """Whether the load moves on its own. Under WORST_CASE its centre of mass may be at any corner."""

    RIGID = "RIGID"
    SLOSHING = "SLOSHING"
    SHIFTED = "SHIFTED"
    UNKNOWN = "UNKNOWN"
    WORST_CASE = "WORST_CASE"


@dataclass(frozen=True, slots=True)
class WeighedPose:
    """One pose of a weighing, in the frame of the centre of mass, with the sensor's bias taken off."""

    t_start_s: float
    t_end_s: float
    down: Vec3
    """The direction in which the load pulls."""
    mass_kg: float
    """What this pose alone says."""
    sigma_mass: float
    force_residual_n: Vec3
    moment_residual_nm: Vec3
    """What the identified rigid load leaves unexplained."""


@dataclass(frozen=True, slots=True)
class NextPose:
    """A turn of the hand, from its last pose, that would show what has not been seen."""

    axis: Vec3
    angle_deg: float


@dataclass(frozen=True, slots=True, kw_only=True)
class PayloadIdentity:
    """The result of one weighing. The estimates are NaN where the weighing was refused."""

    verdict: IdentityVerdict
    reason: str
    source: WeighingSource = WeighingSource.WRIST_FT
    grasp_id: int = 0
    tare_age_ms: float = math.nan
    """How old the tare was when the hands closed."""
    mass_kg: float = math.nan
    sigma_mass: float = math.nan
    com_m: Vec3 = UNSEEN
    com_frame: str = "grasp"
    sigma_com: Vec3 = UNSEEN
    com_covariance: tuple[Vec3, Vec3, Vec3] = (UNSEEN, UNSEEN, UNSEEN)
    inertia_kgm2: Inertia | None = None
    """Only where excitation gave a physically consistent one."""
    sigma_inertia: Inertia | None = None
    bounding_inertia: Vec3 | None = None
    """Without a measured inertia, the most that this mass can have about each axis, inside `bbox_m`."""
    bbox_m: Vec3 | None = None
    """The size of the largest container that the load can be in."""
    unseen_axis: Vec3 | None = None
    """Along it the centre of mass is bounded by the container, not measured."""
    next_pose: NextPose | None = None
    manifest_mass_kg: float | None = None
    """Logged, and never used."""
    poses: tuple[WeighedPose, ...] = ()
    t_start_ns: int = 0
    t_end_ns: int = 0
    """The first and last samples behind it."""


@dataclass(frozen=True, slots=True)
class ManifestDiscrepancy:
    """The manifest's mass lies outside what was measured. It is filed, and changes no model."""

    t_ns: int
    grasp_id: int
    manifest_mass_kg: float
    mass_kg: float
    sigma_mass: float


@dataclass(frozen=True, slots=True)
class UnexplainedWeight:
    """Filed when the feet begin to bear a load that no model explains, and with zero when they no longer do."""

    t_ns: int
    mass_kg: float


@dataclass(frozen=True, slots=True)
class BodyShare:
    """The part of the payload that one link of the model carries, in that link's frame."""

    body: str
    mass_kg: float
    com_m: Vec3
    inertia_kgm2: Vec3


@dataclass(frozen=True, slots=True)
class LoadedModel:
    """The payload as masses to add to the robot's model. Each change of load makes a new version."""

    version: int
    shares: tuple[BodyShare, ...]
    """What to add to the empty model now, the blend included."""
    status: ModelStatus = ModelStatus.LIVE
    payload_body: PayloadIdentity | None = None
    attach_frame: str = "grasp"
    combined_com_offset_m: Vec3 = (0.0, 0.0, 0.0)
    """How far the load moves the robot's centre of mass, in the heading frame, when it was published."""
    sigma: float = 0.0
    """The σ of `combined_com_offset_m`, along its worst horizontal direction."""
    t_ns: int = 0
    """The declared instant of the switch."""
    blend: float = 1.0
    """How much of the way from the version before `shares` has come."""
    spring_n_per_m: float | None = None
    """Set where compliant arms make the load a sprung body of its own."""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class LoadMotion:
    """How the held load moves on its own, from the wrench that a rigid load leaves unexplained."""

    verdict: MotionVerdict
    reason: str = ""
    residual_rms_n: float = math.nan
    slosh_peak_hz: float | None = None
    """The measured frequency of the slosh. None until it has been measured."""
    slosh_band_hz: Vec2 | None = None
    """Where the peak lies: close around the measured one, else what the container's shape allows."""
    slosh_force_n: float = 0.0
    """The amplitude of the horizontal force that the liquid was measured to add."""
    damping_ratio: float | None = None
    static_step_n: float = math.nan
    static_step_nm: float = math.nan
    spectrum: tuple[Vec2, ...] = ()
    """The residual's amplitude in N against frequency in Hz."""
    t_start_ns: int = 0
    t_end_ns: int = 0


UNSEEN_MOTION = LoadMotion(
    verdict=MotionVerdict.UNKNOWN,
    reason="Joint torques cannot tell liquid or loose contents from rigid, so the load is planned for as all three.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class PayloadView:
    """What is known of the load, for the other stages. It is replaced at most 25 times a second."""

    held: bool = False
    """From the hands closing until the weight is measured to be gone."""
    identity: PayloadIdentity | None = None
    """The latest weighing of this grasp."""
    loaded_model: LoadedModel | None = None
    mass_kg: float = 0.0
    sigma_mass: float = 0.0
    """The mass and its σ are the published model's. They are zero, and the robot may not step, until there is one."""
    offset_m: Vec3 = (0.0, 0.0, 0.0)
    """The place of the load's centre of mass from the base, in the heading frame."""
    sigma_offset_m: float = 0.0
    grasp_offset_m: Vec3 = (0.0, 0.0, 0.0)
    """The place of the grasp frame from the base, in the heading frame."""
    corners_m: tuple[Vec3, ...] = ()
    """The container's eight corners, from the base. Under WORST_CASE the centre of mass may be at any."""
    bbox_m: Vec3 = (0.0, 0.0, 0.0)
    """The site's largest container, enlarged by the manifest's size."""
    payload_class: PayloadClass | None = None
    motion: LoadMotion | None = None
    measured_class: PayloadClass | None = None
    measured_motion: LoadMotion | None = None
    """The `measured_` class and motion are `payload_class` and `motion`, worked out without the manifest."""
    hold: GraspHold | None = None
    hold_spare_mps2: float = math.inf
    """These two are for a robot with a `hold`: its state, and the level acceleration at which it would let go."""
