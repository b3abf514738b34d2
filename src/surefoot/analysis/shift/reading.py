"""Finds every run under a folder, and gives the digest of each stretch of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.numerics.cores import on_every_core
from surefoot.core.units import NS_PER_S, zero_ns_of
from surefoot.logs.run.pieces import segment_stems
from surefoot.logs.segments.chain import breaks_in, segments_in
from surefoot.logs.segments.digest import Digest
from surefoot.logs.segments.reread import digest_of

_DAY = re.compile(r"(\d{4}-\d\d-\d\d)|\bday[-_ ]?(\d{1,4})(?!\d)", re.IGNORECASE)
YEAR_2001_S = 978_307_200
"""A clock that is past this counts from 1970."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """A segment, or a run that is one file."""

    source: Path
    """What `view` and `audit` are given for it: its folder of segments, or the file."""
    name: str
    day: str
    zero_ns: int
    starts_a_run: bool
    is_whole: bool
    has_samples: bool
    digest: Digest


def stretches_under(folder: Path, told: Callable[[float, str], None]) -> tuple[list[Stretch], list[str]]:
    """With a sentence for whatever is missing or unreadable. A sealed segment's log is not opened."""
    if not folder.is_dir():
        raise InputError("is not a folder", "Give the folder that holds the run logs.", folder)
    found = []
    problems = []
    files = sorted(folder.rglob("*.mcap"))
    sealed = set()
    for own in sorted({each.parent for each in folder.rglob("*.seal")} | {each.parent for each in files}):
        segments = segments_in(own)
        problems += breaks_in(segments)
        for segment in segments:
            if seal := segment.seal:
                sealed.add(segment.log)
                day = _day(segment.log.relative_to(folder), seal.digest, seal.started[:10])
                state = (not seal.continues, seal.ending != "cut", segment.log.exists())
                found.append(
                    Stretch(own, str(segment.log.relative_to(folder)), day, seal.zero_ns, *state, seal.digest)
                )
    unsealed = [(folder, file) for file in files if file not in sealed]
    for done, each in enumerate(on_every_core(_read, unsealed), 1):
        if isinstance(each, str):
            problems.append(each)
        else:
            found.append(each)
        told(done / len(unsealed), unsealed[done - 1][1].name)
    if not found:
        raise InputError(
            " ".join(["holds no run log.", *problems[:1]]), "Give the --out of `live` or `simulate`.", folder
        )
    return sorted(found, key=lambda each: (each.day, each.name)), problems


def _read(place: tuple[Path, Path]) -> Stretch | str:
    folder, file = place
    name = file.relative_to(folder)
    try:
        digest, is_whole, mark = digest_of(file)
    except InputError as error:
        return f"{name} is left out, since it {error.cause}."
    saved = mark.started[:10] if mark else f"{datetime.fromtimestamp(file.stat().st_mtime, UTC):%F}"
    source = file.parent if mark and segment_stems(file.parent) else file
    zero_ns = mark.zero_ns if mark else zero_ns_of(digest.start_ns)
    starts_a_run = not (mark and mark.continues)
    return Stretch(
        source, str(name), _day(name, digest, saved), zero_ns, starts_a_run, is_whole, True, digest
    )


def _day(name: Path, digest: Digest, saved: str) -> str:
    """By the path if it names one, else by the log's own clock, else when the file was written. Dates are UTC."""
    if named := _DAY.search(str(name)):
        return named[1] or f"day {int(named[2]):03}"
    start_s = digest.start_ns / NS_PER_S
    return f"{datetime.fromtimestamp(start_s, UTC):%F}" if start_s > YEAR_2001_S else saved
