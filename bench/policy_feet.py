"""What the G1's feet find from an IMU, encoders and motor torques, with Unitree's policy walking."""

from types import SimpleNamespace

import numpy as np

from bench._foot_trials import GROUNDS, finish, paired, segment_of
from bench._g1_policy import g1
from bench.feet import score
from surefoot.core.records.feet import Grip

FIRST_SEED, WALKS, SLICKS = 5000, 12, 60
LONG_SLIDE_M = 0.03


def steps_on(robot, ground, seed):
    """The guard only watches, or it would stop the robot at the first slip or suction."""
    segment, speed = segment_of(ground, np.random.default_rng([seed, GROUNDS.index(ground)]))
    run = robot.run([segment | {"length": 20.0}], speed, seed, time_limit=6.0 if ground == "slick" else 12.0)
    run.controller.filter = SimpleNamespace(
        step=lambda _, asked, t_ns: (min(speed, t_ns / 1e9), 0.0, asked[2])
    )
    return paired(ground, finish(run), run.findings)


def report(trials):
    print(f"{len(trials)} simulated steps")
    score(trials)
    slid = [trial for trial in trials if trial.truth.slide_after_landing_m >= LONG_SLIDE_M]
    stuck = sum(trial.step.slip.verdict is Grip.STICK for trial in slid)
    print(f"  slid 30 mm or more: STICK in {stuck} of {len(slid)} (target never)")


def main():
    with g1() as robot:
        if robot:
            seeds = {ground: SLICKS if ground == "slick" else WALKS for ground in GROUNDS}
            walks = (
                (ground, FIRST_SEED + index) for ground, count in seeds.items() for index in range(count)
            )
            report([trial for walk in walks for trial in steps_on(robot, *walk)])
