"""The position through a lost, a jumping and a drifting fix, each with a restart. Set RUNS for fewer than 20 seeds.

Each run is added to `surefoot-out/position.jsonl`, so a second call goes on where the first stopped.
"""

import json
import os
from collections import Counter
from pathlib import Path
from statistics import median

from bench._bad_fixes import FAULTS, walk

RESULTS = Path("surefoot-out/position.jsonl")
SEEDS = range(7100, 7120)


def main() -> None:
    seeds = SEEDS[: int(os.environ.get("RUNS", len(SEEDS)))]
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.touch()
    done = {(run["fault"], run["seed"]): run for run in map(json.loads, RESULTS.read_text().splitlines())}
    for seed in seeds:
        for fault in FAULTS:
            if (fault, seed) not in done:
                done[fault, seed] = walk(fault, seed)
                with RESULTS.open("a") as file:
                    print(json.dumps(done[fault, seed]), file=file)
    print("targets: no slip, no trespass, and 3σ covers 99%")
    for fault in FAULTS:
        runs = [done[fault, seed] for seed in seeds]
        total = Counter()
        for run in runs:
            total.update({key: run[key] for key in ("slips", "steps", "looks", "covered")})
            for trespass in run["trespasses"]:
                print(f"    {fault}, seed {run['seed']}: {trespass}")
        print(
            f"{fault}: {dict(Counter(run['outcome'] for run in runs))}; "
            f"{total['slips']} slips in {total['steps']} steps; "
            f"{sum(bool(run['trespasses']) for run in runs)} runs trespass; "
            f"3σ covers {total['covered'] / total['looks']:.2%}; "
            f"median σ {median(run['median_sigma_m'] for run in runs):.2f} m; "
            f"worst error {max(run['worst_error_m'] for run in runs):.2f} m"
        )
