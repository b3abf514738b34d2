"""Decides, by simulator truth, when a run is over and how it ended."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.limits import Limits
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.world import World

AFTER_IMPACT_S = 1.0
AT_REST_S = 0.4
GOAL_M = 0.3
DRIFT_SHARE = 0.1
"""The robot steers by dead reckoning, so it may miss the goal by this share of the way as well."""
HELD_S = 6.0
PATIENCE_S = {
    "separation": 25.0,
    "delicate_load": 25.0,
    "person_sensing": 25.0,
    "hidden_space": 25.0,
    "heat": 600.0,
}
"""Bounds that lift by themselves, and how long to wait for each."""
STALLED_S = 40.0
PROGRESS_M = 0.45


class Outcome(StrEnum):
    ARRIVED = "ARRIVED"
    STOPPED = "STOPPED"
    FELL = "FELL"


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    reason: str


class Referee:
    def __init__(self, contact: BodyContact, route_m: tuple[Vec2, ...], time_limit_s: float | None) -> None:
        self._contact, self._goal_m = contact, route_m[-1]
        way_m = sum(map(math.dist, ((0.0, 0.0), *route_m), route_m))
        self._near_m = GOAL_M + DRIFT_SHARE * way_m
        self._time_limit_s = time_limit_s or math.inf
        self._mark_m: Vec2 = (0.0, 0.0)
        self._marked_m = 0.0
        self._patience_s = 0.0
        """The longest wait that any bound since the last progress has earned."""
        self._progress_s = self._free_s = self._active_s = 0.0
        self._holding: Counter[str] = Counter()
        """How often each bound has held the robot since it was last free."""
        self._reasons: dict[str, str] = {}
        self.distance_m = 0.0
        """Along the path of the centre of mass, without its sway."""
        self.braking_mps2: list[float] = []
        """What was admitted each time that the run was judged."""

    def judge(self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool) -> Ending | None:
        """The flags are the controller's: its route is done, its feet are still, its hands have work left."""
        t_s = world.t_ns / NS_PER_S
        self.braking_mps2.append(limits.acceleration_mps2)
        x, y, _ = world.data.subtree_com[world.base].tolist()
        if self._contact.impact_ns is not None:
            impact_s = self._contact.impact_ns / NS_PER_S
            fell = Ending(Outcome.FELL, f"The robot fell after {self.distance_m:.1f} m, at {impact_s:.1f} s.")
            return fell if t_s > impact_s + AFTER_IMPACT_S else None
        moved_m = math.dist((x, y), self._mark_m)
        self.distance_m = self._marked_m + moved_m
        if moved_m > PROGRESS_M:
            self._mark_m, self._marked_m, self._progress_s = (x, y), self.distance_m, t_s
            self._patience_s = 0.0
        if not standing or busy or limits.fall:
            self._active_s = t_s
        bound = limits.binding["forward_mps"]
        if busy or limits.forward_mps > 0.0:
            self._free_s = t_s
            self._holding.clear()
        else:
            self._holding[bound] += 1
            self._reasons[bound] = limits.reason
        if at_goal and t_s - self._active_s > AT_REST_S:
            if (miss_m := math.dist((x, y), self._goal_m)) > self._near_m:
                return Ending(
                    Outcome.STOPPED,
                    f"The robot stopped {miss_m:.1f} m from the goal, believing it was there.",
                )
            return Ending(Outcome.ARRIVED, f"The robot walked {self.distance_m:.1f} m in {t_s:.1f} s.")
        if t_s - self._free_s > PATIENCE_S.get(bound, HELD_S) and not limits.fall:
            return Ending(Outcome.STOPPED, self._held_by(bound))
        if t_s >= self._time_limit_s:
            return Ending(Outcome.STOPPED, f"The time limit of {self._time_limit_s:g} s ran out.")
        self._patience_s = max(self._patience_s, PATIENCE_S.get(limits.binding.get("set_down", bound), 0.0))
        if t_s - self._progress_s > STALLED_S + self._patience_s:
            return Ending(
                Outcome.STOPPED,
                f"The robot made no headway, under the bound '{bound}'. {limits.reason}".strip(),
            )
        return None

    def _held_by(self, last: str) -> str:
        """The bound that held it longest, since the last may only be an effect of the stop."""
        longest = max(self._holding, key=self._holding.__getitem__)
        then = "" if longest == last else f", and at the end by '{last}'"
        return f"Held by the bound '{longest}'{then}. {self._reasons[longest]}".strip()
