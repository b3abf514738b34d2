"""What the G1's feet find from an IMU, encoders and motor torques, with Unitree's policy walking."""

from types import SimpleNamespace

import numpy as np

from bench._foot_trials import GROUNDS, HELD_M, finish, paired, segment_of
from bench._g1_policy import g1
from bench.feet import score
from surefoot.core.records.feet import Grip

FIRST_SEED, ROUNDS, SLICKS = 5000, 12, 5
"""A round is one walk on each ground, and this many onto a slick."""
LONG_SLIDE_M, SETTLED_S = 0.03, 2.0


def steps_on(robot, ground, seed):
    """The guard only watches, or it would stop the robot at the first slip or suction."""
    segment, speed = segment_of(ground, np.random.default_rng([seed, GROUNDS.index(ground)]))
    run = robot.run([segment | {"length": 20.0}], speed, seed, time_limit=6.0 if ground == "slick" else 12.0)
    run.controller.filter = SimpleNamespace(
        step=lambda _, asked, t_ns, pose: (min(speed, t_ns / 1e9), 0.0, asked[2]), is_holding=False
    )
    return paired(ground, finish(run), run.findings)


def report(trials):
    print(f"{len(trials)} simulated steps")
    score(trials)
    held = [t for t in trials if t.truth.slide_after_landing_m <= HELD_M and t.step.t_start_s > SETTLED_S]
    unknown = sum(trial.step.slip.verdict is Grip.UNKNOWN for trial in held)
    print(f"  held, after the first {SETTLED_S:g} s of a walk: UNKNOWN in {unknown} of {len(held)}")
    slid = [trial for trial in trials if trial.truth.slide_after_landing_m >= LONG_SLIDE_M]
    stuck = sum(trial.step.slip.verdict is Grip.STICK for trial in slid)
    print(f"  slid 30 mm or more: STICK in {stuck} of {len(slid)} (target never)", flush=True)


def main():
    with g1() as robot:
        trials = []
        for index in range(ROUNDS if robot else 0):
            for ground in GROUNDS:
                for walk in range(SLICKS if ground == "slick" else 1):
                    trials += steps_on(robot, ground, FIRST_SEED + SLICKS * index + walk)
            if index % 2:
                report(trials)
