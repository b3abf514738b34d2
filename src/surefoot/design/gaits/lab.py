"""Puts one robot to each part of a study, and judges it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from surefoot.autonomy.walking.baked import Gaits
from surefoot.core.robot import Robot
from surefoot.design.gaits.baking import bake
from surefoot.design.gaits.cycle import NoCycle
from surefoot.design.gaits.floor import pendulum_s
from surefoot.design.gaits.getting_up import Rise, get_up
from surefoot.design.gaits.shoving import Shoved, hardest_shove
from surefoot.design.gaits.study import WRAP_RAD, BakedLoop, Outcome, Part
from surefoot.design.gaits.travelling import Travel, travel
from surefoot.sim.controller.running import Gait

SPEEDS_MPS = {Gait.WALK: 0.6, Gait.RUN: 0.7, Gait.BOUND: 1.1}
MAP_SPEEDS = (0.15, 0.25, 0.33, 0.42, 0.5)
"""In units of √(g·z)."""
MAP_STEPS = (1.1, 1.25, 1.4, 1.7)
"""In pendulum constants."""


class Lab:
    """Each method returns its part's outcome, and keeps the findings behind it."""

    def __init__(
        self,
        robot: Robot,
        gravity_mps2: float,
        seeds: Sequence[int],
        tell: Callable[[str], None],
        outside: str | None = None,
    ) -> None:
        self._robot, self._gravity_mps2, self._seeds, self._tell = robot, gravity_mps2, seeds, tell
        self._outside = outside
        self._travel = partial(travel, robot, gravity_mps2, seeds, outside=outside)
        self.gaits: Gaits | None = None
        self.loops: list[BakedLoop] = []
        self.shoves: list[Shoved] = []
        self.travels: list[Travel] = []
        self.cells: list[Travel] = []
        self.rises: list[Rise] = []

    def bake(self, speed_mps: float | None) -> Outcome:
        try:
            self.gaits = bake(self._robot, self._gravity_mps2, speed_mps)
        except NoCycle as error:
            return _judged(Part.BAKE, False, f"The robot {error.cause}.")
        for name, loop in self.gaits.loops.items():
            peaks = (float(np.abs(loop.torque_nm).max()), float(np.abs(loop.dq).max()))
            self.loops.append(
                BakedLoop(name, loop.period_s, loop.speed_mps, loop.turn_radps, loop.gap_rad, *peaks)
            )
        worst_rad = max(loop.wrap_rad for loop in self.loops)
        return _judged(Part.BAKE, worst_rad < WRAP_RAD, f"Every loop repeats to {worst_rad * 1e3:.2f} mrad.")

    def shove(self) -> Outcome:
        if self._outside:
            self.shoves = [hardest_shove(self._robot, self._gravity_mps2, self._seeds, True, self._outside)]
            impulse_ns = self.shoves[0].impulse_ns
            return _judged(Part.SHOVE, impulse_ns > 0.0, f"{impulse_ns:g} N·s with steps.")
        self.shoves = [
            hardest_shove(self._robot, self._gravity_mps2, self._seeds, stepping)
            for stepping in (False, True)
        ]
        ankles, steps = (each.impulse_ns for each in self.shoves)
        return _judged(
            Part.SHOVE, min(ankles, steps) > 0.0, f"{ankles:g} N·s on the ankles, {steps:g} with steps."
        )

    def travel(self, gait: Gait, speed_mps: float | None) -> Outcome:
        result = self._travel(gait, speed_mps or SPEEDS_MPS[gait])
        self.travels.append(result)
        summary = f"{result.kept} of {len(self._seeds)} starts kept to {result.asked_mps:g} m/s"
        if fell := sum(not start.upright for start in result.starts):
            summary += f", and {fell} fell"
        elif gait is not Gait.WALK and result.span("flight_share")[0] >= 0.0:
            summary += f", {result.span('flight_share')[0]:.0%} of the time in flight"
        return _judged(Part(gait.value), result.kept == len(self._seeds), f"{summary}.")

    def map(self, speeds_mps: Sequence[float], steps_s: Sequence[float]) -> Outcome:
        constant_s = pendulum_s(self._robot, self._gravity_mps2)
        speeds_mps = speeds_mps or [round(v * self._gravity_mps2 * constant_s, 2) for v in MAP_SPEEDS]
        steps_s = steps_s or [round(step * constant_s, 2) for step in MAP_STEPS]
        for step_s, speed_mps in product(steps_s, speeds_mps):
            self._tell(f"map: {speed_mps:g} m/s in steps of {step_s:g} s")
            self.cells.append(self._travel(Gait.WALK, speed_mps, step_s, stop=False))
        sure = [cell.asked_mps for cell in self.cells if cell.kept == len(self._seeds)]
        summary = f"{len(sure)} of {len(self.cells)} cells hold from every start"
        return _judged(
            Part.MAP, bool(sure), f"{summary}, up to {max(sure):g} m/s." if sure else f"{summary}."
        )

    def rise(self) -> Outcome:
        if self._robot.model.humanoid is None:
            return Outcome(
                Part.RISE, "SKIPPED", "The postures for getting up fit only the built-in humanoid."
            )
        for index, seed in enumerate(self._seeds):
            self.rises.append(get_up(self._robot, self._gravity_mps2, seed, 360.0 * index / len(self._seeds)))
        risen = sum(rise.walked_on for rise in self.rises)
        summary = f"It got up and walked on after {risen} of {len(self.rises)} falls."
        return _judged(Part.RISE, risen == len(self.rises), summary)


def _judged(part: Part, good: bool, summary: str) -> Outcome:
    return Outcome(part, "PASS" if good else "FAIL", summary)
