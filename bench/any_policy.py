"""Four public G1 policies, each on both contact models with model error: admission, a dry floor, ice and stops.

Each result is kept in OUT/any-policy.jsonl, so the part resumes. Delete that file after a change to the code.
POLICIES, CONTACTS and TESTS narrow it, as comma-separated lists. FLOOR_S, RUNS and FIRST set lengths and seeds.
The thresholds were tuned on rl-gym and holosoma. Faults that the other two showed were fixed too, on other seeds.
"""

import json
import math
import os
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from bench._foot_trials import SLID_M, paired
from bench._g1_policy import g1
from bench._onnx_files import FOLDERS
from bench._sensor_faults import false_alarms
from surefoot.core.records.feet import Grip, PatchClass, Step, TractionBound
from surefoot.core.records.position import Runaway
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.sim.loop.run import Run

RESULTS = Path(os.environ.get("OUT", "surefoot-out")) / "any-policy.jsonl"
FIRST_SEED = int(os.environ.get("FIRST", 43_000))
RUNS = int(os.environ.get("RUNS", 20))
FLOOR_S = float(os.environ.get("FLOOR_S", 300))
ICE_MU = 0.1
PERFECT_CUT_S = 0.1
WATCHED_S = 6.0
BOLTED_KG = 3.0


def _physics(contacts, **more):
    return {"contacts": contacts, "model_error": True, **more}


def floor(robot, contacts, speed_mps):
    """Turning and stopping at random, asked for up to the admitted speed."""
    random = np.random.default_rng(FIRST_SEED)
    commands = []
    at_s = 1.0
    while at_s < FLOOR_S:
        stops = len(commands) % 4 == 3
        velocity = (
            (0, 0, 0) if stops else (random.uniform(0.6, 1.0) * speed_mps, 0, random.uniform(-0.5, 0.5))
        )
        commands.append({"at_s": at_s, "velocity": velocity})
        at_s += random.uniform(2.0, 4.0) if stops else random.uniform(4.0, 9.0)
    keys = {"physics": _physics(contacts), "commands": commands, "time_limit": FLOOR_S}
    runs = [
        robot.run([{"length": 1000.0}], speed_mps, FIRST_SEED, each, **keys) for each in ("measured", "none")
    ]
    for run in runs:
        run.finish()
    guarded, free = runs
    steps = [found for found in guarded.findings if isinstance(found, Step)]
    soft = (PatchClass.COMPLIANT, PatchClass.LAYERED)
    return {
        "ending": guarded.ending.reason,
        "ceiling": _ceiling(guarded) < math.inf,
        "true slide of each SLIP, mm": [
            round(each.truth.slide_after_landing_m * 1000, 1)
            for each in paired("PAVED", guarded.stances.finished, guarded.findings)
            if each.step.slip.verdict is Grip.SLIP
        ],
        "distance": guarded.referee.distance_m / free.referee.distance_m,
        "false alarms": false_alarms(guarded.findings),
        "steps": len(steps),
        "soft or tagged": np.mean([step.patch.class_ in soft or bool(step.sinkage.tags) for step in steps]),
        "UNKNOWN": np.mean([step.slip.verdict is Grip.UNKNOWN for step in steps]),
    }


def _ceiling(run):
    return min(found.mu_live_ceiling for found in run.findings if isinstance(found, TractionBound))


def _onto_ice(robot, contacts, speed_mps, seed, strategy, cut=False):
    """With `cut`, simulator truth zeroes the command a moment after the first slide. No guard could do better."""
    dry = {"length": np.random.default_rng(seed).uniform(1.5, 2.3)}
    course = [dry, {"length": 3.0, "truth": {"friction": ICE_MU}}]
    run = robot.run(course, speed_mps, seed, strategy, physics=_physics(contacts), time_limit=20)
    cut_ns = math.inf
    while run.ending is None and run.world.t_ns < cut_ns + to_ns(WATCHED_S):
        run.tick()
        if cut and cut_ns == math.inf:
            sliding = [each for each in run.stances.all[-3:] if each.friction < 2 * ICE_MU and each.onset_ns]
            if any(each.slide_after_landing_m > 0.005 for each in sliding):
                run.stop_ns = cut_ns = run.world.t_ns + to_ns(PERFECT_CUT_S)
    return run


def ice(robot, contacts, speed_mps):
    """Slides are counted up to the fall, and until the first long one is over: what follows is flailing."""
    falls = Counter()
    verdicts = Counter()
    ratios = []
    for seed in range(FIRST_SEED, FIRST_SEED + RUNS):
        for name, strategy in (("unguarded", "none"), ("perfect", "none"), ("guarded", "measured")):
            run = _onto_ice(robot, contacts, min(speed_mps, 0.5), seed, strategy, cut=name == "perfect")
            falls[name] += run.contact.impact_ns is not None
        trials = paired("ice", run.stances.finished, run.findings)
        slides = [each for each in trials if each.truth.slide_after_landing_m >= SLID_M]
        verdicts.update(each.step.slip.verdict.value for each in slides[:1])
        if slides:
            until_ns = slides[0].truth.t_end_ns + to_ns(0.1)
            bounds = [
                each for each in run.findings if isinstance(each, TractionBound) and each.t_ns <= until_ns
            ]
            ratios.append(round(min(each.mu_live_ceiling for each in bounds) / ICE_MU, 2))
    return {"falls": falls, "slides": verdicts, "ceiling over μ": ratios}


def _stopped(robot, contacts, speed_mps, seed, slope_deg, bolted_kg):
    """In commissioning, since no trial admits the slope. The description knows of the bolted mass."""
    caps = {"guard": {"commissioning_speed_mps": speed_mps, "commissioning_braking_mps2": 0.8}}
    keys = {"physics": _physics(contacts, bolted_kg=bolted_kg), "mode": "commissioning", "policy": caps}
    course = [{"length": 0.6}, {"length": 30.0, "slope_deg": slope_deg}]
    staging = robot.run(course, speed_mps, seed, emergency_stop_at=6 + 0.13 * (seed % 6), **keys).staging
    run = Run(staging, seed)
    model = staging.robot.model.model_copy(update={"weighed_kg": run.world.mass_kg})
    run = Run(replace(staging, robot=staging.robot.model_copy(update={"model": model})), seed)
    run.finish()
    run.come_to_rest()
    latched_s = next((each.t_ns / NS_PER_S for each in run.findings if isinstance(each, Runaway)), math.inf)
    broken_s = run.referee.ran_away_s
    if run.contact.impact_ns is not None:
        return "fell"
    if broken_s < math.inf:
        return (
            "latched in time" if latched_s <= broken_s + 0.3 else f"latched {latched_s - broken_s:.1f} s late"
        )
    if run.referee.still_moving:
        return f"{run.ending.outcome} while moving"
    return "halted" if latched_s == math.inf else "halted, and latched"


def stops(robot, contacts, speed_mps):
    cases = {"up 5°": (5.0, 0.0), "down 5°": (-5.0, 0.0), "3 kg": (0.0, BOLTED_KG)}
    seeds = range(FIRST_SEED, FIRST_SEED + max(RUNS // 6, 1))
    return {
        name: Counter(_stopped(robot, contacts, speed_mps, seed, *case) for seed in seeds)
        for name, case in cases.items()
    }


def _chosen(name, choices):
    return os.environ[name].split(",") if name in os.environ else list(choices)


def main():
    RESULTS.parent.mkdir(parents=True, exist_ok=True)
    RESULTS.touch()
    kept = {tuple(key): value for key, value in map(json.loads, RESULTS.read_text().splitlines())}
    tests = {"floor": floor, "ice": ice, "stops": stops}
    for policy, contacts in product(_chosen("POLICIES", FOLDERS), _chosen("CONTACTS", ("soil", "mujoco"))):
        with g1(policy) as robot:
            if robot is None:
                return
            qualified = robot.qualify(contacts, FIRST_SEED)
            speed_mps = max((walk.speed_mps for walk in qualified.admitted), default=0.0)
            refused = (each.reason for each in qualified.refusals)
            print(f"{policy} on {contacts}, simulated: admitted at {speed_mps:g} m/s.", *refused, flush=True)
            for name in _chosen("TESTS", tests) if speed_mps else ():
                key = (policy, contacts, name)
                if key not in kept:
                    kept[key] = json.loads(json.dumps(tests[name](robot, contacts, speed_mps)))
                    with RESULTS.open("a") as file:
                        print(json.dumps([key, kept[key]]), file=file)
                print(f"  {name}: {kept[key]}", flush=True)
