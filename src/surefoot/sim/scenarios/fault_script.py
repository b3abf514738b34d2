"""What a scenario says of sensors that fail. All of it is truth: the guard has to find each fault for itself."""

from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, Field

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import Section
from surefoot.core.health.streams import FEET, TORQUE, WRISTS, described_streams
from surefoot.core.robot import Robot


class FaultKind(StrEnum):
    SILENT = "silent"
    FROZEN = "frozen"
    """The last reading, under fresh stamps."""
    ZEROS = "zeros"
    DROPOUTS = "dropouts"
    """Zeros in every fifth sample."""
    NAN = "nan"
    FLAGGED = "flagged"
    """The stated σ is that of a covariance of 9999."""
    SLOW = "slow"
    """Only every tenth sample."""
    BURSTY = "bursty"
    LATE = "late"
    """Stamps that are too old to use."""
    STUCK_AXIS = "stuck_axis"
    """One channel keeps its value."""
    CONTRADICTED = "contradicted"
    """Odometry turned by a right angle; a foot zeroed under the robot's weight; an IMU that reports in g."""


GROUPS = {
    "feet": FEET,
    "wrists": WRISTS,
    "touch": ("left_touch", "right_touch"),
    "low_state": ("imu", "joints", TORQUE),
}
"""Streams that one driver sends, and that fail together."""

_ONLY_FOR = {
    FaultKind.FLAGGED: ("odometry", "people", "pose"),
    FaultKind.STUCK_AXIS: ("imu", "joints", *FEET, *WRISTS, "odometry"),
    FaultKind.CONTRADICTED: ("imu", *FEET, "odometry"),
}


class Fault(Section):
    sensor: str
    """A field of `Frame`, `joint_torque`, or a driver's group: `feet`, `wrists`, `touch` or `low_state`."""
    kind: Annotated[FaultKind, BeforeValidator(lambda kind: kind.lower() if isinstance(kind, str) else kind)]
    """What the sensor sends. `silent` is nothing, and `late` is stamps over a second old. `frozen` is the last
    reading under fresh stamps, and `stuck_axis` is that for one channel. `dropouts` is zeros in every fifth sample,
    and `flagged` is a covariance of 9999. `slow` is every tenth sample. `contradicted` is odometry turned by a
    right angle, a foot zeroed under load, or an IMU in g.
    """
    start: float = Field(0.0, ge=0, le=1e6)
    """Seconds."""
    length: float | None = Field(None, gt=0, le=1e6)
    """Seconds. Without it, the fault lasts to the end of the run."""


def can_have(stream: str, kind: FaultKind) -> bool:
    if stream == TORQUE and kind is FaultKind.LATE:
        return False
    if stream == "lidar" and kind is FaultKind.NAN:
        return False  # That is a scan of open space.
    return stream in _ONLY_FOR.get(kind, (stream,))


def streams_of(fault: Fault, robot: Robot, file: str = "scenario", place: str = "faults") -> tuple[str, ...]:
    """Those of the robot's streams that the fault strikes."""
    described = described_streams(robot)
    groups = {name: [each for each in members if each in described] for name, members in GROUPS.items()}
    choices = {name: [name] for name in described} | {name: own for name, own in groups.items() if own}
    if fault.sensor not in choices:
        cause = f"{robot.name} has no sensor '{fault.sensor}'"
        raise InputError(cause, suggest(fault.sensor, choices), file, f"{place}.sensor")
    streams = tuple(stream for stream in choices[fault.sensor] if can_have(stream, fault.kind))
    if not streams:
        kinds = [
            kind.value for kind in FaultKind if any(can_have(each, kind) for each in choices[fault.sensor])
        ]
        cause = f"'{fault.sensor}' cannot be {fault.kind}"
        raise InputError(cause, f"Choose from: {', '.join(kinds)}.", file, f"{place}.kind")
    return streams
