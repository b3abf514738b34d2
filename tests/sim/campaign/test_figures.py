import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from surefoot.core.errors import InputError
from surefoot.sim.campaign.coverage import Coverage
from surefoot.sim.campaign.intervals import rate_interval, ratio_interval
from surefoot.sim.campaign.plan import Job
from surefoot.sim.campaign.result import Covered, RunResult
from surefoot.sim.campaign.search import ladder, search_slow
from surefoot.sim.campaign.store import CampaignStore
from surefoot.sim.campaign.summary import coverage, score, verdict
from surefoot.sim.loop.strategies import Strategy


def result(seed=0, outcome="ARRIVED", strategy="measured", slow_mps=0.0, **rest):
    return RunResult(strategy=strategy, seed=seed, slow_mps=slow_mps, outcome=outcome, reason="<é>", **rest)


@pytest.mark.parametrize(("count", "runs"), [(0, 300), (3, 300), (12, 100), (5, 5)])
def test_a_rate_has_the_exact_binomial_interval(count, runs):
    assert rate_interval(count, runs) == approx(tuple(stats.binomtest(count, runs).proportion_ci()))


def test_the_interval_of_a_mean_speed_holds_the_truth_95_times_in_100():
    random, held = np.random.default_rng(0), 0
    for _ in range(1000):
        distances = random.uniform(2, 8, 40)
        _, (low, high) = ratio_interval(distances, 2 * distances + random.uniform(0, 20, 40))
        held += low < 5 / 20 < high
    assert 930 <= held <= 970


def test_speed_is_all_the_distance_over_all_the_time_and_a_crash_is_no_safe_run():
    scored = score(
        [
            result(distance_m=8.0, duration_s=10.0, passable=True, separation_violations=2),
            result(outcome="STOPPED", distance_m=0.0, duration_s=25.0, passable=True),
            result(outcome="FELL", distance_m=2.0, duration_s=5.0, release_violations=1),
            result(outcome="CRASHED", passable=True),
        ]
    )
    assert (scored.runs, scored.arrived, scored.stops, scored.falls, scored.crashes) == (4, 1, 1, 1, 1)
    assert (scored.violations, scored.separation_violations, scored.release_violations) == (2, 2, 1)
    assert (scored.passable_arrived, scored.passable, scored.mean_speed_mps) == (1, 2, 0.25)
    assert scored.falls_interval == rate_interval(1, 3)


@pytest.mark.parametrize(
    ("bad", "word"),
    [
        ([result(outcome="FELL")], "PASS"),
        ([result(outcome="FELL")] * 2, "FAIL"),
        ([result(release_violations=1)], "FAIL"),
        ([result(outcome="CRASHED")], "FAIL"),
    ],
)
def test_the_verdict_over_100_runs(bad, word):
    scores = {
        "measured": score(bad + [result()] * (100 - len(bad))),
        "label": score([result(outcome="FELL")]),
    }
    assert verdict(scores, ())[0] == word


def test_coverage_tells_an_honest_sigma_from_one_that_is_half_as_large():
    random, runs = np.random.default_rng(0), []
    for _ in range(20):
        counter = Coverage()
        for error in random.normal(0, 2.0, 200):
            counter.add("honest", 5 + error, 5, 2.0)
            counter.add("bold", 5 + error, 5, 1.0)
            counter.add("silent", 5 + error, 5, math.nan)
        runs.append(result(coverage=counter.counted()))
    bold, honest = coverage(runs).values()
    assert (honest.within_1_sigma, honest.within_2_sigma) == approx((0.683, 0.954), abs=0.02)
    low, high = bold.within_3_sigma_interval
    assert low < math.erf(1.5 / math.sqrt(2)) < high < 0.9


@pytest.mark.parametrize("workers", [1, 7])
def test_the_search_finds_the_fastest_safe_speed_whatever_the_workers(workers):
    falls_above = {3: 0.7, 41: 0.45, 42: 0.45}

    def results(jobs, told):
        done = []
        for job in jobs:
            fell = job.slow_mps > falls_above.get(job.seed, 1.0)
            done.append(result(job.seed, "FELL" if fell else "ARRIVED", "slow", job.slow_mps))
            if len(done) >= workers:
                told(done[-workers])
        return done

    rungs = search_slow(results, ladder(1.0), range(60), lambda _: None)
    assert [(rung.speed_mps, rung.runs, rung.meets_target) for rung in rungs] == [
        (1.0, 4, False),
        (0.8, 1, False),
        (0.64, 42, False),
        (0.51, 1, False),
        (0.41, 60, True),
    ]


def test_the_store_gives_back_what_a_killed_campaign_left(tmp_path):
    folder = tmp_path / "runs [1]"
    kept = [result(2, coverage=(Covered("sinkage", 9, 5, 8, 9),)), result(1, "FELL", "slow", 0.2)]
    store = CampaignStore(folder)
    for each in kept:
        store.add(each)
    (folder / "run-none-0.0-5.77.partial.parquet").write_bytes(b"PAR1")
    for _ in ("loose", "merged"):
        assert CampaignStore(folder).results == {
            Job(Strategy.MEASURED, 2): kept[0],
            Job(Strategy.SLOW, 1, 0.2): kept[1],
        }


def test_a_damaged_table_is_refused_and_left_alone(tmp_path):
    (tmp_path / "runs.parquet").write_bytes(b"not parquet")
    with pytest.raises(InputError, match=r"runs\.parquet.*Move it away"):
        CampaignStore(tmp_path)
    assert (tmp_path / "runs.parquet").read_bytes() == b"not parquet"
