"""Files as the first release wrote them. They are never made again: a later release must open them as they are.

All are of simulated runs and trials. The bundle's report was cut down to keep it small.
"""

import shutil
import zipfile
from pathlib import Path

import pytest

from surefoot import Frame, Guard
from surefoot.core.evidence.admitted import load_admitted
from surefoot.evidence.trials.plan import load_plan
from surefoot.live.memory import Memory
from surefoot.logs.run.reader import RunLog
from surefoot.sim.campaign.store import CampaignStore
from surefoot.sim.scenarios.scenario import load_scenario


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("version-1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_a_run_log_reads_whole():
    log = RunLog(Path(zipfile.ZipFile("bundle.zip").extract("run.mcap")))
    frames = [frame for frame, _ in log.ticks()]
    assert log.complete and (log.header.robot.name, len(log.header.admitted.records)) == ("porter", 82)
    assert [frame.t_ns for frame in frames] == list(range(0, 600_000_001, 2_000_000))
    assert next(frame.hints for frame in frames if frame.hints).manifest.tags == {"fragile"}
    assert all(any(getattr(frame, name) for frame in frames) for name in ("depth", "people", "left_wrist"))


def test_a_bundle_s_files_and_descriptions_verify(surefoot):
    verdicts = {
        rule["name"]: rule["verdict"] for rule in surefoot("audit", "bundle.zip", "--json").json["rules"]
    }
    assert verdicts["bundle_files"] == verdicts["bundle_descriptions"] == "PASS"


@pytest.mark.parametrize("imported", [False, True])
def test_a_store_and_its_export_still_admit_their_robot(surefoot, imported):
    if imported:
        Path("evidence.sqlite").unlink()
        assert surefoot("evidence", "import", "evidence.json", "--site", "lab.yaml").code == 0
    assert len(surefoot("evidence", "list", "--json").json["records"]) == 3
    assert surefoot("evidence", "verify", "--logs", ".").code == 0
    asked = (
        "--robot",
        "robot.yaml",
        "--site",
        "lab.yaml",
        "--simulated",
        "--zone",
        "floor",
        "--condition",
        "DRY",
    )
    assert surefoot("admit", *asked).code == 0


def test_a_change_set_an_admitted_set_and_the_tables_behind_them_open(surefoot):
    assert "First bring-up" in surefoot("changeset", "diff", "change-set.json").out
    assert [walk.speed_mps for walk in load_admitted("admitted.yaml").walks] == [0.8]
    for step in ("slip-onset", "walk", "dummy"):
        given = ("--robot", "robot.yaml", "--site", "lab.yaml", "--store", "new.sqlite")
        assert surefoot("trials", "judge", step, f"{step}.csv", *given).code == 0


def test_a_scenario_a_plan_and_a_campaign_s_results_open():
    assert load_scenario("scenario.yaml").scenario.payload.truth.mass == 5.0
    assert load_plan("plan.yaml")[0].walks[0].speed_mps == 0.8
    assert [job.seed for job in CampaignStore(Path()).results] == [0, 1]


def test_a_saved_walk_goes_on_with_its_load():
    guard = Guard("porter", "yard")
    with Memory(Path("live-state.json"), "porter", "yard") as memory:
        guard.restore(memory.recall())
    model = guard.step(Frame(t_ns=0)).loaded_model
    assert (model.status, model.payload_body.mass_kg) == ("STALE", pytest.approx(10.0, abs=0.3))
