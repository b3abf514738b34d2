"""Keeps a folder's logs within a disk budget, by dropping old ones. Their seals and digests stay."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.core.units import to_ns
from surefoot.logs.run.pieces import DROPPED
from surefoot.logs.segments.chain import Seal
from surefoot.logs.segments.digest import KEPT_FOR

AROUND_NS = to_ns(15.0)
"""An incident this near to a segment's end is kept with the segment beyond it too."""


@dataclass(slots=True)
class _Stored:
    log: Path
    size: int
    is_marked: bool


class DiskBudget:
    """It drops the oldest log with no incident, and only when none is left, the oldest with one."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes = most_bytes
        self._stored: list[_Stored] = []
        self._marks_next = False

    def add(self, log: Path, seal: Seal) -> None:
        digest = seal.digest
        times_ns = [each.t_ns for each in digest.incidents if each.kind in KEPT_FOR]
        if self._stored and seal.continues and any(t_ns - digest.start_ns < AROUND_NS for t_ns in times_ns):
            self._stored[-1].is_marked = True
        if log.exists():
            self._stored.append(
                _Stored(log, seal.log_bytes, bool(times_ns) or self._marks_next or seal.ending == "cut")
            )
        self._marks_next = any(digest.end_ns - t_ns < AROUND_NS for t_ns in times_ns)

    def make_room(self) -> None:
        """For one more segment like the last. The last is kept, since an incident may be about to mark it."""
        while (
            len(self._stored) > 1
            and sum(each.size for each in self._stored) + self._stored[-1].size > self._most_bytes
        ):
            oldest = min(self._stored[:-1], key=lambda each: each.is_marked)
            oldest.log.with_suffix(DROPPED).touch()
            oldest.log.unlink(missing_ok=True)
            self._stored.remove(oldest)
