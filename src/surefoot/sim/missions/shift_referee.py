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
_LINK_M = 0.12
"""Each link counts as a ball of this radius at its centre, and the trunk as twice that."""
_LOOK_NS = 100_000_000


class ShiftReferee(Referee):
    """Besides a fall, it ends a run on any contact, on the dock, at the exit, or when the time is up."""

    def __init__(
        self, staging: Staging, contact: BodyContact, stops: StopJudge, crowd: Crowd, shift: Shift
    ) -> None:
        super().__init__(contact, stops, ((0.0, 0.0),), None)
        self._shift, self._crowd, self._props = shift, crowd, scenery_of(staging).in_the_way()
        self.limit_s = staging.scenario.time_limit or DEFAULT_SHIFT_S
        self.nearest_prop_m = self.nearest_person_m = math.inf
        """The least gaps, from surface to surface. A dock is not counted."""
        self._docks = {dock.name for dock in staging.site.docks}
        self._done_s: float | None = None

    def _mission_ending(
        self, world: World, limits: Limits, at_goal: bool, standing: bool, busy: bool
    ) -> Ending | None:
        ending = super()._mission_ending(world, limits, at_goal, standing, busy)
        t_s, shift = world.t_ns / NS_PER_S, self._shift
        if world.t_ns % _LOOK_NS == 0 and (touched := self._touched(world)):
            return Ending(Outcome.STOPPED, f"The robot touched {touched} at {t_s:.1f} s.")
        greeter, walked = shift.greeter, f"walked {self.distance_m:.1f} m in {t_s:.0f} s"
        docked = greeter.charger is not None and greeter.charger.live
        rests = bool(world.robot.dock and world.robot.dock.ledge) and shift.drives_share > 0.0
        if not ((docked and not rests) or (greeter.at_exit and standing)):
            self._done_s = t_s
        elif self._done_s is not None and t_s - self._done_s > RESTED_S:
            return (
                self._at_exit(world, walked)
                if greeter.at_exit
                else Ending(Outcome.ARRIVED, f"The robot {walked}, and docked.")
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
            if gap_m <= 0.0:
                return f"the {prop.name}"
        for person in self._crowd.history[-1].people if self._crowd.history else ():
            gap_m = min(abs(complex(*person.position_m) - link) for link in links) - PERSON_RADIUS_M - _LINK_M
            self.nearest_person_m = min(self.nearest_person_m, gap_m)
            if gap_m <= 0.0:
                return "a person"
        return None
