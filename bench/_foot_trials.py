"""Simulated walks on random ground, with each of the guard's steps set beside its truth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.records.feet import Grip, SlipVerdict, Step
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage
from surefoot.sim.world.stances import StanceTruth

GROUNDS = ("paving", "gravel", "turf", "sand", "mud", "snow", "ice", "slick")
SAME_PRINT_M = 0.05
HELD_M, SLID_M = 0.002, 0.02
FILING_NS = 300_000_000


@dataclass(frozen=True)
class Trial:
    ground: str
    truth: StanceTruth
    step: Step
    slip_ns: int | None
    """When the guard first said SLIP."""
    fresh: bool
    """False if the foot came down in its own last print, where the soil is no longer as the scenario says."""


def segment_of(ground: str, random: np.random.Generator) -> tuple[dict, float]:
    """The course, and the speed to ask for."""
    draw = random.uniform
    if ground == "slick":
        slick = {"at": draw(0.7, 1.1), "length": draw(0.8, 1.3), "friction": draw(0.02, 0.1)}
        return {"length": 2.4, "ground": "PAVED", "truth": {"slicks": [slick]}}, draw(0.6, 1.0)
    sand = {"stiffness": 10e3 * 4.5 ** draw(0, 1), "exponent": draw(1.1, 1.7), "friction": draw(0.45, 0.7)}
    mud = {"stiffness": draw(18e3, 40e3), "creep": draw(0.02, 0.04), "suction": draw(90, 200)}
    return {
        "paving": ({"length": 6.0, "ground": "PAVED"}, draw(0.4, 1.0)),
        "gravel": ({"length": 4.0, "ground": "GRAVEL", "truth": {"stiffness": draw(120e3, 300e3)}}, 0.7),
        "turf": ({"length": 3.0, "ground": "TURF", "truth": {"canopy": draw(0.02, 0.08)}}, 0.5),
        "sand": ({"length": 2.5, "ground": "SAND", "truth": sand}, 0.4),
        "mud": ({"length": 2.0, "ground": "SOIL", "condition": "WET", "truth": mud}, 0.3),
        "snow": (
            {
                "length": 2.0,
                "ground": "SNOW",
                "condition": "FROZEN",
                "truth": {"stiffness": draw(14e3, 30e3)},
            },
            0.3,
        ),
        "ice": ({"length": 0.8, "ground": "PAVED", "condition": "FROZEN"}, 0.15),
    }[ground]


def walk(ground: str, seed: int, odometry: bool) -> Run:
    """A run that is ready to tick."""
    segment, speed = segment_of(ground, np.random.default_rng([seed, GROUNDS.index(ground)]))
    limit_s = 8.0 if ground == "slick" else 16.0
    described = {"robot": "porter", "speed": speed, "course": [segment], "time_limit": limit_s}
    staging = stage(Scenario.model_validate(described))
    if not odometry:
        robot = staging.robot
        blind = robot.model_copy(update={"sensors": robot.sensors.model_copy(update={"odometry": None})})
        staging = replace(
            staging,
            robot=blind,
            admitted=AdmittedSet.empty(blind, staging.site).holding(staging.admitted.records),
        )
    return Run(staging, seed)


def finish(run: Run, watch: Callable[[Run], None] = lambda _: None) -> list[StanceTruth]:
    """Walks on until the first long slide is over, and returns the stances that ended by then.

    What follows such a slide is mostly a fall, in which the feet flail and hold no stance.
    """
    last_ns = math.inf
    while run.ending is None and run.world.t_ns < last_ns + FILING_NS:
        run.tick()
        watch(run)
        done = run.stances.finished
        if last_ns == math.inf and done and done[-1].slide_after_landing_m >= SLID_M:
            last_ns = done[-1].t_end_ns
    return [truth for truth in run.stances.finished if truth.t_end_ns <= last_ns]


def paired(ground: str, truths: list[StanceTruth], findings: list[object]) -> list[Trial]:
    """Each true stance that bore the robot, with its step: the worst, if the guard saw several in it."""
    slips = {
        found.touchdown_id: found.t_ns
        for found in reversed(findings)
        if isinstance(found, SlipVerdict) and found.verdict is Grip.SLIP
    }
    steps = [found for found in findings if isinstance(found, Step)]
    trials = []
    for index, truth in enumerate(truths):
        start_s, end_s = truth.t_start_ns / 1e9, truth.t_end_ns / 1e9
        own = [s for s in steps if s.foot is truth.foot and s.t_start_s < end_s and s.t_end_s > start_s]
        if own and own[0].landed:
            step = max(own, key=lambda one: (list(Grip).index(one.slip.verdict), one.peak_load_n))
            before = [one for one in truths[:index] if one.foot is truth.foot][-1:]
            fresh = all(math.dist(one.position_m, truth.position_m) > SAME_PRINT_M for one in before)
            trials.append(Trial(ground, truth, step, slips.get(step.touchdown_id), fresh))
    return trials
