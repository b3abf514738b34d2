"""Predicts a G1's 30-minute tote shift from its first 5, for drawn sets of drives. RUNS and FIRST set the seeds."""

import os

import numpy as np

from bench._totes import LONG_FLOOR, tote_g1
from bench._worked_shift import RATE_HZ, drawn_drives, worked, write_log
from surefoot.commands import ledger

FIRST_SEED = int(os.environ.get("FIRST", 58_000))
RUNS = int(os.environ.get("RUNS", 20))
SHIFT_S = 1800
KNOWN_S = 300
LIMIT_C = 120


def _motion(robot):
    """A minute on FALCON's policy: it takes a 3 kg tote, carries it, stands, and walks on empty."""
    velocities = ((0, 0), (6, 0.45), (36, 0), (42, 0.8), (56, 0))
    commands = [{"at_s": at_s, "velocity": [speed, 0, 0]} for at_s, speed in velocities]
    handling = [{"at_s": 3.5, "action": "PUT"}, {"at_s": 38, "action": "TAKE"}]
    payload = {"truth": {"mass": 3.0}, "handling": handling}
    run = robot.run(LONG_FLOOR, 0.8, 0, "none", payload=payload, commands=commands, time_limit=61)
    world = run.world
    rows = []
    while run.duration_s < 60:
        run.tick()
        rows.append((world.torque_nm.copy(), world.data.qvel[world.joints].copy()))
    torque_nm, rate_radps = (np.array(each)[:: 500 // RATE_HZ] for each in zip(*rows, strict=True))
    limits_nm = [run.staging.robot.actuator(joint).torque_limit_nm for joint in world.joint_names]
    return world.joint_names, limits_nm, torque_nm, rate_radps


def main():
    with tote_g1() as robot:
        if robot is None:
            return
        joints, limits_nm, *motion = _motion(robot)
        near = covered = both = 0
        for seed in range(FIRST_SEED, FIRST_SEED + RUNS):
            random = np.random.default_rng(seed)
            # Drives that pass their limit would have derated, so the same motion could not be theirs.
            shifts = (worked(drawn_drives(random, limits_nm), *motion, SHIFT_S) for _ in range(8))
            heats_c, powers_w = next(each for each in shifts if each[0].max() < LIMIT_C)
            known = slice(KNOWN_S * RATE_HZ)
            log = write_log(
                robot.folder / "log.parquet", joints, *motion, heats_c[known], powers_w[known], random
            )
            found = ledger(
                robot.folder / "g1.yaml", log=log, changes={"design.duty.shift_s": SHIFT_S}, out=None
            )
            energy, peak = (
                next(e for e in found.entries if e.name == f"shift.{name}")
                for name in ("energy", "peak_winding")
            )
            miss_j, miss_k = energy.value - powers_w.sum() / RATE_HZ, peak.value - heats_c.max()
            is_near = abs(miss_j) <= 0.1 * (energy.value - miss_j) and abs(miss_k) <= 5
            is_covered = abs(miss_j) <= 3 * energy.sigma and abs(miss_k) <= 3 * peak.sigma
            near, covered, both = near + is_near, covered + is_covered, both + (is_near and is_covered)
            print(
                f"    energy {miss_j / energy.value:+.1%} ± {energy.sigma / energy.value:.1%}; "
                f"peak {heats_c.max():.0f} °C, {miss_k:+.1f} ± {peak.sigma:.1f} K",
                flush=True,
            )
        print(f"Of {RUNS}: {near} within 10% and 5 K, {covered} inside 3σ, {both} both")
