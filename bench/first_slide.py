"""What porter's controller could do in the first 100 ms on unmarked ice, if the simulator told it of the slide.

No sensor could tell it sooner, so this bounds what a quicker guard could gain. RUNS and FIRST set the seeds.
"""

import math
import os
from dataclasses import replace

import numpy as np

from surefoot.core.units import to_ns
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

RUNS = int(os.environ.get("RUNS", 20))
FIRST_SEED = int(os.environ.get("FIRST", 67_000))
SPEED_MPS = 0.7
WATCHED_NS = to_ns(3.0)
SHUFFLE = {"step_length_m": 0.07, "step_width_m": 0.12, "double_support_s": 0.57, "forward_mps": 0.09}
REACTIONS = {
    "the guard alone": None,
    "told the true μ": lambda mu: {"mu": mu},
    "told μ, and to brake at what μ allows": lambda mu: {
        "mu": mu,
        "acceleration_mps2": 9.81 * mu,
        "forward_mps": 0.0,
    },
    "told μ, and to keep its speed": lambda mu: {"mu": mu, "acceleration_mps2": 0.01},
    "told μ, and to shuffle": lambda mu: {"mu": mu, "acceleration_mps2": 9.81 * mu, **SHUFFLE},
}


def falls(seed, reaction):
    random = np.random.default_rng(seed)
    mu = random.uniform(0.04, 0.07)
    slick = {"at": random.uniform(1.2, 1.8), "length": 6.0, "friction": mu}
    course = [{"length": 9.0, "ground": "PAVED", "truth": {"slicks": [slick]}}]
    run = Run(stage(Scenario.model_validate({"robot": "porter", "speed": SPEED_MPS, "course": course})), seed)
    slid_ns = math.inf
    step = run.controller.step

    def told(frame, state, limits, command):
        if reaction and slid_ns < math.inf:
            limits = replace(limits, **reaction(mu))
        return step(frame, state, limits, command)

    run.controller.step = told
    run.tick()
    while run.ending is None and run.world.t_ns < slid_ns + WATCHED_NS and run.limits.fall is None:
        run.tick()
        if slid_ns == math.inf and any(
            each.friction <= mu and each.slide_m > 0.001 for each in run.stances.all[-2:]
        ):
            slid_ns = run.world.t_ns
    return run.limits.fall is not None or run.contact.impact_ns is not None


def main():
    print(
        f"At {SPEED_MPS} m/s onto μ of 0.04 to 0.07, simulated. Falls within 3 s of the first 1 mm of slide:"
    )
    for name, reaction in REACTIONS.items():
        fell = sum(falls(seed, reaction) for seed in range(FIRST_SEED, FIRST_SEED + RUNS))
        print(f"  {name}: {fell} of {RUNS}", flush=True)
