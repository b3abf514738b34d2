"""Every stream of a log with its rate and its gaps, whether or not Surefoot knows what it holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.checks.channels import ColumnTally
from surefoot.logs.checks.findings import Findings
from surefoot.logs.checks.soundness import Soundness
from surefoot.logs.formats.bag import Bag
from surefoot.logs.mapping.clock import gap_ns
from surefoot.logs.mapping.columns import SLOWEST_GAIT_HZ, is_gait_signal
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.samples import Stamps
from surefoot.logs.mapping.source import Channel, Source
from surefoot.logs.mapping.stream import Stream, TimeUnitError
from surefoot.logs.mapping.timebase import usual_clock

_FASTEST_HZ = 1e5
_HOUR_S = 3600


@dataclass(frozen=True, slots=True)
class StreamFacts:
    name: str
    samples: int
    type: str | None
    fields: tuple[str, ...]
    columns: tuple[str, ...]
    """The native columns that it gives."""
    start_s: float | None
    end_s: float | None
    rate_hz: float | None
    gaps: int
    longest_gap_s: float | None


class _Pace:
    def __init__(self) -> None:
        self.first: int | None = None
        self.last = self.steps = self.running_ns = self.gaps = self.longest_ns = 0
        self._gap_ns = np.inf

    def add(self, t_ns: Stamps) -> None:
        if not len(t_ns):
            return
        steps = np.diff(t_ns, prepend=t_ns[0] if self.first is None else self.last)
        if len(t_ns) >= 64 or np.isinf(self._gap_ns):
            self._gap_ns = gap_ns(t_ns)
        gaps = steps > self._gap_ns
        running = (steps >= 0) & ~gaps
        self.steps += int(running.sum()) - (self.first is None)
        self.running_ns += int(steps[running].sum())
        self.gaps += int(gaps.sum())
        self.longest_ns = max(self.longest_ns, int(steps[gaps].max(initial=0)))
        self.first, self.last = int(t_ns[0]) if self.first is None else self.first, int(t_ns[-1])

    def facts(self, name: str, samples: int, channel: Channel, columns: Sequence[str]) -> StreamFacts:
        start_s, end_s = (None, None) if self.first is None else (self.first / NS_PER_S, self.last / NS_PER_S)
        rate_hz = self.steps * NS_PER_S / self.running_ns if self.running_ns else None
        gap_s = self.longest_ns / NS_PER_S or None
        kind = channel.type or None
        return StreamFacts(
            name, samples, kind, channel.fields, tuple(columns), start_s, end_s, rate_hz, self.gaps, gap_s
        )


def take_inventory(
    log: Log, soundness: Soundness, found: Findings
) -> tuple[list[StreamFacts], dict[str, ColumnTally] | None]:
    """The tallies are None if the log's time cannot be read. `soundness` is shown every row on the way."""
    facts, tallies, readable = (
        [],
        {name: ColumnTally() for stream in log.streams for name in stream.columns},
        True,
    )
    for stream in log.streams:
        try:
            facts.append(_known(stream, tallies, soundness, found))
        except TimeUnitError as error:
            found.fail("time_unit", stream.name, f"{error.cause}. {error.remedy}")
            channel, readable = stream.source.channels[stream.channel], False
            facts.append(
                _Pace().facts(stream.name, stream.source.count(stream.channel), channel, stream.columns)
            )
    _check_overlap([each for each in facts if each.start_s is not None], found)
    for source in log.sources:
        known = {stream.channel for stream in log.streams if stream.source is source}
        paces: dict[str, _Pace] = defaultdict(_Pace)
        for name, received_ns in source.arrivals() if isinstance(source, Bag) else ():
            paces[name].add(received_ns)
        if log.run is None:
            _note_pauses(source, paces, {each.name for each in facts if each.gaps}, found)
        facts += _unknown(source, [c for c in source.channels.values() if c.name not in known], paces, found)
    return facts, tallies if readable else None


def _known(
    stream: Stream, tallies: Mapping[str, ColumnTally], soundness: Soundness, found: Findings
) -> StreamFacts:
    pace, rows = _Pace(), 0
    for part in stream.chunks():
        rows += len(part)
        if stream.clock:
            pace.add(part.t_ns)
        for name, values in part.columns.items():
            tallies[name].add(_own_rows(part.t_ns, values) if stream.clock else values)
        soundness.add(stream, part)
    source = stream.source
    dropped = any(
        p.stream == stream.name and p.kind in ("repeated_time", "missing_time") for p in found.problems
    )
    samples = source.count(stream.channel) if dropped or isinstance(source, Bag) else rows
    facts = pace.facts(stream.name, samples, source.channels[stream.channel], stream.columns)
    if facts.rate_hz:
        found.ran("gaps and order of time")
        fast = any(map(is_gait_signal, stream.columns))
        if facts.rate_hz > _FASTEST_HZ or (fast and facts.rate_hz < SLOWEST_GAIT_HZ):
            cause = f"its rate comes to {facts.rate_hz:.3g} Hz."
            found.fail("time_unit", stream.name, f"{cause} Give the time's unit in a map: s, ms, us or ns.")
    return facts


def _own_rows(t_ns: Stamps, values: Array) -> Array:
    """Without the empty cells of rows that another signal put between this one's samples. Those are no holes."""
    present = ~np.isnan(values)
    if present.all() or np.count_nonzero(present) < 3:
        return values
    steps = np.diff(t_ns[present])
    is_hole = np.concatenate([[True], steps > 1.5 * np.median(steps), [True]])
    is_slower = present.mean() < 0.7
    return values if is_slower else values[present | is_hole[np.cumsum(present)]]


def _note_pauses(source: Source, paces: Mapping[str, _Pace], reported: set[str], found: Findings) -> None:
    """Of steady topics, by the recorder's clock."""
    paused = {n: p for n, p in paces.items() if n not in reported and 0 < p.gaps < 0.02 * p.steps}
    if paused:
        longest_ms = max(pace.longest_ns for pace in paused.values()) / 1e6
        cause = f"the recorder received nothing for up to {longest_ms:.0f} ms on {', '.join(paused)}."
        found.note("gap", source.path.name, f"{cause} These are not read, or their own stamps have no gap.")


def _unknown(
    source: Source, channels: Sequence[Channel], paces: dict[str, _Pace], found: Findings
) -> Iterator[StreamFacts]:
    for channel in channels:
        if channel.unreadable:
            found.note("undecodable", channel.name, f"{channel.unreadable}.")
        if not isinstance(source, Bag):
            paces[channel.name] = _table_pace(source, channel, found)
        yield paces[channel.name].facts(channel.name, source.count(channel.name), channel, ())


def _table_pace(source: Source, channel: Channel, found: Findings) -> _Pace:
    pace = _Pace()
    try:
        clock = usual_clock(source, channel)
        if clock and clock.field:
            stream = Stream(channel.name, source, channel.name, clock, (), found.problems)
            for batch in source.read(channel.name, [clock.field], clock.field):
                t_ns, valid = stream.stamps(batch[clock.field])
                pace.add(t_ns[valid])
    except InputError as error:
        found.note("time_unit", channel.name, f"{error.cause}. {error.remedy}")
    return pace


def _check_overlap(streams: Sequence[StreamFacts], found: Findings) -> None:
    for other in streams[1:]:
        first = streams[0]
        assert first.start_s is not None and first.end_s is not None
        assert other.start_s is not None and other.end_s is not None
        found.ran("streams overlap in time")
        if other.start_s > first.end_s or other.end_s < first.start_s:
            offset_s = first.start_s - other.start_s
            hours = round(offset_s / _HOUR_S)
            is_zone = 0 < abs(hours) < 24 and abs(offset_s - hours * _HOUR_S) < 10
            guess = (
                f"{hours * _HOUR_S} (a time zone)" if is_zone else f"{offset_s:.3f} if both began together"
            )
            cause = (
                f"its clock is about {abs(offset_s):.1f} s from that of {first.name}, and they never overlap."
            )
            found.fail("clock_offset", other.name, f"{cause} In a map, add to its 'offset_s' {guess}.")
