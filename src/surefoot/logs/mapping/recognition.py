"""Finds wrenches, IMUs, poses and joints by the shape of their fields, in bags and in exports of bags."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from surefoot.core.files.description import load, locate
from surefoot.logs.formats.low_state import map_for_channel
from surefoot.logs.mapping.columns import VECTORS, kind_of
from surefoot.logs.mapping.map_file import PREFIXES, LogMap, Part, StreamMap
from surefoot.logs.mapping.source import JOINT_STATE, Channel, Source

LOW_STATE = "unitree_hg/msg/LowState"

_STANDARD = ("geometry_msgs/", "sensor_msgs/", "nav_msgs/", "foxglove.", "foxglove_msgs/")
_SHAPES = {
    "wrench": {"force": "force", "moment": "torque"},
    "inertial": {"acceleration": "linear_acceleration", "gyro": "angular_velocity"},
    "pose": {"position": "position", "quaternion": "orientation"},
    "twist": {"velocity": "linear"},
}
_NOT_MEASURED = r"cmd|command|des(ired)?\b|ref(erence)?\b|target|goal|setpoint|truth|\btf\b"
_JOINT_FORMS = ("{}[*]", "*/{}", "{}.*")
_JOINT_FIELDS = {"q": "position", "dq": "velocity", "tau": "effort"}


@dataclass(frozen=True, slots=True)
class Offer:
    """One way to read part of a channel."""

    stream: StreamMap
    doubt: str | None = None
    """Why it is not the only way."""

    @property
    def gives(self) -> set[str]:
        prefix = PREFIXES[self.stream.part] if self.stream.part else ""
        return {prefix + key for key in self.stream.columns}


def offers(source: Source) -> list[Offer]:
    found = [offer for channel in _whole_sensors(source) for offer in _offers(channel, source)]
    sure = [offer for offer in found if offer.doubt is None]
    claims = Counter(key for offer in sure for key in offer.gives)
    # A lone pose is the wrist's only if a lone wrench says that there is a wrist.
    lone = claims["force"] == 1
    return [
        replace(offer, doubt="another topic holds the same kind of signal")
        if offer.doubt is None and any(claims[key] > 1 for key in offer.gives)
        else replace(offer, doubt="nothing says whose pose it is")
        if offer.doubt is None and offer.gives == {"quaternion"} and not lone
        else offer
        for offer in found
    ]


def _whole_sensors(source: Source) -> list[Channel]:
    """The publishers of one `JointState` topic make up one body. Those of another topic are a sensor each."""
    channels = source.channels.values()
    parts = {name for channel in channels if channel.type == JOINT_STATE for name in channel.publishers}
    mixed = {channel.name for channel in channels if channel.type != JOINT_STATE and channel.publishers}
    return [channel for channel in channels if channel.name not in parts | mixed]


def has_native_names(channel: Channel) -> bool:
    return any(kind_of(field.lower()) for field in channel.fields)


def _offers(channel: Channel, source: Source) -> Iterator[Offer]:
    if has_native_names(channel) and not channel.type.startswith(_STANDARD):
        columns = {field.lower(): field for field in channel.fields if kind_of(field.lower())}
        yield Offer(_stream(channel, None, columns))
    elif channel.type == LOW_STATE and channel.fields:
        (stream,) = load(LogMap, locate(map_for_channel(source, channel), "maps")).streams
        # The robot also publishes a slow copy, on lf/lowstate.
        rivals = (source.count(c.name) for c in source.channels.values() if c.type == LOW_STATE)
        doubt = "a faster topic holds the same" if source.count(channel.name) < max(rivals) else None
        yield Offer(stream.model_copy(update={"topic": channel.name}), doubt)
    else:
        custom = (
            bool(channel.type) and channel.type.count("/") == 2 and not channel.type.startswith(_STANDARD)
        )
        for offer in (*_shaped(channel), *_joints(channel)):
            yield replace(offer, doubt=offer.doubt or "its type is not a standard one") if custom else offer


def _stream(channel: Channel, part: Part | None, columns: dict[str, Any]) -> StreamMap:
    return StreamMap.model_validate({"topic": channel.name, "part": part, "columns": columns})


def _shaped(channel: Channel) -> Iterator[Offer]:
    fields = set(channel.fields)
    for shape, members in _SHAPES.items():
        first = next(iter(members.values()))
        for found in filter(None, (re.fullmatch(rf"(|.*[./]){first}([./])x", f) for f in channel.fields)):
            stem, dot = found.groups()
            if "[" in stem or not all(f"{stem}{member}{dot}z" in fields for member in members.values()):
                continue
            label = f"{channel.name} {stem} {channel.frame if shape in ('wrench', 'inertial') else ''}"
            part, doubt = _part(shape, label)
            columns = {key: stem + member for key, member in members.items()}
            if shape == "inertial" and part == "base" and f"{stem}orientation{dot}w" in fields:
                columns["quaternion"] = f"{stem}orientation"
            if shape == "twist" and part == "base":
                yield Offer(_stream(channel, None, {"odometry_velocity": stem + first}), doubt)
            elif columns := {k: v for k, v in columns.items() if PREFIXES[part] + k in VECTORS}:
                is_child_frame = shape == "twist" and "Odometry" in channel.type
                doubt = "its velocity is not along the world's axes" if is_child_frame else doubt
                yield Offer(_stream(channel, part, columns), doubt)


def _part(shape: str, label: str) -> tuple[Part, str | None]:
    """From the words in a topic's name, with the doubt that they leave."""
    words = re.sub(r"[^a-z]+", " ", re.sub(r"(?<=[a-zLR])(?=[A-Z][a-z])", " ", label).lower())
    left, right = (
        bool(re.search(rf"{side}|\b{side[0]}(f|foot|leg|arm|hand)?\b", words)) for side in ("left", "right")
    )
    foot = re.search(r"foot|feet|ankle|\bsole|\b[lr]?leg\b", words)
    hand = re.search(r"wrist|hand|\b[lr]?arm\b|tool|tcp|flange|\bee\b|effector|gripper", words)
    doubt = "it seems to be asked for, not measured" if re.search(_NOT_MEASURED, words) else None
    if foot and left != right:
        return "left_foot" if left else "right_foot", doubt
    if hand and left != right:
        return "left_wrist" if left else "right_wrist", doubt
    if foot or left or right:
        return "right_foot" if right else "left_foot", "its name does not say which foot or wrist it is"
    if shape == "inertial":
        return "base", "it may not be on the base" if hand or re.search("head|camera|lidar", words) else doubt
    if shape == "twist":
        return "base", "only you know whether this velocity is independent of the feet"
    return "wrist", doubt or (None if shape == "wrench" or hand else "nothing says whose pose it is")


def _joints(channel: Channel) -> Iterator[Offer]:
    """A JointState, or PlotJuggler's export of one."""
    if channel.type:
        patterns = {"": "{}[*]"}
    else:
        found = (
            re.fullmatch(r"(.*joint_?states?/)(?:.+/position|position\..+)", field)
            for field in channel.fields
        )
        patterns = {
            match[1]: _JOINT_FORMS[1 if match[0].endswith("/position") else 2] for match in found if match
        }
    for stem, form in patterns.items():
        columns = {}
        for key, member in _JOINT_FIELDS.items():
            before, _, after = (stem + form.format(member)).partition("*")
            pattern = re.compile(rf"{re.escape(before)}.*[^\d].*{re.escape(after)}")
            if any(map(pattern.fullmatch, channel.fields)):
                columns[key] = f"{before}*{after}"
        if "q" in columns:
            asked = re.search(_NOT_MEASURED, f"{channel.name} {stem}".replace("_", " "))
            yield Offer(
                _stream(channel, None, columns), "it seems to be asked for, not measured" if asked else None
            )
