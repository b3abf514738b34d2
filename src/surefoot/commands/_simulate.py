"""`simulate` and `demo`: one closed-loop run, with its log and its report."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from surefoot.commands._audit_result import Audit
from surefoot.commands._weigh_result import Weighed, weighed_by_guard
from surefoot.core.errors import InputError, suggest
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import Exit
from surefoot.core.site import load_site
from surefoot.core.units import NS_PER_S
from surefoot.logs.run.writer import writing_run
from surefoot.sim.campaign.releases import ReleaseJudge
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy, at_slow_speed
from surefoot.sim.loop.trespass import Trespass
from surefoot.sim.loop.violations import Violation, violations_in
from surefoot.sim.missions.mine_script import MineScript, load_mine
from surefoot.sim.scenarios.scenario import load_scenario

if TYPE_CHECKING:
    from surefoot.sim.missions.shift_referee import ShiftReferee

DEMO_SCENARIO = "crossing"
PROGRESS_NS = 200_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Simulation:
    version: int = 1
    simulated: bool = True
    scenario: str
    seed: int
    strategy: str
    gravity_mps2: float
    outcome: Outcome
    reason: str
    distance_m: float
    duration_s: float
    max_slide_m: float
    """Simulator truth: the longest slide of a loaded foot in one stance."""
    realtime_factor: float
    """Simulated time over the loop's wall time, without compiling or the report."""
    log: Path
    report: Path
    payload: Weighed | None
    violations: tuple[Violation, ...]
    """Of separation from people, by simulator truth."""
    release_violation: str | None = None
    """What was wrong with the way that the load was let go, by simulator truth."""
    trespasses: tuple[Trespass, ...] = ()
    """Against the zones and the map of the site, by simulator truth."""
    audit: Audit | None = None
    """Only `demo` audits its run."""

    @property
    def exit_code(self) -> Exit:
        if (
            self.outcome is not Outcome.ARRIVED
            or self.violations
            or self.release_violation
            or self.trespasses
        ):
            return Exit.BAD
        return self.audit.exit_code if self.audit else Exit.GOOD


def simulate(
    scenario: str | PathLike[str],
    *,
    seed: int = 0,
    strategy: str = "measured",
    slow_speed: float | None = None,
    controller: str | None = None,
    gravity: float | None = None,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Simulation:
    """Run a built-in scenario or a YAML file. `progress` is given the share of the way done, and a note."""
    if strategy not in tuple(Strategy):
        raise InputError(f"unknown strategy '{strategy}'", suggest(strategy, Strategy), place="--strategy")
    if slow_speed is not None and strategy != Strategy.SLOW:
        raise InputError("only 'slow' keeps one speed", "Add --strategy slow.", place="--slow-speed")
    if seed < 0:
        raise InputError(f"{seed} is negative", "Give a whole number from 0 up.", place="--seed")
    if gravity is not None and not 0.0 < gravity < math.inf:
        raise InputError(f"{gravity} is not a gravity", "Give it in m/s², above zero.", place="--gravity")
    if script := load_mine(scenario):
        if strategy != Strategy.MEASURED or controller:
            remedy = "Leave out --strategy and --controller."
            raise InputError("the excavator has no guard and no outside controller", remedy, scenario)
        gravity_mps2 = gravity or load_site("undercity").gravity_mps2
        return _dig(script, Path(scenario).stem, seed, gravity_mps2, Path(out), progress)
    staging = load_scenario(scenario, gravity, warn, seed=seed, controller=controller)
    if slow_speed is not None:
        staging = at_slow_speed(staging, slow_speed)
    run = Run(staging, seed, Strategy(strategy))
    stem = f"{staging.name}-seed{seed}" + ("" if strategy == Strategy.MEASURED else f"-{strategy}")
    log_path, report_path = (Path(out) / f"{stem}{suffix}" for suffix in (".mcap", ".html"))
    releases = ReleaseJudge()

    def watch(run: Run) -> None:
        releases.watch(run)
        if progress and run.world.t_ns % PROGRESS_NS == 0:
            _report_progress(run, progress)

    with writing_run(log_path, run.header()) as log:
        loop_s = run.finish(log, watch) + run.come_to_rest(log, watch)
        if run.shift and (parked := run.shift.parked()):
            log.truth_record("Parked", parked)
    assert run.ending is not None
    outcome = run.ending.outcome
    reason = run.ending.reason
    distance_m = run.referee.distance_m
    violations = tuple(violations_in(run))
    trespasses = tuple(run.trespasses())
    release_violation = releases.violation(run) or None
    # These are slow to import, and the first tick need not wait for them.
    from surefoot.logs.run.reader import RunLog
    from surefoot.report.pages.page import write_page
    from surefoot.report.pages.run_page import run_page

    page = run_page(
        RunLog(log_path),
        outcome,
        reason,
        distance_m,
        run.max_slide_m,
        violations,
        release_violation,
        trespasses,
    )
    write_page(page, report_path)
    return Simulation(
        scenario=staging.name,
        seed=seed,
        strategy=strategy,
        gravity_mps2=staging.site.gravity_mps2,
        outcome=outcome,
        reason=reason,
        distance_m=distance_m,
        duration_s=run.duration_s,
        max_slide_m=run.max_slide_m,
        realtime_factor=run.duration_s / loop_s,
        log=log_path,
        report=report_path,
        payload=weighed_by_guard(run.findings, staging.site.gravity_mps2),
        violations=violations,
        release_violation=release_violation,
        trespasses=trespasses,
    )


def demo(
    *,
    seed: int = 0,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] | None = None,
) -> Simulation:
    """Weigh a mislabelled box and carry it across sand, then audit the run."""
    from surefoot.commands._audit import audit

    run = simulate(DEMO_SCENARIO, seed=seed, out=out, progress=progress)
    return replace(run, audit=audit(run.log, out=out, progress=progress))


def _dig(
    script: MineScript,
    name: str,
    seed: int,
    gravity_mps2: float,
    out: Path,
    progress: Callable[[float, str], None] | None,
) -> Simulation:
    from surefoot.commands._simulate_mine import run_mine

    log_path, report_path = (out / f"{name}-seed{seed}{suffix}" for suffix in (".mcap", ".html"))
    mine, loop_s = run_mine(script, name, seed, gravity_mps2, (log_path, report_path), progress)
    assert mine.ending is not None
    return Simulation(
        scenario=name,
        seed=seed,
        strategy=Strategy.NONE,
        gravity_mps2=gravity_mps2,
        outcome=mine.ending.outcome,
        reason=mine.ending.reason,
        distance_m=mine.distance_m,
        duration_s=mine.t_ns / NS_PER_S,
        max_slide_m=math.nan,
        realtime_factor=mine.t_ns / NS_PER_S / loop_s,
        log=log_path,
        report=report_path,
        payload=None,
        violations=(),
    )


def _report_progress(run: Run, progress: Callable[[float, str], None]) -> None:
    limit = f"{run.limits.forward_mps:.2f} m/s by {run.limits.binding['forward_mps']}"
    share = run.referee.distance_m / run.way_m
    if run.shift:
        share = run.duration_s / cast("ShiftReferee", run.referee).limit_s
    progress(min(share, 1.0), f"{run.duration_s:.0f} s, {limit}")
