"""Runs jobs on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.extras import import_extra
from surefoot.sim.campaign.attempt import attempt
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.campaign.result import Finished, crashed

CONNECT_S = 10
JOBS_A_THREAD = 2
"""In flight, so that a worker never waits for its next."""


class Cluster:
    def __init__(
        self, plan: CampaignPlan, fingerprint: str, address: str, warn: Callable[[str], None]
    ) -> None:
        self._dask = import_extra("distributed", "cluster", "--scheduler")
        self._plan, self._fingerprint, self._address = plan, fingerprint, address
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            remedy = "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
            raise InputError(f"cannot reach '{address}' ({error})", remedy, place="--scheduler") from None
        if not self._client.nthreads():
            warn(f"the scheduler at {address} has no workers yet. The campaign waits for one.")

    def run(self, jobs: Iterable[Job]) -> Iterator[Finished]:
        """Dask blames every job that a dead worker held, so a job that it gives up on is tried again alone."""
        suspects: list[Job] = []
        try:
            yield from self._stream(iter(jobs), suspects)
            for job in suspects:
                guilty: list[Job] = []
                yield from self._stream(iter([job]), guilty)
                if guilty:
                    yield crashed(job, "Every worker that took this run died."), 0.0
        except (CancelledError, OSError, self._dask.client.ClosedClientError) as error:
            cause = f"the cluster at {self._address} failed ({error!r})"
            remedy = "The finished runs are kept. Run the same command again to resume."
            raise InputError(cause, remedy, place="--scheduler") from None

    def close(self) -> None:
        self._client.close()

    def _stream(self, waiting: Iterator[Job], killers: list[Job]) -> Iterator[Finished]:
        flying: dict[Any, Job] = {}
        landing = self._dask.as_completed(loop=self._client.loop)
        while True:
            room = JOBS_A_THREAD * max(sum(self._client.nthreads().values()), 1) - len(flying)
            for job in islice(waiting, max(room, 0)):
                future = self._client.submit(attempt, self._plan, self._fingerprint, job, pure=False)
                flying[future] = job
                landing.add(future)
            if not flying:
                return
            for future in landing.next_batch():
                job = flying.pop(future)
                try:
                    yield future.result()
                except self._dask.KilledWorker:
                    killers.append(job)
