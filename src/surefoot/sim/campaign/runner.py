"""Gets the results of jobs: from the store where it has them, and otherwise from the workers."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

from surefoot.sim.campaign.cluster import Cluster
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.campaign.processes import Processes
from surefoot.sim.campaign.result import RunResult
from surefoot.sim.campaign.store import CampaignStore

FOLDER_DIGITS = 8


class CampaignRunner:
    """The folder is named by the plan's fingerprint, so results of different plans or builds never mix."""

    def __init__(
        self, plan: CampaignPlan, out: Path, workers: int, scheduler: str | None, warn: Callable[[str], None]
    ) -> None:
        self.fingerprint = fingerprint = plan.fingerprint()
        self.folder = out / f"{plan.name}-{fingerprint[:FOLDER_DIGITS]}"
        self.store = CampaignStore(self.folder)
        self._pool = (
            Processes(plan, fingerprint, workers)
            if scheduler is None
            else Cluster(plan, fingerprint, scheduler, warn)
        )
        self.ran = 0
        self.cpu_s = self.simulated_s = 0.0
        """These three leave out what was resumed."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        self.store.merge()

    def results(self, jobs: Iterable[Job], told: Callable[[RunResult], None]) -> list[RunResult]:
        """In the order of `jobs`, which is read only as workers come free. `told` hears of each at once."""
        asked: list[Job] = []

        def missing() -> Iterator[Job]:
            for job in jobs:
                asked.append(job)
                if job in self.store.results:
                    told(self.store.results[job])
                else:
                    yield job

        for result, cpu_s in self._pool.run(missing()):
            self.store.add(result)
            self.ran += 1
            self.cpu_s += cpu_s
            self.simulated_s += result.duration_s
            told(result)
        return [self.store.results[job] for job in asked]
