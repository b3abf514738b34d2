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
    """The name of the link that carries it."""
    position_m: Vec3 = (0.0, 0.0, 0.0)
    """In that link's frame."""
    quat: Quat = (1.0, 0.0, 0.0, 0.0)
    """Link from frame, scalar first."""


class Sensor(Section):
    rate_hz: Positive = 500.0
    """How often it sends a sample."""
    latency_s: NonNegative = 0.002
    """From a measurement to its arrival."""


class Imu(Sensor):
    mount: Mount
    """Where it sits. By default, at the root link."""
    accel_noise_density: Positive = 2e-3
    """m/s²/√Hz."""
    gyro_noise_density: Positive = 2e-4
    """rad/s/√Hz."""
    accel_bias_mps2: Positive = 0.03
    """The σ of each accelerometer's bias at the start."""
    gyro_bias_radps: Positive = 1e-3
    """The σ of each gyro's bias at the start."""
    accel_bias_walk: Positive = 2e-4
    """m/s²/√s."""
    gyro_bias_walk: Positive = 1e-5
    """rad/s/√s."""


class Encoders(Sensor):
    noise_rad: Positive = 5e-5
    """The σ of one reading of an angle."""
    velocity_noise_radps: Positive = 5e-3
    """The σ of one reading of a speed."""
    wander_rad: Positive = 2.5e-3
    """Flex, backlash and calibration error of each joint."""
    wander_s: Positive = 5.0
    """The time over which `wander_rad` changes."""
    kinematic_sigma_m: Positive = 0.003
    """What that comes to at the sole."""


class JointTorque(Section):
    """Sampled with the encoders."""

    source: Literal["sensor", "current"] = "current"
    """Whether a sensor measures the torque, or the motor's current gives it."""
    noise_nm: Positive = 0.3
    """The σ of one reading."""
    bias_nm: NonNegative = 1.0
    """Offset, friction and hysteresis: the part that averaging does not shrink."""


class ForceTorque(Sensor):
    force_noise_n: Positive = 0.5
    """The σ of one force reading."""
    moment_noise_nm: Positive = 0.02
    """The σ of one moment reading."""
    force_bias_n: NonNegative = 3.0
    """The σ of each force's zero at the start."""
    moment_bias_nm: NonNegative = 0.1
    """The σ of each moment's zero at the start."""
    force_drift_n: NonNegative = 0.03
    """N/√s."""
    moment_drift_nm: NonNegative = 0.001
    """N·m/√s."""
    gain_error: Fraction = 0.002
    """The σ of each gauge's gain, as a share."""
    force_range_n: Positive = 500.0
    """A force at or beyond this is clipped."""
    moment_range_nm: Positive = 50.0
    """A moment at or beyond this is clipped."""


class FootForceTorque(ForceTorque):
    position_m: Vec3 = (0.0, 0.0, 0.0)
    """The sensor's position, in the sole frame."""
    quat: Quat = (1.0, 0.0, 0.0, 0.0)
    """Sole from sensor."""
    force_range_n: Positive = 4000.0
    """A reading at or beyond this is clipped, and is not used."""
    moment_range_nm: Positive = 300.0
    """The range of each moment."""


class WristForceTorque(ForceTorque):
    left: Mount | None = None
    """Where the left sensor sits, if there is one."""
    right: Mount | None = None
    """Where the right sensor sits, if there is one."""


class Touch(Sensor):
    grip_noise_n: Positive = 1.0
    """The σ of one reading of the grip."""
    grip_bias_n: NonNegative = 1.0
    """The σ of the grip's offset."""
    slip_noise_mps: Positive = 0.001
    """The σ of one reading of the load's slip."""


class Windings(Sensor):
    noise_c: Positive = 0.3
    """The σ of one reading."""
    bias_c: NonNegative = 1.0
    """The σ of a thermometer's offset."""


class Odometry(Sensor):
    noise_mps: Positive = 0.02
    """The σ of one reading. A sample may report more."""
    bias_mps: NonNegative = 0.001
    """The σ of its steady error, which dead reckoning adds up."""


class Localisation(Sensor):
    """The robot's own localisation system, which gives the base's pose in the site's frame."""

    rate_hz: Positive = 10.0
    """How often a fix comes."""
    latency_s: NonNegative = 0.05
    """How old a fix is when it comes."""
    sigma_m: Positive = 0.03
    """The σ of each horizontal axis, with the map's own error."""
    sigma_rad: Positive = 0.005
    """The σ of each horizontal axis and of the heading, with the map's own error. A fix may report more."""
    planar: bool = False
    """It gives x, y and heading only, as AMCL does, so its height is not used."""


class DepthCamera(Sensor):
    mount: Mount
    """The optical frame: z along the axis, x to the right of the picture, y down it."""
    rows: int = 48
    """Of the picture that the guard takes."""
    columns: int = 32
    """Of the picture that the guard takes."""
    vertical_fov_deg: Positive = 70.0
    """The angle that the rows span."""
    horizontal_fov_deg: Positive = 70.0
    """The angle that the columns span."""
    stereo_constant_m: Positive = 451.25
    """Focal length times baseline, over the disparity noise indoors."""


class SurfaceSensor(Sensor):
    ahead_m: NonNegative = 0.8
    """How far ahead of the base it looks."""
    temperature_sigma_c: Positive = 0.5
    """The σ of a temperature."""
    moisture_sigma: Positive = 0.03
    """The σ of a moisture, which runs from 0 to 1."""


class PeopleSensor(Sensor):
    range_m: Positive = 10.0
    """The farthest that it sees anyone."""
    sectors: int = 72
    """Into how many equal sectors a scan divides the circle."""
    position_sigma_m: Positive = 0.05
    """The least σ of a person's place."""
    miss_rate: Fraction = 0.1
    """The chance that a scan misses someone in plain view."""


class LidarScan(Sensor):
    """An ordinary LiDAR, by its data sheet. Its points are sorted into level sectors round the base."""

    rate_hz: Positive = 10.0
    """How often a scan comes."""
    latency_s: NonNegative = 0.12
    """From a scan's stamp, which is usually the start of its sweep, to its arrival."""
    field_of_view_deg: float = Field(360.0, gt=0, le=360)
    """Centred ahead. A sector within it that has no echo counts as occupied."""
    sectors: int = Field(72, ge=4, le=720)
    """Points are sorted into this many level sectors."""
    range_m: Positive = 20.0
    """The farthest that it ranges."""
    sigma_m: Positive = 0.03
    """The σ of a range."""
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
    """The design of a flash LiDAR."""
    scan: LidarScan | None = None
    """Give this for an ordinary scanning LiDAR."""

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
    """The farthest at which it finds the dock."""
    sigma_m: Positive = 0.005
    """The σ of the dock's place."""
    sigma_rad: Positive = 0.005
    """`sigma_m` and `sigma_rad` hold at 1 m, and grow with the range."""


class FaceSensor(Sensor):
    """A short-range depth sensor in the head, which places a person's eyes where a LiDAR cannot range."""

    nearest_m: Positive = 0.4
    """It misses a face that is nearer."""
    range_m: Positive = 4.0
    """It misses a face that is farther."""
    fov_deg: Positive = 90.0
    """The angle, centred ahead, in which it sees."""
    sigma_m: Positive = 0.02
    """The σ of a face's place."""


class Microphones(Sensor):
    """An array that gives the bearing of the loudest sound."""

    sigma_rad: Positive = 0.08
    """The σ of a bearing."""


class Sensors(Section):
    imu: Imu
    """Required, like the encoders. Any other sensor that is left out is absent, and never failed."""
    encoders: Encoders = Encoders()
    """The angle and speed of each joint."""
    joint_torque: JointTorque | None = None
    """The torque of each joint."""
    feet: FootForceTorque | None = None
    """A force and torque sensor in each foot."""
    wrists: WristForceTorque | None = None
    """Force and torque sensors in the wrists."""
    touch: Touch | None = None
    """A sensor of grip and slip in each palm."""
    windings: Windings | None = None
    """A thermometer in each motor."""
    odometry: Odometry | None = None
    """The base's velocity, from a source that does not use the feet."""
    localisation: Localisation | None = None
    """The position fix."""
    depth: DepthCamera | None = None
    """A depth camera that sees the ground ahead."""
    surface: SurfaceSensor | None = None
    """A sensor of the ground's temperature and moisture."""
    people: PeopleSensor | None = None
    """A detector of people."""
    lidar: Lidar | None = None
    """A LiDAR for obstacles."""
    beacon: BeaconSensor | None = None
    """A sensor that finds the dock."""
    camera: Camera | None = None
    """A colour camera, for a behaviour to steer by."""
    faces: FaceSensor | None = None
    """A sensor of the gap to a person's eyes, for a greeting."""
    microphones: Microphones | None = None
    """They give the bearing of a sound."""
