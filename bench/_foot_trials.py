"""Simulated walks on random ground, with each of the guard's steps set beside its truth."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.records.feet import Grip, SlipVerdict, Step
from surefoot.sim.run import Run
from surefoot.sim.scenario import Scenario, stage
from surefoot.sim.stances import StanceTruth

GROUNDS = ("paving", "gravel", "turf", "sand", "mud", "snow", "ice", "slick")


@dataclass(frozen=True)
class Trial:
    ground: str
    truth: StanceTruth
    step: Step
    slip_ns: int | None
    """When the guard first said SLIP."""


def _segment(ground: str, random: np.random.Generator) -> tuple[dict, float]:
    """The course, and the speed to ask for."""
    draw = random.uniform
    if ground == "slick":
        slick = {"at": draw(0.9, 1.3), "length": draw(0.5, 1.0), "friction": draw(0.04, 0.12)}
        return {"length": 2.4, "ground": "PAVED", "truth": {"slicks": [slick]}}, draw(0.5, 0.9)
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
    segment, speed = _segment(ground, np.random.default_rng([seed, GROUNDS.index(ground)]))
    limit_s = 8.0 if ground == "slick" else 16.0
    described = {"robot": "porter", "speed": speed, "course": [segment], "time_limit": limit_s}
    staging = stage(Scenario.model_validate(described))
    if not odometry:
        robot = staging.robot
        blind = robot.model_copy(update={"sensors": robot.sensors.model_copy(update={"odometry": None})})
        staging = type(staging)(staging.name, staging.scenario, blind, staging.site, staging.admitted)
    return Run(staging, seed)


def paired(ground: str, truths: list[StanceTruth], findings: list[object]) -> list[Trial]:
    """Each step that landed, with the true stance that it overlaps most."""
    slips = {
        found.touchdown_id: found.t_ns
        for found in reversed(findings)
        if isinstance(found, SlipVerdict) and found.verdict is Grip.SLIP
    }
    trials = []
    for step in findings:
        if isinstance(step, Step) and step.landed:
            start_ns, end_ns = step.t_start_s * 1e9, step.t_end_s * 1e9
            own = [truth for truth in truths if truth.foot is step.foot]
            truth = max(own, key=lambda one: min(one.t_end_ns, end_ns) - max(one.t_start_ns, start_ns))
            trials.append(Trial(ground, truth, step, slips.get(step.touchdown_id)))
    return trials
