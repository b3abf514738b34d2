"""What was heard of a stack, on the network or in a bag."""

import re
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.live.inputs.depth_inputs import CAMERA_INFO, IMAGE
from surefoot.live.inputs.lidar_inputs import CLOUD, SCAN
from surefoot.live.inputs.people_inputs import DETECTIONS, POSES
from surefoot.logs.formats.bag import Bag
from surefoot.logs.formats.detect import Opener
from surefoot.logs.formats.ros_types import full_name
from surefoot.logs.mapping.problems import Problems
from surefoot.logs.mapping.recognition import LOW_STATE
from surefoot.logs.mapping.transform_chain import STATIC_SUFFIX, TRANSFORMS

if TYPE_CHECKING:
    from surefoot.live.dds.participant import Participant

IMU = "sensor_msgs/msg/Imu"
JOINTS = "sensor_msgs/msg/JointState"
BOOL = "std_msgs/msg/Bool"
CLOCK = "rosgraph_msgs/msg/Clock"
TWISTS = ("geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped")
FIXES = (
    "geometry_msgs/msg/PoseWithCovarianceStamped",
    "nav_msgs/msg/Odometry",
    "geometry_msgs/msg/PoseStamped",
)
KEPT_BYTES = 2**22
"""Of each topic. Beyond that only each message's start is kept, which holds its stamp."""
START_BYTES = 24
POLL_S = 0.005

_ANY = ""
_WANTED = {
    **dict.fromkeys((LOW_STATE, IMU, JOINTS, SCAN, CAMERA_INFO, DETECTIONS, TRANSFORMS[0], *FIXES), _ANY),
    CLOCK: "^/clock$",
    BOOL: "e_?stop|emergency",
    IMAGE: "depth",
    POSES: "people|person|human|pedestrian",
    CLOUD: "^(?!.*(map|depth|registered|voxel|clearing))",
}
"""For each type, the names of the topics that are read. Pictures and maps are large, and most are of no use."""


@dataclass(slots=True)
class Heard:
    topic: str
    type: str
    messages: list[bytes] = field(default_factory=list)
    starts: list[tuple[int, bytes]] = field(default_factory=list)
    """When each message arrived, on ROS's clock, and its first bytes."""
    size: int = 0

    def add(self, arrived_ns: int, data: bytes) -> None:
        self.starts.append((arrived_ns, data[:START_BYTES]))
        if self.size < KEPT_BYTES:
            self.size += len(data)
            self.messages.append(data)


@dataclass(slots=True)
class Traffic:
    published: dict[str, Heard] = field(default_factory=dict)
    """Every topic that has a publisher, whether or not it was read."""
    subscribed: dict[str, str] | None = None
    """The type of each topic that has a subscriber. None for a bag, which does not say."""

    def of(self, *types: str) -> list[Heard]:
        """The topics of these types that gave a message, the busiest first."""
        found = [each for each in self.published.values() if each.type in types and each.messages]
        return sorted(found, key=lambda each: (-len(each.starts), each.topic))


def is_wanted(topic: str, ros_type: str) -> bool:
    return ros_type in _WANTED and re.search(_WANTED[ros_type], topic, re.IGNORECASE) is not None


def listen(participant: "Participant", seconds: float, ended: Callable[[], bool]) -> Traffic:
    """It only subscribes. Where a simulator publishes /clock, arrivals are timed by that."""
    from surefoot.live.dds.participant import Quality

    subscribed: dict[str, str] = {}
    traffic = Traffic(subscribed=subscribed)
    taps = {}
    clock_ns = None
    until_s = time.monotonic() + seconds
    while time.monotonic() < until_s and not ended():
        subscribed |= {each.topic: each.type for each in participant.subscribers(256) if each.topic}
        for each in participant.publishers(256):
            if each.topic and each.topic not in traffic.published:
                traffic.published[each.topic] = Heard(each.topic, each.type)
                if is_wanted(each.topic, each.type):
                    quality = Quality(each.quality.reliable and each.type in (CLOUD, IMAGE))
                    latched = each.topic.endswith(STATIC_SUFFIX) or each.type in (BOOL, CAMERA_INFO)
                    taps[each.topic] = participant.subscribe(
                        each.topic, each.type, each.quality if latched else quality
                    )
        taken = {topic: tap.take() for topic, tap in taps.items()}
        for _, data in taken.get("/clock", [])[-1:]:
            clock_ns = stamp_of(data)
        for topic, messages in taken.items():
            for _, data in messages:
                traffic.published[topic].add(clock_ns or time.time_ns(), data)
        time.sleep(POLL_S)
    return traffic


def read_bag(path: Path, seconds: float) -> Traffic:
    """Its first seconds, and every static transform."""
    opener = Opener(Problems())
    bag = opener.open(path)
    if not isinstance(bag, Bag) or any(each.encoding != "cdr" for each in bag.files[0].topics.values()):
        raise InputError("is not a bag of ROS 2", "Give the bag's folder, or its .mcap or .db3 file.", path)
    traffic = Traffic()
    for name, channel in bag.channels.items():
        heard = traffic.published["/" + name.lstrip("/")] = Heard(
            "/" + name.lstrip("/"), full_name(channel.type)
        )
        for arrived_ns, data in bag.payloads(name) if is_wanted(heard.topic, heard.type) else ():
            if (
                heard.starts
                and arrived_ns - heard.starts[0][0] > to_ns(seconds)
                and not name.endswith(STATIC_SUFFIX)
            ):
                break
            heard.add(arrived_ns, data)
    return traffic


def stamp_of(data: bytes) -> int:
    """Of a message that starts with a header or a time."""
    seconds, nanoseconds = struct.unpack_from("<iI", data.ljust(12, b"\0"), 4)
    return int(seconds * NS_PER_S + nanoseconds)
