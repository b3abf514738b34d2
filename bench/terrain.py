"""The depth multiplier and the footholds, in closed loop against simulator truth."""

import math

import numpy as np

from surefoot.core.records.feet import Step
from surefoot.core.records.terrain import DepthDegradation, OutdoorFootholds, Timing, TouchdownCheck
from surefoot.guard.terrain.sight.depth_degrader import foothold_range
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage
from surefoot.sim.sensors.depth_camera import DepthCameraPart
from surefoot.sim.world.weather import Weather

FIRST_SEED = 8000
STEPS = 2000
WEATHERS = (("sun",), ("rain",), ("fog",), ("wet_lens",), ("sun", "wet_lens"), ("rain", "fog", "wet_lens"))
GROUNDS = ("PAVED", "GRAVEL", "SAND", "TURF", "PAVED")
SETTLING_STEPS = 5


def scenario(seed):
    """One kind of weather, as strong as keeps the true multiplier near 1 to 4, over one ground."""
    random, kinds = np.random.default_rng(seed), WEATHERS[seed % len(WEATHERS)]
    while True:
        weather = Weather(**{kind: random.uniform(0, 1) for kind in kinds})
        optics = weather.optics()
        if optics.noise_gain * math.exp(optics.extinction_per_m) <= 4:
            break
    ground = GROUNDS[seed % len(GROUNDS)]
    truth = {
        "SAND": {"stiffness": random.uniform(12e3, 45e3)},
        "TURF": {"canopy": random.uniform(0.02, 0.08)},
    }
    course = [{"length": 30, "ground": ground, "truth": truth.get(ground, {})}]
    return "+".join(kinds), Scenario(robot="porter", speed=0.6, course=course, weather=weather, time_limit=10)


def walk(seed):
    """The weather's name, the run, and each image's true multiplier by its stamp."""
    name, chosen = scenario(seed)
    run, truth = Run(stage(chosen), seed), {}
    camera = next(part for part in run.world.parts if isinstance(part, DepthCameraPart))
    run.finish(watch=lambda run: truth.update((t.t_ns, t.multiplier) for t in camera.truth(run.world)))
    return name, run, truth


def main():
    errors, reaches, true_reaches, mismatches = {}, [], [], []
    steps, seed, falls = 0, FIRST_SEED, []
    while steps < STEPS:
        name, run, truth = walk(seed)
        if run.ending.outcome == "FELL":
            falls.append(
                f"seed {seed}, {name} on {run.world.terrain.ground_at(0).ground}: {run.ending.reason}"
            )
        seed, taken, image = seed + 1, 0, None
        for found in run.findings:
            taken += isinstance(found, Step)
            if isinstance(found, DepthDegradation):
                image = found
                if taken >= SETTLING_STEPS:
                    errors.setdefault(name, []).append(found.multiplier_m / truth[found.sample_ns] - 1)
            elif isinstance(found, OutdoorFootholds) and found.footholds:
                farthest = max(math.dist(c, found.camera_m) for each in found.footholds for c in each.polygon)
                reaches.append(farthest / found.r_max_m)
                true_reaches.append(farthest / foothold_range(0.008, 451.25, truth[image.sample_ns]))
            elif isinstance(found, TouchdownCheck) and taken >= SETTLING_STEPS:
                mismatches.append(found.verdict in (Timing.EARLY, Timing.LATE))
        steps += taken
    print(f"{seed - FIRST_SEED} simulated walks, {steps} steps, {len(falls)} falls", *falls, sep="\n  ")
    print("Depth multiplier after five steps (target: within 25%)")
    for name, error in (*errors.items(), ("all", [e for some in errors.values() for e in some])):
        size = np.abs(error)
        print(
            f"  {name:18} {len(size):5} images  within 25%: {np.mean(size <= 0.25):6.1%}  "
            f"median {np.nanmedian(size):5.1%}  from {np.nanmin(error):+.0%} to {np.nanmax(error):+.0%}"
        )
    for what, shares in (("the published", reaches), ("the true", true_reaches)):
        beyond = sum(share > 1 for share in shares)
        print(
            f"Foothold sets beyond {what} r_max: {beyond} of {len(shares)} (target: 0); "
            f"at most {max(shares):.2f} of it"
        )
    print(f"EARLY or LATE on even ground after five steps: {sum(mismatches)} of {len(mismatches)}")
