"""Where each slip's ceiling on friction holds, for the rest of the walk.

It holds in the area that slipped, whatever the condition becomes. It holds on the rest of that ground class too,
except where the robot's own sensor has, all this walk, found a better condition than at the slip. So a slip on
known ice does not slow dry paving, while a slip on dry paving slows all paving.
"""

import math
from collections.abc import Sequence
from typing import Any

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.feet import FeetView
from surefoot.core.records.terrain import SEVERITY, SlipCeiling
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area


class SlipCeilings:
    """Areas are indices into the atlas."""

    def __init__(self, areas: Sequence[Area], attestor: SurfaceConditionAttestor) -> None:
        self._areas = areas
        self._attestor = attestor
        self._ceilings: list[SlipCeiling] = []
        self._unfiled: list[SlipCeiling] = []

    def at(self, index: int | None) -> float:
        """The least friction at any slip whose ceiling holds in an area; else inf. None is ground with no zone."""
        return min((each.mu for each in self._ceilings if self._holds(each, index)), default=math.inf)

    def slipped(self, t_ns: int, ground: GroundClass | None, mu: float, candidates: Sequence[int]) -> None:
        """A foot slipped at the friction `mu` in one of the candidate areas, nearest first.

        Near a border, the slip is put down to the area in the worst condition. Call this before the attestor
        hears of the slip, since that changes the condition.
        """
        attestor = self._attestor
        same_ground = [index for index in candidates if self._areas[index].zone.ground is ground]
        if not same_ground:
            self._add(SlipCeiling(t_ns, mu, ground))
            return
        index = max(same_ground, key=lambda index: _severity(attestor.best_found(index)))
        area = self._areas[index]
        self._add(SlipCeiling(t_ns, mu, ground, area.zone.name, area.subzone, attestor.best_found(index)))

    def cover(self, t_ns: int, feet: FeetView) -> None:
        """Any ceiling that the feet know of, and whose place is not known here, holds on its whole ground class."""
        for ground, mu in feet.ceilings:
            if not any(each.ground_class is ground and each.mu <= mu for each in self._ceilings):
                self._add(SlipCeiling(t_ns, mu, ground))

    def file(self, findings: list[object]) -> bool:
        """File the ceilings that are new, and return whether there were any."""
        unfiled = self._unfiled
        self._unfiled = []
        findings += unfiled
        return bool(unfiled)

    def end_walk(self) -> None:
        self._ceilings.clear()
        self._unfiled.clear()

    def snapshot(self) -> list[list[Any]]:
        return [
            [each.t_ns, each.mu, _name(each.ground_class), each.zone_id, each.subzone_id, _name(each.found)]
            for each in self._ceilings
        ]

    def restore(self, saved: list[list[Any]]) -> None:
        """Adds to what is known, so that an old snapshot cannot lift a ceiling."""
        for t_ns, mu, ground, zone, subzone, found in saved:
            ground_class = ground and GroundClass(ground)
            self._add(
                SlipCeiling(int(t_ns), float(mu), ground_class, zone, subzone, found and Condition(found))
            )

    def _add(self, new: SlipCeiling) -> None:
        """Only the least friction of each scope is kept, so a long walk on ice costs no more than a short one."""
        if any(_scope(each) == _scope(new) and each.mu <= new.mu for each in self._ceilings):
            return
        self._ceilings = [each for each in self._ceilings if _scope(each) != _scope(new)] + [new]
        self._unfiled.append(new)

    def _holds(self, ceiling: SlipCeiling, index: int | None) -> bool:
        if ceiling.ground_class is None:
            return True
        if index is None or self._areas[index].zone.ground is not ceiling.ground_class:
            return False
        area = self._areas[index]
        slipped_here = (area.zone.name, area.subzone) == (ceiling.zone_id, ceiling.subzone_id)
        worst_here = self._attestor.worst_found(index)
        better_here = worst_here is not None and SEVERITY[worst_here] < _severity(ceiling.found)
        return slipped_here or not better_here


def _severity(found: Condition | None) -> int:
    """Nothing is better than a condition that is not known."""
    return -1 if found is None else SEVERITY[found]


def _scope(ceiling: SlipCeiling) -> tuple[object, ...]:
    return ceiling.ground_class, ceiling.zone_id, ceiling.subzone_id, ceiling.found


def _name(kind: GroundClass | Condition | None) -> str | None:
    return kind and kind.value
