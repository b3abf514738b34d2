"""Unitree's policy onto a slippery floor that nothing warns of, and toward one that is signed."""

import numpy as np

from bench._g1_policy import g1
from bench._seeds import outcomes

SEEDS = range(5000, 5040)


def _dry(seed, least_m):
    """More than a stride of spread, so that the edge is met at every phase of the step."""
    return {"length": least_m + np.random.default_rng(seed).uniform(0.0, 0.8)}


def _ended(run):
    run.finish()
    return run


def unmarked(robot, seeds):
    print("Onto an unmarked floor of μ = 0.1, at 0.5 m/s (target: a third of the unguarded falls)")
    for strategy in ("measured", "none"):
        courses = ([_dry(seed, 1.5), {"length": 3.0, "truth": {"friction": 0.1}}] for seed in seeds)
        runs = (
            _ended(robot.run(course, 0.5, seed, strategy))
            for course, seed in zip(courses, seeds, strict=True)
        )
        print(f"  {strategy}: {outcomes(runs)}", flush=True)


def signed(robot, seeds):
    print("Toward a signed icy zone, at 1.0 m/s (target: slows or stops before it, and at most 2 falls)")
    runs, short_m, fastest_mps = [], [], []
    for seed in seeds:
        dry, commands = _dry(seed, 3.0), []
        run = robot.run([dry, {"length": 3.0, "condition": "FROZEN"}], 1.0, seed)
        run.finish(watch=lambda run, commands=commands: commands.append(run.controller.velocity[0]))
        toe_m = max(stance.position_m[0] for stance in run.stances.all) + run.staging.robot.soles.length_m / 2
        runs.append(run)
        short_m.append(dry["length"] - toe_m)
        fastest_mps.append(max(commands))
    print(f"  {outcomes(runs)}. The top command was {min(fastest_mps):.2f} to {max(fastest_mps):.2f} m/s.")
    print(f"  The farthest toe was {min(short_m):.2f} to {max(short_m):.2f} m short of the ice.", flush=True)


def main():
    with g1() as robot:
        if robot:
            robot.admit()
            unmarked(robot, SEEDS)
            signed(robot, SEEDS)
