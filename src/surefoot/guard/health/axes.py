"""Finds one channel that has died while the rest of its sample lives on."""

from collections import deque
from typing import Any

import numpy as np

from surefoot.core.health.holds import AXIS_HELD_S, FEWEST_NOISE_ROWS, is_frozen, repeat_chances
from surefoot.core.records.health import SensorStatus
from surefoot.core.units import Array, to_ns
from surefoot.guard.health.kind import Flaw, Kind

HELD_NS = to_ns(AXIS_HELD_S)
NEVER_LIVED_NS = to_ns(0.2)
"""A channel that showed no noise before it held is dead after this long, if the robot is moving."""


class AxisWatch:
    """Looks at a stream's latest reading now and then. `history` is its latest new readings."""

    def __init__(self, kind: Kind, history: deque[Any]) -> None:
        self._kind = kind
        self._history = history
        self._channels = [index for index, name in enumerate(kind.vital) if name]
        self._values: list[float] = []
        self._earlier: tuple[tuple[Any, ...], tuple[Any, ...]] = ((), ())
        """The history as it was at the last two looks."""
        self._holds: dict[int, _AxisHold] = {}
        self.since_ns = 0
        """When the channel of the last flaw was last alive."""

    def look(self, sample: Any) -> Flaw | None:
        values = self._kind.reading(sample).tolist()
        last = self._values
        before = self._earlier[0] or self._earlier[1]
        self._values = values
        self._earlier = (self._earlier[1], tuple(self._history))
        held = [index for index in self._channels if values[index] == last[index]] if last else []
        if not held:
            self._holds = {}
            return None
        if begun := [index for index in held if index not in self._holds]:
            chances = self._chances(before)
            self._holds |= {index: _AxisHold(before[-1].t_ns, chances.item(index)) for index in begun}
        self._holds = {index: self._holds[index] for index in held}
        for index, hold in self._holds.items():
            hold.looks += 1
            if self._is_dead(index, hold, sample):
                self.since_ns = hold.since_ns
                status = SensorStatus.FROZEN if values[index] else SensorStatus.FILLER
                return (
                    status,
                    f"holds its {self._kind.vital[index]} at {values[index]:.4g} while the rest changes",
                )
        return None

    def _chances(self, before: tuple[Any, ...]) -> Array:
        return repeat_chances(np.array([self._kind.reading(sample) for sample in before], float))

    def _is_dead(self, index: int, hold: "_AxisHold", sample: Any) -> bool:
        kind = self._kind
        held_ns = sample.t_ns - hold.since_ns
        if hold.dead or held_ns < HELD_NS or hold.looks < 2:
            return hold.dead
        if hold.chance == 1.0 and not (kind.vital_always_noisy and held_ns >= NEVER_LIVED_NS):
            return False
        # Two looks may agree by chance, so every reading since the hold began must agree.
        since = [each for each in self._history if each.t_ns > sample.t_ns - HELD_NS * 3 // 4]
        value = self._values[index]
        if any(kind.reading(each).item(index) != value for each in since):
            return False
        if hold.chance < 1.0:
            hold.dead = is_frozen(hold.chance, max(len(since), hold.looks + 1))
        else:
            hold.dead = len(self._history) >= FEWEST_NOISE_ROWS and kind.must_change(self._history)
        return hold.dead


class _AxisHold:
    def __init__(self, since_ns: int, chance: float) -> None:
        self.since_ns = since_ns
        self.chance = chance
        self.looks = 0
        self.dead = False
