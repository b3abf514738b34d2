"""Samples as a robot's own drivers would publish them. `rosbags` does the encoding."""

import struct
from dataclasses import replace
from functools import cache

import numpy as np

from surefoot.live.decoding.messages import Messages, own_type
from surefoot.logs.run.derived import codec_for

LOW_STATE = "unitree_hg/msg/LowState"
_MOTOR = np.dtype(
    {"names": ["q", "dq", "tau"], "formats": ["<f4"] * 3, "offsets": [4, 8, 16], "itemsize": 56}
)


@cache
def store():
    return Messages().store


def make(name, *values):
    return store().types[name.replace("/", "/msg/")](*values)


def wire(message):
    """Its type and its bytes."""
    return message.__msgtype__, bytes(store().serialize_cdr(message, message.__msgtype__))


def stamp(t_ns):
    return make("builtin_interfaces/Time", *divmod(t_ns, 10**9))


def header(t_ns, frame=""):
    return make("std_msgs/Header", stamp(t_ns), frame)


def vector(values=(0, 0, 0)):
    return make("geometry_msgs/Vector3", *map(float, values))


def pose(x=0.0, y=0.0):
    parts = make("geometry_msgs/Point", x, y, 0.0), make("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
    return make("geometry_msgs/Pose", *parts)


def twist(forward, left=0.0, yaw=0.0):
    return make("geometry_msgs/Twist", vector((forward, left, 0)), vector((0, 0, yaw)))


def imu(t_ns, accel=(0, 0, 9.81), gyro=(0, 0, 0)):
    none, attitude = np.zeros(9), pose().orientation
    return make(
        "sensor_msgs/Imu", header(t_ns, "imu"), attitude, none, vector(gyro), none, vector(accel), none
    )


def joint_state(t_ns, names, q, dq=(), tau=()):
    arrays = (np.array(each, float) for each in (q, dq, tau))
    return make("sensor_msgs/JointState", header(t_ns), list(names), *arrays)


def wrench(t_ns, values):
    both = make("geometry_msgs/Wrench", vector(values[:3]), vector(values[3:]))
    return make("geometry_msgs/WrenchStamped", header(t_ns), both)


def odometry(t_ns, velocity):
    moving = make("geometry_msgs/Twist", vector(velocity), vector())
    parts = [
        make(f"geometry_msgs/{name}WithCovariance", part, np.zeros(36))
        for name, part in (("Pose", pose()), ("Twist", moving))
    ]
    return make("nav_msgs/Odometry", header(t_ns, "odom"), "base_link", *parts)


def fix(sample):
    w, x, y, z = sample.site_from_base.tolist()
    parts = (
        make("geometry_msgs/Point", *sample.position_m.tolist()),
        make("geometry_msgs/Quaternion", x, y, z, w),
    )
    covariance = np.diag(np.repeat((sample.sigma_m, sample.sigma_heading_rad), 3) ** 2).ravel()
    both = make("geometry_msgs/PoseWithCovariance", make("geometry_msgs/Pose", *parts), covariance)
    return make("geometry_msgs/PoseWithCovarianceStamped", header(sample.t_ns, "map"), both)


def image(t_ns, pixels, encoding="32FC1"):
    rows, columns = pixels.shape
    data = np.frombuffer(pixels.tobytes(), np.uint8)
    return make("sensor_msgs/Image", header(t_ns), rows, columns, encoding, 0, pixels.strides[0], data)


def cloud(t_ns, points_m, frame="livox_frame"):
    """Padded as Livox's driver pads it: 26 bytes to a point."""
    layout = {"names": list("xyz"), "formats": ["<f4"] * 3, "itemsize": 26}
    points = np.zeros(len(points_m), layout)
    for axis, values in zip("xyz", np.transpose(points_m), strict=True):
        points[axis] = values
    fields = [make("sensor_msgs/PointField", axis, 4 * at, 7, 1) for at, axis in enumerate("xyz")]
    data = np.frombuffer(points.tobytes(), np.uint8)
    return make(
        "sensor_msgs/PointCloud2",
        header(t_ns, frame),
        1,
        len(points),
        fields,
        False,
        26,
        len(data),
        data,
        True,
    )


def own(record):
    return own_type(type(record)), bytes(codec_for(type(record)).encode(record))


def low_state(tick_ms, accel, gyro, q, dq, tau):
    """Laid out here from Unitree's definition, since `rosbags` takes too long to send 500 a second."""
    motors = np.zeros(35, _MOTOR)
    for name, values in (("q", q), ("dq", dq), ("tau", tau)):
        motors[name][: len(values)] = values
    start = struct.pack("<4s12xI4f3f3f12xh", b"\0\1\0\0", tick_ms, 1, 0, 0, 0, *gyro, *accel, 30)
    # The first motor's mode follows the IMU's last short, so that motor starts two bytes early.
    return LOW_STATE, start + motors.tobytes()[2:] + bytes(60)


def shifted(frame, by_ns):
    samples = {name: getattr(frame, name) for name in frame.__dataclass_fields__}
    moved = {name: replace(s, t_ns=s.t_ns + by_ns) for name, s in samples.items() if hasattr(s, "t_ns")}
    return replace(frame, t_ns=frame.t_ns + by_ns, **moved)


def published(frame, joints):
    """Each sample of a frame, by its usual topic, as a standard message if there is one that holds it all."""
    standard = {
        "imu": lambda s: imu(s.t_ns, s.accel_mps2, s.gyro_radps),
        "joints": lambda s: joint_state(s.t_ns, joints, s.q, s.dq, s.tau),
        "odometry": lambda s: odometry(s.t_ns, s.velocity_mps),
        "pose": fix,
        **{
            f"{side}_{part}": lambda s: wrench(s.t_ns, s.wrench)
            for side in ("left", "right")
            for part in ("foot", "wrist")
        },
    }
    for name in frame.__dataclass_fields__:
        if hasattr(sample := getattr(frame, name), "__dataclass_fields__"):
            topic = "/joint_states" if name == "joints" else f"/{name}"
            yield topic, *(wire(standard[name](sample)) if name in standard else own(sample))
