"""Samples, estimates and truth as the standard ROS 2 messages that viewers know.

Each encoder is built once for its topic, so that a message is only its stamp and numbers joined to
constant bytes. One that cannot hold a sample exactly raises `Irregular`.
"""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.frame import DepthSample, ImuSample, JointSample, OdometrySample, PoseSample, WrenchSample
from surefoot.core.units import NS_PER_S
from surefoot.logs.run.codec import LITTLE_ENDIAN_CDR, sequence, text

WORLD = "world"
SITE = "site"

_FLOAT64 = np.dtype(np.float64)
_STRING = text(str)
_STAMP = struct.Struct("<4siI")
_stamp = _STAMP.pack
_count = struct.Struct("<I").pack

Encode = Callable[[Any], bytes]


class Irregular(Exception):
    """A sample has a shape or a stamp that its standard message has no place for."""


@dataclass(frozen=True, slots=True)
class Standard:
    type: str
    holds: tuple[str, ...]
    """The sample's fields that it keeps exactly, besides the stamp, in the record's order."""
    encoder: Callable[[str, Sequence[str]], Encode]
    """Given the name of the sensor's frame and those of the joints."""
    decode: Callable[[bytes], tuple[Any, ...]]
    """Gives the fields in `holds`. The layouts are fixed, and a replay reads millions of them."""


def stamp_of(data: bytes) -> int:
    _, seconds, nanoseconds = _STAMP.unpack_from(data)
    return int(seconds * NS_PER_S + nanoseconds)


def _start(t_ns: int) -> bytes:
    try:
        return _stamp(LITTLE_ENDIAN_CDR, t_ns // NS_PER_S, t_ns % NS_PER_S)
    except struct.error:
        raise Irregular from None


def _doubles(values: Any, size: int) -> bytes:
    if type(values) is not np.ndarray or values.dtype is not _FLOAT64:
        values = np.asarray(values, np.float64)
    if values.shape != (size,):
        raise Irregular
    raw: bytes = values.tobytes()
    return raw


def _frames(*names: str, align: int = 8, after: int = 8) -> bytes:
    """Frame names that start `after` bytes into a message, padded for what follows."""
    out = bytearray(after)
    for name in names:
        _STRING.write(out, name)
    return bytes(out[after:] + bytes(-len(out) % align))


def _imu(frame: str, _: Sequence[str]) -> Encode:
    # By the message's convention, a covariance that starts with −1 says that there is no orientation.
    head, unstated = _frames(frame) + struct.pack("<5d64x", 0, 0, 0, 1, -1), bytes(72)

    def encode(sample: ImuSample) -> bytes:
        gyro, accel = _doubles(sample.gyro_radps, 3), _doubles(sample.accel_mps2, 3)
        return b"".join((_start(sample.t_ns), head, gyro, unstated, accel, unstated))

    return encode


def _joints(_: str, names: Sequence[str]) -> Encode:
    size = len(names)
    out = bytearray(8) + _frames("", align=4)
    sequence(_STRING, tuple).write(out, names)
    out += bytes(-len(out) % 4) + _count(size)
    head, between = bytes(out[8:] + bytes(-len(out) % 8)), _count(size) + bytes(4)

    def encode(sample: JointSample) -> bytes:
        if not size:
            raise Irregular
        effort = _count(0) if sample.tau is None else between + _doubles(sample.tau, size)
        q, dq = _doubles(sample.q, size), _doubles(sample.dq, size)
        return b"".join((_start(sample.t_ns), head, q, between, dq, effort))

    return encode


def _wrench(frame: str, _: Sequence[str]) -> Encode:
    head = _frames(frame)
    return lambda sample: _start(sample.t_ns) + head + _doubles(sample.wrench, 6)


def _twist(frame: str, _: Sequence[str]) -> Encode:
    head, diagonal = _frames(frame), struct.Struct("<24xd48xd48xd168x").pack

    def encode(sample: OdometrySample) -> bytes:
        variance = sample.sigma_mps * sample.sigma_mps
        return _start(sample.t_ns) + head + _doubles(sample.velocity_mps, 3) + diagonal(*[variance] * 3)

    return encode


def _pose(_: str, __: Sequence[str]) -> Encode:
    head = _frames(SITE)

    def encode(sample: PoseSample) -> bytes:
        quat = _doubles(sample.site_from_base, 4)
        scalar_last = quat[8:] + quat[:8]
        return _start(sample.t_ns) + head + _doubles(sample.position_m, 3) + scalar_last

    return encode


def _image(frame: str, _: Sequence[str]) -> Encode:
    head, layout = _frames(frame, align=4), struct.Struct("<III6s?xII").pack

    def encode(sample: DepthSample) -> bytes:
        depth = np.asarray(sample.depth_m, np.float32)
        if depth.ndim != 2:
            raise Irregular
        rows, columns = depth.shape
        shape = layout(rows, columns, 6, b"32FC1", False, 4 * columns, depth.nbytes)
        return b"".join((_start(sample.t_ns), head, shape, depth.tobytes()))

    return encode


def _tail(data: bytes, size: int, before: int = 0) -> Any:
    """`size` numbers that end `before` bytes from the message's end."""
    return np.frombuffer(data, np.float64, size, len(data) - before - 8 * size).copy()


def _after_header(data: bytes) -> int:
    (length,) = struct.unpack_from("<I", data, _STAMP.size)
    return int(_STAMP.size + 4 + length + -length % 4)


def _joints_from(data: bytes) -> tuple[Any, ...]:
    (size,) = struct.unpack_from("<I", data, _after_header(data))
    span = 8 * size + 8
    # An empty `effort` is four bytes, which leaves the end off the eight-byte grid.
    if (len(data) - len(LITTLE_ENDIAN_CDR)) % 8:
        return _tail(data, size, 4 + span), _tail(data, size, 4), None
    return _tail(data, size, 2 * span), _tail(data, size, span), _tail(data, size)


def _image_from(data: bytes) -> tuple[Any, ...]:
    rows, columns = struct.unpack_from("<II", data, _after_header(data))
    return (np.frombuffer(data[len(data) - 4 * rows * columns :], np.float32).reshape(rows, columns).copy(),)


STANDARDS: dict[type, Standard] = {
    ImuSample: Standard(
        "sensor_msgs/msg/Imu",
        ("accel_mps2", "gyro_radps"),
        _imu,
        lambda data: (_tail(data, 3, 72), _tail(data, 3, 168)),
    ),
    JointSample: Standard("sensor_msgs/msg/JointState", ("q", "dq", "tau"), _joints, _joints_from),
    WrenchSample: Standard(
        "geometry_msgs/msg/WrenchStamped", ("wrench",), _wrench, lambda data: (_tail(data, 6),)
    ),
    OdometrySample: Standard(
        "geometry_msgs/msg/TwistWithCovarianceStamped",
        ("velocity_mps",),
        _twist,
        lambda data: (_tail(data, 3, 312),),
    ),
    PoseSample: Standard(
        "geometry_msgs/msg/PoseStamped",
        ("position_m", "site_from_base"),
        _pose,
        lambda data: (_tail(data, 3, 32), np.roll(_tail(data, 4), 1)),
    ),
    DepthSample: Standard("sensor_msgs/msg/Image", ("depth_m",), _image, _image_from),
}


class BaseMessages:
    """The floating base as nav_msgs/Odometry and tf2_msgs/TFMessage."""

    _ODOMETRY = struct.Struct("<7d" + "d48xd224x" + "6d" + "d48xd48xd168x")

    def __init__(self, base: str) -> None:
        self._odometry_frames = _frames(WORLD, base)
        self._transform_frames = _frames(WORLD, base, after=12)

    def odometry(
        self,
        t_ns: int,
        pose: Sequence[float],
        twist: Sequence[float],
        sigma_position_m: float = 0.0,
        sigma_velocity_mps: float = 0.0,
    ) -> bytes:
        """`pose` is x, y, z and the quaternion, scalar last. `twist` is in the base frame."""
        drift, noise = sigma_position_m * sigma_position_m, sigma_velocity_mps * sigma_velocity_mps
        numbers = self._ODOMETRY.pack(*pose, drift, drift, *twist, noise, noise, noise)
        return _start(t_ns) + self._odometry_frames + numbers

    def transform(self, t_ns: int, pose: Sequence[float]) -> bytes:
        stamp = _start(t_ns)[len(LITTLE_ENDIAN_CDR) :]
        return LITTLE_ENDIAN_CDR + _count(1) + stamp + self._transform_frames + struct.pack("<7d", *pose)


def pose_and_twist(
    position_m: ArrayLike, world_from_base: ArrayLike, velocity_mps: ArrayLike, angular_radps: ArrayLike
) -> tuple[list[float], list[float]]:
    """In ROS's form, from a rotation matrix, a velocity in the world and an angular one in the base frame."""
    rotation = np.reshape(world_from_base, (3, 3))
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    # Each row is the quaternion times four of one of its parts. The largest is the best conditioned.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    diagonal = [rows[0][0], rows[1][1], rows[2][2], rows[3][3]]
    largest = max(diagonal)
    scale = 0.5 / largest**0.5 if largest > 0 else float("nan")
    pose = np.asarray(position_m).tolist() + [part * scale for part in rows[diagonal.index(largest)]]
    return pose, np.dot(velocity_mps, rotation).tolist() + np.asarray(angular_radps).tolist()
