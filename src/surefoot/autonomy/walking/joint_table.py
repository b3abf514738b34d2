"""Turns a policy description's joint names and per-joint numbers into arrays in the model's order."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import Document, Location
from surefoot.core.units import Array

OTHERS = "others"
"""The key for every joint that no other key names."""


class JointTable:
    def __init__(self, document: Document, model_joints: Sequence[str], listed: Sequence[str]) -> None:
        """`listed` is the description's `joints`."""
        self._document = document
        self._names = model_joints
        self.order = self.indices(listed or ("*",), ("joints",))
        """The model's index of each of the network's joints."""

    def error(self, cause: str, remedy: str, where: Location) -> InputError:
        return InputError(cause, remedy, self._document.path, self._document.place(where))

    def indices(self, patterns: Sequence[str], where: Location) -> list[int]:
        found = [
            joint for row, pattern in enumerate(patterns) for joint in self._matches(pattern, (*where, row))
        ]
        for joint in found:
            if found.count(joint) > 1:
                raise self.error(f"'{self._names[joint]}' is listed twice", "List each joint once.", where)
        return found

    def values(self, given: Mapping[str, Sequence[float]], where: Location, needed: Sequence[int]) -> Array:
        """One number for each of the model's joints. Every joint in `needed` must have one; the rest get zero."""
        values = np.full(len(self._names), np.nan)
        for pattern, numbers in given.items():
            if pattern == OTHERS:
                continue
            place = (*where, pattern) if pattern else where
            joints = self._matches(pattern, place) if pattern else self._unnamed(len(numbers), needed)
            if len(numbers) not in (1, len(joints)):
                cause = f"there are {len(numbers)} numbers for {len(joints)} joints"
                raise self.error(cause, f"Give one number, or {len(joints)}.", place)
            for joint, number in zip(joints, np.broadcast_to(numbers, len(joints)), strict=True):
                if not np.isnan(values[joint]) and values[joint] != number:
                    cause = f"'{self._names[joint]}' is given both {values[joint]:g} and {number:g}"
                    raise self.error(cause, f"Name it once; '{OTHERS}' stands for all the rest.", place)
                values[joint] = number
        if OTHERS in given:
            values[np.isnan(values)] = given[OTHERS][0]
        if missing := [self._names[joint] for joint in needed if np.isnan(values[joint])]:
            remedy = f"Give the numbers by joint name, with '{OTHERS}' for all the rest."
            raise self.error(f"no number is given for {', '.join(missing)}", remedy, where)
        values[np.isnan(values)] = 0.0
        return values

    def _unnamed(self, count: int, needed: Sequence[int]) -> Sequence[int]:
        """The joints of a bare list: the network's, unless it has just one number for each that is needed."""
        return needed if count != len(self.order) and count in (1, len(needed)) else self.order

    def _matches(self, pattern: str, where: Location) -> list[int]:
        found = [index for index, name in enumerate(self._names) if fnmatchcase(name, pattern)]
        if not found:
            raise self.error(
                f"the robot's model has no joint '{pattern}'", suggest(pattern, self._names), where
            )
        return found
