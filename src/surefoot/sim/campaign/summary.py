"""A campaign's figures, from its results."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surefoot.core.units import Vec2
from surefoot.sim.campaign.intervals import rate_interval, ratio_interval
from surefoot.sim.campaign.result import CRASHED, Covered, RunResult
from surefoot.sim.campaign.search import FALL_TARGET, Rung
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.strategies import Strategy


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """One strategy's. Intervals are 95%. Those of counts are of their share of the runs that did not crash."""

    runs: int
    arrived: int
    stops: int
    falls: int
    runaways: int
    crashes: int
    violations: int
    """Runs with a violation of separation, of release or of the site's map. The next two count the first two kinds."""
    separation_violations: int
    release_violations: int
    passable: int
    passable_arrived: int
    mean_speed_mps: float
    """All the distance over all the time, with weighing, waiting and stops."""
    stops_interval: Vec2
    falls_interval: Vec2
    violations_interval: Vec2
    passable_arrived_interval: Vec2
    mean_speed_interval_mps: Vec2 | None

    @property
    def judged(self) -> int:
        return self.runs - self.crashes


@dataclass(frozen=True, slots=True, kw_only=True)
class EstimatorCoverage:
    """The shares of an estimator's errors within its own σ. Gaussian errors give 68.3%, 95.4% and 99.7%."""

    runs: int
    estimates: int
    within_1_sigma: float
    within_2_sigma: float
    within_3_sigma: float
    within_3_sigma_interval: Vec2 | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """A fall, a runaway, a violation, a crash, or a stop on a passable course."""

    strategy: str
    seed: int
    outcome: str
    violation: bool
    reason: str
    command: str
    """Repeats the run, with its log and report."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CampaignFindings:
    """None of this depends on the workers, or on how often the campaign was resumed."""

    scenario: str
    seed: int
    runs: int
    gravity_mps2: float
    fingerprint: str
    verdict: str
    reason: str
    strategies: dict[str, Score]
    coverage: dict[str, EstimatorCoverage]
    """Of the runs under `measured`."""
    failures: tuple[Failure, ...]
    slow_search: tuple[Rung, ...]


def verdict(scores: Mapping[str, Score], rungs: Sequence[Rung]) -> tuple[str, str]:
    """The verdict, and why. The other strategies are there to fail, so beside `measured` only their crashes count."""
    if rungs:
        last = rungs[-1]
        if not last.meets_target:
            return "FAIL", f"No constant speed down to {last.speed_mps:g} m/s meets the fall target."
        return (
            "PASS",
            f"The fastest that meets the fall target is `baselines: {{slow_mps: {last.speed_mps:g}}}`.",
        )
    crashes, own = sum(each.crashes for each in scores.values()), scores.get(Strategy.MEASURED)
    sentences = [f"{crashes:,} of the runs crashed."] if crashes else []
    good = not crashes
    if own:
        good &= own.falls <= FALL_TARGET * own.judged and not (own.violations or own.runaways)
        sentences.append(
            f"Under measured, {own.falls:,} of {own.judged:,} runs fell (the target is {FALL_TARGET:.0%}),"
            f" and {own.violations:,} had a violation."
        )
        if own.runaways:
            sentences.append(f"In {own.runaways:,} the robot did not stop as it was told.")
    elif good and any(each.falls or each.violations or each.runaways for each in scores.values()):
        return "INCOMPLETE", "Runs fell, ran away or had a violation, and measured was not run to compare."
    return "PASS" if good else "FAIL", " ".join(sentences) or "No run crashed. Measured was not run."


def score(results: Sequence[RunResult]) -> Score:
    whole = [result for result in results if result.outcome != CRASHED]
    counts, violations = Counter(result.outcome for result in results), sum(r.violated for r in whole)
    passable = [result.outcome == Outcome.ARRIVED for result in whole if result.passable]
    speed, interval = ratio_interval([r.distance_m for r in whole], [r.duration_s for r in whole])
    return Score(
        runs=len(results),
        arrived=counts[Outcome.ARRIVED],
        stops=counts[Outcome.STOPPED],
        falls=counts[Outcome.FELL],
        runaways=counts[Outcome.RUNAWAY],
        crashes=counts[CRASHED],
        violations=violations,
        separation_violations=sum(result.separation_violations for result in whole),
        release_violations=sum(result.release_violations for result in whole),
        passable=len(passable),
        passable_arrived=sum(passable),
        mean_speed_mps=speed,
        stops_interval=rate_interval(counts[Outcome.STOPPED], len(whole)),
        falls_interval=rate_interval(counts[Outcome.FELL], len(whole)),
        violations_interval=rate_interval(violations, len(whole)),
        passable_arrived_interval=rate_interval(sum(passable), len(passable)),
        mean_speed_interval_mps=interval,
    )


def coverage(results: Sequence[RunResult]) -> dict[str, EstimatorCoverage]:
    by_estimator: dict[str, list[Covered]] = defaultdict(list)
    for result in results:
        for covered in result.coverage:
            by_estimator[covered.estimator].append(covered)
    return {name: _pooled(by_estimator[name]) for name in sorted(by_estimator)}


def _pooled(runs: Sequence[Covered]) -> EstimatorCoverage:
    """The errors of one run share a bias, so the interval is over runs, not over estimates."""
    estimates = [run.estimates for run in runs]
    share, interval = ratio_interval([run.within_3 for run in runs], estimates, most=1.0)
    if share in (0.0, 1.0):
        # Runs that all agree show no scatter, and yet the next one may differ.
        interval = rate_interval(int(share) * len(runs), len(runs))
    return EstimatorCoverage(
        runs=len(runs),
        estimates=sum(estimates),
        within_1_sigma=sum(run.within_1 for run in runs) / sum(estimates),
        within_2_sigma=sum(run.within_2 for run in runs) / sum(estimates),
        within_3_sigma=share,
        within_3_sigma_interval=interval,
    )
