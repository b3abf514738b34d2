"""One job, from its plan to its result. This is all that a worker does."""

import time
import traceback
from dataclasses import replace
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.sim.campaign.coverage import Coverage
from surefoot.sim.campaign.passable import passable
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.campaign.releases import ReleaseJudge
from surefoot.sim.campaign.result import Finished, RunResult, crashed
from surefoot.sim.campaign.time_account import TimeAccount
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.loop.violations import violations_in

_checked: set[str] = set()


def attempt(plan: CampaignPlan, fingerprint: str, job: Job) -> Finished:
    """Input that no run can start from raises. Any other error is the run's result."""
    if fingerprint not in _checked and plan.fingerprint() != fingerprint:
        raise InputError(
            "a worker has another build of Surefoot, or other files than those that the scenario named",
            "Give every worker the same build, and the same files at the same paths. Then run it again.",
            plan.document.path,
        )
    _checked.add(fingerprint)
    started_s = time.thread_time()
    staging = plan.staging(job)
    run = None
    try:
        run = Run(staging, job.seed, job.strategy)
        result = _finish(run, job)
    except InputError as error:
        if run is None:
            place = ", ".join(filter(None, (error.place, f"seed {job.seed}")))
            raise InputError(error.cause, error.remedy, error.file or plan.document.path, place) from None
        result = crashed(job, str(error))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        result = crashed(job, f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})")
    return replace(result, passable=passable(staging)), time.thread_time() - started_s


def _finish(run: Run, job: Job) -> RunResult:
    releases = ReleaseJudge()
    account = TimeAccount()
    coverage = Coverage() if job.strategy is Strategy.MEASURED else None

    def watch(run: Run) -> None:
        releases.watch(run)
        account.watch(run)
        if coverage:
            coverage.watch(run)

    run.finish(watch=watch)
    run.come_to_rest(watch=watch)
    assert run.ending is not None
    too_near, dropped = violations_in(run), releases.violation(run)
    trespasses = run.trespasses()
    notes = [str(violation) for violation in (*too_near[:1], *trespasses[:1])]
    return RunResult(
        strategy=job.strategy.value,
        seed=job.seed,
        slow_mps=job.slow_mps,
        outcome=run.ending.outcome.value,
        reason=" ".join(filter(None, (run.ending.reason, *notes, dropped))),
        distance_m=run.referee.distance_m,
        duration_s=run.duration_s,
        max_slide_m=run.max_slide_m,
        separation_violations=len(too_near),
        release_violations=int(bool(dropped)),
        trespasses=len(trespasses),
        coverage=coverage.counted() if coverage else (),
        time_by_bound=account.counted(),
    )
