"""The message types that a node knows, and `surefoot_msgs` as a package that ROS 2 can build."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN
from surefoot.core.files.outputs import write_text
from surefoot.core.limits import Limits
from surefoot.core.version import VERSION
from surefoot.live.decoding.layout import CdrLayout, Flat, layout_of
from surefoot.logs.formats.packets import Topic, packed
from surefoot.logs.formats.ros_types import UndecodableError, folder_types, resolved
from surefoot.logs.formats.ros_wire import RosDecoder
from surefoot.logs.mapping.source import Channel
from surefoot.logs.run.codec import PACKAGE
from surefoot.logs.run.derived import codec_for
from surefoot.logs.run.topics import STREAMS

_USUAL = (
    *(
        f"sensor_msgs/msg/{name}"
        for name in ("Imu", "JointState", "Image", "CameraInfo", "LaserScan", "PointCloud2")
    ),
    *(f"geometry_msgs/msg/{name}" for name in ("TwistStamped", "WrenchStamped", "PoseArray")),
    *(f"geometry_msgs/msg/{name}" for name in ("PoseStamped", "PoseWithCovarianceStamped")),
    "nav_msgs/msg/Odometry",
    "tf2_msgs/msg/TFMessage",
    "std_msgs/msg/Bool",
    "vision_msgs/msg/Detection3DArray",
    "unitree_api/msg/Request",
    "unitree_api/msg/Response",
    "diagnostic_msgs/msg/DiagnosticArray",
    "unitree_hg/msg/LowState",
)

_MANIFEST = f"""<?xml version="1.0"?>
<package format="3">
  <name>{PACKAGE}</name>
  <version>{VERSION}</version>
  <description>The limits that Surefoot publishes, and the inputs that have no standard message.</description>
  <maintainer email="surefoot@example.invalid">Surefoot</maintainer>
  <license>MIT</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
"""
_BUILD = f"""cmake_minimum_required(VERSION 3.8)
project({PACKAGE})

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB messages RELATIVE "${{CMAKE_CURRENT_SOURCE_DIR}}" msg/*.msg)
rosidl_generate_interfaces(${{PROJECT_NAME}} ${{messages}})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
"""


class MalformedError(Exception):
    """Why one message is left out."""


def own_type(record: type) -> str:
    return f"{PACKAGE}/msg/{record.__name__}"


def _definitions(*more: type) -> dict[str, str]:
    records = [*more, *(stream.record for stream in STREAMS.values() if stream.field not in _STANDARD_ONLY)]
    return {name: text for record in records for name, text in codec_for(record).definitions.items()}


_STANDARD_ONLY = (
    "imu",
    "joints",
    "left_foot",
    "right_foot",
    "left_wrist",
    "right_wrist",
    "odometry",
    "pose",
    "operator",
)


def package_files() -> dict[str, str]:
    """By path within the package. The definitions are those of the run log, derived from the records."""
    messages = {f"msg/{name.partition('/')[2]}.msg": text for name, text in _definitions(Limits).items()}
    return {"package.xml": _MANIFEST, "CMakeLists.txt": _BUILD, **messages}


def write_package(folder: Path) -> Path:
    for name, text in package_files().items():
        write_text(folder / PACKAGE / name, text)
    return folder / PACKAGE


class Messages:
    """The standard types, Unitree's, `surefoot_msgs`, and those of a folder, which come first."""

    def __init__(self, folder: Path | None = None) -> None:
        self.store = store = get_typestore(Stores.LATEST)
        self._theirs = dict(folder_types(folder)) if folder else {}
        added = dict(folder_types(BUILTIN / "messages"))
        for name, text in _definitions().items():
            added |= get_types_from_msg(text, name.replace("/", "/msg/"))
        added |= self._theirs
        for name in added:
            store.fielddefs.pop(name, None)
        store.register(added)
        self._layouts: dict[str, CdrLayout | None] = {}
        # Each decoder is generated on first use, which is too slow for a tick.
        for name in (*_USUAL, *(name for name in added if name.startswith(PACKAGE))):
            self.known(name)

    def known(self, ros_type: str) -> str:
        """The name that its definition goes by."""
        name = resolved(ros_type, self.store.fielddefs, self._theirs)
        try:
            self.store.get_msgdef(name)
        except KeyError as error:
            remedy = "Give the map's 'messages' the folder of your .msg files."
            raise InputError(f"the type {error.args[0]} is not known", remedy) from None
        if name not in self._layouts and not name.startswith(PACKAGE):
            self._layouts[name] = layout_of(name, self.store.fielddefs)
        return name

    def decode(self, data: bytes, name: str) -> Any:
        if (layout := self._layouts.get(name)) is None:
            with suppress(Exception):  # The generated decoder raises whatever it trips on.
                return self.store.deserialize_cdr(data, name)
        elif layout.fits(data):
            return Flat(layout, data)
        raise MalformedError(f"it does not fit the definition of {name}")

    def channel(self, topic: str, data: bytes, name: str) -> Channel:
        """The fields of one message, named as in a bag."""
        try:
            decoder = RosDecoder(Topic(topic, name, "cdr"), self.store.fielddefs)
            fields, frame, child_frame = decoder.describe(packed([data], [0], [0]))
        except UndecodableError as error:
            raise MalformedError(str(error)) from None
        return Channel(topic, tuple(fields), name, frame=frame, child_frame=child_frame)
