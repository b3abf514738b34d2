"""`Frame`: everything that the guard is told on one tick.

Each sample has its own stamp, on the clock of `Frame.t_ns`. Nobody writes to a sample's arrays once it
is in a frame.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.numerics.quick import quick
from surefoot.core.units import Array, Vec2, Vec3


@quick
@dataclass(frozen=True, slots=True)
class ImuSample:
    t_ns: int
    accel_mps2: Array
    """Specific force in the IMU frame: +g upward at rest."""
    gyro_radps: Array
    """Angular velocity in the IMU frame."""


@quick
@dataclass(frozen=True, slots=True)
class JointSample:
    """One entry for each joint of the robot's model, in the model's order."""

    t_ns: int
    q: Array
    """Angles, in rad."""
    dq: Array
    """Rates, in rad/s."""
    tau: Array | None = None
    """Torques, in N·m, where the drives measure them."""


@quick
@dataclass(frozen=True, slots=True)
class WrenchSample:
    """Force then moment, in the sensor's frame, bias included: what the ground or the load exerts."""

    t_ns: int
    wrench: Array


@dataclass(frozen=True, slots=True)
class OdometrySample:
    """Velocity of the base's origin, in the base frame, from a source that does not use the feet."""

    t_ns: int
    velocity_mps: Array
    sigma_mps: float


@dataclass(frozen=True, slots=True)
class PoseSample:
    """A position fix: the base in the site's frame, from the robot's localisation."""

    t_ns: int
    position_m: Array
    site_from_base: Array
    """A quaternion, scalar first."""
    sigma_m: float = 0.0
    sigma_heading_rad: float = 0.0
    """What the fix reports of itself. The σ in the robot's description holds wherever it is larger."""


class OperatorAction(StrEnum):
    CONFIRM_POSITION = "CONFIRM_POSITION"
    """The fix that the guard is refusing is right. With no fix: the robot has not been moved."""
    AT_START = "AT_START"
    """The robot stands at the site's `start`."""
    END_WALK = "END_WALK"
    """Forget what the feet learnt, slips included. μ returns to the trials', and the robot keeps its place."""
    RESET_RUNAWAY = "RESET_RUNAWAY"
    """The cause of a stop that the robot did not keep has been found, and it may go on."""


@dataclass(frozen=True, slots=True)
class OperatorSample:
    """One act of the operator. It answers what the guard was asking at its stamp, and nothing later."""

    t_ns: int
    action: OperatorAction
    note: str = ""
    """Who, and why. It is only logged."""


@dataclass(frozen=True, slots=True)
class DepthSample:
    t_ns: int
    depth_m: NDArray[np.float32]
    """Rows by columns, along the optical axis. NaN where there is no return."""
    contrast: float = 1.0
    """Texture contrast of the infrared image, over that of a clean lens."""


@dataclass(frozen=True, slots=True)
class SurfaceSample:
    """The ground just ahead of the feet. NaN marks a reading that failed."""

    t_ns: int
    temperature_c: float
    moisture: float
    """0 is dry; 1 is a film of water."""
    raining: bool = False
    """Whether rain is sensed."""
    ice_or_snow: bool = False
    """Whether either is sensed."""


@dataclass(frozen=True, slots=True)
class FixedSurfaceSample:
    """A reading of one of the site's `surface_sensors`. The readings mean what those of `SurfaceSample` do."""

    t_ns: int
    sensor: str
    temperature_c: float
    moisture: float
    raining: bool = False
    ice_or_snow: bool = False


@dataclass(frozen=True, slots=True)
class InspectionSample:
    """A signed inspection of the ground, as `Inspection.sample` gives it. It holds until it expires."""

    t_ns: int
    unix_s: float
    """The time of day at `t_ns`, from which the guard works out the inspection's age."""
    site: str
    zones: tuple[str, ...]
    found: Condition
    temperature_c: float
    made_unix_s: int
    note: str
    key: str
    signature: str


@quick
@dataclass(frozen=True, slots=True)
class TouchSample:
    t_ns: int
    grip_n: float
    """Normal force on the palm."""
    slip_mps: float
    """Speed of the load across the skin."""


@dataclass(frozen=True, slots=True)
class WindingSample:
    t_ns: int
    temperature_c: Array
    """One entry for each joint."""


@dataclass(frozen=True, slots=True)
class PeopleSample:
    """One scan for people, in the heading frame at its stamp."""

    t_ns: int
    positions_m: Array
    """One (x, y) row for each detection."""
    sigma_m: float
    visible_m: Array
    """How far the scan saw in each of n equal sectors, counter-clockwise from straight behind."""


@dataclass(frozen=True, slots=True)
class LidarSample:
    """One entry for each beam, from right to left. Range and σ are NaN where a beam gave no range."""

    t_ns: int
    range_m: Array
    sigma_m: Array
    saturated: tuple[bool, ...] = ()
    """Something is too near to range. A beam with no range that is not saturated had no echo."""


@dataclass(frozen=True, slots=True)
class BeaconSample:
    """Where the robot would stand on a dock, and which way it would face, in the heading frame at the stamp."""

    t_ns: int
    dock: str
    """The dock's name on the site."""
    position_m: Vec2
    heading_rad: float


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a load's paperwork says. It is a hint: it can add constraints, and never sets the model's mass."""

    mass_kg: float | None = None
    tags: frozenset[str] = frozenset()
    """Such as `rigid`, `liquid`, `loose`, `fragile` and `hazardous`."""
    size_m: Vec3 | None = None
    """The container's three sides."""


@dataclass(frozen=True, slots=True)
class Hints:
    """What others say. A hint may tighten a limit and never loosens one."""

    surface_label: GroundClass | None = None
    """The class of ground that a classifier or a map names."""
    forecast: Condition | None = None
    """The condition that a weather feed expects."""
    manifest: Manifest | None = None
    """What the load is said to be."""


class Grasp(StrEnum):
    """What the controller is doing with its hands."""

    NONE = "NONE"
    """The hands are empty."""
    TARE = "TARE"
    """The hands are open and still, beside the load."""
    CLOSE = "CLOSE"
    """The hands close, and take the weight."""
    HOLD = "HOLD"
    """The load is clear of its support."""
    DRAW_IN = "DRAW_IN"
    """The load is being brought to the trunk, and may touch it."""
    SET_DOWN = "SET_DOWN"
    """The load is being lowered onto a surface."""
    HAND_OVER = "HAND_OVER"
    """The load is offered to a person."""
    RELEASE = "RELEASE"
    """The hands open."""


@quick
@dataclass(frozen=True, slots=True)
class Intent:
    """What the controller means to do."""

    cop_m: tuple[Vec2 | None, Vec2 | None] = (None, None)
    """The commanded centre of pressure in each sole's frame; None for a foot in swing."""
    footholds_m: tuple[Vec2, ...] = ()
    """The next footholds, in the world."""
    route_m: tuple[Vec2, ...] = ()
    """The way ahead, in the world."""
    grasp: Grasp = Grasp.NONE
    """What the hands are doing."""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """The time, and whichever samples are new. Hints and intent hold until they are replaced."""

    t_ns: int
    """The time of this tick, on the samples' clock."""
    imu: ImuSample | None = None
    """The base's IMU. The guard needs it."""
    joints: JointSample | None = None
    """In the order of `Guard.joint_names`. The guard needs them."""
    left_foot: WrenchSample | None = None
    """What the ground exerts on the left foot's sensor."""
    right_foot: WrenchSample | None = None
    """What the ground exerts on the right foot's sensor."""
    left_wrist: WrenchSample | None = None
    """What the load exerts on the left wrist's sensor."""
    right_wrist: WrenchSample | None = None
    """What the load exerts on the right wrist's sensor."""
    left_touch: TouchSample | None = None
    """The left palm's grip and slip."""
    right_touch: TouchSample | None = None
    """The right palm's grip and slip."""
    odometry: OdometrySample | None = None
    """The base's velocity, from a source that does not use the feet."""
    pose: PoseSample | None = None
    """The position fix."""
    depth: DepthSample | None = None
    """An image of the ground ahead."""
    surface: SurfaceSample | None = None
    """The ground's temperature and moisture."""
    fixed_surface: FixedSurfaceSample | None = None
    """Readings of the site's fixed sensors."""
    inspection: InspectionSample | None = None
    """A signed inspection of the ground."""
    windings: WindingSample | None = None
    """The motors' temperatures."""
    people: PeopleSample | None = None
    """A scan for people."""
    lidar: LidarSample | None = None
    """A scan for obstacles."""
    beacon: BeaconSample | None = None
    """Where the dock is seen."""
    operator: OperatorSample | None = None
    """An act of the operator."""
    torque_scale: float = 1.0
    """The share of its torque that the robot is allowed at present. The guard reads it, and never sets it."""
    emergency_stop: bool = False
    """True while it is pressed. The guard only reads it."""
    hints: Hints | None = None
    """A surface label, a forecast and a manifest. They can only tighten a limit."""
    intent: Intent | None = None
    """The controller's centre of pressure, next footholds, route and grasp."""
