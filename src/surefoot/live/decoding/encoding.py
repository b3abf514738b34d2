"""Messages of any known type from plain values, as `ros2 topic pub` takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype

from surefoot.core.units import NS_PER_S
from surefoot.logs.mapping.transform_chain import RigidPose

Values = Mapping[str, Any]

_NUMPY = {"byte": "uint8", "char": "uint8"}


def encoded(store: Any, ros_type: str, values: Values) -> bytes:
    """CDR bytes. A nested message is a mapping too, and a field that is left out is zero or empty."""
    return bytes(store.serialize_cdr(_message(store, ros_type, values), ros_type))


def header(t_ns: int, frame: str = "") -> Values:
    return {"stamp": stamp(t_ns), "frame_id": frame}


def stamp(t_ns: int) -> Values:
    return {"sec": t_ns // NS_PER_S, "nanosec": t_ns % NS_PER_S}


def stamp_ns(message_header: Any) -> int:
    return int(message_header.stamp.sec * NS_PER_S + message_header.stamp.nanosec)


def xyz(x: float, y: float, z: float = 0.0) -> Values:
    return {"x": x, "y": y, "z": z}


def quaternion(pose: RigidPose) -> Values:
    return dict(zip("wxyz", pose[3:], strict=True))


def _message(store: Any, ros_type: str, values: Values) -> Any:
    members = dict(store.fielddefs[ros_type][1])
    assert values.keys() <= members.keys(), f"{ros_type} has no {values.keys() - members.keys()}"
    made = (_field(store, node, detail, values.get(name)) for name, (node, detail) in members.items())
    return store.types[ros_type](*made)


def _field(store: Any, node: Any, detail: Any, value: Any) -> Any:
    if node == Nodetype.NAME:
        return _message(store, detail, value or {})
    if node == Nodetype.BASE:
        empty = "" if detail[0] == "string" else 0
        return empty if value is None else value
    (inner, element), size = detail
    if value is None:
        value = [None if inner == Nodetype.NAME else 0] * (size if node == Nodetype.ARRAY else 0)
    if inner == Nodetype.BASE and element[0] != "string":
        return np.asarray(value, _NUMPY.get(element[0], element[0]))
    return [_field(store, inner, element, each) for each in value]
