"""Real workers, on runs of a second or less."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import psutil
import pytest

import surefoot as surefoot_package
from surefoot.commands import campaign
from surefoot.core.errors import InputError
from surefoot.core.files.description import Document
from surefoot.sim.campaign import plan as plan_module
from surefoot.sim.campaign import processes
from surefoot.sim.campaign.attempt import attempt
from surefoot.sim.campaign.plan import CampaignPlan, Job
from surefoot.sim.loop.strategies import Strategy

pytestmark = pytest.mark.xdist_group("campaign")

SCENARIO = """
robot: porter
speed: {uniform: [0.4, 0.8]}
time_limit: 0.6
baselines: {slow_mps: 0.2}
course: [{length: 3, ground: PAVED}]
"""
OPTIONS = {"runs": 3, "seed": 5, "strategies": ["measured", "slow"]}
WORDS = ("--runs", "3", "--seed", "5", "--strategy", "measured,slow")


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    path = tmp_path_factory.mktemp("my runs") / "short.yaml"
    path.write_text(SCENARIO)
    return path


@pytest.fixture(scope="module")
def alone(scenario):
    return campaign(scenario, workers=1, out=scenario.parent, **OPTIONS)


def own_workers(parent=None):
    return [
        child
        for child in psutil.Process(parent).children()
        if "surefoot.sim.campaign.worker" in child.cmdline()
    ]


def test_every_strategy_runs_the_same_seeds(alone):
    table = pl.read_parquet(alone.table)
    assert table.select("strategy", "seed").rows() == [
        (s, n) for s in ("measured", "slow") for n in (5, 6, 7)
    ]
    assert (alone.strategies["slow"].stops, alone.ran) == (3, 6)
    assert alone.coverage["base velocity"].runs == 3


def test_a_failure_s_command_repeats_it(alone, surefoot):
    failure = alone.failures[-1]
    run = surefoot(*shlex.split(failure.command)[1:], "--json").json
    row = pl.read_parquet(alone.table).row(-1, named=True)
    assert (run["strategy"], run["seed"], run["distance_m"]) == ("slow", 7, row["distance_m"])
    assert "--slow-speed 0.2" in alone.report.read_text(encoding="utf-8")


def test_a_killed_campaign_resumes_and_a_killed_worker_loses_no_run(alone, scenario, tmp_path):
    command = [
        sys.executable,
        "-m",
        "surefoot",
        "campaign",
        scenario,
        *WORDS,
        "--workers",
        "1",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        while not list(tmp_path.glob("*/run-*-5.parquet")):
            assert first.poll() is None
            time.sleep(0.01)
        orphans = own_workers(first.pid)
        first.kill()
    killed = []

    def kill_one(done, note):
        if not killed and (workers := own_workers()):
            killed.append(workers[0].kill())

    resumed = campaign(scenario, workers=2, out=tmp_path, progress=kill_one, **OPTIONS)
    assert killed and 0 < resumed.ran < 6
    assert resumed.table.read_bytes() == alone.table.read_bytes() and resumed.strategies == alone.strategies
    assert orphans and not any(each.is_running() and each.status() != "zombie" for each in orphans)


def test_a_cluster_that_loses_a_worker_gives_the_same_table(alone, scenario, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    unserved = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local, **unserved) as cluster:
        doomed = [cluster.workers[0].pid]

        def kill_one(done, note):
            if doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        found = campaign(
            scenario, scheduler=cluster.scheduler_address, out=tmp_path, progress=kill_one, **OPTIONS
        )
    assert not doomed and found.table.read_bytes() == alone.table.read_bytes()


def test_a_run_that_kills_every_worker_is_a_crash(scenario, surefoot, monkeypatch):
    dying = [sys.executable, "-c", "raise SystemExit(9)"]
    monkeypatch.setattr(processes, "_started", lambda: subprocess.Popen(dying, stdin=-1, stdout=-1))
    call = surefoot("campaign", scenario, "--runs", 1, "--strategy", "none", "--json")
    assert (call.code, call.json["strategies"]["none"]["crashes"]) == (1, 1)
    assert call.json["strategies"]["none"]["mean_speed_mps"] is None


def test_a_controller_that_raises_is_a_crash_and_a_change_to_it_starts_afresh(scenario, tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(
        "class Mine:\n  def __init__(self, setup): pass\n  def step(self, *given): return 1 / 0\n"
    )
    plan, job = CampaignPlan(Document(scenario), controller=f"{source}:Mine"), Job(Strategy.NONE, 0)
    before = plan.fingerprint()
    result, _ = attempt(plan, before, job)
    assert result.outcome == "CRASHED" and "mine.py, line 3" in result.reason
    source.write_text(source.read_text() + "# changed\n")
    assert plan.fingerprint() != before
    with pytest.raises(InputError, match="another build"):
        attempt(plan, "0" * 64, job)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--runs", 0), "--runs"),
        (("--runs", 1, "--workers", 0), "--workers"),
        (("--runs", 1, "--strategy", "lable"), "Did you mean 'label'"),
        (("--runs", 1, "--find-slow", "--strategy", "label"), "Leave out --strategy"),
        (("--runs", 1, "--workers", 2, "--scheduler", "tcp://127.0.0.1:1"), "Leave out --workers"),
    ],
)
def test_a_bad_call_exits_2(scenario, surefoot, words, message):
    call = surefoot("campaign", scenario, *words)
    assert call.code == 2 and message in call.err


def test_a_missing_extra_is_named(scenario, surefoot, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    call = surefoot("campaign", scenario, "--runs", 1, "--scheduler", "tcp://127.0.0.1:1")
    assert call.code == 2 and "surefoot[cluster]" in call.err


@pytest.mark.parametrize("edited", ["guard/guard.py", "core/limits.py", "sim/world/soil.py"])
def test_a_change_to_any_package_starts_afresh(scenario, tmp_path, monkeypatch, edited):
    assert plan_module.PACKAGE.samefile(Path(surefoot_package.__file__).parent)
    copy = shutil.copytree(
        plan_module.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(plan_module, "PACKAGE", copy)
    monkeypatch.setattr(plan_module, "_code_digest", plan_module._code_digest.__wrapped__)
    plan = CampaignPlan(Document(scenario))
    before = plan.fingerprint()
    (copy / edited).write_text((copy / edited).read_text() + "CHANGED = True\n")
    assert plan.fingerprint() != before
