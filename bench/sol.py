"""`greeter` over a whole sol, and after a fall on patrol. A sol takes about 100 s of CPU.

RUNS and FIRST set the seeds, and TESTS narrows it to `sol` or `fall`.
"""

import os

from surefoot.autonomy.records import Activity, Decision
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.scenarios.scenario import Scenario, load_scenario, stage

FIRST_SEED = int(os.environ.get("FIRST", 59_000))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("RUNS", 10)))
PATROLLED_M = 1.5
FALL = {
    "robot": "greeter",
    "speed": 0.55,
    "time_limit": 70,
    "course": [{"length": 12, "ground": "PAVED", "indoor": True}],
    "scenery": {"ambient_lux": 100},
    "shift": {"gets_up": True},
    "shoves": [{"at_s": 4, "impulse": 87}],
}


def sol(seed):
    run = Run(load_scenario("sol", seed=seed), seed)
    activities = set()
    while run.ending is None:
        run.tick()
        activities.update(each.activity for each in run.findings if isinstance(each, Decision))
        run.findings.clear()
    shift = run.shift
    violations = len(violations_in(run))
    print(
        f"seed {seed}: {run.ending.outcome}. {run.ending.reason} {shift.greeter.roster.begun} shifts, "
        f"least charge {shift.least_charge:.1%}, {violations} violations, nearest person "
        f"{run.referee.nearest_person_m:.2f} m, waved: {Activity.WAVE in activities}, handed over: {shift.gift.taken}",
        flush=True,
    )
    return (
        run.ending.outcome == "ARRIVED"
        and not violations
        and shift.least_charge >= run.staging.robot.battery.floor
    )


def fall(seed):
    """Each seed draws the shove's direction. Patrolling again is walking `PATROLLED_M` after standing up."""
    run = Run(stage(Scenario.model_validate(FALL)), seed)
    up_at_m = 0.0
    up_at_s = 0.0
    while run.ending is None and not (up_at_s and run.referee.distance_m > up_at_m + PATROLLED_M):
        run.tick()
        run.findings.clear()
        if run.referee.is_down:
            up_at_m = run.referee.distance_m
            up_at_s = run.duration_s
    result = (
        f"{run.ending.reason} {run.limits.reason}" if run.ending else f"up at {up_at_s:.0f} s, and patrolling"
    )
    print(f"seed {seed}: {result}", flush=True)
    return run.ending is None


def main():
    for test in (fall, sol):
        if test.__name__ in os.environ.get("TESTS", "fall,sol").split(","):
            print(f"{test.__name__}, simulated: {sum(map(test, SEEDS))} of {len(SEEDS)}", flush=True)
