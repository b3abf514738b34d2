"""The search for `slow`: the fastest constant speed that meets the fall target."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from surefoot.sim.campaign.plan import Job
from surefoot.sim.campaign.result import CRASHED, RunResult
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.strategies import Strategy

FALL_TARGET = 0.01
RATIO = 0.8
"""Of each speed that is tried to the one before."""
SLOWEST_MPS = 0.05

Results = Callable[[Iterable[Job], Callable[[RunResult], None]], list[RunResult]]


@dataclass(frozen=True, slots=True)
class Rung:
    speed_mps: float
    runs: int
    failed_seeds: tuple[int, ...]
    """Those that fell or crashed."""
    meets_target: bool
    jobs: tuple[Job, ...] = field(metadata={"json": False}, repr=False)


def ladder(fastest_mps: float) -> list[float]:
    count = max(math.floor(math.log(SLOWEST_MPS / fastest_mps, RATIO)), 0) + 1
    return [float(f"{fastest_mps * RATIO**index:.2g}") for index in range(count)]


def search_slow(
    results: Results, speeds_mps: Sequence[float], seeds: Sequence[int], told: Callable[[RunResult], None]
) -> list[Rung]:
    """From the fastest down, until one meets the target. Falls need not lessen with speed, so none is skipped.

    A speed is given up at the fall that breaks the target, and the seeds that felled the last are tried first.
    """
    allowed, order, rungs = math.floor(FALL_TARGET * len(seeds)), list(seeds), []
    for speed_mps in speeds_mps:
        rungs.append(rung := _climb(results, speed_mps, order, allowed, told))
        if rung.meets_target:
            break
        order.sort(key=lambda seed: seed not in rung.failed_seeds)
    return rungs


def _failed(result: RunResult) -> bool:
    return result.outcome in (Outcome.FELL, CRASHED)


def _climb(
    results: Results, speed_mps: float, seeds: Sequence[int], allowed: int, told: Callable[[RunResult], None]
) -> Rung:
    heard: list[RunResult] = []

    def hear(result: RunResult) -> None:
        heard.extend([result] if _failed(result) else [])
        told(result)

    def jobs() -> Iterator[Job]:
        for seed in seeds:
            if len(heard) > allowed:
                return
            yield Job(Strategy.SLOW, seed, speed_mps)

    counted: list[Job] = []
    failed: list[int] = []
    # More workers run more seeds past the deciding one. Those are left out, so that the answer is the same.
    for result in results(jobs(), hear):
        counted.append(result.job)
        failed += [result.seed] if _failed(result) else []
        if len(failed) > allowed:
            break
    return Rung(speed_mps, len(counted), tuple(failed), len(failed) <= allowed, tuple(counted))
