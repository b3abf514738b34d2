"""What is wrong with a log that can still be read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    NOTE = "NOTE"
    """Worth knowing; the results stand."""
    INCOMPLETE = "INCOMPLETE"
    """Part of the recording is missing."""
    FAIL = "FAIL"
    """Results drawn from these data would be wrong."""


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    message: str
    severity: Severity
    stream: str | None = None


def is_whole(problems: Iterable[Problem]) -> bool:
    return all(problem.severity is not Severity.INCOMPLETE for problem in problems)


class Problems:
    """Keeps the latest problem of each kind in each stream, so a second pass repeats nothing."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str | None], Problem] = {}

    def add(self, kind: str, severity: Severity, stream: str | None, message: str) -> None:
        self._found[kind, stream] = Problem(kind, message, severity, stream)

    def __iter__(self) -> Iterator[Problem]:
        return iter(tuple(self._found.values()))
