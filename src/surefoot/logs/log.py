"""`open_log`: any recording, as streams of native columns."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from surefoot.core.errors import InputError
from surefoot.logs import ceilings
from surefoot.logs.alignment import aligned
from surefoot.logs.formats.text import TextTable
from surefoot.logs.native import native_stream
from surefoot.logs.problems import Problem, Problems
from surefoot.logs.samples import Samples, joined
from surefoot.logs.source import Source
from surefoot.logs.stream import Stream


class Log:
    """Holds no samples: each call reads the files again, a bounded piece at a time."""

    def __init__(
        self, path: Path, sources: Sequence[Source], streams: Sequence[Stream], found: Problems
    ) -> None:
        self.path = path
        self.sources = tuple(sources)
        self.streams = tuple(streams)
        self.found = found
        self._stream_of = {name: stream for stream in streams for name in stream.columns}
        self.columns = frozenset(self._stream_of)
        self.timed = all(stream.clock for stream in streams)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What was wrong with the parts that have been read so far."""
        return tuple(self.found)

    def has(self, *names: str) -> bool:
        return self.columns.issuperset(names)

    def lacks(self, needed: str) -> InputError:
        """The error for a log without a command's least columns, which `needed` names in words."""
        fields = [f for source in self.sources for c in source.channels.values() for f in c.fields]
        has = ", ".join(fields[:12]) + (", ..." if len(fields) > 12 else "")
        remedy = "Rename the columns, or declare them with --map; `surefoot check` writes a first map."
        return InputError(f"lacks {needed} (it has {has or 'no fields'})", remedy, self.path)

    def chunks(self, names: Iterable[str], clock: str | None = None) -> Iterator[Samples]:
        """Those of the columns that the log has, at the times when `clock` (else the first) has a value.

        Columns on other clocks are interpolated, and are NaN in a gap. Normalise quaternions before use.
        """
        present = [name for name in dict.fromkeys([*([clock] if clock else []), *names]) if self.has(name)]
        if not present or (clock and not self.has(clock)):
            raise self.lacks(f"the column {clock}" if clock else "the columns asked for")
        leader = self._stream_of[present[0]]
        own = {s.name: [name for name in present if self._stream_of[name] is s] for s in self.streams}
        others = [
            (own[s.name], s.chunks(own[s.name])) for s in self.streams if own[s.name] and s is not leader
        ]
        return aligned(leader.chunks(own[leader.name]), present[0], others, self.timed)

    def read(self, names: Iterable[str], clock: str | None = None) -> Samples:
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
        return Samples(np.empty(0, np.int64), empty, np.empty(0, bool))


def open_log(path: str | PathLike[str], map: str | PathLike[str] | None = None) -> Log:
    """Open a file or a bag's folder, with the YAML map that says what its fields mean if it needs one."""
    file, problems = Path(path), Problems()
    try:
        source = TextTable(file, problems)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", file) from None
    streams = [native_stream(source, channel, problems) for channel in source.channels.values()]
    return Log(file, [source], [stream for stream in streams if stream], problems)
