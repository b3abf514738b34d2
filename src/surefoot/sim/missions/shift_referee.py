"""Decides, by simulator truth, how a shift ended."""

import math

from surefoot.core.limits import Limits
from surefoot.core.units import NS_PER_S
from surefoot.sim.loop.referee import Ending, Outcome, Referee
from surefoot.sim.loop.stops import StopJudge
from surefoot.sim.missions.shift import Shift
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.sensors.sightlines import PERSON_RADIUS_M
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.crowd import Crowd
from surefoot.sim.world.surroundings import scenery_of
from surefoot.sim.world.world import World

DEFAULT_SHIFT_S = 600.0
RESTED_S = 1.0
AT_EXIT_M = 1.0
UP_SHARE = 0.85
UPRIGHT_COSINE = 0.95
UP_FOR_S = 2.0
LONGEST_DOWN_S = 120.0
_LINK_M = 0.12
"""Each link counts as a ball of this radius at its centre, and the trunk as twice that."""
_LOOK_NS = 100_000_000


class ShiftReferee(Referee):
    """Besides a fall, it ends a run on any contact, on the dock, at the exit, or when the time is up."""

    def __init__(
        self, staging: Staging, contact: BodyContact, stops: StopJudge, crowd: Crowd, shift: Shift
    ) -> None:
        super().__init__(contact, stops, ((0.0, 0.0),), None, staging.site.start[:2])
        self._shift, self._crowd, self._props = shift, crowd, scenery_of(staging).in_the_way()
        self.limit_s = staging.scenario.time_limit or DEFAULT_SHIFT_S
        self.nearest_prop_m = self.nearest_person_m = math.inf
        """The least gaps, from surface to surface. A dock is not counted."""
        self._docks = {dock.name for dock in staging.site.docks}
        self._done_s: float | None = None
        self.ends_at_a_fall = not shift.script.gets_up
        self._standing_m: float | None = None
        self._fell_s = 0.0
        self._tilted_s = -math.inf

    @property
    def is_down(self) -> bool:
        return self._t_s - self._tilted_s < UP_FOR_S

    def judge(self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool) -> Ending | None:
        """A run in which the robot fell ends FELL, whatever it did afterward."""
        if not self.ends_at_a_fall:
            self._watch_posture(world)
        ending = super().judge(world, limits, at_goal, standing, busy)
        if self.ends_at_a_fall or self._contact.impact_ns is None:
            return ending
        fell = f"The robot fell at {self._contact.impact_ns / NS_PER_S:.1f} s"
        if self.is_down and (ending or self._t_s - self._fell_s > LONGEST_DOWN_S):
            return Ending(Outcome.FELL, f"{fell}, and is not up. {ending.reason if ending else ''}".strip())
        return ending and Ending(Outcome.FELL, f"{fell}, and got up. {ending.reason}")

    def _watch_posture(self, world: World) -> None:
        height_m = world.data.qpos.item(2)
        self._standing_m = self._standing_m or height_m
        if height_m < UP_SHARE * self._standing_m or world.data.xmat[world.base, 8] < UPRIGHT_COSINE:
            self._fell_s = self._fell_s if self.is_down else self._t_s
            self._tilted_s = self._t_s

    def _mission_ending(
        self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool
    ) -> Ending | None:
        ending = super()._mission_ending(world, limits, at_goal, standing, busy)
        t_s, shift = world.t_ns / NS_PER_S, self._shift
        if world.t_ns % _LOOK_NS == 0 and (touched := self._touched(world)):
            return Ending(Outcome.STOPPED, f"The robot touched {touched} at {t_s:.1f} s.")
        greeter, walked = shift.greeter, f"walked {self.distance_m:.1f} m in {t_s:.0f} s"
        docked = greeter.roster is not None and greeter.roster.charger.live and greeter.roster.is_last_shift
        rests = bool(world.robot.dock and world.robot.dock.ledge) and shift.drives_share > 0.0
        if not ((docked and not rests) or (greeter.at_exit and standing)):
            self._done_s = t_s
        elif self._done_s is not None and t_s - self._done_s > RESTED_S:
            return (
                self._at_exit(world, walked)
                if greeter.at_exit
                else Ending(Outcome.ARRIVED, f"The robot {walked}, and docked.")
            )
        if shift.gift and shift.gift.dropped:
            return Ending(
                Outcome.STOPPED, f"The robot let go of what it held at {t_s:.1f} s, and nobody had it."
            )
        if shift.pack and shift.pack.charge <= 0.0:
            return Ending(Outcome.STOPPED, f"The pack is flat. The robot {walked}.")
        if t_s < self.limit_s:
            return None
        if greeter.docking or shift.script.evacuation:
            goal, bound = "exit" if shift.script.evacuation else "dock", limits.binding["forward_mps"]
            return Ending(
                Outcome.STOPPED, f"The time ran out short of the {goal}, under the bound '{bound}'."
            )
        if ending is not None:
            return ending
        return Ending(Outcome.ARRIVED, f"The robot patrolled until its time was up, and {walked}.")

    def _at_exit(self, world: World, walked: str) -> Ending:
        assert self._shift.script.evacuation is not None
        if (
            miss_m := math.dist(world.data.qpos[:2], self._shift.script.evacuation.exit)
        ) > AT_EXIT_M + 0.05 * self.distance_m:
            return Ending(
                Outcome.STOPPED, f"The robot stopped {miss_m:.1f} m from the exit, believing it was there."
            )
        return Ending(Outcome.ARRIVED, f"The robot reached the exit, and {walked}.")

    def _touched(self, world: World) -> str | None:
        centres = world.data.xipos[world.model.body_rootid == world.base]
        trunk, *links = (centres[:, 0] + 1j * centres[:, 1]).tolist()
        for prop in self._props:
            gap_m = prop.gap_m(trunk) - 2 * _LINK_M
            if gap_m < 1.0:
                gap_m = min(gap_m, min(map(prop.gap_m, links)) - _LINK_M)
            if prop.name not in self._docks:
                self.nearest_prop_m = min(self.nearest_prop_m, gap_m)
            rests_on_it = prop.name in self._docks and self._shift.greeter.wants_ledge
            if gap_m <= 0.0 and not rests_on_it:
                return f"the {prop.name}"
        for person in self._crowd.history[-1].people if self._crowd.history else ():
            gap_m = min(abs(complex(*person.position_m) - link) for link in links) - PERSON_RADIUS_M - _LINK_M
            self.nearest_person_m = min(self.nearest_person_m, gap_m)
            if gap_m <= 0.0:
                return "a person"
        return None
