"""A map's recipes, applied to one decoded message at a time."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from surefoot.core.units import NS_PER_S, Array
from surefoot.live.decoding.layout import Flat
from surefoot.logs.mapping.stream import Recipe

Getter = Callable[[Any], Any]

_STEP = re.compile(r"(\w+)(?:\[(.*?)\](?=\.|$))?")


def labels_of(message: Any) -> Any:
    """The names that index its arrays, as a `JointState` has them."""
    names = getattr(message, "name", None) or getattr(message, "joint_names", None)
    return names if isinstance(names, list) else None


def getter(field: str, message: Any) -> Getter:
    """For a field as a map names it. `message` is an example. A stamp comes as nanoseconds."""
    if isinstance(message, Flat):
        read = message.layout.reader([field])
        return lambda flat: read(flat)[0]
    steps: list[Getter] = []
    for member, index in _STEP.findall(field):
        # The decoder adds an underscore to a name that is one of Python's keywords.
        own = attrgetter(member if hasattr(message, member) else f"{member}_")
        if index and not index.isdigit() and not steps:
            # Another list of names at the top is another shape of message, with its own getters.
            index = str(labels_of(message).index(index))
        new: list[Getter] = [own]
        if index:
            new = [own, itemgetter(int(index))] if index.isdigit() else [_labelled(own, index)]
        for step in new:
            message = step(message)
        steps += new
    if hasattr(message, "nanosec"):
        steps.append(lambda stamp: stamp.sec * NS_PER_S + stamp.nanosec)

    def get(value: Any) -> Any:
        for step in steps:
            value = step(value)
        return value

    return get


def _labelled(array_of: Getter, label: str) -> Getter:
    return lambda parent: array_of(parent)[labels_of(parent).index(label)]


class Picker:
    """Every recipe for a `Frame` is affine. So each is probed once, and all become one sum over a few fields."""

    def __init__(self, recipes: Sequence[Recipe], message: Any) -> None:
        self.columns = [name for recipe in recipes for name in recipe.columns]
        fields = list(dict.fromkeys(field for recipe in recipes for field in recipe.fields))
        self._read: Callable[[Any], Sequence[Any]]
        if isinstance(message, Flat):
            fields = message.layout.ordered(fields)
            self._read = message.layout.reader(fields)
        else:
            getters = [getter(field, message) for field in fields]
            self._read = lambda each: [get(each) for get in getters]
        terms, offsets = [], []
        for recipe in recipes:
            count, places = len(recipe.fields), np.array([fields.index(field) for field in recipe.fields])
            probed = recipe.convert(np.vstack([np.zeros(count), np.eye(count)]))
            offsets += probed[0].tolist()
            terms += [(places[gains != 0], gains[gains != 0]) for gains in (probed[1:] - probed[0]).T]
        # Unused terms point at an added zero, so that a NaN spoils only the columns that depend on it.
        width = max((len(gains) for _, gains in terms), default=1)
        self._places = np.full((len(terms), width), len(fields))
        self._gains, self._offsets = np.zeros((len(terms), width)), np.array(offsets)
        for row, (places, gains) in enumerate(terms):
            self._places[row, : len(gains)], self._gains[row, : len(gains)] = places, gains

    def __call__(self, message: Any) -> Array:
        values = np.array([*self._read(message), 0.0], np.float64)
        picked: Array = (values[self._places] * self._gains).sum(axis=1) + self._offsets
        return picked
