"""Every sensor against every kind of fault, in closed loop, for `porter` and the G1.

Each walk holds several faults in turn. Results are kept in out/sensor-faults.jsonl (or $RESULTS), so a sweep resumes.
ROBOTS, SENSORS and KINDS narrow it, as comma-separated lists, and SEED draws other times.
"""

import json
import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np

from bench._g1_policy import g1
from bench._seeds import staged
from bench._sensor_faults import Case, cells, in_turn, misses, watched
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in

PER_WALK = 5
BALANCES_BY = ("imu", "joints", "low_state")
"""No controller can stand without these. Each such fault gets its own walk, and is also heard in open loop."""
HANDS = ("wrist", "touch", "joint_torque", "windings")
COURSE = [{"length": 40.0, "ground": "PAVED", "condition": "DRY"}]
BYSTANDERS = [{"start": [x, 6.0]} for x in range(2, 40, 6)]


def _porter(seed, faults, **keys):
    return Run(staged(course=COURSE, people=BYSTANDERS, faults=faults, time_limit=600, **keys), seed)


def _chosen(name, value):
    return name not in os.environ or value in os.environ[name].split(",")


def sweep(name, make, first_s, results, wanted=lambda sensor: True):
    seed = int(os.environ.get("SEED", 9000))
    robot = make(seed, ()).staging.robot
    own = [
        cell
        for cell in cells(robot)
        if wanted(cell[0]) and _chosen("SENSORS", cell[0]) and _chosen("KINDS", cell[1])
    ]
    for closed in (True, False):
        while True:
            rows = _read(results)
            done = {
                (row["sensor"], row["kind"])
                for row in rows
                if (row["robot"], row["closed"]) == (name, closed)
            }
            left = [cell for cell in own if cell not in done and (closed or cell[0] in BALANCES_BY)]
            if not left:
                break
            alone = closed and left[0][0] in BALANCES_BY
            turn = (
                left[:1] if alone else [c for c in left if not closed or c[0] not in BALANCES_BY][:PER_WALK]
            )
            faults = in_turn(robot, turn, np.random.default_rng((seed, len(done))), first_s)
            run = make(seed + len(done), faults if closed else ())
            cases = watched(run, faults)
            if not cases:
                raise SystemExit(f"{name} did not walk as far as its first fault: {run.ending}")
            broken = len(violations_in(run))
            with results.open("a") as file:
                for case in cases:
                    row = {"robot": name, "closed": closed, "violations": broken, **asdict(case)}
                    file.write(json.dumps(row) + "\n")


def _read(results):
    return [json.loads(line) for line in results.read_text().splitlines()] if results.exists() else []


def report(results):
    rows = _read(results)
    for name in dict.fromkeys(row["robot"] for row in rows):
        own = [row for row in rows if row["robot"] == name]
        counts = Counter()
        backs_s = []
        for row in own:
            case = Case(
                **{key: value for key, value in row.items() if key not in ("robot", "closed", "violations")}
            )
            needed = row["closed"] and case.sensor in BALANCES_BY
            # A controller that has lost its balance slips in truth, so only the naming is judged.
            missed = [each for each in misses(case) if not needed or each == "not named in time"]
            missed += [case.ending] * (bool(case.ending) and not needed) + ["violation"] * bool(
                row["violations"]
            )
            counts.update(
                missed + ["falls without a sensor that it balances by"] * (needed and case.ending == "FELL")
            )
            backs_s += [case.back_s] if case.back_s and not needed else []
            if missed:
                named = "never" if case.named_s is None else f"{case.status} in {case.named_s:.2f} s"
                details = [*case.others, *case.looser, *case.learnt]
                loop = "" if row["closed"] else " (open loop)"
                print(
                    f"    {case.sensor}, {case.kind}{loop}: named {named}; {', '.join(missed)} {details or ''}"
                )
        closed = sum(row["closed"] for row in own)
        print(
            f"  {name}: {closed} faults in closed loop, {len(own) - closed} in open. Misses: {dict(counts)}."
        )
        print(f"  Limits were back after {min(backs_s, default=0):.2f} to {max(backs_s, default=0):.2f} s.")


def main():
    results = Path(os.environ.get("RESULTS", "out/sensor-faults.jsonl"))
    results.parent.mkdir(exist_ok=True)
    if _chosen("ROBOTS", "porter"):
        sweep("porter", _porter, 2.0, results)
    if _chosen("ROBOTS", "loaded"):
        load = {"truth": {"mass": 6.0}, "manifest": {"mass": 6.0}}
        in_hands = lambda sensor: any(part in sensor for part in HANDS)  # noqa: E731
        sweep("loaded", lambda seed, faults: _porter(seed, faults, payload=load), 16.0, results, in_hands)
    if _chosen("ROBOTS", "g1"):
        with g1() as robot:
            if robot:
                robot.admit()
                course = [{"length": 40.0}]
                sweep(
                    "g1",
                    lambda seed, faults: robot.run(course, 0.6, seed, faults=faults, time_limit=600),
                    2.0,
                    results,
                )
    report(results)
