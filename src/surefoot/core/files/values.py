"""The values of a description, as they are stored and signed.

A signature covers the value in force of every key, whether the file gives it or a default does. Only a value
that equals its key's *first default* is left out of a hash, and `first-defaults.txt` fixes those for good. So:

- a key that a later release adds changes no hash while it holds its first default;
- a changed default changes the hash of every file that relies on it, and cannot pass under an old signature.
"""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

FIRST_DEFAULTS_FILE = Path(__file__).with_name("first-defaults.txt")
CHANGED_TO = "  -> "
"""In that file, what follows this on a line is today's default, where it is no longer the first."""

NOT_SIGNED = "not signed"
"""Marks a key that can loosen no limit, such as a path whose contents are hashed: `Annotated[Path, NOT_SIGNED]`."""


@cache
def first_defaults() -> dict[str, dict[str, Any]]:
    """By the name of a section's class, then by key."""
    table: dict[str, dict[str, Any]] = {}
    for line in FIRST_DEFAULTS_FILE.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            name, _, defaults = line.partition(" = ")
            section, _, key = name.partition(".")
            table.setdefault(section, {})[key] = json.loads(defaults.partition(CHANGED_TO)[0])
    return table


def in_full(section: BaseModel) -> dict[str, Any]:
    """Every value as plain JSON. Sets are sorted, so every process gives the same text."""
    return dict(_values(section, section.model_dump(mode="json"), brief=False, signed_only=False))


def stated(section: BaseModel) -> dict[str, Any]:
    """The values that are not first defaults. This is what is stored."""
    return dict(_values(section, section.model_dump(mode="json"), brief=True, signed_only=False))


def signed(section: BaseModel) -> dict[str, Any]:
    """The stated values, without the keys that are marked `NOT_SIGNED`. This is what is hashed."""
    return dict(_values(section, section.model_dump(mode="json"), brief=True, signed_only=True))


def departures(
    section: BaseModel, signed_values: dict[str, Any], path: str
) -> Iterator[tuple[str, Any, Any]]:
    """Each key whose value in force is not the signed one: its dotted path, the signed value, and today's."""
    first = _first_defaults_of(section)
    before = first | signed_values
    today = first | signed(section)
    for key in today | before:
        value = getattr(section, key, None)
        if before.get(key) == today.get(key):
            continue
        if isinstance(value, BaseModel) and isinstance(before.get(key), dict):
            yield from departures(value, before[key], f"{path}.{key}")
        else:
            yield f"{path}.{key}", before.get(key), today.get(key)


def over_signed(section: BaseModel, signed_values: dict[str, Any]) -> dict[str, Any]:
    """The keys that `section` was given, and for each that it left to a default, the signed value."""
    values = _first_defaults_of(section) | signed_values
    given = in_full(section)
    for key, value in section:
        if isinstance(value, BaseModel):
            values[key] = over_signed(value, values.get(key) or {})
        elif key in section.model_fields_set:
            values[key] = given[key]
    return values


def _first_defaults_of(section: BaseModel) -> dict[str, Any]:
    """Two classes may share a name, so only this one's own keys are taken."""
    kind = type(section)
    listed = first_defaults().get(kind.__name__, {})
    return {key: default for key, default in listed.items() if key in kind.model_fields}


def _values(value: Any, dumped: Any, brief: bool, signed_only: bool) -> Any:
    """Walks a value beside pydantic's dump of it, which no longer shows what was a set or a section."""
    if isinstance(value, set | frozenset):
        return sorted(dumped)
    if isinstance(value, tuple | list):
        return [_values(*pair, brief, signed_only) for pair in zip(value, dumped, strict=True)]
    if not isinstance(value, BaseModel):
        return dumped
    fields = type(value).model_fields
    omitted = first_defaults().get(type(value).__name__, {}) if brief else {}
    kept = {}
    for key, item in dumped.items():
        if signed_only and NOT_SIGNED in fields[key].metadata:
            continue
        plain = _values(getattr(value, key), item, brief, signed_only)
        if key not in omitted or plain != omitted[key]:
            kept[key] = plain
    return kept
