"""Writes a run as it happens."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from operator import is_
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from surefoot.core.files.outputs import DISK_FULL, new_draft, set_aside, unwritable
from surefoot.core.frame import Frame, JointSample
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, to_ns
from surefoot.logs.run import topics
from surefoot.logs.run.codec import text
from surefoot.logs.run.container import ChunkWriter
from surefoot.logs.run.derived import getter, record_codec, to_json
from surefoot.logs.run.header import END, LIVE, START, RunHeader
from surefoot.logs.run.pieces import CHECKPOINT, MARK, SegmentMark
from surefoot.logs.run.standard import STANDARDS, BaseMessages, Irregular, pose_and_twist

RECORD_NS = to_ns(0.04)
"""How often the robot's state is written to a log."""
CHUNK_NS = to_ns(0.5)
CHUNK_TICKS = 500
"""A chunk is written at whichever comes first, and is the most that a killed run loses."""
REPEAT_LIMITS_NS = to_ns(0.04)
"""Limits that change only in their stamps are written this often. Every tick has the stamps."""

BATCH = 40
"""Calls are encoded this many together. One at a time, between steps of the guard, the caches are cold."""
SYNC_EVERY_S = 1.0

Put = Callable[[Any], None]

_samples_of = getter(list(topics.STREAMS))
_scalars_of = getter(list(topics.TICK_FIELDS))


@contextmanager
def writing_run(target: Path, header: RunHeader, keep_earlier: bool = False) -> Iterator["RunWriter"]:
    """The log takes `target`'s place if the block succeeds, and else stays as NAME.unfinished.mcap.

    An earlier unfinished log is always set aside under a number. So is an earlier `target`, with
    `keep_earlier`, which every run needs that cannot be made again.
    """
    draft = new_draft(target)
    ran = False
    is_unique = keep_earlier or header.metadata.get("source") == LIVE
    try:
        with draft.open("wb") as file, syncing(file) if is_unique else nullcontext():
            writer = RunWriter(file, header)
            try:
                yield writer
            except BaseException:
                with suppress(OSError):
                    writer.close(whole=False)
                raise
            ran = True
            writer.close()
            if is_unique:
                os.fsync(file.fileno())
        if keep_earlier:
            set_aside(target)
        draft.replace(target)
    except BaseException as error:
        unfinished = target.with_stem(f"{target.stem}.unfinished")
        # Where even this fails, the draft stays under its own name.
        with suppress(OSError):
            set_aside(unfinished)
            draft.replace(unfinished)
        if isinstance(error, OSError) and (ran or error.errno in DISK_FULL):
            raise unwritable(target, error) from error
        raise


@contextmanager
def syncing(file: BinaryIO) -> Iterator[None]:
    """A robot is often switched off at the wall, which loses what the disk has not been given. No tick waits for it."""
    ended = threading.Event()

    def sync() -> None:
        while not ended.wait(SYNC_EVERY_S):
            with suppress(OSError):  # The next write reports a disk that has failed.
                os.fsync(file.fileno())

    thread = threading.Thread(target=sync, name="surefoot-log-sync", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@cache
def _standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_HUMBLE)


@cache
def _definition(kind: str) -> str:
    return _standard_types().generate_msgdef(kind, ros_version=2)[0]


class RunWriter:
    """Call `tick` first on each tick. Records are encoded a little later, so nobody may write to them."""

    def __init__(self, file: BinaryIO, header: RunHeader) -> None:
        self._container = ChunkWriter(file, f"surefoot {header.release}")
        self._container.metadata(START, header.entries())
        self._header = header
        _standard_types()
        self._base = BaseMessages(header.robot.base)
        self._ticks = self._chunk_ticks = self._chunk_ns = self._limits_ns = 0
        self._substance: tuple[Any, ...] = (object(),)
        self._queue: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        self._findings: dict[type, Put] = {}
        self._truths: dict[str, Put] = {}
        self._samples = [self._sampler(stream) for stream in topics.STREAMS.values()]
        self._tick = self._topic(topics.TICK, topics.TICK_CODEC.encode, *topics.TICK_CODEC.schema())
        self._limits = self._derived(topics.LIMITS, Limits, remember=True)
        self._state = self._derived(topics.STATE, BodyState)
        self._state_base = self._topic(topics.STATE_BASE, bytes, "nav_msgs/msg/Odometry")
        self._transforms = self._topic(topics.TRANSFORMS, bytes, "tf2_msgs/msg/TFMessage")
        self._truth_base = self._topic(topics.TRUTH_BASE, bytes, "nav_msgs/msg/Odometry")
        joints = STANDARDS[JointSample]
        self._truth_joints = self._topic(
            topics.TRUTH_JOINTS, joints.encoder("", header.joint_names), joints.type
        )

    def tick(self, frame: Frame, limits: Limits, findings: Iterable[object] = ()) -> None:
        if abs(frame.t_ns - self._chunk_ns) >= CHUNK_NS or self._chunk_ticks >= CHUNK_TICKS:
            self._drain()
            self._container.flush()
            self._chunk_ns, self._chunk_ticks = frame.t_ns, 0
        elif len(self._queue) >= BATCH:
            self._drain()
        self._chunk_ticks += 1
        self._queue.append((self._put_tick, (frame, limits, tuple(findings))))

    def state(self, state: BodyState) -> None:
        """The estimate. 25 to 50 times a second is enough."""
        self._queue.append((self._put_state, (state,)))

    def truth(
        self,
        t_ns: int,
        position_m: ArrayLike,
        world_from_base: ArrayLike,
        velocity_mps: ArrayLike,
        angular_velocity_radps: ArrayLike,
        q: Array,
        dq: Array,
    ) -> None:
        """A simulator's truth, in the frames of `BodyState`. These arrays are copied."""
        arrays = (position_m, world_from_base, velocity_mps, angular_velocity_radps, q, dq)
        self._queue.append((self._put_truth, (t_ns, *map(np.array, arrays))))

    def truth_record(self, name: str, record: object) -> None:
        """The truth of one simulated part, which is stored as JSON."""
        if name not in self._truths:
            encode = text(str, to_json).encode
            self._truths[name] = self._topic(topics.truth_topic(name), encode, "std_msgs/msg/String")
        self._queue.append((self._truths[name], (record,)))

    def mark(self, mark: SegmentMark) -> None:
        """Before a segment's first tick."""
        self._container.metadata(MARK, mark.entries())

    def checkpoint(self, data: bytes) -> None:
        """The guard as it was before this segment's first tick."""
        self._container.attachment(CHECKPOINT, data)

    def close(self, whole: bool = True) -> None:
        self._drain()
        self._container.flush()
        if whole:
            self._container.metadata(END, {"ticks": str(self._ticks)})
        self._container.finish()

    def _drain(self) -> None:
        queue, self._queue = self._queue, []
        for put, arguments in queue:
            put(*arguments)

    def _put_tick(self, frame: Frame, limits: Limits, findings: tuple[object, ...]) -> None:
        container, t_ns = self._container, frame.t_ns
        container.time_ns, container.sequence = t_ns if t_ns > 0 else 0, self._ticks & 0xFFFFFFFF
        for put, sample in zip(self._samples, _samples_of(frame)):  # noqa: B905
            if sample is not None:
                put(sample)
        substance = topics.substance_of(limits)
        if not (all(map(is_, substance, self._substance)) and 0 <= t_ns - self._limits_ns < REPEAT_LIMITS_NS):
            self._limits(limits)
            self._substance, self._limits_ns = substance, t_ns
        for finding in findings:
            kind = type(finding)
            if kind not in self._findings:
                self._findings[kind] = self._derived(topics.finding_topic(kind), kind)
            self._findings[kind](finding)
        # Last, so that a tick which is in the file is there whole.
        self._tick((*_scalars_of(frame), limits.t_ns, limits.valid_until_ns))
        self._ticks += 1

    def _put_state(self, state: BodyState) -> None:
        self._state(state)
        pose, twist = pose_and_twist(
            state.position_m, state.world_from_base, state.velocity_mps, state.angular_velocity_radps
        )
        sigmas = (state.sigma_position_m, state.sigma_velocity_mps)
        self._state_base(self._base.odometry(state.t_ns, pose, twist, *sigmas))
        self._transforms(self._base.transform(state.t_ns, pose))

    def _put_truth(self, t_ns: int, *arrays: Array) -> None:
        *base, q, dq = arrays
        self._truth_base(self._base.odometry(t_ns, *pose_and_twist(*base)))
        self._truth_joints(JointSample(t_ns, q, dq))

    def _topic(
        self,
        topic: str,
        encode: Callable[[Any], bytes],
        kind: str,
        definition: str = "",
        then: Put | None = None,
        irregular: Put | None = None,
    ) -> Put:
        """The channel is declared with its first message, so an absent sensor has no topic."""
        channel, add = 0, self._container.add

        def put(value: Any) -> None:
            nonlocal channel
            try:
                data = encode(value)
            except Irregular:
                if irregular is None:
                    raise
                irregular(value)
                return
            if not channel:
                schema = definition or _definition(kind)
                channel = self._container.channel(topic, kind, schema)
            add(channel, data)
            if then:
                then(value)

        return put

    def _derived(self, topic: str, record: type, remember: bool = False) -> Put:
        codec = record_codec(record, remember)

        def encode(value: Any) -> bytes:
            try:
                return codec.encode(value)
            except Exception as error:
                raise TypeError(f"A field does not match its type hint in {value!r:.2000}") from error

        return self._topic(topic, encode, *codec.schema())

    def _sampler(self, stream: topics.FrameStream) -> Put:
        if stream.standard is None:
            return self._derived(stream.topic, stream.record, remember=stream.field in ("hints", "intent"))
        frame = self._header.robot.base if stream.field == "odometry" else stream.field
        encode = stream.standard.encoder(frame, self._header.joint_names)
        irregular = self._derived(stream.topic + topics.IRREGULAR, stream.record)
        codec, extras_of = stream.extra_codec(), getter(stream.extra_fields)
        extra = self._topic(
            stream.topic + topics.EXTRA, lambda sample: codec.encode(extras_of(sample)), *codec.schema()
        )
        then = extra if stream.extra_fields else None
        return self._topic(stream.topic, encode, stream.standard.type, then=then, irregular=irregular)
