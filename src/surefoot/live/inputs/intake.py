"""Turns the messages of every topic into frames. It does not touch DDS, and is told the time."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import FixedSurfaceSample, Frame, InspectionSample, OperatorSample
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import to_ns
from surefoot.live.decoding.messages import Messages
from surefoot.live.decoding.picking import Picker
from surefoot.live.inputs.body_inputs import OdometryAssembly, assemblies
from surefoot.live.inputs.clocks import Stamper, Timeline
from surefoot.live.inputs.depth_inputs import CAMERA_INFO, info_topic
from surefoot.live.inputs.held_inputs import STILL, Permit, Wanted
from surefoot.live.inputs.inlet import Consume, Inlet, TopicUse
from surefoot.live.inputs.placement import Placement
from surefoot.live.inputs.position_inputs import TRANSFORMS_HZ, PoseInput, TransformReader
from surefoot.live.inputs.record_inputs import RecordReaders, numbers
from surefoot.live.inputs.tally import Tally
from surefoot.live.inputs.unitree_inputs import low_state_check, remote_reader
from surefoot.live.wiring import Wiring, sensor_of
from surefoot.logs.mapping.binding import stream_recipes
from surefoot.logs.mapping.map_file import DepthInput, HeldInput, Input, SampleInput, Time, WindingInput
from surefoot.logs.mapping.recognition import LOW_STATE
from surefoot.logs.mapping.source import Batch, Channel
from surefoot.logs.mapping.stream import Recipe
from surefoot.logs.mapping.transform_chain import STATIC_SUFFIX
from surefoot.logs.run.topics import STREAMS

MOST_WAITING = 64
EVENTS = ("operator", "inspection", "fixed_surface")
"""The fields of `Frame` in which a newer sample does not replace an older one. Each gets a tick of its own."""
MOST_EVENTS = 1024


@dataclass
class _OneTopic:
    """What a map is bound to in place of a file."""

    path: Path
    channels: Mapping[str, Channel]

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        return iter(())

    def count(self, channel: str) -> int:
        return 1


class Intake:
    def __init__(self, robot: Robot, policy: Policy, joints: Sequence[str], wiring: Wiring) -> None:
        plan, live = wiring.plan, wiring.plan.live
        self._robot, self._joints, self._wiring = robot, joints, wiring
        self._slack_s, self._rate_hz = policy.guard.stale_after_s, robot.sensors.imu.rate_hz
        self.timeline = Timeline()
        self.messages = Messages(
            wiring.file.parent / plan.messages if wiring.file and plan.messages else None
        )
        self.inlets: dict[str, Inlet] = {}
        mapped = any(not stream.pose for stream in plan.streams)
        self.bodies = assemblies(robot, joints, live.fixed_joints, mapped, self._slack_s)
        self.sensors: dict[str, Sensor] = {field: each.sensor for field, each in self.bodies.items()}
        self.sensors |= {field: sensor for field in wiring.inputs if (sensor := sensor_of(robot, field))}
        self.latest_ns: dict[str, int] = {}
        """The stamp of each sensor's latest sample."""
        self.overruns = 0
        """Samples that were lost because ticks could not keep up with them."""
        self.command = Wanted(live.command.timeout_s if live.command else None)
        self.permits = {
            field: Permit(field in wiring.required, given.timeout_s)
            for field, given in wiring.inputs.items()
            if isinstance(given, HeldInput) and field != "command"
        }
        self._queues: dict[str, deque[Any]] = {field: deque(maxlen=MOST_WAITING) for field in self.sensors}
        self._said: dict[str, Any] = {}
        self._events: dict[str, deque[Any]] = {field: deque(maxlen=MOST_EVENTS) for field in EVENTS}
        self.placement = Placement(robot, [live.people.frame_id] if live.people else [])
        self._readers = RecordReaders(robot, joints, self.placement)
        if robot.sensors.lidar or robot.sensors.people or robot.sensors.depth:
            self._listen_to_frames()
        for index, stream in enumerate(wiring.streams):
            self._listen(stream.topic or "", TopicUse(partial(self._bind_stream, index)))
        for field, given in wiring.inputs.items():
            self._listen_for(field, given)

    @property
    def ready(self) -> bool:
        """An IMU sample waits for its tick."""
        return bool(self._queues["imu"])

    def forget(self, topic: str, publisher: int) -> None:
        self.inlets[topic].forget(publisher)
        for permit in self.permits.values():
            permit.forget(publisher)

    def offer(self, sample: OperatorSample | InspectionSample | FixedSurfaceSample) -> None:
        (field,) = (each for each in EVENTS if isinstance(sample, STREAMS[each].record))
        self._events[field].append(sample)

    def frame(self, t_ns: int) -> Frame:
        """The oldest IMU sample, so that none is lost after a pause, and the newest of the rest that go with it."""
        leader, samples, self._said = self._queues["imu"], self._said, {}
        if leader:
            samples["imu"] = leader.popleft()
        until_ns = (samples["imu"].t_ns + leader[0].t_ns) / 2 if leader else math.inf
        for field, queue in self._queues.items():
            while queue and queue is not leader and queue[0].t_ns <= until_ns:
                samples[field] = queue.popleft()
        for field, queue in self._events.items():
            if queue:
                samples[field] = queue.popleft()
        return Frame(
            t_ns=t_ns,
            emergency_stop=self.permits["emergency_stop"].take(t_ns) < 1.0,
            torque_scale=self.permits["torque_scale"].take(t_ns),
            **samples,
        )

    def _listen(self, topic: str, reading: TopicUse, rationed: bool = True) -> Inlet:
        inlet = self.inlets.setdefault(topic, Inlet(topic, self.messages, self._rate_hz))
        inlet.readings.append(reading)
        inlet.rationed |= rationed
        return inlet

    def _listen_for(self, field: str, given: Input) -> None:
        now = self.timeline
        if isinstance(given, PoseInput) and given.is_tf:
            self._listen_to_transforms(given)
            return
        if permit := self.permits.get(field):
            reading = TopicUse(
                partial(self._bind_permit, field), lambda who: permit.hear(who, 0.0, now.now_ns)
            )
        elif field == "command":
            reading = TopicUse(self._bind_command, lambda _: self.command.topic.hear(STILL, now.now_ns))
        elif field == "remote":
            reading = TopicUse(self._bind_remote)
        else:
            reading = TopicUse(partial(self._bind_record, field))
        # No press of the emergency stop may be skipped, however many messages surround it.
        inlet = self._listen(given.topic, reading, rationed=field not in ("emergency_stop", *EVENTS))
        inlet.feed(field, self.sensors[field].rate_hz if field in self.sensors else self._rate_hz)
        # A command or a reading that a publisher has kept from before this node started must not count.
        inlet.held |= field not in self.sensors and field not in ("command", "remote", "fixed_surface")
        if isinstance(given, DepthInput):
            self._listen(given.info or info_topic(given.topic), TopicUse(self._bind_camera_info))

    def _listen_to_frames(self) -> None:
        def consume(static: bool, message: Any, publisher: int) -> None:
            self.placement.tree.hear(message, static)

        topic = self._wiring.tf_topic
        moving = self._listen(topic, TopicUse(lambda *_: partial(consume, False)), rationed=False)
        moving.feed("tf", TRANSFORMS_HZ)
        fixed = TopicUse(lambda *_: partial(consume, True))
        self._listen(topic + STATIC_SUFFIX, fixed, rationed=False).held = True

    def _listen_to_transforms(self, given: PoseInput) -> None:
        transforms = TransformReader(given)
        spacing_ns = to_ns(0.5 / self.sensors["pose"].rate_hz)
        offset_ns = to_ns(given.time.offset_s) if given.time else 0

        def consume(static: bool, message: Any, publisher: int) -> None:
            if sample := transforms.read(message, static):
                t_ns = min(sample.t_ns + offset_ns + self.timeline.shift_ns, self.timeline.now_ns)
                if abs(t_ns - self.latest_ns.get("pose", -spacing_ns)) >= spacing_ns:
                    self._put("pose", replace(sample, t_ns=t_ns))

        moving = self._listen(given.topic, TopicUse(lambda *_: partial(consume, False)), rationed=False)
        moving.feed("pose", TRANSFORMS_HZ)
        fixed = TopicUse(lambda *_: partial(consume, True))
        self._listen(given.topic + STATIC_SUFFIX, fixed, rationed=False).held = True

    def _put(self, field: str, sample: Any) -> None:
        queue = self._queues[field]
        if queue and queue[-1].t_ns == sample.t_ns:
            queue.pop()
        self.overruns += len(queue) == MOST_WAITING
        queue.append(sample)
        self.latest_ns[field] = sample.t_ns

    def _stamper(self, clock: Time | None, channel: Channel, message: Any, tally: Tally) -> Stamper:
        return Stamper(clock, channel, message, self.timeline, tally, to_ns(self._slack_s))

    def _bind_stream(self, index: int, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        stream, file = self._wiring.streams[index], self._wiring.file
        source = _OneTopic(Path(channel.name), {channel.name: channel})
        offered, frames = stream_recipes(index, stream, source, channel, file)
        recipes = [
            recipe
            for recipe in offered
            if any(name in body for body in self.bodies.values() for name in recipe.columns)
        ]
        if any(recipe.in_world for recipe in recipes):
            remedy = "Publish it in the sensor's own frame."
            raise InputError(
                "live does not turn a vector out of the world frame", remedy, file, f"streams[{index}]"
            )
        if not recipes:
            inlet.tally.problem = f"It holds nothing for a sensor or a joint that {self._robot.name} has."
            return lambda message, publisher: None
        check = self._robot_check(recipes, channel, message)
        pick = Picker(recipes, message)
        if frames and isinstance(odometry := self.bodies.get("odometry"), OdometryAssembly):
            odometry.expect(pick.columns, frames)
            inlet.tally.problem = frames.doubt
        stamp = self._stamper(stream.time or self._wiring.plan.time, channel, message, inlet.tally)
        puts = {field: put for field, body in self.bodies.items() if (put := body.part(index, pick.columns))}
        for field in puts:
            inlet.feed(field, self.sensors[field].rate_hz)
        latency_ns = to_ns(min(self.sensors[field].latency_s for field in puts))

        def consume(message: Any, publisher: int) -> None:
            if check:
                check(message)
            values = pick(message)
            if (t_ns := stamp(message, latency_ns)) is None:
                return
            inlet.tally.not_finite += not np.isfinite(values).all()
            for field, put in puts.items():
                if (sample := put(t_ns, values)) is not None:
                    self._put(field, sample)

        return consume

    def _robot_check(
        self, recipes: Sequence[Recipe], channel: Channel, message: Any
    ) -> Callable[[Any], None] | None:
        """For a `LowState`, which says what robot it is of. Only that can prove a robot to be the simulator's."""
        columns = [name for recipe in recipes for name in recipe.columns]
        simulated = self._wiring.simulated
        if channel.type == LOW_STATE:
            mapped = [name.removeprefix("q_") for name in columns if name.startswith("q_")]
            return low_state_check(self._robot, self._joints, mapped, simulated, message)
        if simulated and any(name in self.bodies["imu"] for name in columns):
            raise InputError(
                "--simulated takes its IMU only from the simulator's LowState", "Use the map unitree-g1."
            )
        return None

    def _bind_record(self, field: str, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        given = self._wiring.inputs[field]
        if isinstance(given, WindingInput) and not given.joints:
            listed = (stream.joints for stream in self._wiring.streams if stream.topic == given.topic)
            given = given.model_copy(update={"joints": next(filter(None, listed), ())})
        read = self._readers.reader(field, given, channel, message)
        if field in EVENTS:
            return lambda message, publisher: self.offer(_on_arrival(read(self.timeline.now_ns, message)))
        if not isinstance(given, SampleInput):
            return lambda message, publisher: self._said.__setitem__(field, read(0, message))
        # A slow sensor may share the topic of a fast one, which then answers for its stamps.
        shares, sensor = len(inlet.readings) > 1, self.sensors[field]
        stamp = self._stamper(given.time, channel, message, Tally(channel.name) if shares else inlet.tally)
        spacing_ns = to_ns(0.5 / sensor.rate_hz)

        def consume(message: Any, publisher: int) -> None:
            t_ns, last_ns = stamp(message, to_ns(sensor.latency_s)), self.latest_ns.get(field)
            if t_ns is not None and not (shares and last_ns and 0 <= t_ns - last_ns < spacing_ns):
                self._put(field, read(t_ns, message))

        return consume

    def _bind_camera_info(self, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        depth = self._readers.depth
        if channel.type != CAMERA_INFO or depth is None:
            raise InputError(f"a lens cannot be read from {channel.type}", f"Publish {CAMERA_INFO}.")
        return lambda message, publisher: depth.hear_info(message)

    def _bind_remote(self, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        if channel.type != LOW_STATE:
            raise InputError(
                f"the remote cannot be read from {channel.type}", f"Give the topic of {LOW_STATE}."
            )
        read = remote_reader(self._robot, message)
        return lambda message, publisher: self.command.sticks.hear(read(message), self.timeline.now_ns)

    def _bind_permit(self, field: str, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        pick = numbers({"value": "data"}, self._wiring.inputs[field].fields, channel, message)

        def consume(message: Any, publisher: int) -> None:
            value = pick(message).item()
            permitted = float(value == 0) if field == "emergency_stop" else value
            self.permits[field].hear(publisher, permitted, self.timeline.now_ns)

        return consume

    def _bind_command(self, channel: Channel, message: Any, inlet: Inlet) -> Consume:
        stem = "twist." if "twist.linear.x" in channel.fields else ""
        usual = {"forward": f"{stem}linear.x", "left": f"{stem}linear.y", "yaw": f"{stem}angular.z"}
        pick = numbers(usual, self._wiring.inputs["command"].fields, channel, message)

        def consume(message: Any, publisher: int) -> None:
            forward, left, yaw = pick(message).tolist()
            inlet.tally.not_finite += not math.isfinite(forward + left + yaw)
            self.command.topic.hear((forward, left, yaw), self.timeline.now_ns)

        return consume


def _on_arrival(sample: Any) -> Any:
    """An inspection's age is worked out from this computer's time of day, whatever its sender says that is."""
    return replace(sample, unix_s=time.time()) if isinstance(sample, InspectionSample) else sample
