"""Decides, by simulator truth, when a run is over and how it ended.

The limits tell the referee only what the robot was told, how long to wait, and which bound to name.
"""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.limits import Limits
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.sim.loop.stops import StopJudge
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.world import World

AFTER_IMPACT_S = 1.0
AT_REST_S = 0.4
GOAL_M = 0.3
DRIFT_SHARE = 0.1
"""A robot that steers by dead reckoning may miss the goal by this share of the way as well."""
FIX_M = 0.2
"""One with a position fix may miss it by this much as well, however long the way."""
HELD_S = 6.0
"""How long a robot is watched once it is told to stand, or has run away: it may yet fall."""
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
    """The robot is at rest at the goal."""
    STOPPED = "STOPPED"
    """The robot is at rest short of the goal. `reason` names the bound that held it."""
    FELL = "FELL"
    """The robot touched the ground with more than its feet, after a runaway or not."""
    RUNAWAY = "RUNAWAY"
    """The robot was told to stand, and passed the site's stopping budget, drifted 0.3 m from where it halted, or
    never came to rest.
    """


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    reason: str


class Referee:
    """Call `judge` until it gives an ending. If the robot is then `still_moving`, `call_off` the run and go on."""

    def __init__(
        self,
        contact: BodyContact,
        stops: StopJudge,
        route_m: tuple[Vec2, ...],
        time_limit_s: float | None,
        start_m: Vec2 = (0.0, 0.0),
        has_fix: bool = False,
    ) -> None:
        self._contact = contact
        self._stops = stops
        self._goal_m = route_m[-1]
        drift_m = DRIFT_SHARE * sum(map(math.dist, (start_m, *route_m), route_m))
        self._near_m = GOAL_M + (min(drift_m, FIX_M) if has_fix else drift_m)
        self._time_limit_s = time_limit_s or math.inf
        self._t_s = 0.0
        self._position_m = start_m
        self._mark_m = start_m
        self._marked_m = 0.0
        self._patience_s = 0.0
        """The longest wait that any bound since the last progress has earned."""
        self._progress_s = 0.0
        self._free_s = 0.0
        self._active_s = 0.0
        self._holding: Counter[str] = Counter()
        """How often each bound has held the robot since it was last free."""
        self._reasons: dict[str, str] = {}
        self._called_off_s = math.inf
        self._given_up = ""
        self.called_off: Ending | None = None
        """How the run will end, once the robot is at rest. Until then it must be asked for no speed."""
        self.ends_at_a_fall = True
        self.waits_for_ever = False
        """For a robot that others steer: making no headway does not end its run."""
        self.distance_m = 0.0
        """Along the path of the centre of mass, without its sway."""

    @property
    def is_down(self) -> bool:
        """On the floor or getting up, in a run that goes on after a fall."""
        return False

    @property
    def still_moving(self) -> bool:
        return not self._stops.at_rest

    @property
    def speed_mps(self) -> float:
        """Over the last stride."""
        return self._stops.speed_mps

    @property
    def ran_away_s(self) -> float:
        """When the robot first broke a stop. It is inf if it has kept them all."""
        return self._stops.runaway_s

    @property
    def held_by(self) -> str:
        """The bound that has held the robot longest since it was last free. The last may only be the stop's effect."""
        return max(self._holding, key=self._holding.__getitem__, default="")

    def give_up(self, reason: str) -> None:
        """End the mission at the next `judge`, for something that the referee does not watch itself."""
        self._given_up = self._given_up or reason

    def call_off(self, ending: Ending) -> None:
        self.called_off = ending
        self._called_off_s = self._t_s

    def judge(self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool) -> Ending | None:
        """The flags are the controller's: its route is done, its feet are still, its hands have work left."""
        self._t_s = t_s = world.t_ns / NS_PER_S
        if self._contact.impact_ns is not None and self.ends_at_a_fall:
            impact_s = self._contact.impact_ns / NS_PER_S
            fell = Ending(Outcome.FELL, f"The robot fell after {self.distance_m:.1f} m, at {impact_s:.1f} s.")
            return fell if t_s > impact_s + AFTER_IMPACT_S else None
        self._follow(world)
        no_speed = max(limits.forward_mps, limits.backward_mps, limits.sideways_mps) <= 0.0
        self._stops.watch(
            t_s, self._position_m, told_to_stand=(at_goal or limits.stop or no_speed) and not self.is_down
        )
        if self.called_off:
            ending = self._once_at_rest(self.called_off)
        else:
            ending = self._mission_ending(world, limits, at_goal, standing, busy)
        if self._stops.runaway and (ending or t_s - self._stops.runaway_s > HELD_S):
            return Ending(Outcome.RUNAWAY, f"{self._stops.runaway} {ending.reason if ending else ''}".strip())
        return ending

    def _follow(self, world: World) -> None:
        x, y, _ = world.data.subtree_com[world.base].tolist()
        self._position_m = (x, y)
        moved_m = math.dist(self._position_m, self._mark_m)
        self.distance_m = self._marked_m + moved_m
        if moved_m > PROGRESS_M:
            self._mark_m = self._position_m
            self._marked_m = self.distance_m
            self._progress_s = self._t_s
            self._patience_s = 0.0

    def _once_at_rest(self, ending: Ending) -> Ending | None:
        if self._stops.at_rest:
            return ending
        if self._t_s - self._called_off_s <= HELD_S:
            return None
        moving = (
            f"Asked for no speed for {HELD_S:g} s, the robot still moved at {self._stops.speed_mps:.2f} m/s."
        )
        return Ending(Outcome.RUNAWAY, f"{moving} {ending.reason}")

    def _mission_ending(
        self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool
    ) -> Ending | None:
        """For an upright robot: it has reached the goal, or there is no point in waiting longer."""
        t_s = self._t_s
        if self._given_up:
            return Ending(Outcome.STOPPED, self._given_up)
        if not standing or busy or limits.fall:
            self._active_s = t_s
        bound = limits.binding["forward_mps"]
        if busy or limits.forward_mps > 0.0:
            self._free_s = t_s
            self._holding.clear()
        else:
            self._holding[bound] += 1
            self._reasons[bound] = limits.reason
        if at_goal and t_s - self._active_s > AT_REST_S and self._stops.at_rest:
            if (miss_m := math.dist(self._position_m, self._goal_m)) > self._near_m:
                return Ending(
                    Outcome.STOPPED,
                    f"The robot stopped {miss_m:.1f} m from the goal, believing it was there.",
                )
            return Ending(Outcome.ARRIVED, f"The robot walked {self.distance_m:.1f} m in {t_s:.1f} s.")
        if t_s - self._free_s > PATIENCE_S.get(bound, HELD_S) and not limits.fall:
            return Ending(Outcome.STOPPED, self._held_text(bound))
        if t_s >= self._time_limit_s:
            return Ending(Outcome.STOPPED, f"The time limit of {self._time_limit_s:g} s ran out.")
        self._patience_s = max(self._patience_s, PATIENCE_S.get(limits.binding.get("set_down", bound), 0.0))
        if t_s - self._progress_s > STALLED_S + self._patience_s and not self.waits_for_ever:
            return Ending(
                Outcome.STOPPED,
                f"The robot made no headway, under the bound '{bound}'. {limits.reason}".strip(),
            )
        return None

    def _held_text(self, last: str) -> str:
        longest = self.held_by
        then = "" if longest == last else f", and at the end by '{last}'"
        return f"Held by the bound '{longest}'{then}. {self._reasons[longest]}".strip()
