"""The map that Surefoot's own run logs imply."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from surefoot.logs.formats.bag import Bag
from surefoot.logs.formats.detect import Opener
from surefoot.logs.formats.mcap_file import McapFile
from surefoot.logs.mapping.map_file import StreamMap
from surefoot.logs.mapping.source import Source
from surefoot.logs.run.header import START, RunHeader
from surefoot.logs.run.standard import SITE


def run_header(source: Source, opener: Opener) -> RunHeader | None:
    """None for anyone else's log."""
    files = source.files if isinstance(source, Bag) else ()
    if len(files) == 1 and isinstance(files[0], McapFile) and (entries := files[0].metadata.get(START)):
        return _with_its_model(RunHeader.from_entries(entries, source.path), opener)
    return None


def _with_its_model(header: RunHeader, opener: Opener) -> RunHeader:
    """A run that has moved to another computer uses the copy of the model that it carries."""
    model = header.robot.model
    if model.file is None or header.model_text is None or model.file.is_file():
        return header
    folder = tempfile.TemporaryDirectory(prefix="surefoot-")
    opener.keepers.append(folder)
    copy = Path(folder.name) / "model.xml"
    copy.write_text(header.model_text, encoding="utf-8")
    robot = header.robot.model_copy(update={"model": model.model_copy(update={"file": copy})})
    return replace(header, robot=robot)


def run_streams(header: RunHeader, source: Source) -> tuple[StreamMap, ...]:
    """Only what the robot sensed: neither the estimates nor the simulator's truth."""
    feet = header.robot.sensors.feet
    sensor = {"position_m": feet.position_m, "quat": feet.quat} if feet else None
    inertial = {"acceleration": "linear_acceleration", "gyro": "angular_velocity"}
    streams: list[Mapping[str, object]] = [
        {"topic": "/joint_states"},
        {"topic": "/imu", "part": "base", "columns": inertial},
        {"topic": "/odometry", "part": "base"},
        {"topic": "/pose", "pose": {"parent": SITE}},
        *({"topic": f"/{part}", "part": part, "sensor": sensor} for part in ("left_foot", "right_foot")),
        *({"topic": f"/{part}", "part": part} for part in ("left_wrist", "right_wrist")),
    ]
    recorded = {name for name, channel in source.channels.items() if channel.fields}
    return tuple(StreamMap.model_validate(stream) for stream in streams if stream["topic"] in recorded)
