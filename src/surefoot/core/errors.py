"""The error root, and the error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class SurefootError(Exception):
    """Root of every error that Surefoot raises on purpose."""


class InputError(SurefootError):
    """A call or a file is unusable. Says where, why, and what to do about it."""

    def __init__(
        self, cause: str, remedy: str, file: str | PathLike[str] | None = None, place: str | None = None
    ) -> None:
        super().__init__(cause, remedy, file, place)
        self.cause = cause
        self.remedy = remedy
        self.file = None if file is None else str(file)
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        cause = self.cause.rstrip(".")
        return f"{where}: {cause}. {self.remedy}" if where else f"{cause}. {self.remedy}"


class RefusedError(SurefootError):
    """Well formed, and still not accepted: a changed byte, or a change set short of signatures."""


def suggest(given: str, choices: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest valid one, then all of them."""
    names = list(choices)
    by_lower = {name.lower(): name for name in names}
    near = get_close_matches(given.lower(), by_lower, n=1)
    listing = f"Choose from: {', '.join(names)}."
    return f"Did you mean '{by_lower[near[0]]}'? {listing}" if near else listing


class NoLegsError(InputError):
    """The model is no humanoid's. It may be a fixed arm, which can still weigh."""
