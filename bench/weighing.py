"""Weighing: the real recordings, then simulated loads on the arms-only rig."""

import math
import os
from pathlib import Path

import numpy as np

from bench._weighing_rig import MOVES, WALK_S, Carry, Rig, robot_with
from surefoot.commands._weigh import weigh
from surefoot.core.records.payload import IdentityVerdict, LoadMotion, MotionVerdict, PayloadIdentity

MAPS = Path(__file__).parent.parent / "examples" / "maps"
KUKA_GRAVITY_MPS2 = 9.82085
SEED = 70_000


def real(data):
    kuka = data / "wrist-kuka"
    poses = weigh(kuka / "0-calibration_fts-accel.csv", gravity=KUKA_GRAVITY_MPS2, out=None)
    print(
        f"KUKA, 24 poses: {poses.mass_kg:.4f} ± {poses.sigma_mass:.3f} kg (0.932 ± 0.005), "
        f"centre z {1e3 * poses.com_m[2]:.1f} mm (43.9 ± 1.5)"
    )
    for run in sorted(kuka.glob("[123]-*_wrench.csv")):
        found = weigh(run, map=MAPS / "wrist-kuka.yaml", gravity=KUKA_GRAVITY_MPS2, out=None)
        mass = f"{found.mass_kg:.3f} ± {found.sigma_mass:.3f} kg" if found.mass_kg else "no mass"
        target = "refused" if run.name[0] == "3" else "3σ covers 0.932, σ under 0.03"
        print(f"KUKA, run {run.name[0]}: {found.verdict}, {mass} ({target})")
    motion = weigh(data / "slosh" / "y_noRot.bag", map=MAPS / "slosh.yaml", out=None).motion
    print(
        f"Slosh: {motion.verdict} at {motion.slosh_peak_hz} Hz (3.03 ± 0.1), damping {motion.damping_ratio}"
    )


def loads(name, robot, target, count=500):
    random, rows = np.random.default_rng(SEED), []
    for seed in range(SEED, SEED + count):
        mass, com = random.uniform(0.5, 15.0), random.uniform(-0.12, 0.12, 3)
        found = Rig(Carry(mass, tuple(com), robot=robot, seed=seed)).run().found(PayloadIdentity)
        if found and (identity := found[0]).verdict is IdentityVerdict.IDENTIFIED:
            sigma = np.array([identity.sigma_mass, *identity.sigma_com])
            covered = np.abs(np.array([identity.mass_kg, *identity.com_m]) - [mass, *com]) <= 3 * sigma
            rows.append((mass, covered[0], covered.all(), sigma[0], sigma[1:].max()))
    mass, by_mass, by_all, sigma_mass, sigma_com = np.array(rows).T
    print(
        f"{count} simulated loads, {name}: {len(rows) / count:.1%} IDENTIFIED; 3σ covers the mass in "
        f"{by_mass.mean():.1%}, and mass and centre together in {by_all.mean():.1%}; median σ "
        f"{np.median(sigma_mass):.3f} kg, and {1e3 * np.median(sigma_com[mass >= 3]):.1f} mm on the worst "
        f"axis from 3 kg up ({target})"
    )


def shifts_between_poses(count=120):
    for name, directions in (("fore or aft", [0.0, math.pi]), ("sideways", [math.pi / 2, -math.pi / 2])):
        random, passed = np.random.default_rng(SEED), []
        for seed in range(SEED, SEED + count):
            mass, angle = random.uniform(3.0, 15.0), random.choice(directions)
            shift = (0.05 * math.cos(angle), 0.05 * math.sin(angle), 0.0)
            carry = Carry(mass, shift_m=shift, shift_s=MOVES[seed % 3][0] + 0.1, seed=seed)
            verdicts = {identity.verdict for identity in Rig(carry).run().found(PayloadIdentity)}
            passed += [round(mass, 1)] if IdentityVerdict.IDENTIFIED in verdicts else []
        print(
            f"A 50 mm shift between poses, {name}: {len(passed)} of {count} IDENTIFIED (0) {sorted(passed)}"
        )


def shifts_while_walking(count=50):
    for name, shift in (("fore", (0.03, 0.0, 0.0)), ("sideways", (0.0, 0.03, 0.0))):
        random, delays, missed = np.random.default_rng(SEED), [], []
        for seed in range(SEED, SEED + count):
            mass, shift_s = random.uniform(3.0, 15.0), WALK_S + random.uniform(1.5, 2.0)
            rig = Rig(Carry(mass, shift_m=shift, shift_s=shift_s, seconds=10.0, seed=seed)).run()
            seen = [
                t for t, f in rig.findings if isinstance(f, LoadMotion) and f.verdict is MotionVerdict.SHIFTED
            ]
            delays += [seen[0] - shift_s] if seen else []
            missed += [] if seen else [round(mass, 1)]
        print(
            f"A 30 mm shift while walking, {name}: {sum(0 < delay <= 1 for delay in delays)} of {count} seen "
            f"within 1 s (all); slowest {max(delays):.2f} s; never seen at {sorted(missed)} kg"
        )


def long_carries(count=20, seconds=66.0):
    alarms = 0
    for seed in range(SEED, SEED + count):
        motions = Rig(Carry(3.0 + seed % 12, seconds=seconds, seed=seed)).run().found(LoadMotion)
        alarms += any(m.verdict in (MotionVerdict.SHIFTED, MotionVerdict.SLOSHING) for m in motions)
    print(f"Rigid loads walked for {seconds - WALK_S:.0f} s: {alarms} of {count} falsely SHIFTED or SLOSHING")


def main():
    if data := os.environ.get("SUREFOOT_DATA"):
        real(Path(data))
    else:
        print("Set SUREFOOT_DATA for the real recordings.")
    loads("wrist F/T", robot_with(torques=False), "95%; 99%; 0.1 kg, 10 mm")
    loads("joint torques", robot_with(wrists=False), "95%; 99%; 0.6 kg")
    shifts_between_poses()
    shifts_while_walking()
    long_carries()
