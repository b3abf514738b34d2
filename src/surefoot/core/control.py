"""What the simulator and an outside controller exchange."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import ArrayLike

from surefoot.core.frame import Frame, ImuSample, JointSample
from surefoot.core.limits import Limits
from surefoot.core.units import Array


@dataclass(frozen=True, slots=True, kw_only=True)
class ControllerSetup:
    """The one argument of a factory, which is called once for each run.

    The factory returns an object with `step(sensed, velocity) -> JointCommand`. The velocity is forward,
    leftward and yaw rate, already inside the limits. If the object has `rest_rad`, an angle for each joint, the
    waist and arms start there.
    """

    joint_names: tuple[str, ...]
    """The order of every array of joints."""
    files: tuple[Path, ...]
    """The description's `controller.files`, which are what the evidence is tied to."""
    gravity_mps2: float
    """The site's."""
    period_s: float
    """The time between two calls of `step`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sensed:
    """What the robot knows on one tick. None of it is simulator truth."""

    t_ns: int
    imu: ImuSample
    """The latest sample."""
    joints: JointSample
    """The latest IMU and joint samples to have arrived."""
    world_from_base: Array
    """The estimated attitude, as a rotation matrix."""
    frame: Frame
    """Every sample that is new on this tick."""
    limits: Limits
    """For a controller that accepts more than a velocity."""
    velocity_mps: ArrayLike = (0.0, 0.0, 0.0)
    """The base's estimated velocity, in the frame that the attitude is given in."""
    arm_targets_rad: Mapping[str, float] | None = None
    """By joint name, for a controller that lists those joints as its `arm_joints`. None leaves the arms to it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class JointCommand:
    """Each drive gives tau + kp·(q − its angle) + kd·(dq − its rate), up to its torque limit.

    Each field is one number for every joint, or one for all.
    """

    q: ArrayLike = 0.0
    """Target angles."""
    dq: ArrayLike = 0.0
    """Target rates."""
    kp: ArrayLike = 0.0
    """Stiffness, in N·m/rad."""
    kd: ArrayLike = 0.0
    """Damping, in N·m·s/rad."""
    tau: ArrayLike = 0.0
    """Torques that are added, in N·m."""
