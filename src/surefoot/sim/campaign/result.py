"""What is kept of one run: a row of the campaign's table."""

from dataclasses import dataclass

from surefoot.sim.campaign.plan import Job
from surefoot.sim.loop.strategies import Strategy

CRASHED = "CRASHED"
"""The outcome of a run that raised an error, or that killed every worker that took it."""


@dataclass(frozen=True, slots=True)
class Covered:
    """How many of one estimator's errors in one run lay within 1, 2 and 3 of its own σ."""

    estimator: str
    estimates: int
    within_1: int
    within_2: int
    within_3: int


@dataclass(frozen=True, slots=True)
class BoundTime:
    """How long one bound set the forward limit in one run, and how far the robot truly walked meanwhile."""

    bound: str
    duration_s: float
    distance_m: float


@dataclass(frozen=True, slots=True, kw_only=True)
class RunResult:
    """It holds no timing, so that it is the same wherever it ran."""

    strategy: str
    seed: int
    slow_mps: float
    outcome: str
    reason: str
    passable: bool = False
    distance_m: float = 0.0
    duration_s: float = 0.0
    max_slide_m: float = 0.0
    separation_violations: int = 0
    release_violations: int = 0
    trespasses: int = 0
    coverage: tuple[Covered, ...] = ()
    time_by_bound: tuple[BoundTime, ...] = ()

    @property
    def job(self) -> Job:
        return Job(Strategy(self.strategy), self.seed, self.slow_mps)

    @property
    def violated(self) -> bool:
        return self.separation_violations + self.release_violations + self.trespasses > 0


Finished = tuple[RunResult, float]
"""A result, and the CPU seconds that it took."""


def crashed(job: Job, reason: str) -> RunResult:
    return RunResult(
        strategy=job.strategy.value, seed=job.seed, slow_mps=job.slow_mps, outcome=CRASHED, reason=reason
    )
