"""A campaign's numbers, checked without the simulator's imports, so that a refusal is quick."""

import math

from surefoot.core.errors import InputError

LAST_SEED = 2**63 - 1
MOST_RUNS = 1_000_000


def check_options(
    runs: int, seed: int, workers: int | None, scheduler: str | None, gravity: float | None
) -> None:
    for option, value, least in (("--runs", runs, 1), ("--seed", seed, 0), ("--workers", workers, 1)):
        if value is not None and value < least:
            raise InputError(f"{value} is too low", f"Give a whole number from {least} up.", place=option)
    if runs > MOST_RUNS:
        remedy = f"Give up to {MOST_RUNS:,}, and split more among campaigns with --seed."
        raise InputError(f"{runs:,} runs are too many", remedy, place="--runs")
    if seed + runs > LAST_SEED:
        raise InputError("the last seed is too high", "Keep --seed plus --runs under 2⁶³.", place="--seed")
    if workers and scheduler is not None:
        raise InputError("a cluster brings its own workers", "Leave out --workers.", place="--scheduler")
    if gravity is not None and not 0.0 < gravity < math.inf:
        raise InputError(f"{gravity} is not a gravity", "Give it in m/s², above zero.", place="--gravity")
