"""Whole routes on a site: `porter` over 65 m with soft ground and ice, and a G1 with no surface sensor over 62 m.

Each run is kept in OUT/routes.jsonl, so the part resumes. Delete that file after a change to the code.
RUNS=5 runs fewer, FIRST=0 starts at another seed, and ROBOTS=porter or ROBOTS=g1 runs one of the two.
"""

import json
import os
import statistics
from collections import Counter
from pathlib import Path

from bench._g1_policy import g1
from bench._sensor_faults import false_alarms
from surefoot.commands import robot_gait, simulate, trials_simulate
from surefoot.core.records.feet import Grip, SlipVerdict
from surefoot.core.units import NS_PER_S
from surefoot.sim.loop.run import LOOK_NS, Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import load_scenario

RESULTS = Path(os.environ.get("OUT", "surefoot-out")) / "routes.jsonl"
FIRST_SEED = int(os.environ.get("FIRST", 31_000))
"""Those below 100 were used for tuning."""
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("RUNS", 20)))


def walked(staging, seed, strategy=Strategy.MEASURED):
    """One run, with the seconds for which each bound held the robot under the speed that it was asked for."""
    run = Run(staging, seed, strategy)
    bound_s = Counter()
    slips = set()
    alarms = []

    def watch(run):
        if run.world.t_ns % LOOK_NS == 0:
            slowed = run.limits.forward_mps < staging.scenario.speed
            bound_s[run.limits.binding["forward_mps"] if slowed else "none"] += LOOK_NS / NS_PER_S
            verdicts = (each for each in run.findings if isinstance(each, SlipVerdict))
            slips.update(each.touchdown_id for each in verdicts if each.verdict is Grip.SLIP)
            alarms.extend(false_alarms(run.findings))
            run.findings.clear()

    run.finish(watch=watch)
    run.come_to_rest(watch=watch)
    return {
        "outcome": run.ending.outcome,
        "reason": run.ending.reason,
        "site": staging.site.name,
        "distance_m": run.referee.distance_m,
        "duration_s": run.duration_s,
        "slips": len(slips),
        "alarms": alarms,
        "trespasses": [str(each) for each in run.trespasses()],
        "bound_s": bound_s,
    }


def measured(name, walk):
    """The result of `walk` for each seed, from the file where it is there."""
    RESULTS.parent.mkdir(parents=True, exist_ok=True)
    RESULTS.touch()
    rows = map(json.loads, RESULTS.read_text().splitlines())
    kept = {row["seed"]: row for row in rows if row["name"] == name}
    for seed in SEEDS:
        if seed not in kept:
            kept[seed] = {"name": name, "seed": seed, **walk(seed)}
            with RESULTS.open("a") as file:
                print(json.dumps(kept[seed]), file=file)
        row = kept[seed]
        print(f"  {name} {seed}: {row['outcome']}. {row['reason']}", *row["trespasses"], flush=True)
    return [kept[seed] for seed in SEEDS]


def overall_mps(rows):
    """Of all runs, arrived or not, from the guard's start to the robot's rest."""
    return sum(row["distance_m"] for row in rows) / sum(row["duration_s"] for row in rows)


def show(name, rows):
    outcomes = Counter(row["outcome"] for row in rows)
    speeds_mps = [row["distance_m"] / row["duration_s"] for row in rows]
    print(
        f"{name}, simulated: {', '.join(f'{count} {outcome}' for outcome, count in outcomes.most_common())}"
    )
    print(
        f"  {overall_mps(rows):.3f} m/s overall; a run's is {min(speeds_mps):.3f} to {max(speeds_mps):.3f}, "
        f"median {statistics.median(speeds_mps):.3f}; {sum(row['slips'] for row in rows)} slips; "
        f"{sum(len(row['trespasses']) for row in rows)} trespasses"
    )
    minutes = sum(row["duration_s"] for row in rows) / 60
    print(
        f"  sensors failed in these {minutes:.0f} minutes: {[each for row in rows for each in row['alarms']]}"
    )
    bound_s = sum((Counter(row["bound_s"]) for row in rows), Counter())
    shares = (f"{bound} {seconds / len(rows):.1f}" for bound, seconds in bound_s.most_common(12))
    print(f"  seconds of a mean run under each bound: {', '.join(shares)}", flush=True)


def porter():
    show("porter", measured("porter", lambda seed: walked(load_scenario("long-route", seed=seed), seed)))
    print("  targets: 19 of 20 ARRIVED, no fall, 0.5 m/s overall")


def admit_on_campus(folder, controller):
    """Measure the gait, and earn simulated evidence for 0.8 m/s on dry paving and gravel, outdoors."""
    first = simulate(folder / "first-log.yaml", strategy="none", controller=controller, out=folder)
    robot_gait(first.log, robot=folder / "g1.yaml", update=True)
    trials_simulate(folder / "campus-trials.yaml", controller=controller, out=folder)


def stock_g1():
    with g1() as robot:
        if robot is None:
            return
        admit_on_campus(robot.folder, robot.controller)

        def staged(seed):
            return load_scenario(robot.folder / "campus-route.yaml", seed=seed, controller=robot.controller)

        guarded = measured("g1", lambda seed: walked(staged(seed), seed))
        free = measured("g1 unguarded", lambda seed: walked(staged(seed), seed, Strategy.NONE))
    show("g1", guarded)
    show("g1 unguarded", free)
    print(f"  guarded is {overall_mps(guarded) / overall_mps(free):.1%} of unguarded")
    print("  targets: 19 of 20 ARRIVED, at 85%")


def main():
    for name in os.environ.get("ROBOTS", "porter g1").split():
        {"porter": porter, "g1": stock_g1}[name]()
