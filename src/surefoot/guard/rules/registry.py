"""Reads `bounds.yaml`, the one list of every bound with its meaning and its remedy. No tick needs it."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ruamel.yaml import YAML

SUFFIXES = {
    "hint": "A label, a forecast or a manifest makes it tighter.",
    "gait": "The controller cannot take that limit, so it meets it by going slower.",
}
"""A bound's name may end in these, each after a dot."""


class BoundEntry(NamedTuple):
    subject: str
    meaning: str
    remedy: str
    rule: str = ""
    """The formula or the figures, where the meaning does not give them."""


@cache
def registered_bounds() -> dict[str, BoundEntry]:
    subjects = YAML(typ="safe").load(files(__package__).joinpath("bounds.yaml").read_bytes())
    return {
        name: BoundEntry(subject, **entry)
        for subject in subjects
        for name, entry in subjects[subject].items()
    }


def explain(name: str) -> BoundEntry:
    """A name in `Limits.binding`, with any suffixes. The texts are empty for a name that is not the guard's."""
    stem, *suffixes = name.split(".")
    entry = registered_bounds().get(stem, BoundEntry("", "", ""))
    return entry._replace(meaning=" ".join([entry.meaning, *(SUFFIXES.get(each, "") for each in suffixes)]))
