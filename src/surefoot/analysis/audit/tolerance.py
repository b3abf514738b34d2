"""How near a replay on another computer must come. Processors and libraries round the last digits differently."""

import dataclasses
import math
from collections.abc import Mapping
from operator import is_
from typing import Any

import numpy as np

from surefoot.core.limits import Limits
from surefoot.logs.run.topics import substance_of

TOLERANCE = 1e-6
"""Of a number's size; or in SI units, for a number under 1."""


def difference(ours: Any, theirs: Any) -> float:
    """The largest between any two numbers of two records. Infinite if a stamp, a verdict, a name or a count differs."""
    if isinstance(ours, float) or isinstance(theirs, float):
        if not (isinstance(ours, float | int) and isinstance(theirs, float | int)):
            return math.inf
        if ours == theirs or (math.isnan(ours) and math.isnan(theirs)):
            return 0.0
        share = abs(ours - theirs) / max(1.0, abs(ours), abs(theirs))
        return math.inf if math.isnan(share) else share
    if dataclasses.is_dataclass(ours) and type(ours) is type(theirs):
        names = [field.name for field in dataclasses.fields(ours)]
        return difference(*([getattr(each, name) for name in names] for each in (ours, theirs)))
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        return difference(list(ours.items()), list(theirs.items()))
    if isinstance(ours, tuple | list | np.ndarray) and isinstance(theirs, tuple | list | np.ndarray):
        return max(map(difference, ours, theirs), default=0.0) if len(ours) == len(theirs) else math.inf
    return 0.0 if ours == theirs else math.inf


class Leeway:
    """Lets the replay's limits and findings stand for the logged ones, on each tick where they are near enough."""

    def __init__(self) -> None:
        self.largest = 0.0
        """Of the differences that it has let pass."""
        self._compared: tuple[Any, ...] = (object(),)
        self._apart = 0.0

    def admits(self, logged: Limits, said: list[object], replayed: Limits, found: list[object]) -> bool:
        ours, theirs = substance_of(logged), substance_of(replayed)
        if not all(map(is_, ours + theirs, self._compared)):
            self._compared, self._apart = ours + theirs, difference(ours, theirs)
        apart = max(self._apart, difference(said, found)) if said or found else self._apart
        on_time = (logged.t_ns, logged.valid_until_ns) == (replayed.t_ns, replayed.valid_until_ns)
        if apart > TOLERANCE or not on_time:
            return False
        self.largest = max(self.largest, apart)
        return True
