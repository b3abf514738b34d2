"""Many seeds of one scenario. None of these seeds was used for tuning."""

from collections import Counter
from collections.abc import Callable, Iterable

from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, Staging, stage

SEEDS = range(7000, 7020)


def staged(**keys) -> Staging:
    return stage(Scenario.model_validate({"robot": "porter", "speed": 1.0, **keys}))


def finished(staging: Staging, seed: int, watch: Callable[[Run], None] | None = None) -> Run:
    run = Run(staging, seed)
    run.finish(watch=watch)
    if run.ending.outcome != "ARRIVED":
        print(f"    {staging.name}, seed {seed}: {run.ending.outcome}. {run.ending.reason}", flush=True)
    return run


def outcomes(runs: Iterable[Run]) -> str:
    counts = Counter(run.ending.outcome for run in runs)
    return ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
