"""Drafts the robot's own streams: its IMU and joints, and its position."""

import re
import struct
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files.description import Document, locate
from surefoot.live.decoding.layout import Flat
from surefoot.live.doctor.draft import Draft, at_rate, placed, rate_of
from surefoot.live.doctor.traffic import FIXES, IMU, JOINTS, Heard
from surefoot.live.inputs.placement import BASE_LINK
from surefoot.live.inputs.position_inputs import PoseInput, TransformReader
from surefoot.logs.formats.low_state import (
    MOTOR_ANGLES,
    TELLING_MOTORS,
    check_machine,
    check_motor_order,
    map_for_motors,
)
from surefoot.logs.mapping.map_file import PoseFrames
from surefoot.logs.mapping.recognition import LOW_STATE

BODY = "IMU and joints"
SITE_FRAMES = ("map", "camera_init")
"""ROS's own name for a site's frame, and FAST-LIO's."""
FASTEST_FIX_HZ = 20.0
_TICK_AT = 16
_ELSEWHERE = "camera|livox|lidar|head|secondary|realsense"


def draft_body(draft: Draft) -> None:
    states = [(heard, message) for heard, message in draft.firsts(LOW_STATE) if isinstance(message, Flat)]
    if states:
        _low_state(draft, *states[0])
        return
    imus = [heard for heard, _ in draft.firsts(IMU) if not re.search(_ELSEWHERE, heard.topic)]
    joints = draft.placement.joint_names
    reports = [heard for heard, message in draft.firsts(JOINTS) if set(message.name) & set(joints)]
    if not (imus and reports):
        draft.missing(
            BODY,
            "Neither Unitree's LowState was heard, nor an Imu and a JointState with the model's joints. "
            "For a robot on another computer, give --interface and --multicast, and check --domain.",
        )
        return
    heard = min(reports, key=lambda each: (each.topic != "/joint_states", len(each.topic)))
    draft.streams += [{"topic": imus[0].topic, "part": "base"}, {"topic": heard.topic}]
    draft.sensors["imu"] = draft.timing(BODY, imus[0])
    draft.sensors["encoders"] = draft.timing(BODY, heard)
    draft.found(
        BODY, f"{at_rate(imus[0], draft.sensors['imu'])}, and {at_rate(heard, draft.sensors['encoders'])}."
    )
    _fix_unreported(draft, [name for message in draft.decoded(heard) for name in message.name])


def _low_state(draft: Draft, heard: Heard, state: Flat) -> None:
    def read(field: str) -> Any:
        return state.layout.reader([field])(state)[0]

    fitted = [at for at in TELLING_MOTORS if read(f"motor_state[{at}].q") or read(f"motor_state[{at}].vol")]
    name = map_for_motors(fitted)
    (stream,) = Document(locate(name, "maps")).values["streams"]
    joints = draft.placement.joint_names
    try:
        if not set(stream["joints"]) & set(joints):
            raise InputError(f"the model has no joint of the map {name}", "Give this robot's own model.")
        check_motor_order(stream["joints"], joints)
        check_machine(read("mode_machine"), draft.robot.mode_machine, joints)
        if read("mode_pr"):
            raise InputError(*MOTOR_ANGLES)
    except InputError as error:
        draft.missing(
            BODY,
            f"{heard.topic} does not fit the model: {error.cause}. Give this robot's own model, in PR mode.",
        )
        return
    ticks_ms = [
        struct.unpack_from("<I", start.ljust(_TICK_AT + 4, b"\0"), _TICK_AT)[0] for _, start in heard.starts
    ]
    timing = rate_of([tick_ms * 1_000_000 for tick_ms in ticks_ms])
    draft.streams.append({"topic": heard.topic, **stream})
    draft.keys["mode_machine"] = read("mode_machine")
    draft.sensors |= {"imu": timing, "encoders": timing}
    draft.found(
        BODY, f"{at_rate(heard, timing)}, in the order of {name}, with mode_machine {read('mode_machine')}."
    )
    _fix_unreported(draft, stream["joints"])
    if read("motor_state[0].temperature[1]"):
        draft.sensors["windings"] = {"rate_hz": 10.0}
        draft.live["windings"] = {
            "topic": heard.topic,
            "fields": {"temperature_c": "motor_state[*].temperature[1]"},
        }
        draft.found("windings", f"The motors' temperatures are in {heard.topic}.")


def _fix_unreported(draft: Draft, reported: list[str]) -> None:
    if silent := [joint for joint in draft.placement.joint_names if joint not in reported]:
        draft.live["fixed_joints"] = silent
        draft.review(BODY, f"No topic gives {', '.join(silent)}, so the map holds them at zero.")


def draft_pose(draft: Draft) -> None:
    if not (_pose_from_tf(draft) or _pose_from_topic(draft)):
        draft.missing(
            "localisation",
            f"tf does not lead from map to {BASE_LINK} or {draft.robot.base}, and no topic gives a pose in map. "
            "Start the localisation: dead reckoning alone is soon too unsure of the zones.",
        )


def _pose_from_tf(draft: Draft) -> bool:
    tree = draft.placement.tree
    pairs = ((parent, child) for parent in SITE_FRAMES for child in (draft.robot.base, BASE_LINK))
    for parent, child in (pair for pair in pairs if pair[0] in tree.ancestors(pair[1])):
        reader = TransformReader(
            PoseInput(topic=draft.tf_topic, frames=PoseFrames(parent=parent, child=child))
        )
        fixes = [fix for static, message in draft.transforms() if (fix := reader.read(message, static))]
        if fixes:
            timing = rate_of([fix.t_ns for fix in fixes])
            planar = len(fixes) > 1 and len({fix.position_m[2] for fix in fixes}) == 1
            _add_pose(draft, draft.tf_topic, parent, child, timing | ({"planar": True} if planar else {}))
            return True
    return False


def _pose_from_topic(draft: Draft) -> bool:
    for heard, message in draft.firsts(*FIXES):
        parent = message.header.frame_id.lstrip("/")
        if parent in SITE_FRAMES and len(heard.starts) > 2 and not re.search("goal|initial", heard.topic):
            child = getattr(message, "child_frame_id", "").lstrip("/") or BASE_LINK
            _add_pose(draft, heard.topic, parent, child, draft.timing("localisation", heard))
            return True
    return False


def _add_pose(draft: Draft, topic: str, parent: str, child: str, described: dict[str, Any]) -> None:
    stream: dict[str, Any] = {"topic": topic, "part": "base", "pose": {"parent": parent, "child": child}}
    on_robot = draft.placement.tree.attachment(child)
    if on_robot is None:
        draft.review(
            "localisation", f"tf does not join {child} to the robot. Give its place as the stream's 'sensor'."
        )
    elif child != draft.robot.base:
        stream["sensor"] = placed(draft.placement.base_from(on_robot))
    if "rate_hz" in described:
        described["rate_hz"] = min(described["rate_hz"], FASTEST_FIX_HZ)
    draft.streams.append(stream)
    draft.sensors["localisation"] = described
    draft.found("localisation", f"{child} in {parent}, from {topic}.")
    if parent != SITE_FRAMES[0]:
        draft.review(
            "localisation", f"{parent} is where the robot was switched on. That must be the site's origin."
        )
