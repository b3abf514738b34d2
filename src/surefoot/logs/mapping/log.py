"""`open_log`: any recording, as streams of native columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, zero_ns_of
from surefoot.logs.formats.detect import Opener
from surefoot.logs.formats.low_state import map_for_channel
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.alignment import aligned
from surefoot.logs.mapping.binding import bind
from surefoot.logs.mapping.columns import SLOWEST_GAIT_HZ, is_gait_signal
from surefoot.logs.mapping.map_file import StreamMap, load_map
from surefoot.logs.mapping.own_runs import run_header, run_streams
from surefoot.logs.mapping.problems import Problem, Problems, Severity
from surefoot.logs.mapping.recognition import LOW_STATE, offers
from surefoot.logs.mapping.rotations import orientation_columns, world_from_part
from surefoot.logs.mapping.samples import MappedSamples, joined
from surefoot.logs.mapping.source import Source
from surefoot.logs.mapping.stream import Stream
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog


class Log:
    """Holds no samples: each call reads the files again, a bounded piece at a time."""

    def __init__(
        self,
        path: Path,
        opener: Opener,
        streams: Sequence[Stream],
        run: RunHeader | None = None,
        is_mapped: bool = True,
    ) -> None:
        self.path = path
        self.opener = opener
        self.sources = tuple(opener.sources.values())
        self.streams = tuple(streams)
        self.found = opener.problems
        self.is_mapped = is_mapped
        """False where the streams were recognised, not declared."""
        self.run = run
        """Set for a run that Surefoot wrote, as are the next two."""
        self.robot = run.robot if run else None
        self.gravity_mps2 = run.site.gravity_mps2 if run else None
        self._stream_of = {name: stream for stream in streams for name in stream.columns}
        self.columns = frozenset(self._stream_of)
        self.timed = all(stream.clock for stream in streams)
        self._in_world = {
            recipe.columns: self._orientation(recipe.columns[0])
            for stream in streams
            for recipe in stream.recipes
            if recipe.in_world
        }

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What was wrong with the parts that have been read so far."""
        return tuple(self.found)

    @cached_property
    def zero_ns(self) -> int:
        """The stamp at which the seconds that its pages show are zero."""
        if self.run:
            return RunLog(self.path).zero_ns
        parts = (next(self.chunks([min(stream.columns)]), None) for stream in self.streams if stream.columns)
        firsts_ns = (
            [int(part.t_ns[0]) for part in parts if part is not None and len(part)] if self.timed else []
        )
        return zero_ns_of(min(firsts_ns, default=0))

    def has(self, *names: str) -> bool:
        return self.columns.issuperset(names)

    def stream_of(self, column: str) -> Stream:
        return self._stream_of[column]

    def lacks(self, needed: str) -> InputError:
        """The error for a log without a command's least columns, which `needed` names in words."""
        channels = [channel for source in self.sources for channel in source.channels.values()]
        fields = list(channels[0].fields) if len(channels) == 1 else [channel.name for channel in channels]
        has = ", ".join(fields[:12]) + (", ..." if len(fields) > 12 else "")
        remedy = "Rename the columns, or declare them with --map; `surefoot check` writes a first map."
        return InputError(f"lacks {needed} (it has {has or 'no fields'})", remedy, self.path)

    def chunks(self, names: Iterable[str], clock: str | None = None) -> Iterator[MappedSamples]:
        """Those of the columns that the log has, at the times when `clock` (else the first) has a value.

        Columns on other clocks are interpolated, and are NaN in a gap. Normalise quaternions before use.
        """
        present = [name for name in dict.fromkeys([*([clock] if clock else []), *names]) if self.has(name)]
        if not present or (clock and not self.has(clock)):
            raise self.lacks(f"the column {clock}" if clock else "the columns asked for")
        turned = {
            vector: turn for vector, turn in self._in_world.items() if not set(vector).isdisjoint(present)
        }
        present = list(
            dict.fromkeys([*present, *(name for pair in turned.items() for part in pair for name in part)])
        )
        leader = self._stream_of[present[0]]
        own = {s.name: [name for name in present if self._stream_of[name] is s] for s in self.streams}
        others = [
            (own[s.name], s.chunks(own[s.name])) for s in self.streams if own[s.name] and s is not leader
        ]
        parts = aligned(leader.chunks(own[leader.name]), present[0], others, self.timed)
        return self._vetted((_turned(part, turned) for part in parts), leader.name, present)

    def read(self, names: Iterable[str], clock: str | None = None) -> MappedSamples:
        """All of `chunks` at once, for a log that fits in memory."""
        wanted = list(names)
        parts, held = [], 0
        for part in self.chunks(wanted, clock):
            parts.append(part)
            held += len(part) * (len(part.columns) + 1)
            if held > ceilings.WHOLE_VALUES:
                cause = f"has over {ceilings.WHOLE_VALUES:,} values, and this command holds them all"
                raise InputError(cause, "Cut out the part that matters.", self.path)
        if parts:
            return joined(parts)
        empty = {name: np.empty(0) for name in wanted if self.has(name)}
        return MappedSamples(np.empty(0, np.int64), empty, np.empty(0, bool))

    def _orientation(self, column: str) -> tuple[str, ...]:
        names = orientation_columns(column[:-2], self.columns)
        if not names:
            cause = f"the map gives {column} in the world frame, but no orientation to turn it by"
            raise InputError(cause, "Map that part's quaternion or rotation too.", self.path)
        return names

    def _vet_rate(self, rate_hz: float, stream: str) -> None:
        known = any((problem.kind, problem.stream) == ("time_unit", stream) for problem in self.found)
        if rate_hz < SLOWEST_GAIT_HZ and not known:
            message = (
                f"{stream} has {rate_hz:.3g} samples a second. If its time is not in seconds, map its unit."
            )
            self.found.add("time_unit", Severity.NOTE, stream, message)

    def _vetted(
        self, parts: Iterator[MappedSamples], leader: str, names: Sequence[str]
    ) -> Iterator[MappedSamples]:
        """Reports streams that never meet the leader in time."""
        unmet = {self._stream_of[name].name: name for name in reversed(names)}
        unmet.pop(leader)
        rows = 0
        for part in parts:
            if not rows and self.timed and len(part) > 1 and is_gait_signal(names[0]):
                self._vet_rate(NS_PER_S / float(np.median(np.diff(part.t_ns))), leader)
            rows += len(part)
            unmet = {stream: name for stream, name in unmet.items() if np.isnan(part[name]).all()}
            yield part
        for stream in unmet if rows else ():
            message = (
                f"{stream} has no sample in the time that {leader} covers. `surefoot check` finds the offset."
            )
            self.found.add("no_overlap", Severity.FAIL, stream, message)


def _turned(part: MappedSamples, vectors: Mapping[tuple[str, ...], tuple[str, ...]]) -> MappedSamples:
    columns = dict(part.columns)
    for vector, orientation in vectors.items():
        own = np.einsum("nji,nj->in", world_from_part(part, orientation), part.stack(vector))
        columns.update(zip(vector, own, strict=True))
    return replace(part, columns=columns)


def open_log(path: str | PathLike[str], map: str | PathLike[str] | None = None) -> Log:
    """Open a file or a bag's folder. `map` is a YAML file or a built-in name, for a log that needs one."""
    file, problems = Path(path), Problems()
    plan, map_path = load_map(map)
    opener = Opener(problems, map_path.parent / plan.messages if map_path and plan.messages else None)
    if plan.streams and file.exists():
        return Log(file, opener, bind(plan, file, map_path, opener, problems))
    source = opener.open(file)
    run = run_header(source, opener)
    streams = run_streams(run, source) if run else _evident_streams(source, problems)
    bound = bind(plan.model_copy(update={"streams": streams}), file, None, opener, problems)
    return Log(file, opener, bound, run, is_mapped=run is not None)


def _evident_streams(source: Source, problems: Problems) -> tuple[StreamMap, ...]:
    """Whatever has only one reading."""
    streams = tuple(offer.stream for offer in offers(source) if offer.doubt is None)
    for stream in streams:
        if (channel := source.channels[stream.topic or ""]).type == LOW_STATE:
            order = f"{len(stream.joints)} joints in that robot's order"
            message = f"{stream.topic} is read with the built-in map {map_for_channel(source, channel)}: the {order}."
            problems.add("built_in_map", Severity.NOTE, stream.topic, message)
    return streams
