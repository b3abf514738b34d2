"""`undercity` over 20 seeds: five minutes of patrol with people and a dark corner, then the dock.

It takes about 100 s of CPU for each. RUNS=5 runs fewer, and FIRST=5 skips some.
"""

import os
from collections import Counter
from itertools import pairwise

from bench._seeds import SEEDS
from surefoot.autonomy.records import Activity, Decision
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.scenarios.scenario import load_scenario

WALKING = (Activity.PATROL, Activity.AVOID, Activity.BAKED)


def patrol(seed: int) -> tuple[Run, list[Decision]]:
    run, decisions = Run(load_scenario("undercity", seed=seed), seed), []

    def keep_decisions(run: Run) -> None:
        if run.findings:
            decisions.extend(each for each in run.findings if isinstance(each, Decision))
            run.findings.clear()

    run.finish(watch=keep_decisions)
    return run, decisions


def main() -> None:
    first = int(os.environ.get("FIRST", 0))
    docked, bound_s = 0, Counter()
    for count, seed in enumerate(SEEDS[first : first + int(os.environ.get("RUNS", len(SEEDS)))], 1):
        run, decisions = patrol(seed)
        greeter, referee = run.shift.greeter, run.referee
        docked += greeter.charger.live
        activity_s = Counter()
        for one, following in pairwise(decisions):
            lasted_s = (following.t_ns - one.t_ns) / 1e9
            activity_s[one.activity] += lasted_s
            activity_s["blind"] += lasted_s * (one.blind and one.activity is not Activity.BAKED)
            bound_s[one.bound] += lasted_s * (one.activity in WALKING)
        miss_m, _ = run.shift.ledge.miss(run.world)
        print(
            f"seed {seed}: {run.ending.outcome}. {run.ending.reason} Nearest prop {referee.nearest_prop_m:.2f} m, "
            f"person {referee.nearest_person_m:.2f} m; {len(violations_in(run))} violations; "
            f"{greeter.docking.attempts if greeter.docking else 0} tries at the dock, {abs(miss_m):.3f} m off"
        )
        print("   ", ", ".join(f"{name} {seconds:.0f} s" for name, seconds in activity_s.most_common()))
        shares = ", ".join(
            f"{name} {seconds / bound_s.total():.1%}" for name, seconds in (+bound_s).most_common()
        )
        print(f"    so far {docked} of {count} docked; the patrol's speed was set by {shares}", flush=True)
