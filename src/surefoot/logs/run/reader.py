"""Reads a run back: the frames bit for bit, and what the guard made of them."""

import json
import math
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.numerics.quick import replacer
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.run import topics
from surefoot.logs.run.derived import codec_for, hints_of, part_codec
from surefoot.logs.run.header import END, START, RunHeader
from surefoot.logs.run.machine import MACHINE
from surefoot.logs.run.scan import LogEntry, LogScanner
from surefoot.logs.run.standard import stamp_of

T = TypeVar("T")

_renewed = replacer(Limits, "t_ns", "valid_until_ns")
_KEPT = (topics.LIMITS, topics.STATE, topics.FINDINGS, topics.TRUTH)
_SAMPLE_TOPICS = {
    stream.topic + ending: stream
    for stream in topics.STREAMS.values()
    for ending in ("", topics.EXTRA, topics.IRREGULAR)
}


@dataclass(frozen=True, slots=True)
class TrueBase:
    t_ns: int
    position_m: Array
    heading_rad: float
    velocity_mps: Array
    """In the world."""
    world_from_base: Array


class RunLog:
    """A file that is cut or damaged reads up to its last whole chunk, and is not `complete`.

    The slow topics are held in memory. Frames are read from the file whenever they are asked for.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.start_ns: int | None = None
        self.end_ns: int | None = None
        """The times of the first and last whole ticks."""
        self.tick_count = 0
        self._scan = LogScanner(self.path)
        self._kept: dict[str, list[LogEntry]] = defaultdict(list)
        for entry in self._scan.entries(lambda topic: topic == topics.TICK or topic.startswith(_KEPT)):
            if entry.topic == topics.TICK:
                self.start_ns = entry.t_ns if self.start_ns is None else self.start_ns
                self.end_ns = entry.t_ns
                self.tick_count += 1
            else:
                self._kept[entry.topic].append(entry)
        if MACHINE in self._scan.metadata:
            raise InputError(
                "is the log of a machine that has no guard", "Only `surefoot view` reads it.", self.path
            )
        if START not in self._scan.metadata:
            remedy = "Give the .mcap file that a run of Surefoot wrote."
            raise InputError("is not a run log, or is cut before its descriptions end", remedy, self.path)
        self.header = RunHeader.from_entries(self._scan.metadata[START], self.path)
        promised = self._scan.metadata.get(END, {}).get("ticks")
        self.complete = self._scan.intact and promised == str(self.tick_count)
        self._revivers = {
            topic: _reviver(topic, stream)
            for topic, stream in _SAMPLE_TOPICS.items()
            if topic in self._scan.topics
        }

    @property
    def simulated(self) -> bool:
        has_truth = any(topic.startswith(topics.TRUTH) for topic in self._scan.topics)
        return has_truth or self.header.metadata.get("simulated") is True

    def ticks(self) -> Iterator[tuple[Frame, Limits]]:
        """Every frame, with the limits that the guard gave for it. It reads no truth topic."""
        return ((frame, limits) for frame, limits, _ in self.ticks_with_findings(()))

    def ticks_with_findings(self, kinds: Iterable[Any]) -> Iterator[tuple[Frame, Limits, list[object]]]:
        """Likewise, with that tick's findings of the given kinds."""
        decode, revive_limits = self._scan.decode, codec_for(Limits).revive
        revivers = {topics.finding_topic(kind): codec_for(kind).revive for kind in kinds}
        wanted = {topics.TICK, topics.LIMITS, *_SAMPLE_TOPICS, *revivers}
        pending: list[LogEntry] = []
        findings: list[object] = []
        limits: Limits | None = None
        for entry in self._scan.entries(wanted.__contains__):
            if entry.topic in _SAMPLE_TOPICS:
                pending.append(entry)
            elif entry.topic == topics.LIMITS:
                limits = decode(entry, revive_limits)
            elif entry.topic != topics.TICK:
                findings.append(decode(entry, revivers[entry.topic]))
            else:
                scalars = decode(entry, topics.TICK_CODEC.revive)
                if limits is None:
                    raise InputError("a tick has no limits", "Give the file as Surefoot wrote it.", self.path)
                limits = _renewed(limits, scalars.pop("limits_t_ns"), scalars.pop("limits_valid_until_ns"))
                yield Frame(**scalars, **self._samples(pending)), limits, findings
                pending, findings = [], []

    def samples(self, field: str) -> list[Any]:
        """What one field of `Frame` held, on the ticks when it held anything."""
        return list(self.each_sample(field))

    def each_sample(self, field: str) -> Iterator[Any]:
        """Likewise, reading no farther than it is asked to."""
        stream = topics.STREAMS[field]
        entries = self._scan.entries(lambda topic: _SAMPLE_TOPICS.get(topic) is stream)
        return (self._samples(list(some))[field] for _, some in groupby(entries, lambda entry: entry.tick))

    def limits(self, *fields: str) -> list[Any]:
        """The limits whenever they changed, and now and then between.

        Name some fields to get just those, as tuples, which is much quicker.
        """
        if not fields:
            return [limits for _, limits in self._records(topics.LIMITS, codec_for(Limits).revive)]
        revive = partial(_some_fields, [(name, codec_for(hints_of(Limits)[name]).revive) for name in fields])
        return [values for _, values in self._records(topics.LIMITS, revive)]

    def findings(self, record: type[T]) -> list[tuple[int, T]]:
        """Those of one kind, each with the time of the tick that made it."""
        kind: Any = record
        return self._records(topics.finding_topic(record), codec_for(kind).revive)

    def states(self) -> list[BodyState]:
        return [state for _, state in self._records(topics.STATE, codec_for(BodyState).revive)]

    def true_base(self) -> list[TrueBase]:
        return [base for _, base in self._records(topics.TRUTH_BASE, _true_base)]

    def true_joints(self) -> list[Array]:
        """The angles at each time of `true_base`, in the order of the header's joint names."""
        return [q for _, q in self._records(topics.TRUTH_JOINTS, lambda joints: np.array(joints.position))]

    def truth(self, name: str) -> list[tuple[int, Any]]:
        """The JSON records of one simulated part."""
        return self._records(topics.truth_topic(name), lambda string: json.loads(string.data))

    def _records(self, topic: str, revive: Callable[[Any], T]) -> list[tuple[int, T]]:
        return [(entry.t_ns, self._scan.decode(entry, revive)) for entry in self._kept.get(topic, ())]

    def _samples(self, entries: list[LogEntry]) -> dict[str, Any]:
        samples: dict[str, Any] = {}
        parts: dict[str, dict[str, Any]] = {}
        for entry in entries:
            topic, _, _, data = entry
            stream = _SAMPLE_TOPICS[topic]
            if stream.standard is None or topic != stream.topic:
                given = self._scan.decode(entry, self._revivers[topic])
                parts.setdefault(stream.field, {}).update(given)
                continue
            try:
                if stream.extra_fields:
                    values = zip(stream.standard.holds, stream.standard.decode(data), strict=True)
                    parts.setdefault(stream.field, {}).update(values, t_ns=stamp_of(data))
                else:
                    samples[stream.field] = stream.record(stamp_of(data), *stream.standard.decode(data))
            except (ValueError, struct.error):
                cause, place = f"a message is not a {stream.standard.type}", f"topic {entry.topic}"
                raise InputError(cause, "Give the file as Surefoot wrote it.", self.path, place) from None
        for field, given in parts.items():
            samples[field] = topics.STREAMS[field].record(**given)
        return samples


def _reviver(topic: str, stream: topics.FrameStream) -> Callable[[Any], dict[str, Any]]:
    """Gives those fields of a sample that a derived message holds."""
    if topic == stream.topic + topics.EXTRA:
        return stream.extra_codec().revive
    return part_codec(stream.record.__name__, hints_of(stream.record)).revive


def _some_fields(revivers: list[tuple[str, Callable[[Any], Any]]], decoded: Any) -> tuple[Any, ...]:
    return tuple(revive(getattr(decoded, name)) for name, revive in revivers)


def _true_base(odometry: Any) -> TrueBase:
    pose, linear = odometry.pose.pose, odometry.twist.twist.linear
    x, y, z, w = (getattr(pose.orientation, axis) for axis in "xyzw")
    world_from_base = 2 * np.array(
        [
            [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
            [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
            [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
        ]
    )
    return TrueBase(
        odometry.header.stamp.sec * NS_PER_S + odometry.header.stamp.nanosec,
        np.array([pose.position.x, pose.position.y, pose.position.z]),
        math.atan2(world_from_base[1, 0], world_from_base[0, 0]),
        world_from_base @ (linear.x, linear.y, linear.z),
        world_from_base,
    )
