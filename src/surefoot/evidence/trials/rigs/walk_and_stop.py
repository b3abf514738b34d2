"""Drives one walk of a trial up to its speed, stops it, and says how that went."""

import math

import numpy as np

from surefoot.core.records.feet import Grip, SlipVerdict
from surefoot.core.units import NS_PER_S, Vec3, to_ns
from surefoot.evidence.trials.rigs.proving_ground import found
from surefoot.evidence.trials.walk_measures import measure_stop
from surefoot.guard.rules.registry import explain
from surefoot.logs.run.writer import RunWriter
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loop.outside_controller import OutsideController
from surefoot.sim.loop.referee import HELD_S
from surefoot.sim.loop.run import LOOK_NS, Run
from surefoot.sim.loop.stops import DRIFT_M
from surefoot.sim.scenarios.scenario import ScriptedCommand
from surefoot.sim.world.world import TICK_NS

WATCHED_S = 0.4
"""How long it must stand after the stop."""
HOLD_S = 10.0
_STAND = ScriptedCommand(at_s=0.0, velocity=(0.0, 0.0, 0.0))


class WalkAndStop:
    """Once the robot is past `past_m` and has walked freely for `cruise_s`, the emergency stop is pressed.

    `with_hold`, it is only asked for no speed, so the velocity filter may hold its place.
    """

    def __init__(
        self, run: Run, past_m: float, cruise_s: float, with_hold: bool = False, log: RunWriter | None = None
    ) -> None:
        self.run = run
        self.with_hold = with_hold
        self.is_outside = isinstance(run.controller, OutsideController)
        self.offset_m = 0.0
        """The farthest that a load was held while walking."""
        self._told_s: float | None = None
        self._stood_s = 0.0
        track = self._drive(past_m, cruise_s, log)
        self.stop = measure_stop(np.array(track), self._told_s or run.duration_s)
        self._kept_load = run.load is None or run.load.whereabouts is Whereabouts.HELD
        self._upright = run.contact.impact_ns is None and not run.limits.fall
        self.finished = (
            self._stood_s >= WATCHED_S and run.ending is None and self._upright and self._kept_load
        )

    def _drive(self, past_m: float, cruise_s: float, log: RunWriter | None) -> list[Vec3]:
        """Returns the time and place of the centre of mass."""
        run = self.run
        world = run.world
        track = []
        free_s = 0.0
        while run.ending is None and self._stood_s < WATCHED_S:
            run.tick(log)
            if world.t_ns % LOOK_NS:
                continue
            x, y, _ = world.data.subtree_com[world.base].tolist()
            track.append((run.duration_s, x, y))
            standing = run.controller.standing
            if run.load and run.load.whereabouts is Whereabouts.HELD and not standing:
                self.offset_m = max(
                    self.offset_m, math.dist(run.load.state(0).position_m[:2], world.data.qpos[:2])
                )
            if self._told_s is not None:
                self._stood_s = self._stood_s + LOOK_NS / NS_PER_S if standing else 0.0
                if self.with_hold and run.duration_s - self._told_s > HELD_S:
                    break
            elif standing or run.limits.probe or run.limits.stop:
                free_s = 0.0
            else:
                free_s += LOOK_NS / NS_PER_S
                if free_s >= cruise_s and x >= past_m:
                    self._tell_to_stop()
        return track

    def _tell_to_stop(self) -> None:
        self._told_s = self.run.duration_s
        if self.with_hold:
            self.run.script = [_STAND]
        else:
            self.run.stop_ns = self.run.world.t_ns

    def drifted(self, stopping_time_s: float) -> bool:
        """It was told to stop and stayed up, but did not come to rest in time."""
        is_late = not self.finished or self.stop["stop_time_s"] > stopping_time_s
        return self._told_s is not None and self._upright and is_late

    @property
    def halted_by_slip(self) -> bool:
        run = self.run
        halted = self._told_s is None and self._kept_load and self._upright and run.controller.standing
        return halted and any(each.verdict is Grip.SLIP for each in found(run.findings, SlipVerdict))

    def why_unfinished(self) -> str:
        """By the referee, with the remedy."""
        run = self.run
        reason = run.ending.reason if run.ending else ""
        if not self._kept_load:
            return "The load was lost. Try a lighter one, or a lower speed."
        if not self._upright:
            return f"{reason or 'The robot began to fall.'} Try a lower speed, or an easier ground."
        if self._told_s is not None:
            moving = f"{run.duration_s - self._told_s:.0f} s after its stop it moved at {run.referee.speed_mps:.2f} m/s"
            return f"Runaway: {moving}. Calibrate the robot, or use a policy that stands still at a command of zero."
        return f"{reason} {explain(run.referee.held_by or run.limits.binding['forward_mps']).remedy}"

    def hold(self) -> float | None:
        """Release the emergency stop, ask for no speed, and return the farthest that the robot then strays.

        None if it stayed by itself, which shows nothing of holding.
        """
        run = self.run
        assert isinstance(run.controller, OutsideController)
        run.stop_ns = None
        run.script = [_STAND]
        centre_m = run.world.data.subtree_com[run.world.base, :2]
        halted_m = centre_m.tolist()
        farthest_m = 0.0
        was_held = False
        for _ in range(to_ns(HOLD_S) // TICK_NS):
            run.tick()
            farthest_m = max(farthest_m, math.dist(centre_m, halted_m))
            was_held |= run.controller.filter.is_holding
        if run.contact.impact_ns is not None or run.limits.runaway:
            return max(farthest_m, DRIFT_M)
        return farthest_m if was_held else None
