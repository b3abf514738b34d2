"""A range of a run's time, and the segments that hold it."""

import math

from surefoot.core.errors import InputError
from surefoot.core.units import to_ns
from surefoot.logs.run.scan import LogScanner, Span


def span_of(zero_ns: int, start: float | None, end: float | None) -> Span:
    """The stamps of a range that a user gave in seconds."""
    given = [each for each in (start, end) if each is not None]
    if not all(map(math.isfinite, given)) or given != sorted(given):
        raise InputError(
            f"nothing lies from {start or 0:g} to {end or 0:g} s", "Give --start, then --end, in seconds."
        )
    return (
        -math.inf if start is None else zero_ns + to_ns(start),
        math.inf if end is None else zero_ns + to_ns(end),
    )


def scans_within(scans: list[LogScanner], span_ns: Span) -> list[LogScanner]:
    """A segment ends before the next begins, unless the clock started again there."""
    begun = [(scan, scan.first_ns) for scan in scans if scan.first_ns is not None]
    nexts_ns = [*(first_ns for _, first_ns in begun[1:]), math.inf]
    return [
        scan
        for (scan, first_ns), next_ns in zip(begun, nexts_ns, strict=False)
        if first_ns <= span_ns[1] and not first_ns < next_ns <= span_ns[0]
    ]
