"""`campaign`: many seeded runs of a scenario for each strategy, with a report."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import Document, locate
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import Exit
from surefoot.core.numerics.cores import usable_cores
from surefoot.report.pages.campaign_page import campaign_page
from surefoot.report.pages.page import write_page
from surefoot.sim.campaign.options import check_options
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.campaign.result import CRASHED, RunResult
from surefoot.sim.campaign.runner import CampaignRunner
from surefoot.sim.campaign.search import Rung, ladder, search_slow
from surefoot.sim.campaign.summary import CampaignFindings, Failure, coverage, score, verdict
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import draw_scenario

CHECKED_SEEDS = 200
"""This many are drawn before any is run, so that a range that can leave its bounds is found early."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Campaign(CampaignFindings):
    version: int = 1
    simulated: bool = True
    table: Path
    """Parquet, with a row for every run of this plan that the folder holds."""
    report: Path
    ran: int
    """The rest were resumed. The next two are of these runs alone."""
    simulated_s: float
    cpu_s: float

    @property
    def exit_code(self) -> Exit:
        return {"PASS": Exit.GOOD, "FAIL": Exit.BAD}.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)


def campaign(
    scenario: str | PathLike[str],
    *,
    runs: int,
    seed: int = 0,
    strategies: Sequence[str] = (),
    find_slow: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    controller: str | None = None,
    gravity: float | None = None,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Campaign:
    """Run seeds from `seed` up, under every strategy unless some are named. The same call again resumes.

    `find_slow` runs only the search for the speed of `slow`. `progress` is given the share done, and a note.
    """
    chosen = _strategies(strategies, find_slow)
    check_options(runs, seed, workers, scheduler, gravity)
    plan = CampaignPlan(Document(locate(scenario, "scenarios").absolute()), gravity, controller)
    seeds = range(seed, seed + runs)
    asked_mps = max(draw_scenario(plan.document, each).speed for each in seeds[:CHECKED_SEEDS])
    staging = plan.staging(Job(Strategy.MEASURED, seed), warn)
    told = _reporter(progress, runs * len(chosen), find_slow)
    rungs: list[Rung] = []
    with CampaignRunner(plan, Path(out), workers or usable_cores(), scheduler, warn) as runner:
        if find_slow:
            fastest_mps = min(asked_mps, staging.robot.controller.forward_mps)
            rungs = search_slow(runner.results, ladder(fastest_mps), seeds, told)
            results = [runner.store.results[job] for job in rungs[-1].jobs]
        else:
            results = runner.results((plan.job(each, n) for n in seeds for each in chosen), told)
    scores = {each.value: score([r for r in results if r.strategy == each]) for each in chosen}
    word, reason = verdict(scores, rungs)
    words = ["surefoot", "simulate", str(scenario)]
    words += [] if controller is None else ["--controller", controller]
    words += [] if gravity is None else ["--gravity", repr(gravity)]
    found = Campaign(
        scenario=plan.name,
        seed=seed,
        runs=runs,
        gravity_mps2=staging.site.gravity_mps2,
        fingerprint=runner.fingerprint,
        verdict=word,
        reason=reason,
        strategies=scores,
        coverage=coverage(results),
        failures=tuple(_failure(result, words) for result in results if _failed(result)),
        slow_search=tuple(rungs),
        table=runner.store.table,
        report=runner.folder / ("find-slow.html" if find_slow else "report.html"),
        ran=runner.ran,
        simulated_s=runner.simulated_s,
        cpu_s=runner.cpu_s,
    )
    write_page(campaign_page(found), found.report)
    return found


def _strategies(names: Sequence[str], find_slow: bool) -> list[Strategy]:
    given = [
        part.strip() for name in ([names] if isinstance(names, str) else names) for part in name.split(",")
    ]
    for name in given:
        if name not in tuple(Strategy):
            raise InputError(f"unknown strategy '{name}'", suggest(name, Strategy), place="--strategy")
    if find_slow and set(given) - {Strategy.SLOW}:
        raise InputError("the search runs only 'slow'", "Leave out --strategy.", place="--find-slow")
    return [Strategy.SLOW] if find_slow else [each for each in Strategy if each in given or not given]


def _failed(result: RunResult) -> bool:
    needless_stop = result.outcome == Outcome.STOPPED and result.passable
    return result.outcome in (Outcome.FELL, Outcome.RUNAWAY, CRASHED) or result.violated or needless_stop


def _failure(result: RunResult, words: list[str]) -> Failure:
    options = ["--seed", str(result.seed), "--strategy", result.strategy]
    options += ["--slow-speed", repr(result.slow_mps)] if result.slow_mps else []
    return Failure(
        strategy=result.strategy,
        seed=result.seed,
        outcome=result.outcome,
        violation=result.violated,
        reason=result.reason,
        command=shlex.join([*words, *options]),
    )


def _reporter(
    progress: Callable[[float, str], None] | None, total: int, find_slow: bool
) -> Callable[[RunResult], None]:
    done = 0
    slow_mps = 0.0

    def tell(result: RunResult) -> None:
        nonlocal done, slow_mps
        done = 1 if find_slow and result.slow_mps != slow_mps else done + 1
        slow_mps = result.slow_mps
        if progress:
            speed = f" at {slow_mps:g} m/s" if slow_mps else ""
            progress(done / total, f"{result.strategy}{speed}, seed {result.seed}: {result.outcome}")

    return tell
