"""The map that Surefoot's own run logs imply."""

from collections.abc import Mapping

from surefoot.logs.formats.bag import Bag
from surefoot.logs.formats.mcap_file import McapFile
from surefoot.logs.map_file import LogMap
from surefoot.logs.run.header import START, RunHeader
from surefoot.logs.source import Source


def run_header(source: Source) -> RunHeader | None:
    """None for anyone else's log."""
    files = source.files if isinstance(source, Bag) else ()
    if len(files) == 1 and isinstance(files[0], McapFile) and (entries := files[0].metadata(START)):
        return RunHeader.from_entries(entries, source.path)
    return None


def run_map(header: RunHeader, source: Source) -> LogMap:
    """Only what the robot sensed: neither the estimates nor the simulator's truth."""
    feet = header.robot.sensors.feet
    sensor = {"position_m": feet.position_m, "quat": feet.quat} if feet else None
    inertial = {"acceleration": "linear_acceleration", "gyro": "angular_velocity"}
    streams: list[Mapping[str, object]] = [
        {"topic": "/joint_states"},
        {"topic": "/imu", "part": "base", "columns": inertial},
        {"topic": "/odometry", "part": "base"},
        *({"topic": f"/{part}", "part": part, "sensor": sensor} for part in ("left_foot", "right_foot")),
        *({"topic": f"/{part}", "part": part} for part in ("left_wrist", "right_wrist")),
    ]
    recorded = {name for name, channel in source.channels.items() if channel.fields}
    return LogMap.model_validate({"streams": [stream for stream in streams if stream["topic"] in recorded]})
