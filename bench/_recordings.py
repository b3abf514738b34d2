"""Recordings with planted truth, written by other people's libraries, for the readers' tests and timings."""

import json
from pathlib import Path

import numpy as np
from mcap.writer import CompressionType, Writer
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

GRAVITY = 9.81
START_NS = 1_700_000_000_000_000_000
WRENCH = ("fx", "fy", "fz", "tx", "ty", "tz")
QUATERNION = ("qw", "qx", "qy", "qz")
WRENCH_TYPE, IMU_TYPE = "geometry_msgs/msg/WrenchStamped", "sensor_msgs/msg/Imu"

LOW_STATE = "unitree_hg/msg/LowState"
UNITREE = {
    "unitree_hg/msg/IMUState": "float32[4] quaternion;float32[3] gyroscope;float32[3] accelerometer;"
    "float32[3] rpy;int16 temperature",
    "unitree_hg/msg/MotorState": "uint8 mode;float32 q;float32 dq;float32 ddq;float32 tau_est;"
    "int16[2] temperature;float32 vol;uint32[2] sensor;uint32 motorstate;uint32[4] reserve",
    LOW_STATE: "uint32[2] version;uint8 mode_pr;uint8 mode_machine;uint32 tick;IMUState imu_state;"
    "MotorState[35] motor_state;uint8[40] wireless_remote;uint32[4] reserve;uint32 crc",
}


def wrist(seconds=24.0, rate_hz=50.0, mass_kg=2.0, com_m=(0.01, -0.02, 0.08), seed=0):
    """A load held in one pose after another, two seconds each."""
    random = np.random.default_rng(seed)
    t = np.arange(round(seconds * rate_hz)) / rate_hz
    turns = Rotation.random(int(seconds / 2) + 1, random_state=seed)[(t // 2).astype(int)]
    force = turns.inv().apply((0, 0, -mass_kg * GRAVITY))
    wrench = np.hstack([force, np.cross(com_m, force)]) + np.array([1.0, -2.0, 3.0, 0.1, 0.0, -0.1])
    wrench += random.normal(size=wrench.shape) * (0.05, 0.05, 0.05, 0.002, 0.002, 0.002)
    values = np.hstack([wrench, turns.as_quat(scalar_first=True)])
    return {"t": t, **dict(zip(WRENCH + QUATERNION, values.T, strict=True))}


def walk(seconds=12.0, rate_hz=200.0, mass_kg=60.0, start_s=0.0, seed=0):
    """Two feet that share the weight, a stride a second, on ground of 30 kN/m."""
    random = np.random.default_rng(seed)
    t = start_s + np.arange(round(seconds * rate_hz)) / rate_hz
    columns = {"t": t}
    for side, shift in (("left", 0.0), ("right", 0.5)):
        wave = np.sin(2 * np.pi * (t + shift))
        load = np.clip(0.5 + 2 * wave, 0, 1) * mass_kg * GRAVITY
        for name, value, noise in (("fx", 0.1 * load * wave, 1), ("fy", 0, 1), ("fz", load, 1)):
            columns[f"{side}_{name}"] = value + random.normal(0, noise, len(t))
        for name, value in (("tx", 0.0), ("ty", 0.02 * load), ("tz", 0.0)):
            columns[f"{side}_{name}"] = value + random.normal(0, 0.05, len(t))
        lift = 0.08 * np.clip(-wave - 0.25, 0, 1)
        columns[f"{side}_z"] = lift - load / 30e3 + random.normal(0, 1e-4, len(t))
    return columns


def write_table(path, columns, digits=17):
    values = np.column_stack(list(columns.values()))
    np.savetxt(path, values, f"%.{digits}g", ",", header=",".join(columns), comments="")
    return Path(path)


def types(ros1=False, **custom):
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
    for name, text in (UNITREE | custom).items():
        store.register(get_types_from_msg(text.replace(";", "\n"), name))
    return store


def message(store, kind, **given):
    """Whatever is not given is zero. A dict fills a nested type, and a number of nanoseconds a time."""

    def filled(node, detail, value):
        if node == Nodetype.BASE:
            return value if value is not None else "" if detail[0] == "string" else 0
        if node == Nodetype.NAME and detail.endswith("/Time"):
            return store.types[detail](*divmod(int(value or 0), 10**9))
        if node == Nodetype.NAME:
            return message(store, detail, **(value or {}))
        (inner, element), size = detail
        items = [*([] if value is None else value)]
        items += [None] * (size - len(items) if node == Nodetype.ARRAY else 0)
        items = [filled(inner, element, item) for item in items]
        return np.array(items, element[0]) if inner == Nodetype.BASE and element[0] != "string" else items

    return store.types[kind](
        **{name: filled(*node, given.get(name)) for name, node in store.fielddefs[kind][1]}
    )


def xyz(values):
    return dict(zip("xyzw", map(float, values), strict=False))


def wrench_messages(columns, topic, prefix="", stamp_ns=START_NS, received_ns=START_NS):
    """Rows of topic, type, time of recording and fields."""
    for t, *values in zip(columns["t"], *(columns[prefix + name] for name in WRENCH), strict=True):
        header = {"stamp": stamp_ns and stamp_ns + round(t * 1e9), "frame_id": "sensor"}
        fields = {"header": header, "wrench": {"force": xyz(values[:3]), "torque": xyz(values[3:])}}
        yield topic, WRENCH_TYPE, received_ns + round(t * 1e9), fields


def low_state_messages(t_ns, q, dq, tau, accel, gyro, quaternion):
    for row, stamp in enumerate(t_ns):
        motors = [{"q": a, "dq": b, "tau_est": c} for a, b, c in zip(q[row], dq[row], tau[row], strict=True)]
        imu = {"accelerometer": accel[row], "gyroscope": gyro[row], "quaternion": quaternion[row]}
        fields = {"tick": 81_000 + int(stamp) // 10**6, "imu_state": imu, "motor_state": motors}
        # The recorder hears each message up to 3 ms late.
        yield "/lowstate", LOW_STATE, START_NS + int(stamp) + row % 4 * 10**6, fields


def write_bag(path, rows, store=None, storage="mcap", compression=None):
    """A ROS 1 bag if the path ends in .bag, else a ROS 2 bag's folder. `compression` is a rosbags name."""
    is_ros1 = Path(path).suffix == ".bag"
    store = store or types(is_ros1)
    if is_ros1:
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 2**14
        if compression:
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
        if compression:
            writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    serialise, connections = store.serialize_ros1 if is_ros1 else store.serialize_cdr, {}
    with writer:
        for topic, kind, received_ns, fields in sorted(rows, key=lambda row: row[2]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic], received_ns, serialise(message(store, kind, **fields), kind))
    return Path(path)


def write_mcap(path, rows, store=None, encoding="cdr", compression="ZSTD", chunk_size=2**14, **options):
    """One file with no profile. A row's fields may be the finished bytes."""
    store, channels = store or types(), {}
    with open(path, "wb") as file:
        writer = Writer(file, chunk_size=chunk_size, compression=CompressionType[compression], **options)
        writer.start(profile="")
        for topic, kind, received_ns, fields in rows:
            if topic not in channels:
                text = b"{}" if encoding == "json" else store.generate_msgdef(kind, ros_version=2)[0].encode()
                schema = writer.register_schema(kind, "jsonschema" if encoding == "json" else "ros2msg", text)
                channels[topic] = writer.register_channel(topic, encoding, schema)
            if not isinstance(fields, bytes):
                as_json = encoding == "json"
                fields = (
                    json.dumps(fields).encode()
                    if as_json
                    else bytes(store.serialize_cdr(message(store, kind, **fields), kind))
                )
            writer.add_message(channels[topic], received_ns, fields, received_ns)
        writer.finish()
    return Path(path)
