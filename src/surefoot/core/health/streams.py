"""The streams that a robot's description promises, and the pace that each must keep."""

from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Sensor

TORQUE = "joint_torque"
"""The `tau` of the joint samples. It is judged apart, since a driver may fill `q` and leave `tau` at zero."""
FEET = ("left_foot", "right_foot")
WRISTS = ("left_wrist", "right_wrist")
GAIT_STREAMS = ("imu", "joints", TORQUE, *FEET)
"""Those from which a touchdown is judged."""

LEAST_GAIT_HZ = 85.0
"""A landing loads the foot in 20 to 50 ms. With fewer samples than this gives, hard ground fits as soft."""
SUSTAINED_S = 0.5
BRIEF_SHARE = 0.8
"""Over a shorter time than that, jitter may take a rate down to this share of the least."""
LEAST_WEIGHING_HZ = 40.0
"""Two samples in each interval that the weighing averages."""
LEAST_SHARE_OF_RATE = 0.4
PATIENT_PERIODS = 2.9
"""A slow stream may lose one sample, and its next may be late."""
PATIENT_S = 0.2
LARGEST_SIGMA_MPS = 1.0
"""A velocity known no better than this says nothing of a walking robot. Drivers send 9999 or 10⁶ when lost."""


DESCRIBED_AS = {
    "imu": "imu",
    "joints": "encoders",
    TORQUE: "joint_torque",
    **dict.fromkeys(FEET, "feet"),
    **{name: name for name in ("odometry", "people", "lidar", "depth", "surface", "windings", "beacon")},
    **dict.fromkeys(WRISTS, "wrists"),
    **dict.fromkeys(("left_touch", "right_touch"), "touch"),
    "pose": "localisation",
}
"""For each stream, its key under a description's `sensors`. Those on which the robot's balance rests come first."""


def described_streams(robot: Robot) -> dict[str, Sensor]:
    """The rate and latency of each stream that this robot has."""
    sensors = robot.sensors
    streams = {name: getattr(sensors, key) for name, key in DESCRIBED_AS.items()}
    streams[TORQUE] = sensors.joint_torque and sensors.encoders
    streams["lidar"] = sensors.lidar and sensors.lidar.timing
    for name in WRISTS:
        streams[name] = (
            sensors.wrists and getattr(sensors.wrists, name.removesuffix("_wrist")) and sensors.wrists
        )
    return {name: sensor for name, sensor in streams.items() if sensor}


def least_rate_hz(stream: str, described_hz: float) -> float:
    """The fewest new readings a second that will do. No floor is above 100 Hz, the slowest control loop."""
    if stream in GAIT_STREAMS:
        return LEAST_GAIT_HZ
    return min(LEAST_SHARE_OF_RATE * described_hz, LEAST_WEIGHING_HZ)


def patience_s(stream: str, described_hz: float, stale_after_s: float) -> float:
    """The longest time from one new reading to the next, in a stream that has not failed."""
    one_period_late_s = 1.0 / described_hz + stale_after_s
    if stream in GAIT_STREAMS:
        return one_period_late_s
    return max(one_period_late_s, PATIENT_PERIODS / described_hz, PATIENT_S)


def is_flagged(sigma_mps: float) -> bool:
    """Whether odometry's stated σ marks it as lost. A covariance of −1 gives NaN, which does."""
    return not 0.0 < sigma_mps < LARGEST_SIGMA_MPS


def is_slow(rate_hz: float, span_s: float, least_hz: float) -> bool:
    """`rate_hz` is that of the new readings over this span."""
    return rate_hz < least_hz * (1.0 if span_s >= SUSTAINED_S else BRIEF_SHARE)


def too_slow(rate_hz: float, least_hz: float) -> str:
    """The words that follow a slow stream's name."""
    return f"gives {rate_hz:.3g} new readings a second, where {least_hz:.3g} are needed"
