"""The files of a folder of segments, and whether they are all there, in order and unchanged.

A segment is NAME-000001.mcap. Once closed it has a seal, NAME-000001.seal, which is JSON with the hash of the log,
the hash of the seal before it, and the segment's digest. A disk budget may drop a log, and never its seal.
"""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path

import msgspec

from surefoot.core.errors import InputError
from surefoot.core.files.digest import file_digest
from surefoot.core.files.outputs import write_text
from surefoot.logs.run.pieces import DROPPED, SEAL, segment_stems
from surefoot.logs.run.span import span_of
from surefoot.logs.segments.digest import Digest


class Seal(msgspec.Struct, kw_only=True):
    version: int = 1
    number: int
    previous: str
    """The SHA-256 of the seal before. Empty for the first."""
    log: str
    """The SHA-256 of the segment's log."""
    log_bytes: int
    started: str
    """The time of day, in UTC."""
    zero_ns: int
    """Where the times that are shown start."""
    continues: bool
    """The guard ran on from the segment before, with no restart."""
    ending: str
    """`rotated`, `stopped`, or `cut` for a segment whose process died."""
    digest: Digest


@dataclass(frozen=True, slots=True)
class Segment:
    number: int
    log: Path
    seal: Seal | None
    """None for one that is still being written, or that was cut and has not been sealed since."""
    seal_sha256: str = ""

    @property
    def is_dropped(self) -> bool:
        return not self.log.exists() and self.log.with_suffix(DROPPED).exists()


def write_seal(log: Path, seal: Seal) -> str:
    """Returns its hash."""
    text = msgspec.json.encode(seal)
    write_text(log.with_suffix(SEAL), text.decode())
    return hashlib.sha256(text).hexdigest()


def read_segment(number: int, stem: Path) -> Segment:
    log = stem.with_name(f"{stem.name}.mcap")
    try:
        text = log.with_suffix(SEAL).read_bytes()
    except FileNotFoundError:
        return Segment(number, log, None)
    try:
        return Segment(number, log, msgspec.json.decode(text, type=Seal), hashlib.sha256(text).hexdigest())
    except msgspec.DecodeError as error:
        raise InputError(
            f"is not a seal ({error})", "Give it as Surefoot wrote it.", log.with_suffix(SEAL)
        ) from None


def segments_in(folder: Path) -> list[Segment]:
    return [read_segment(number, stem) for number, stem in segment_stems(folder)]


def breaks_in(segments: list[Segment]) -> list[str]:
    """A sentence for each segment that is missing, out of place or altered. It reads no log."""
    found = []
    for before, segment in zip([None, *segments], segments, strict=False):
        name = segment.log.name
        seal = segment.seal
        expected = before.number + 1 if before else 1
        if segment.number > expected:
            last = f" to {segment.number - 1}" if segment.number > expected + 1 else ""
            found.append(f"Segment {expected}{last} is missing, before {name}.")
        elif seal and before and seal.previous != before.seal_sha256:
            found.append(
                f"{name} does not follow {before.log.name}: one of them was changed, or put in its place."
            )
        if seal and seal.number != segment.number:
            found.append(f"{name} is segment {seal.number}, so the segments are out of order.")
        if seal is None and segment is not segments[-1]:
            found.append(f"{name} has no seal.")
        elif not (segment.log.exists() or segment.is_dropped):
            found.append(f"{name} is missing, and no disk budget dropped it.")
    return found


def alteration(segment: Segment) -> str:
    """Empty if the log is as it was sealed."""
    if segment.seal and segment.log.exists() and file_digest(segment.log) != segment.seal.log:
        return (
            f"{segment.log.name} is not the file that was sealed: it was changed, or put in another's place."
        )
    return ""


def within(
    segments: list[Segment], zero_ns: int, start: float | None, end: float | None, folder: Path
) -> list[Segment]:
    """Those that hold any of a range. One without a seal is taken to run on from the one before."""
    from_ns, until_ns = span_of(zero_ns, start, end)
    chosen = []
    last_ns = -math.inf
    for segment in segments:
        digest = segment.seal.digest if segment.seal else None
        first_ns, last_ns = (digest.start_ns, digest.end_ns) if digest else (last_ns, math.inf)
        if first_ns <= until_ns and last_ns >= from_ns:
            chosen.append(segment)
    if not chosen:
        raise InputError("has no segment in that range", "`surefoot shift` gives its times.", folder)
    return chosen
