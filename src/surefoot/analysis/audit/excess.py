"""Where, and by how much, a robot that does not obey the guard went beyond its limits."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from surefoot.analysis.audit.moment import Moment
from surefoot.analysis.audit.obedience import AXES, PERIOD_NS, Pacing
from surefoot.analysis.audit.verdicts import Exceedance
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import GroundAllowance
from surefoot.core.units import NS_PER_S, STRIDE_S, Vec2

JOIN_S = 2 * STRIDE_S
"""Stretches of one kind in one zone that lie this close are reported as one."""
_LIMITS = ("forward_mps", "backward_mps", "sideways_mps", "yaw_radps", "mu")


class _Place(NamedTuple):
    position_m: Vec2
    zone: str | None
    mu: float
    bounds: tuple[str, ...]
    position: SitePosition


class Excesses:
    def __init__(self) -> None:
        self._times_s: list[float] = []
        self._places: list[_Place] = []
        self._steps: list[Step] = []

    def see(self, now: Moment) -> None:
        self._steps += now.replayed.new(Step)
        t_s, limits = now.frame.t_ns / NS_PER_S, now.replayed.limits
        if not now.state.valid or (self._times_s and t_s - self._times_s[-1] < PERIOD_NS / NS_PER_S):
            return
        allowance, stopped = now.replayed.latest(GroundAllowance), limits.stop and limits.binding.get("stop")
        x, y, _ = now.position.locate(now.state)
        bounds = tuple((name != "mu" and stopped) or limits.binding[name] for name in _LIMITS)
        zone = allowance.footing.zone_id if allowance else None
        self._times_s.append(t_s)
        self._places.append(_Place((x, y), zone, limits.mu, bounds, now.position))

    def found(self, pacing: Pacing | None, too_fast: Iterable[tuple[int, int]]) -> tuple[Exceedance, ...]:
        """`too_fast` are the rows and axes of `pacing` that break the limits. Each stretch keeps its worst moment."""
        if pacing is None:
            return ()
        stretches: list[Exceedance] = []
        latest: dict[tuple[str, str | None], int] = {}
        for each in (*(self._speed(pacing, row, axis) for row, axis in too_fast), *self._of_steps()):
            index = latest.get((each.quantity, each.zone))
            if index is None or each.from_s - stretches[index].to_s > JOIN_S:
                latest[each.quantity, each.zone] = len(stretches)
                stretches.append(each)
                continue
            so_far = stretches[index]
            worst = each if each.excess > so_far.excess else so_far
            stretches[index] = replace(worst, from_s=so_far.from_s, to_s=max(so_far.to_s, each.to_s))
        return tuple(sorted(stretches, key=lambda each: each.from_s))

    def _at(self, t_s: float) -> _Place:
        return self._places[max(bisect_right(self._times_s, t_s) - 1, 0)]

    def _speed(self, pacing: Pacing, row: int, axis: int) -> Exceedance:
        t_s, (name, unit) = float(pacing.t_s[row]), AXES[axis]
        place, value, limit = self._at(t_s), float(pacing.speed[row, axis]), float(pacing.ceiling[row, axis])
        return Exceedance(
            quantity=f"{name}_speed",
            unit=unit,
            from_s=t_s,
            to_s=t_s,
            worst_s=t_s,
            position_m=place.position_m,
            zone=place.zone,
            value=value,
            limit=limit,
            excess=value - limit,
            bound=place.bounds[axis],
        )

    def _of_steps(self) -> Iterator[Exceedance]:
        """A step is held to the μ that stood when it landed."""
        for step in self._steps:
            place, slip = self._at(step.t_start_s), step.slip
            found = [("friction", "", slip.mu_utilized, place.mu, place.bounds[-1])]
            if slip.verdict is Grip.SLIP:
                found.append(("slide", "m", slip.displacement_m, 0.0, "slip"))
            for quantity, unit, value, limit, bound in found:
                if limit < value < math.inf:
                    yield Exceedance(
                        quantity=quantity,
                        unit=unit,
                        from_s=step.t_start_s,
                        to_s=step.t_end_s,
                        worst_s=step.t_start_s,
                        position_m=place.position.to_site(*step.position_m[:2]),
                        zone=place.zone,
                        value=value,
                        limit=limit,
                        excess=value - limit,
                        bound=bound,
                    )
