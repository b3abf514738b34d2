"""Which topic gives what: the map's word, else the topics of a run log."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.kinds import Mode
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Sensor
from surefoot.live.inputs.position_inputs import PoseInput
from surefoot.logs.mapping.map_file import (
    DepthInput,
    HeldInput,
    Input,
    LogMap,
    PeopleInput,
    PoseFrames,
    SampleInput,
    ScanInput,
    StreamMap,
    WindingInput,
    load_map,
)

RAW_COMMAND, LOW_STATE_TOPIC = "/cmd_vel_raw", "/lowstate"
HEARTBEAT_S = 0.5
"""The emergency stop counts as pressed after this long without a message, unless the map gives a time."""
LONGEST_HEARTBEAT_S = 1.0
_SAMPLED: dict[str, type[SampleInput]] = {
    "people": PeopleInput,
    "lidar": ScanInput,
    "beacon": SampleInput,
    "depth": DepthInput,
    "surface": SampleInput,
    "windings": WindingInput,
    "left_touch": SampleInput,
    "right_touch": SampleInput,
}


@dataclass(frozen=True, slots=True)
class Wiring:
    plan: LogMap
    file: Path | None
    streams: tuple[StreamMap, ...]
    inputs: dict[str, Input]
    """By field of `Frame`, and `command`."""
    required: frozenset[str]
    """Of the emergency stop and the torque scale, those that hold the robot until they are heard."""
    velocity_topic: str
    to_walker: bool
    """The filtered command goes as requests to Unitree's walker, and not as a twist."""
    speed_limit_topic: str
    namespace: str
    tf_topic: str
    simulated: bool
    """Only a robot that the simulator serves may be heard."""

    @property
    def site_frame(self) -> str:
        """What ROS calls the site's frame."""
        pose = self.inputs.get("pose")
        return pose.frames.parent if isinstance(pose, PoseInput) else PoseFrames().parent


def sensor_of(robot: Robot, field: str) -> Sensor | None:
    if field == "lidar" and robot.sensors.lidar:
        return robot.sensors.lidar.timing
    if field == "pose":
        return robot.sensors.localisation
    sensor: Sensor | None = getattr(robot.sensors, field.rpartition("_")[2], None)
    return sensor


def wire(robot: Robot, mode: Mode, map: str | PathLike[str] | None, simulated: bool = False) -> Wiring:
    plan, file = load_map(map)
    live = plan.live

    def named(topic: str | None, place: str) -> str:
        if topic is None:
            raise InputError(
                "this stream names no topic", "Add 'topic': live cannot search a file.", file, place
            )
        if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", topic, re.ASCII) or len(topic) > 240:
            remedy = "Use letters, digits and underscores between slashes."
            raise InputError(f"{topic!r} is not a ROS 2 name", remedy, file, place)
        return "/" + topic.lstrip("/")

    streams = [
        each.model_copy(update={"topic": named(each.topic or _unitree_topic(each), f"streams[{index}]")})
        for index, each in enumerate(plan.streams)
    ]
    fixes = [each for each in streams if each.pose]
    streams = [each for each in streams if not each.pose] or _usual_streams(robot)
    usual: dict[str, Input] = {
        name: HeldInput(topic=f"/{name}") for name in ("emergency_stop", "torque_scale")
    }
    usual |= {"command": HeldInput(topic=RAW_COMMAND), "hints": Input(topic="/hints")}
    usual["intent"] = Input(topic="/intent")
    namespace = named(live.namespace, "live.namespace")
    usual |= {field: Input(topic=f"/{field}") for field in ("fixed_surface", "inspection")}
    usual |= {"remote": live.remote} if live.remote else {}
    for field, kind in _SAMPLED.items():
        if sensor_of(robot, field):
            usual[field] = (field == "windings" and _windings_in(streams)) or kind(topic=f"/{field}")
        elif getattr(live, field):
            remedy = "Add it under 'sensors' in the robot's description, or take it out here."
            raise InputError(f"{robot.name} has no such sensor", remedy, file, f"live.{field}")
    inputs = {}
    for field, otherwise in usual.items():
        given = getattr(live, field) or otherwise
        inputs[field] = given.model_copy(update={"topic": named(given.topic, f"live.{field}")})
    if isinstance(depth := inputs.get("depth"), DepthInput) and depth.info:
        inputs["depth"] = depth.model_copy(update={"info": named(depth.info, "live.depth.info")})
    required = {field for field in ("emergency_stop", "torque_scale") if getattr(live, field)}
    if mode is not Mode.SHADOW:
        required.add("emergency_stop")
        inputs["emergency_stop"] = _with_heartbeat(inputs["emergency_stop"], file)
    if fixes or robot.sensors.localisation:
        inputs["pose"] = _pose_input(robot, fixes, file)
    # In shadow the robot does not obey the guard, so the guard keeps off the robot's and Nav2's own topics.
    obeyed = mode is not Mode.SHADOW
    velocity = named(live.output.topic, "live.output") if obeyed else f"{namespace}/cmd_vel"
    speed_limit = named(live.speed_limit, "live.speed_limit") if obeyed else f"{namespace}/speed_limit"
    if velocity == inputs["command"].topic:
        remedy = "Send commands to another topic, so that the controller hears only the filtered one."
        raise InputError(f"{velocity} is both the command and the output", remedy, file, "live.command")
    return Wiring(
        plan=plan,
        file=file,
        streams=tuple(streams),
        inputs=inputs,
        required=frozenset(required),
        velocity_topic=velocity,
        to_walker=obeyed and live.output.walker is not None,
        speed_limit_topic=speed_limit,
        namespace=namespace,
        tf_topic=named(live.tf, "live.tf"),
        simulated=simulated,
    )


def _windings_in(streams: list[StreamMap]) -> WindingInput | None:
    """The temperatures that a stream of joints carries, as `LowState` does."""
    for stream in streams:
        if stream.topic and "winding" in stream.columns:
            fields = {"temperature_c": stream.columns["winding"]}
            return WindingInput(topic=stream.topic, time=stream.time, fields=fields, joints=stream.joints)
    return None


def _with_heartbeat(stop: Input, file: Path | None) -> Input:
    """DDS takes many seconds to notice a publisher that has crashed, so only a heartbeat shows that one lives."""
    assert isinstance(stop, HeldInput)
    timeout_s = stop.timeout_s or HEARTBEAT_S
    if timeout_s > LONGEST_HEARTBEAT_S:
        raise InputError(
            f"a dead emergency stop would go unnoticed for {timeout_s:g} s",
            f"Give at most {LONGEST_HEARTBEAT_S:g} s, and publish its state several times in that time.",
            file,
            "live.emergency_stop.timeout_s",
        )
    return stop.model_copy(update={"timeout_s": timeout_s})


def _pose_input(robot: Robot, fixes: list[StreamMap], file: Path | None) -> PoseInput:
    if robot.sensors.localisation is None:
        remedy = "Add 'localisation' under 'sensors' in the robot's description, or take the stream out."
        raise InputError(
            f"the map gives a pose, but {robot.name} has no localisation", remedy, file, "streams"
        )
    if len(fixes) > 1:
        raise InputError("two streams give the pose", "Keep one of them.", file, "streams")
    for fix in fixes:
        assert fix.topic and fix.pose
        is_tf = fix.topic.endswith("/tf")
        return PoseInput(topic=fix.topic, time=fix.time, frames=fix.pose, sensor=fix.sensor, is_tf=is_tf)
    return PoseInput(topic="/pose")


def _unitree_topic(stream: StreamMap) -> str | None:
    fields = (entry.fields[0] for entry in stream.columns.values())
    return (
        LOW_STATE_TOPIC if any(field.startswith(("motor_state", "imu_state")) for field in fields) else None
    )


def _usual_streams(robot: Robot) -> list[StreamMap]:
    sensors, sides = robot.sensors, ("left", "right")
    parts = [f"{side}_foot" for side in sides if sensors.feet]
    parts += [f"{side}_wrist" for side in sides if getattr(sensors.wrists, side, None)]
    listed: list[dict[str, str]] = [{"topic": "/imu", "part": "base"}, {"topic": "/joint_states"}]
    listed += [{"topic": f"/{part}", "part": part} for part in parts]
    listed += [{"topic": "/odometry", "part": "base"}] if sensors.odometry else []
    return [StreamMap.model_validate(each) for each in listed]
