"""A G1 on FALCON's policy weighs and carries totes on its forearms, with model error, on both contact models.

TESTS narrows it, as a comma-separated list. RUNS and FIRST set the counts and the seeds. Seeds under 100 were tuned on.
"""

import math
import os
from functools import partial

import numpy as np

from bench._plain_logs import ARM, arm_log, still_g1_log
from bench._totes import LONG_FLOOR, first_weighing, standing, tote_g1
from surefoot.commands import audit, weigh
from surefoot.core.records.payload import LoadMotion, ManifestDiscrepancy, MotionVerdict
from surefoot.evidence.trials.rigs.hands import loss_latency_s
from surefoot.logs.run.writer import writing_run

FIRST_SEED = int(os.environ.get("FIRST", 53_000))
RUNS = int(os.environ.get("RUNS", 20))
ROUTE = [[15, 0], [15, 10], [0, 10]]
HALL = [{"length": 60}]
JUG = {"mass": 0.2, "size": [0.1, 0.32, 0.094], "liquid": {"fill": 0.5}}


def _seeds(count):
    return [(seed, ("soil", "mujoco")[seed % 2]) for seed in range(FIRST_SEED, FIRST_SEED + count)]


def _walking(robot, speed_mps, seed, contacts, payload, **keys):
    physics = {"model_error": True, "contacts": contacts}
    return robot.run(
        keys.pop("course", LONG_FLOOR), speed_mps, seed, payload=payload, physics=physics, **keys
    )


def weighing(robot, speed_mps):
    rows = []
    for seed, contacts in _seeds(10 * RUNS):
        random = np.random.default_rng(seed)
        truth = {"mass": random.uniform(0.5, 6.0), "com": random.uniform(-0.03, 0.03, 3).tolist()}
        found, after_s = first_weighing(standing(robot, {"truth": truth}, seed, contacts))
        rows.append((found.mass_kg - truth["mass"], found.sigma_mass, after_s) if found else (math.nan,) * 3)
    error, sigma, after_s = np.array(rows).T
    print(
        f"{len(rows)} loads of 0.5 to 6 kg: {np.sum(after_s <= 3.0)} IDENTIFIED within 3 s, and "
        f"{np.isfinite(error).sum()} within 6 s. Median σ {np.nanmedian(sigma):.2f} kg. "
        f"3σ covers {np.sum(np.abs(error) <= 3 * sigma)}, "
        f"and the errors are {np.sqrt(np.nanmean((error / sigma) ** 2)):.2f} σ rms"
    )


def changes(robot, speed_mps):
    for walks in (False, True):
        delays_s = []
        for seed, contacts in _seeds(RUNS):
            added = {"at_s": 12.0, "action": "ADD", "mass": 1.0 if seed % 4 < 2 else -1.0}
            payload = {"truth": {"mass": 2.0}, "handling": [{"at_s": 3.5, "action": "PUT"}, added]}
            run = (
                _walking(robot, speed_mps, seed, contacts, payload)
                if walks
                else standing(robot, payload, seed, contacts)
            )
            while (
                run.ending is None
                and run.duration_s < 16.0
                and not (run.duration_s > 12 and run.limits.identify_again)
            ):
                run.tick()
            delays_s.append(run.duration_s - 12.0 if run.limits.identify_again else math.inf)
        seen = sum(0.1 < each <= 1.5 for each in delays_s)
        print(
            f"1 kg added or taken, {'walking' if walks else 'standing'}: "
            f"{seen} of {RUNS} seen within 1.5 s; the longest {max(delays_s):.2f} s"
        )


def empty(robot, speed_mps):
    """Turning, stopping and setting off at random, on twelve robots."""
    alarms = walked_m = total_s = 0
    for seed, contacts in _seeds(12):
        random = np.random.default_rng(seed)
        velocities = [
            (0, 0, 0) if at % 4 == 0 else (random.uniform(0.5, 1) * speed_mps, 0, random.uniform(-0.5, 0.5))
            for at in range(60)
        ]
        commands = [{"at_s": 5.0 * at, "velocity": each} for at, each in enumerate(velocities)]
        run = _walking(robot, speed_mps, seed, contacts, None, commands=commands, time_limit=15.0 * RUNS)
        was_asking = False
        while run.ending is None:
            run.tick()
            run.findings.clear()
            alarms += run.limits.identify_again and not was_asking
            was_asking = run.limits.identify_again
        walked_m += run.referee.distance_m
        total_s += run.duration_s
    print(f"Empty for {total_s / 60:.0f} minutes and {walked_m:.0f} m: {alarms} false alarms")


def _under_way_s(run, log=None):
    """From the first metre to the end."""
    while run.ending is None and run.referee.distance_m < 1.0:
        run.tick(log)
    began_s = run.duration_s
    run.finish(log)
    return run.duration_s - began_s


def carry(robot, speed_mps):
    shares = []
    for seed, contacts in _seeds(RUNS):
        tote = {"truth": {"mass": 3.0}}
        staged = partial(_walking, robot, speed_mps, seed, contacts, tote, course=HALL, route=ROUTE)
        run = staged()
        with writing_run(robot.folder / "tote.mcap", run.header()) as log:
            guarded_s = _under_way_s(run, log)
        judged = audit(robot.folder / "tote.mcap", out=robot.folder)
        if run.ending.outcome == "ARRIVED" and judged.verdict == "PASS":
            shares.append(_under_way_s(staged(strategy="none")) / guarded_s)
        else:
            print(
                f"    seed {seed}: {run.ending.outcome}. {run.ending.reason} Audit: {judged.reason}",
                flush=True,
            )
    print(
        f"3 kg over 40 m with two turns: {len(shares)} of {RUNS} ARRIVED and PASS, "
        f"at {np.mean(shares):.0%} of the unguarded speed"
    )


def wrong_loads(robot, speed_mps):
    filed = refused = rigid = 0
    for seed, contacts in _seeds(RUNS // 2):
        staged = partial(_walking, robot, speed_mps, seed, contacts, time_limit=12)
        labelled = staged({"truth": {"mass": 3}, "manifest": {"mass": 1}})
        labelled.finish()
        filed += any(isinstance(each, ManifestDiscrepancy) for each in labelled.findings)
        heavy = staged({"truth": {"mass": 6}})
        was_allowed = False
        while heavy.ending is None:
            heavy.tick()
            was_allowed |= not heavy.load.is_awaited and heavy.limits.forward_mps > 0
        refused += not was_allowed
        jug = staged({"truth": JUG})
        jug.finish()
        rigid += any(
            isinstance(each, LoadMotion) and each.verdict is MotionVerdict.RIGID for each in jug.findings
        )
    print(
        f"Of {RUNS // 2}: 3 kg labelled 1 kg was filed in {filed}, 6 kg was refused before the first step in "
        f"{refused}, and a half-full 3 L jug was RIGID in {rigid}"
    )


def losses(robot, speed_mps):
    delays_s = []
    for seed, contacts in _seeds(RUNS):
        random = np.random.default_rng(seed)
        handling = [{"at_s": 3.5, "action": "PUT"}, {"at_s": random.uniform(10, 11), "action": "SLIDE"}]
        payload = {"truth": {"mass": random.uniform(1.0, 3.0)}, "handling": handling}
        found_s = loss_latency_s(_walking(robot, speed_mps, seed, contacts, payload))
        delays_s.append(math.inf if found_s is None else found_s)
    print(
        f"1 to 3 kg slides off: {sum(each <= 0.2 for each in delays_s)} of {RUNS} LOST within 200 ms; "
        f"the longest {1000 * max(delays_s):.0f} ms"
    )


def _scores(name, results):
    found = [
        (each.mass_kg - true_kg, each.sigma_mass) for each, true_kg in results if each.verdict == "IDENTIFIED"
    ]
    error, sigma = np.array(found).T
    print(
        f"{name}: {len(found)} of {len(results)} IDENTIFIED, σ {sigma.min():.2f} to {sigma.max():.2f} kg, "
        f"3σ covers {np.sum(np.abs(error) <= 3 * sigma)}"
    )


def logs(robot, speed_mps):
    folder = robot.folder
    (folder / "arm.xml").write_text(ARM)
    stills = []
    arms = {"tau": [], "current": []}
    for seed, _ in _seeds(RUNS):
        mass_kg = np.random.default_rng(seed).uniform(1.0, 3.0)
        pair = [still_g1_log(folder / f"{kg}.csv", folder / "g1.xml", kg, seed) for kg in (mass_kg, 0)]
        stills.append((weigh(pair[0], empty=pair[1], robot=folder / "g1.xml", out=None), mass_kg))
        column = list(arms)[seed % 2]
        loaded = arm_log(
            folder / "loaded.csv", 2 * mass_kg, [0.02, 0.15, 0], seed, column=column, warmer=0.92
        )
        unloaded = arm_log(folder / "empty.csv", 0, None, seed, column=column)
        arms[column].append((weigh(loaded, empty=unloaded, robot=folder / "arm.xml", out=None), 2 * mass_kg))
    _scores("One still pose of a bare G1, 1 to 3 kg", stills)
    _scores("A fixed arm by torques, 2 to 6 kg", arms["tau"])
    _scores("A fixed arm by currents", arms["current"])


def main():
    tests = {each.__name__: each for each in (weighing, changes, losses, wrong_loads, carry, empty, logs)}
    with tote_g1() as robot:
        if robot is None:
            return
        found = robot.qualify("soil", FIRST_SEED, load=[3.0])
        for each in found.refusals:
            print(f"Refused: {each.subject}. {each.reason}")
        speeds = {each.load_kg: each.speed_mps for each in found.admitted}
        print("Admitted:", ", ".join(f"{kg:g} kg at {mps:g} m/s" for kg, mps in speeds.items()), flush=True)
        for name in os.environ.get("TESTS", ",".join(tests)).split(","):
            tests[name](robot, speeds[max(speeds)])
