"""Puts one stream's rows in order, and finds where its clock jumps, repeats or leaves a gap."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from surefoot.core.units import NS_PER_S, Flags
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.samples import MappedSamples, Stamps, joined

GAP_PERIODS = 5
GAP_FLOOR_NS = 30_000_000
"""Recorders deliver fast streams in bursts, so a shorter pause is jitter."""
_STRAY_NS = 10 * NS_PER_S
_HELD_ROWS = 64
"""A row may be this many places late and still be put in order. A longer way back is a jump."""


def gap_ns(t_ns: Stamps) -> float:
    """The longest pause that is not a gap, in a stream with these stamps."""
    steps = np.diff(t_ns)
    if len(steps) < 3:
        return np.inf
    # The median step of a bursty stream is the step inside a burst; the median over eight steps is not.
    span = 8 if len(steps) >= 64 else 1
    period = float(np.median(t_ns[span:] - t_ns[:-span])) / span
    return max(GAP_PERIODS * period, GAP_FLOOR_NS)


def in_order(parts: Iterable[MappedSamples], stream: str, problems: Problems) -> Iterator[MappedSamples]:
    """Each result lies within one epoch, and its stamps rise strictly."""
    order = _Order(stream, problems)
    held: MappedSamples | None = None
    for part in _without_strays(parts, stream, problems):
        if held is None or len(held) <= _HELD_ROWS:
            held = joined([held, part]) if held else part
            continue
        # The last rows wait for the next part, which may hold a late one.
        *done, last = order.runs(held)
        yield from order.passed([*done, last.rows(slice(None, -_HELD_ROWS))])
        held = replace(joined([last.rows(slice(-_HELD_ROWS, None)), part]), epoch=last.epoch)
    if held:
        yield from order.passed(order.runs(held))


def _without_strays(
    parts: Iterable[MappedSamples], stream: str, problems: Problems
) -> Iterator[MappedSamples]:
    """A driver that has no time yet stamps zero, and a damaged stamp may be anything. Neither is a gap or a jump."""
    count = 0
    last_ns = np.empty(0, np.int64)
    for part in parts:
        stray = _strays(np.concatenate([last_ns, part.t_ns]))[len(last_ns) :]
        if stray.any():
            count += int(stray.sum())
            message = f"{stream}: {count} rows are stamped zero, or far from the rows beside them, and were left out."
            problems.add("stray_stamps", Severity.NOTE, stream, message)
            part = part.rows(~stray)
        if len(part):
            last_ns = part.t_ns[-2:]
            yield part


def _strays(t_ns: Stamps) -> Flags:
    stray = np.zeros(len(t_ns), bool)
    timed = np.flatnonzero(t_ns)
    if len(timed) < 4:
        return stray
    # A zero is a time only where the clock runs on from it.
    zeros = np.flatnonzero(t_ns == 0)
    place = np.searchsorted(timed, zeros)
    before_ns = np.where(place > 0, t_ns[timed[place - 1]], 0)
    after_ns = t_ns[timed[np.minimum(place, len(timed) - 1)]]
    far_ns = max(_STRAY_NS, 100 * float(np.median(np.abs(np.diff(t_ns[timed])))))
    stray[zeros] = (after_ns > far_ns) | ((before_ns > 0) & (after_ns >= before_ns))
    # A lone stamp leaps away and straight back.
    steps = np.diff(t_ns[timed].astype(float))
    leaps = np.abs(steps) > far_ns
    stray[timed[1:-1]] = leaps[:-1] & leaps[1:] & (np.abs(steps[:-1] + steps[1:]) < far_ns)
    return stray


class _Order:
    def __init__(self, stream: str, problems: Problems) -> None:
        self._stream, self._problems = stream, problems
        self._last: tuple[int, int] | None = None
        self._epoch = 0
        self._gap_ns = np.inf
        self._late = self._repeats = self._conflicts = self._gaps = 0
        self._longest = (0, 0)

    def runs(self, rows: MappedSamples) -> list[MappedSamples]:
        """Split where the clock starts again, and sort what lies between."""
        t = rows.t_ns
        back = np.flatnonzero(np.diff(t) < 0) + 1
        if not len(back):
            return [rows]
        alone = np.diff(back, prepend=0, append=len(t)) >= 8
        jumps = [
            int(at)
            for at in back[alone[:-1] & alone[1:]]
            if t[at + 7] < t[at - 8] or t[at] <= t[max(at - _HELD_ROWS, 0)]
        ]
        jumps = [at for at in jumps if t[at + 3] < t[at - 4]]
        if len(back) > len(jumps):
            self._late += len(back) - len(jumps)
            self._add("out_of_order", Severity.NOTE, f"{self._late} rows were out of order, and were sorted.")
        runs = []
        for index, (start, end) in enumerate(zip([0, *jumps], [*jumps, len(t)], strict=True)):
            run = rows.rows(start + np.argsort(t[start:end], kind="stable"))
            runs.append(replace(run, epoch=rows.epoch + index))
        return runs

    def passed(self, runs: Iterable[MappedSamples]) -> Iterator[MappedSamples]:
        for run in filter(len, runs):
            before = None
            if self._last is not None:
                epoch, before = self._last
                if run.epoch != epoch or run.t_ns[0] < before:
                    self._jumped(before, int(run.t_ns[0]))
                    before = None
            jumped = before is None and self._last is not None
            self._last = run.epoch, int(run.t_ns[-1])
            run = self._without_repeats(run, before)
            if len(run):
                if len(run) >= _HELD_ROWS or np.isinf(self._gap_ns):
                    self._gap_ns = gap_ns(run.t_ns)
                steps = np.diff(run.t_ns, prepend=run.t_ns[0] if before is None else before)
                breaks = steps > self._gap_ns
                if breaks.any():
                    self._gapped(run.t_ns[breaks], steps[breaks])
                breaks[0] |= jumped
                yield replace(run, breaks=breaks, epoch=self._epoch)

    def _without_repeats(self, run: MappedSamples, before: int | None) -> MappedSamples:
        repeated = np.diff(run.t_ns, prepend=run.t_ns[0] - 1 if before is None else before) == 0
        if not repeated.any():
            return run
        values = run.stack(list(run.columns))
        first = np.maximum.accumulate(np.where(repeated, 0, np.arange(len(run))))
        # Exports give each topic its own rows, so rows with one stamp may complete each other.
        rows, columns = np.nonzero(repeated[:, None] & np.isnan(values[first]) & ~np.isnan(values))
        values[first[rows], columns] = values[rows, columns]
        lost = repeated & ((values != values[first]) & ~np.isnan(values)).any(axis=1)
        self._repeats += int(repeated.sum()) - len(set(rows))
        self._conflicts += int(lost.sum())
        if self._repeats:
            severity = Severity.INCOMPLETE if lost.mean() > 0.1 else Severity.NOTE
            message = f"{self._repeats} rows repeat an earlier time, {self._conflicts} with other values"
            remedy = "Export the time with more digits, or map another clock: 'from: [SECONDS, NANOSECONDS]' takes two."
            self._add("repeated_time", severity, f"{message}; the first of each was kept. {remedy}")
        return replace(run, columns=dict(zip(run.columns, values.T, strict=True))).rows(~repeated)

    def _jumped(self, before: int, after: int) -> None:
        self._epoch += 1
        message = f"time jumps back from {before / NS_PER_S:.3f} s to {after / NS_PER_S:.3f} s"
        count = f" (the last of {self._epoch} jumps)" if self._epoch > 1 else ""
        self._add("time_jump", Severity.INCOMPLETE, f"{message}{count}. The parts are read as separate runs.")

    def _gapped(self, ends: Stamps, lengths: Stamps) -> None:
        self._gaps += len(ends)
        self._longest = max(self._longest, (int(lengths.max()), int(ends[lengths.argmax()])))
        length, end = self._longest
        which = "a gap" if self._gaps == 1 else f"{self._gaps} gaps, the longest"
        message = f"{which} of {length / 1e6:.0f} ms from t = {(end - length) / NS_PER_S:.3f} s."
        self._add("gap", Severity.INCOMPLETE, f"{message} Nothing is known about that time.")

    def _add(self, kind: str, severity: Severity, message: str) -> None:
        self._problems.add(kind, severity, self._stream, f"{self._stream}: {message}")
