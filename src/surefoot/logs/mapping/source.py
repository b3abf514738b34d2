"""What every format's reader offers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

Batch = dict[str, NDArray[Any]]
"""Equally long arrays by field. Whole numbers stay integers, and dates are datetime64, where a clock may
need them exact."""

JOINT_STATE = "sensor_msgs/msg/JointState"
RECEIVED = "@received"
"""In a bag, the field that holds when the recorder got the message, in nanoseconds."""
STAMP = "header.stamp"
"""In a ROS message, the field that holds the header's time, in nanoseconds."""

BATCH_VALUES = 2**19
"""About how many numbers a reader hands over at a time."""


@dataclass(frozen=True, slots=True)
class Channel:
    """A topic, a sheet, a group of arrays or a whole table."""

    name: str
    fields: tuple[str, ...]
    type: str = ""
    """The message type, in a bag."""
    units: Mapping[str, str] = field(default_factory=dict)
    """Those that the file itself declares."""
    unreadable: str | None = None
    """Why its messages cannot be decoded."""
    frame: str = ""
    """The frame that its first message names."""
    child_frame: str = ""
    """That message's `child_frame_id`."""
    publishers: tuple[str, ...] = ()
    """If several share this topic: the channel of each, the busiest first."""


class Source(Protocol):
    path: Path

    @property
    def channels(self) -> Mapping[str, Channel]: ...

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        """The fields, in the file's order. `clock` names the one among them that must keep every digit."""

    def count(self, channel: str) -> int: ...


def batch_rows(width: int) -> int:
    return max(256, min(2**16, BATCH_VALUES // max(width, 1)))
