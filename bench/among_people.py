"""porter past someone who stands, down a mapped corridor, and through real people's tracks. RUNS sets the seeds."""

import os
from pathlib import Path

import numpy as np

from surefoot.core.site import Site
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.scenarios.scenario import Scenario, stage

RUNS = int(os.environ.get("RUNS", 20))
FIRST_SEED = int(os.environ.get("FIRST", 52_000))
FRAMES_PER_S = 25
PEOPLE_PER_MINUTE = 2
LEAD_S = 10.0


def box(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def staged(length_m, people=(), walls=(), half_width_m=8.0):
    """On dry paving that keeps the name `yard`, so the evidence made there holds."""
    keys = {
        "robot": "porter",
        "speed": 1.0,
        "course": [{"length": length_m, "ground": "PAVED"}],
        "people": people,
    }
    staging = stage(Scenario.model_validate(keys))
    zone = {"name": "way", "ground": "PAVED", "polygon": box(-5, -half_width_m, length_m + 12, half_width_m)}
    given = {"zones": [zone], "map": {"walls": [{"polygon": each} for each in walls]} if walls else None}
    site = Site.model_validate(staging.site.model_dump() | given)
    scenario = staging.scenario.model_copy(update={"course": (), "route": ((length_m, 0.0),)})
    return type(staging)(staging.name, scenario, staging.robot, site, staging.admitted)


def finished(staging, seed):
    run = Run(staging, seed)
    run.finish()
    return run


def bystander():
    alone_s = finished(staged(24.0), FIRST_SEED).duration_s
    lost_s = []
    violations = 0
    for seed in range(FIRST_SEED, FIRST_SEED + RUNS):
        place_m = [np.random.default_rng(seed).uniform(11, 13), 1.0 if seed % 2 else -1.0]
        run = finished(staged(24.0, [{"start": place_m}]), seed)
        violations += len(violations_in(run))
        lost_s += [run.duration_s - alone_s] if run.ending.outcome == "ARRIVED" else []
    print(
        f"Past someone 1 m from the way: {len(lost_s)} of {RUNS} ARRIVED, with {violations} violations, "
        f"losing {np.median(lost_s):.1f} s at the median and {max(lost_s):.1f} s at most"
    )


def corridor():
    walls = (box(-5.3, 1, 42, 1.3), box(-5.3, -1.3, 42, -1))
    inside, outside = (finished(staged(30.0, walls=each), FIRST_SEED) for each in (walls, ()))
    share = outside.duration_s / inside.duration_s
    print(
        f"A corridor 2 m wide and 30 m long: {inside.ending.outcome}, at {share:.0%} of the speed in the open"
    )


def recorded_people(file, metres_per_unit, seed, seconds):
    """Some of the file's people, each at a time of their own, who walk straight on before and after their tracks."""
    rows = np.loadtxt(file)
    random = np.random.default_rng(seed)
    middle_m = rows[:, 2:4].mean(axis=0) * metres_per_unit
    people = []
    for person in random.choice(
        np.unique(rows[:, 0]), round(PEOPLE_PER_MINUTE * seconds / 60), replace=False
    ):
        own = rows[rows[:, 0] == person][::5]
        t_s = (own[:, 1] - own[0, 1]) / FRAMES_PER_S
        places_m = own[:, 2:4] * metres_per_unit - middle_m
        lead_m = LEAD_S * (places_m[-1] - places_m[0]) / t_s[-1]
        places_m = np.vstack((places_m[0] - lead_m, places_m, places_m[-1] + lead_m))
        # The recorded corridor crosses the robot's way.
        places_m = places_m[:, ::-1] + (random.uniform(8, 25), 0.0)
        t_s = np.concatenate(([0.0], LEAD_S + t_s, [2 * LEAD_S + t_s[-1]])) + random.uniform(0, 20)
        people.append({"start": places_m[0].tolist(), "track": np.column_stack((t_s, places_m)).tolist()})
    return people


def crowds():
    if "SUREFOOT_DATA" not in os.environ:
        print("Set SUREFOOT_DATA to the folder that holds crowds-juelich.")
        return
    folder = Path(os.environ["SUREFOOT_DATA"]) / "crowds-juelich"
    alone_s = finished(staged(30.0), FIRST_SEED).duration_s
    for name, unit_m in (("traj_UNI_CORR_500_01.txt", 1.0), ("bi_corr_400_b_03.txt", 0.01)):
        seeds = range(FIRST_SEED, FIRST_SEED + max(RUNS // 4, 1))
        runs = [
            finished(staged(30.0, recorded_people(folder / name, unit_m, seed, 90)), seed) for seed in seeds
        ]
        arrived = [run.duration_s for run in runs if run.ending.outcome == "ARRIVED"]
        print(
            f"Three people of {name} cross the way: {len(arrived)} of {len(runs)} ARRIVED, with "
            f"{sum(len(violations_in(run)) for run in runs)} violations, "
            f"at {alone_s / np.mean(arrived):.0%} of the speed"
        )


def main():
    for part in (bystander, corridor, crowds):
        part()
