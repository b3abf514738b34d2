"""Writes a run as segments. It takes the same calls as `RunWriter`."""

import fcntl
import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.files.digest import file_digest
from surefoot.core.files.outputs import DISK_FULL, unwritable
from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.records.payload import ModelStatus
from surefoot.core.records.state import BodyState
from surefoot.core.units import to_ns, zero_ns_of
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.pieces import SegmentMark
from surefoot.logs.run.writer import RunWriter, syncing
from surefoot.logs.segments.budget import DiskBudget
from surefoot.logs.segments.chain import Seal, segments_in, write_seal
from surefoot.logs.segments.digest import Digest, Digester
from surefoot.logs.segments.forked import Forked
from surefoot.logs.segments.reread import LIMITS_EVERY_NS, digest_of

SEGMENT_S = 120.0
SHORTEST_S = 1.0


@dataclass(frozen=True, slots=True)
class Rotation:
    checkpoint: Callable[[Iterable[object]], bytes]
    """The guard's whole state, with the findings that it is given. A copy of the process calls it after a tick."""
    build: str
    """Names the code that can read that."""
    segment_s: float = SEGMENT_S
    disk_gb: float | None = None

    def __post_init__(self) -> None:
        if not SHORTEST_S <= self.segment_s < math.inf:
            raise InputError(
                f"{self.segment_s} is no length of a segment", "Give 1 s or more.", place="--segment"
            )
        if self.disk_gb is not None and not self.disk_gb > 0.0:
            raise InputError(f"{self.disk_gb} is no budget", "Give it in GB, above zero.", place="--disk")


@contextmanager
def writing_segments(
    folder: Path, prefix: str, header: RunHeader, rotation: Rotation
) -> Iterator["SegmentWriter"]:
    """The chain goes on from whatever the folder holds. One process at a time may write to it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise unwritable(folder, error) from error
    with ExitStack() as stack:
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise InputError("another run is writing its log there", "Give another folder.", folder) from None
        try:
            writer = SegmentWriter(
                folder, prefix, header, rotation, stack.enter_context(ThreadPoolExecutor(1))
            )
            try:
                yield writer
            except BaseException:
                with suppress(OSError):
                    writer.close("cut")
                raise
            writer.close("stopped")
        except OSError as error:
            if error.errno in DISK_FULL:
                raise unwritable(folder, error) from error
            raise


class SegmentWriter:
    """A closed segment is hashed, sealed and synced on another thread."""

    def __init__(
        self, folder: Path, prefix: str, header: RunHeader, rotation: Rotation, sealer: ThreadPoolExecutor
    ) -> None:
        self.logs: list[Path] = []
        """Those of this run."""
        self._folder = folder
        self._prefix = f"{prefix}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        self._header = header
        self._rotation = rotation
        self._sealer = sealer
        self._sealing: Future[None] | None = None
        self._budget = DiskBudget(1e9 * (rotation.disk_gb or math.inf))
        self._digester = Digester(header, header.robot.simulated)
        self._latest: dict[type, object] = {}
        self._number = 0
        self._previous = ""
        self._zero_ns: int | None = None
        self._began_ns: int | None = None
        self._digested_ns = 0
        self._checkpoint: Forked | None = None
        self._next_checkpoint: Forked
        self._is_due = False
        self._take_over()
        self._open()

    def tick(self, frame: Frame, limits: Limits, findings: Iterable[object] = ()) -> None:
        """Call it just after the guard's step on that frame, and before its next."""
        t_ns = frame.t_ns
        if self._is_due:
            self._close_segment("rotated")
            self._open()
        if self._began_ns is None:
            self._begin(t_ns)
        findings = tuple(findings)
        self._writer.tick(frame, limits, findings)
        if findings:
            self._digester.findings(t_ns, findings)
            self._latest.update((type(each), each) for each in findings)
        if frame.operator:
            self._digester.act(frame.operator)
        self._is_due = not 0 <= t_ns - (self._began_ns or 0) < to_ns(self._rotation.segment_s)
        if self._is_due or not 0 <= t_ns - self._digested_ns < LIMITS_EVERY_NS:
            self._digested_ns = t_ns
            model = limits.loaded_model
            is_loaded = model is not None and model.status is not ModelStatus.EMPTY
            self._digester.limit(t_ns, limits.forward_mps, limits.binding, is_loaded)
            if self._began_ns != t_ns or self._is_due:
                self._attach_checkpoint(waits=self._is_due)
        if self._is_due:
            self._next_checkpoint = Forked(lambda: self._rotation.checkpoint(self._latest.values()))

    def state(self, state: BodyState) -> None:
        self._writer.state(state)
        self._digester.state(state)

    def close(self, ending: str) -> None:
        if self._is_due:
            self._next_checkpoint.result(waits=True)
        self._close_segment(ending)
        if self._sealing:
            self._sealing.result()

    def _take_over(self) -> None:
        """Seal what a killed process left, as far as it is whole."""
        for segment in segments_in(self._folder):
            self._number = segment.number
            seal = segment.seal
            if seal:
                self._previous = segment.seal_sha256
                self._budget.add(segment.log, seal)
                self._zero_ns = seal.zero_ns or None
            elif segment.log.exists():
                self._seal_cut(segment.log)

    def _seal_cut(self, log: Path) -> None:
        started = datetime.fromtimestamp(log.stat().st_mtime, UTC).isoformat(timespec="seconds")
        mark = SegmentMark(self._number, started, self._zero_ns or 0, continues=False)
        try:
            digest, is_whole, own = digest_of(log)
        except InputError:
            digest, is_whole, own = Digester(self._header, False).take(), False, None
        self._seal(log, own or mark, "stopped" if is_whole else "cut", digest)
        self._zero_ns = (own or mark).zero_ns or None

    def _open(self) -> None:
        self._number += 1
        continues = bool(self.logs)
        self._checkpoint = self._next_checkpoint if continues else None
        self._is_due = False
        self._began_ns = None
        self.logs.append(self._folder / f"{self._prefix}-{self._number:06}.mcap")
        self._files = ExitStack()
        file = self._files.enter_context(self.logs[-1].open("xb"))
        self._files.callback(os.fsync, file.fileno())
        self._files.enter_context(syncing(file))
        self._writer = RunWriter(file, replace(self._header, snapshot=None) if continues else self._header)
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self._mark = SegmentMark(self._number, started, self._zero_ns or 0, continues, self._rotation.build)

    def _begin(self, t_ns: int) -> None:
        """A clock that counts from long ago keeps one zero through the whole folder."""
        self._began_ns = t_ns
        if self._zero_ns is None or not zero_ns_of(t_ns) or t_ns < self._zero_ns:
            self._zero_ns = self._zero_ns if self._mark.continues else zero_ns_of(t_ns)
        self._mark = replace(self._mark, zero_ns=self._zero_ns or 0)
        self._writer.mark(self._mark)

    def _attach_checkpoint(self, waits: bool) -> None:
        if self._checkpoint and (made := self._checkpoint.result(waits)) is not None:
            self._checkpoint = None
            if made:
                self._writer.checkpoint(made)

    def _close_segment(self, ending: str) -> None:
        if self._sealing and self._sealing.done():
            self._sealing.result()
        self._attach_checkpoint(waits=True)
        try:
            self._writer.close(whole=ending != "cut")
        except OSError:
            with suppress(OSError):
                self._files.close()
            raise
        closed = (self._files, self.logs[-1], self._mark, ending, self._digester.take())
        self._sealing = self._sealer.submit(self._sync_and_seal, *closed)

    def _sync_and_seal(
        self, files: ExitStack, log: Path, mark: SegmentMark, ending: str, digest: Digest
    ) -> None:
        files.close()
        self._seal(log, mark, ending, digest)

    def _seal(self, log: Path, mark: SegmentMark, ending: str, digest: Digest) -> None:
        seal = Seal(
            number=mark.number,
            previous=self._previous,
            log=file_digest(log),
            log_bytes=log.stat().st_size,
            started=mark.started,
            zero_ns=mark.zero_ns,
            continues=mark.continues,
            ending=ending,
            digest=digest,
        )
        self._previous = write_seal(log, seal)
        self._budget.add(log, seal)
        self._budget.make_room()
