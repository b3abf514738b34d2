"""Finds the files of a run that is kept in segments, and says what each one knows of its place."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from surefoot.core.errors import InputError

MARK = "surefoot.segment"
CHECKPOINT = "surefoot.checkpoint"
"""The names of a segment's metadata record and of its attachment."""
SEAL = ".seal"
DROPPED = ".dropped"
_NAME = re.compile(r"(.+-\d{8}T\d{6}Z-(\d{6,}))\.(mcap|seal|dropped)")


@dataclass(frozen=True, slots=True)
class SegmentMark:
    number: int
    started: str
    """The time of day, in UTC."""
    zero_ns: int
    """Where the times that are shown start."""
    continues: bool
    """The guard ran on from the segment before, so a replay starts from this one's checkpoint."""
    build: str = ""

    def entries(self) -> dict[str, str]:
        return {name: json.dumps(value) for name, value in asdict(self).items()}

    @classmethod
    def from_entries(cls, entries: Mapping[str, str], path: Path) -> Self:
        try:
            given = {name: json.loads(entries[name]) for name in cls.__slots__}
            return cls(
                int(given["number"]),
                str(given["started"]),
                int(given["zero_ns"]),
                bool(given["continues"]),
                str(given["build"]),
            )
        except (KeyError, TypeError, ValueError):
            raise InputError(
                "its place among the segments cannot be read", "Give it as Surefoot wrote it.", path
            ) from None


def segment_stems(folder: Path) -> list[tuple[int, Path]]:
    """Each segment's number and its path without a suffix, in order. Empty for a file, or for any other folder."""
    found = (_NAME.fullmatch(each.name) for each in folder.iterdir()) if folder.is_dir() else ()
    return sorted({(int(match[2]), folder / match[1]) for match in found if match})


def refuse_options(folder: Path, given: Mapping[str, object]) -> None:
    """Raise for the first of these options that has a value. They apply to one log, and not to a folder."""
    for name in (name for name, value in given.items() if value):
        raise InputError(
            "is a folder of segments", "Leave this out, or give one segment.", folder, f"--{name}"
        )
