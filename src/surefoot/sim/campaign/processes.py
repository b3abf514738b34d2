"""Runs jobs on local processes.

Each worker is a process of its own, with one job at a time, so that a death costs one run and names it. The pools
of the standard library and of loky break as a whole when one member dies. One loky pool for each worker holds
7 file descriptors against 2 here, which passes the usual limit of 1,024 on a machine with 146 cores. Pebble's
workers import the caller's script again, so `campaign()` would fail in any script without a `__main__` guard.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress

from surefoot.core.errors import InputError
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.campaign.result import Finished, crashed

TRIES = 3
"""A job that this many workers died on is a crash."""


class _Worker:
    """Its process starts with its first job, and again after it has died."""

    def __init__(self, plan: CampaignPlan, fingerprint: str) -> None:
        self._plan, self._fingerprint = plan, fingerprint
        self.process: subprocess.Popen[bytes] | None = None
        self.dismissed = False

    def do(self, job: Job) -> Finished:
        code = None
        for _ in range(TRIES):
            process = self.process = self.process or _started()
            assert process.stdin and process.stdout
            if self.dismissed:
                break
            try:
                pickle.dump((self._plan, self._fingerprint, job), process.stdin)
                process.stdin.flush()
                answer: Finished | InputError = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                code = self.end()
                continue
            if isinstance(answer, InputError):
                raise answer
            return answer
        return crashed(job, f"{TRIES} workers died on this run, the last with code {code}."), 0.0

    def end(self) -> int | None:
        process, self.process = self.process, None
        if process is None:
            return None
        process.kill()
        # Leaving the block closes the pipes, one of which may be broken, and waits.
        with suppress(OSError), process:
            pass
        return process.wait()


def _started() -> subprocess.Popen[bytes]:
    # The matrices are small, so more threads only cost time.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", "surefoot.sim.campaign.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


class Processes:
    def __init__(self, plan: CampaignPlan, fingerprint: str, count: int) -> None:
        self._workers = [_Worker(plan, fingerprint) for _ in range(count)]
        self._threads = ThreadPoolExecutor(count)

    def run(self, jobs: Iterable[Job]) -> Iterator[Finished]:
        """A job is taken only when a worker is free for it, so `jobs` may depend on the results so far."""
        waiting, idle = iter(jobs), self._workers[::-1]
        busy: dict[Future[Finished], _Worker] = {}
        while True:
            while idle and (job := next(waiting, None)):
                worker = idle.pop()
                busy[self._threads.submit(worker.do, job)] = worker
            if not busy:
                return
            for done in wait(busy, return_when=FIRST_COMPLETED).done:
                idle.append(busy.pop(done))
                yield done.result()

    def close(self) -> None:
        for worker in self._workers:
            worker.dismissed = True
            if process := worker.process:
                process.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.end()
