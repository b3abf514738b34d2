"""Reads a run back: the frames bit for bit, and what the guard made of them."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, OperatorSample
from surefoot.core.limits import Limits
from surefoot.core.numerics.quick import replacer
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Array, zero_ns_of
from surefoot.logs.run import topics
from surefoot.logs.run.derived import codec_for, hints_of
from surefoot.logs.run.header import END, START, RunHeader
from surefoot.logs.run.machine import MACHINE
from surefoot.logs.run.pieces import CHECKPOINT, MARK, SegmentMark, segment_stems
from surefoot.logs.run.samples import SAMPLE_TOPICS, samples_of
from surefoot.logs.run.scan import ALWAYS, LogEntry, LogScanner, listed
from surefoot.logs.run.span import scans_within, span_of

T = TypeVar("T")

_renewed = replacer(Limits, "t_ns", "valid_until_ns")
_KEPT = (topics.LIMITS, topics.STATE, topics.FINDINGS, topics.TRUTH)
MOST_KEPT_BYTES = 200 * 2**20
_ENTRY_BYTES = 250
"""What Python adds to each message that is kept."""


@dataclass(frozen=True, slots=True)
class TrueBase:
    t_ns: int
    position_m: Array
    heading_rad: float
    velocity_mps: Array
    """In the world."""
    world_from_base: Array


class _Survey(NamedTuple):
    """What one pass over the whole log finds."""

    start_ns: int | None
    end_ns: int | None
    tick_count: int
    complete: bool
    kept: dict[str, list[tuple[LogScanner, LogEntry]]] | None
    """The slow topics. None for a log that has too much of them to hold."""


class RunLog:
    """A run's file, or a folder of its segments. One that is cut or damaged reads up to there, and is not `complete`.

    `start` and `end` narrow it, in the seconds that its pages show. Frames are read from the disk whenever they are
    asked for, and so is everything else of a long log.
    """

    def __init__(
        self, path: str | PathLike[str], start: float | None = None, end: float | None = None
    ) -> None:
        self.path = Path(path)
        stems = segment_stems(self.path)
        files = [file for _, stem in stems if (file := stem.with_name(f"{stem.name}.mcap")).exists()]
        scans = [LogScanner(file, index, len(files)) for index, file in enumerate(files)] or [
            LogScanner(self.path)
        ]
        first = next((scan for scan in scans if scan.first_ns is not None), scans[0])
        if MACHINE in first.metadata:
            raise InputError(
                "is the log of a machine that has no guard", "Only `surefoot view` reads it.", self.path
            )
        if START not in first.metadata:
            remedy = "Give the .mcap file that a run of Surefoot wrote, or the folder of its segments."
            raise InputError("is not a run log, or is cut before its descriptions end", remedy, self.path)
        marked = first.metadata.get(MARK)
        self.mark = SegmentMark.from_entries(marked, first.path) if marked else None
        """Of its first segment, if it has segments."""
        self.zero_ns = self.mark.zero_ns if self.mark else zero_ns_of(first.first_ns or 0)
        """The stamp at which the seconds that its pages show are zero."""
        self._span_ns = span_of(self.zero_ns, start, end)
        self._scans = scans_within(scans, self._span_ns) or [first]
        chosen = self._scans[0] if START in self._scans[0].metadata else first
        self.header = RunHeader.from_entries(chosen.metadata[START], chosen.path)
        numbers = [number for number, _ in stems]
        self._lacks_segments = bool(stems) and len(files) < numbers[-1] - numbers[0] + 1
        self._surveyed: _Survey | None = None

    @property
    def start_ns(self) -> int | None:
        """The time of the first whole tick."""
        return self._survey().start_ns

    @property
    def end_ns(self) -> int | None:
        return self._survey().end_ns

    @property
    def tick_count(self) -> int:
        return self._survey().tick_count

    @property
    def complete(self) -> bool:
        return self._survey().complete

    @property
    def simulated(self) -> bool:
        next(self._scans[0].batches(self._span_ns), None)
        has_truth = any(topic.startswith(topics.TRUTH) for topic in self._scans[0].topics)
        return has_truth or self.header.metadata.get("simulated") is True

    @property
    def continues(self) -> bool:
        """It is a segment that begins in the middle of a run."""
        return self.mark is not None and self.mark.continues

    @property
    def zero_s(self) -> float:
        return self.zero_ns / NS_PER_S

    def checkpoint(self) -> bytes | None:
        """The guard as it was before the first tick of a segment that `continues`."""
        return self._scans[0].attachment(CHECKPOINT)

    def _survey(self) -> _Survey:
        if self._surveyed is None:
            for _ in self._surveying(lambda _: False, MOST_KEPT_BYTES):
                pass
        assert self._surveyed is not None
        return self._surveyed

    def _surveying(
        self, wanted: Callable[[str], bool], most_bytes: int
    ) -> Iterator[tuple[LogScanner, LogEntry]]:
        """One pass that gives the wanted messages, counts the ticks, and keeps the slow topics while they fit."""
        kept: dict[str, list[tuple[LogScanner, LogEntry]]] = defaultdict(list)
        kept_bytes = 0
        ends_ns: list[int] = []
        total = 0
        complete = not self._lacks_segments
        for scan in self._scans:
            count = 0
            for names, found in scan.batches(self._span_ns):
                tick = next((key for key, name in names.items() if name == topics.TICK), -1)
                if len(ticks_ns := found.received_ns[found.topic_ids == tick]):
                    ends_ns = [ends_ns[0] if ends_ns else ticks_ns.item(0), ticks_ns.item(-1)]
                    count += len(ticks_ns)
                for entry in (
                    listed(names, found, lambda name: name.startswith(_KEPT))
                    if kept_bytes < most_bytes
                    else ()
                ):
                    kept[entry.topic].append((scan, entry))
                    kept_bytes += len(entry.data) + _ENTRY_BYTES
                yield from ((scan, entry) for entry in listed(names, found, wanted))
            promised = scan.metadata.get(END, {}).get("ticks")
            complete &= scan.intact and (
                promised == str(count) if self._span_ns == ALWAYS else bool(promised)
            )
            total += count
        start_ns, end_ns = ends_ns or (None, None)
        self._surveyed = _Survey(start_ns, end_ns, total, complete, kept if kept_bytes < most_bytes else None)

    def _entries(self, wanted: Callable[[str], bool]) -> Iterator[tuple[LogScanner, LogEntry]]:
        return ((scan, entry) for scan in self._scans for entry in scan.entries(wanted, self._span_ns))

    def thinly(
        self, kinds: Iterable[Any], limits_ns: int = 0, states_ns: int = 0
    ) -> Iterator[tuple[int, str, Any]]:
        """In one pass: those findings, the operator's acts, and the limits and the state at most so often, or never.

        Each comes with its time and with "finding", "operator", "limits" or "state".
        """
        readers = {topics.finding_topic(kind): ("finding", 0, codec_for(kind).revive) for kind in kinds}
        readers[topics.STREAMS["operator"].topic] = ("operator", 0, codec_for(OperatorSample).revive)
        if limits_ns:
            readers[topics.LIMITS] = ("limits", limits_ns, codec_for(Limits).revive)
        if states_ns:
            readers[topics.STATE] = ("state", states_ns, codec_for(BodyState).revive)
        read_ns = dict.fromkeys(readers, -(2**62))
        for scan, entry in self._surveying(readers.__contains__, 0):
            name, every_ns, revive = readers[entry.topic]
            if not 0 <= entry.t_ns - read_ns[entry.topic] < every_ns:
                read_ns[entry.topic] = entry.t_ns
                yield entry.t_ns, name, scan.decode(entry, revive)

    def ticks(self) -> Iterator[tuple[Frame, Limits]]:
        """Every frame, with the limits that the guard gave for it. It reads no truth topic."""
        return ((frame, limits) for frame, limits, _ in self.ticks_with_findings(()))

    def ticks_with_findings(self, kinds: Iterable[Any]) -> Iterator[tuple[Frame, Limits, list[object]]]:
        """Likewise, with that tick's findings of the given kinds."""
        revivers = {topics.finding_topic(kind): codec_for(kind).revive for kind in kinds}
        for scan, frame, stamps_ns, findings, limits in self._ticks(revivers, with_limits=True):
            if limits is None:
                raise InputError("a tick has no limits", "Give the file as Surefoot wrote it.", scan.path)
            yield frame, _renewed(limits, *stamps_ns), findings

    def frames(self) -> Iterator[Frame]:
        """Every frame. That is quicker than `ticks`."""
        return (frame for _, frame, *_ in self._ticks({}, with_limits=False))

    def _ticks(
        self, revivers: dict[str, Callable[[Any], object]], with_limits: bool
    ) -> Iterator[tuple[LogScanner, Frame, tuple[int, int], list[object], Limits | None]]:
        """Each frame with its limits' two stamps, its findings, and the limits that were last written."""
        wanted = {topics.TICK, *SAMPLE_TOPICS, *revivers, *([topics.LIMITS] if with_limits else [])}
        revive_limits = codec_for(Limits).revive
        limits: Limits | None = None
        from_ns, until_ns = self._span_ns
        for scan in self._scans:
            pending: list[LogEntry] = []
            findings: list[object] = []
            # Limits that have not changed are written only now and then, so the span's first lie before it.
            for entry in scan.entries(wanted.__contains__, (from_ns - NS_PER_S, until_ns)):
                if entry.topic in SAMPLE_TOPICS:
                    pending.append(entry)
                elif entry.topic == topics.LIMITS:
                    limits = scan.decode(entry, revive_limits)
                elif entry.topic != topics.TICK:
                    findings.append(scan.decode(entry, revivers[entry.topic]))
                else:
                    if entry.t_ns >= from_ns:
                        scalars = scan.decode(entry, topics.TICK_CODEC.revive)
                        stamps_ns = (scalars.pop("limits_t_ns"), scalars.pop("limits_valid_until_ns"))
                        yield scan, Frame(**scalars, **samples_of(scan, pending)), stamps_ns, findings, limits
                    pending = []
                    findings = []

    def samples(self, field: str) -> list[Any]:
        """What one field of `Frame` held, on the ticks when it held anything."""
        return list(self.each_sample(field))

    def each_sample(self, field: str) -> Iterator[Any]:
        """Likewise, reading no farther than it is asked to."""
        stream = topics.STREAMS[field]
        entries = self._entries(lambda topic: SAMPLE_TOPICS.get(topic) is stream)
        ticks = groupby(entries, lambda each: (each[0], each[1].tick))
        return (samples_of(scan, [entry for _, entry in some])[field] for (scan, _), some in ticks)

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
        kept = self._survey().kept
        found = self._entries(topic.__eq__) if kept is None else kept.get(topic, ())
        return [(entry.t_ns, scan.decode(entry, revive)) for scan, entry in found]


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
