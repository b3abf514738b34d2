"""The sensors that a robot declares. One that is left out is absent, which is not the same as failed."""

from typing import Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.robot.camera import Camera
from surefoot.core.robot.lidar import Receiver
from surefoot.core.units import Quat, Vec3


class Mount(Section):
    """A frame fixed to a link of the model."""

    body: str
    position_m: Vec3 = (0.0, 0.0, 0.0)
    quat: Quat = (1.0, 0.0, 0.0, 0.0)
    """Link from frame, scalar first."""


class Sensor(Section):
    rate_hz: Positive = 500.0
    latency_s: NonNegative = 0.002


class Imu(Sensor):
    mount: Mount
    accel_noise_density: Positive = 2e-3
    """m/s²/√Hz."""
    gyro_noise_density: Positive = 2e-4
    """rad/s/√Hz."""
    accel_bias_mps2: Positive = 0.03
    gyro_bias_radps: Positive = 1e-3
    accel_bias_walk: Positive = 2e-4
    """m/s²/√s."""
    gyro_bias_walk: Positive = 1e-5
    """rad/s/√s."""


class Encoders(Sensor):
    noise_rad: Positive = 5e-5
    velocity_noise_radps: Positive = 5e-3
    wander_rad: Positive = 2.5e-3
    """Flex, backlash and calibration error of each joint."""
    wander_s: Positive = 5.0
    kinematic_sigma_m: Positive = 0.003
    """What that comes to at the sole."""


class JointTorque(Section):
    """Sampled with the encoders."""

    source: Literal["sensor", "current"] = "current"
    noise_nm: Positive = 0.3
    bias_nm: NonNegative = 1.0
    """Offset, friction and hysteresis: the part that averaging does not shrink."""


class ForceTorque(Sensor):
    force_noise_n: Positive = 0.5
    moment_noise_nm: Positive = 0.02
    force_bias_n: NonNegative = 3.0
    moment_bias_nm: NonNegative = 0.1
    force_drift_n: NonNegative = 0.03
    """N/√s."""
    moment_drift_nm: NonNegative = 0.001
    """N·m/√s."""
    gain_error: Fraction = 0.002
    force_range_n: Positive = 500.0
    moment_range_nm: Positive = 50.0


class FootForceTorque(ForceTorque):
    position_m: Vec3 = (0.0, 0.0, 0.0)
    """The sensor's position, in the sole frame."""
    quat: Quat = (1.0, 0.0, 0.0, 0.0)
    """Sole from sensor."""
    force_range_n: Positive = 4000.0
    moment_range_nm: Positive = 300.0


class WristForceTorque(ForceTorque):
    left: Mount | None = None
    right: Mount | None = None


class Touch(Sensor):
    grip_noise_n: Positive = 1.0
    grip_bias_n: NonNegative = 1.0
    slip_noise_mps: Positive = 0.001


class Windings(Sensor):
    noise_c: Positive = 0.3
    bias_c: NonNegative = 1.0


class Odometry(Sensor):
    noise_mps: Positive = 0.02
    bias_mps: NonNegative = 0.001


class Localisation(Sensor):
    """The robot's own localisation system, which gives the base's pose in the site's frame."""

    rate_hz: Positive = 10.0
    latency_s: NonNegative = 0.05
    sigma_m: Positive = 0.03
    sigma_rad: Positive = 0.005
    """The σ of each horizontal axis and of the heading, with the map's own error. A fix may report more."""
    planar: bool = False
    """It gives x, y and heading only, as AMCL does, so its height is not used."""


class DepthCamera(Sensor):
    mount: Mount
    """The optical frame: z along the axis, x to the right of the picture, y down it."""
    rows: int = 48
    columns: int = 32
    vertical_fov_deg: Positive = 70.0
    horizontal_fov_deg: Positive = 70.0
    stereo_constant_m: Positive = 451.25
    """Focal length times baseline, over the disparity noise indoors."""


class SurfaceSensor(Sensor):
    ahead_m: NonNegative = 0.8
    """How far ahead of the base it looks."""
    temperature_sigma_c: Positive = 0.5
    moisture_sigma: Positive = 0.03


class PeopleSensor(Sensor):
    range_m: Positive = 10.0
    sectors: int = 72
    position_sigma_m: Positive = 0.05
    miss_rate: Fraction = 0.1


class LidarScan(Sensor):
    """An ordinary LiDAR, by its data sheet. Its points are sorted into level sectors round the base."""

    rate_hz: Positive = 10.0
    latency_s: NonNegative = 0.12
    """From a scan's stamp, which is usually the start of its sweep, to its arrival."""
    field_of_view_deg: float = Field(360.0, gt=0, le=360)
    """Centred ahead. A sector within it that has no echo counts as occupied."""
    sectors: int = Field(72, ge=4, le=720)
    """Points are sorted into this many level sectors."""
    range_m: Positive = 20.0
    sigma_m: Positive = 0.03
    own_radius_m: Positive = 0.4
    """Echoes nearer than this to the base's axis are of the robot, or of its load."""
    lowest_m: NonNegative = 0.2
    """An echo between this height and `highest_m` is an obstacle."""
    highest_m: Positive = 1.8
    """An echo between these heights above the soles is an obstacle."""
    ground_slope_deg: float = Field(6.0, ge=0, lt=45)
    """`lowest_m` rises with the range at this angle, for ramps and for the trunk's sway during a sweep."""
    clear_without_echo_m: NonNegative = 0.0
    """How far a sector with no echo counts as clear: at most the range at which the darkest target is seen."""

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.lowest_m >= self.highest_m or self.own_radius_m >= self.range_m:
            raise ValueError("no echo could be an obstacle. Raise 'highest_m' or 'range_m'.")
        return self


class Lidar(Section):
    """An ordinary LiDAR if it has a `scan`, and else the flash LiDAR that `receiver` designs."""

    mount: Mount
    """The frame of its messages. A flash LiDAR's fan lies in the x-y plane, about x."""
    receiver: Receiver = Receiver()
    scan: LidarScan | None = None

    @property
    def timing(self) -> Sensor:
        return self.scan or Sensor(rate_hz=self.receiver.frame_rate_hz, latency_s=0.0)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.scan and self.receiver != Receiver():
            raise ValueError("a LiDAR is of one kind. Give either 'scan' or 'receiver'.")
        return self


class BeaconSensor(Sensor):
    """Finds the marker on a dock, all round, where nothing hides it."""

    range_m: Positive = 15.0
    sigma_m: Positive = 0.005
    sigma_rad: Positive = 0.005
    """`sigma_m` and `sigma_rad` hold at 1 m, and grow with the range."""


class FaceSensor(Sensor):
    """A short-range depth sensor in the head, which places a person's eyes where a LiDAR cannot range."""

    nearest_m: Positive = 0.4
    range_m: Positive = 4.0
    fov_deg: Positive = 90.0
    sigma_m: Positive = 0.02


class Microphones(Sensor):
    """An array that gives the bearing of the loudest sound."""

    sigma_rad: Positive = 0.08


class Sensors(Section):
    imu: Imu
    """Required, like the encoders. Any other sensor that is left out is absent, and never failed."""
    encoders: Encoders = Encoders()
    joint_torque: JointTorque | None = None
    feet: FootForceTorque | None = None
    wrists: WristForceTorque | None = None
    touch: Touch | None = None
    windings: Windings | None = None
    odometry: Odometry | None = None
    localisation: Localisation | None = None
    depth: DepthCamera | None = None
    surface: SurfaceSensor | None = None
    people: PeopleSensor | None = None
    lidar: Lidar | None = None
    beacon: BeaconSensor | None = None
    camera: Camera | None = None
    faces: FaceSensor | None = None
    microphones: Microphones | None = None
