"""Someone else's log, run in shadow mode."""

import numpy as np
import pytest

from bench._own_robot import body_columns
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.logs.run.reader import RunLog

pytestmark = pytest.mark.xdist_group("shadow")

SPEED_MPS, ICE_FROM_M = 0.7, 1.4
MAP = """
streams:
  - time: {from: clock, unit: ms}
    columns: {imu_gyro: {from: [gx, gy, gz], unit: deg/s}}
"""


def write_site(path, far_condition):
    def zone(name, start, end, condition):
        polygon = [[start, -3], [end, -3], [end, 3], [start, 3]]
        signed = {"indoor": True, "closed_to_people": True}
        return {"name": name, "polygon": polygon, "ground": "PAVED", "condition": condition, **signed}

    site = load_site("yard")
    zones = [zone("hall", -3, ICE_FROM_M, "DRY"), zone("<rink>", ICE_FROM_M, 20, far_condition)]
    path.write_text(site.model_validate(site.model_dump() | {"zones": zones}).model_dump_json())
    return path


@pytest.fixture(scope="module")
def walk(recorder, tmp_path_factory):
    """An unguarded walk on dry paving, as a table with its owner's names and units. Then as a run log."""
    folder = tmp_path_factory.mktemp("shadow")
    log = recorder(4.6, "none", speed=SPEED_MPS).write(folder / "run.mcap")
    columns = body_columns(log)
    columns["clock"] = columns.pop("t") * 1e3 + 5e5
    columns |= {f"g{axis}": np.degrees(columns.pop(f"imu_w{axis}")) for axis in "xyz"}
    table = np.column_stack(list(columns.values()))
    np.savetxt(folder / "walk.csv", table, "%.9g", ",", header=",".join(columns), comments="")
    (folder / "map.yaml").write_text(MAP)
    return [folder / "walk.csv", "--robot", "porter", "--map", folder / "map.yaml"], log


def speeding(call):
    return [each for each in call.json["exceedances"] if each["quantity"] == "forward_speed"]


def test_it_says_where_and_by_how_much_the_robot_was_too_fast(surefoot, walk, tmp_path):
    site = write_site(tmp_path / "site.yaml", "FROZEN")
    call = surefoot("audit", *walk[0], "--site", site, "--admitted", "yard", "--json")
    assert (call.code, call.json["mode"]) == (1, "shadow")
    worst = max(speeding(call), key=lambda each: each["excess"])
    assert worst["zone"] == "<rink>" and worst["position_m"][0] > ICE_FROM_M - 0.3 and worst["from_s"] > 501
    assert worst["value"] == pytest.approx(SPEED_MPS, abs=0.1) and worst["limit"] < 0.3
    assert worst["excess"] == pytest.approx(worst["value"] - worst["limit"])
    grip = [
        each
        for each in call.json["exceedances"]
        if (each["quantity"], each["zone"]) == ("friction", "<rink>")
    ]
    assert grip and grip[0]["limit"] < 0.1 < grip[0]["value"] < 0.6
    assumed = {each["name"]: each for each in call.json["assumptions"]}
    assert {"start", "no_intent", "closed_to_people"} <= set(assumed) and "people" in assumed["unlogged"][
        "lacking"
    ]
    page = (tmp_path / call.json["report"]).read_text(encoding="utf-8")
    assert "Beyond what was measured" in page and "&lt;rink&gt;" in page and "<rink>" not in page


def test_the_same_walk_on_dry_ground_keeps_the_evidence_of_the_whole_robot(surefoot, walk, tmp_path):
    site = write_site(tmp_path / "site.yaml", "DRY")
    call = surefoot("audit", *walk[0], "--site", site, "--admitted", "yard", "--json")
    verdicts = {rule["name"]: rule["verdict"] for rule in call.json["rules"]}
    assert (speeding(call), verdicts["admitted"], verdicts["replay"]) == ([], "PASS", "PASS")


def test_a_cut_log_never_passes(surefoot, walk, tmp_path):
    text = walk[0][0].read_text()
    (tmp_path / "cut.csv").write_text(text[: text.index("\n", len(text) // 2) - 100])
    site = write_site(tmp_path / "site.yaml", "DRY")
    call = surefoot("audit", "cut.csv", *walk[0][1:], "--site", site, "--admitted", "yard", "--json")
    assert call.code == 3 and "in shadow has a fault" in call.json["reason"]


def test_a_run_log_is_run_again_at_another_site(surefoot, slick, tmp_path):
    log = slick.write(tmp_path / "run.mcap")
    site = write_site(tmp_path / "site.yaml", "DRY")
    call = surefoot("audit", log, "--site", site, "--json")
    header = RunLog(call.json["log"]).header
    assert (header.mode, header.site.zones[0].name, header.robot) == ("shadow", "hall", slick.header.robot)


def test_what_is_missing_is_named(surefoot, walk, tmp_path):
    (tmp_path / "foot.csv").write_text("t,left_fz\n0,600\n")
    (tmp_path / "robot.yaml").write_text(
        load_robot("porter").model_copy(update={"simulated": False, "described_suite": "x"}).model_dump_json()
    )
    for words, named in (
        ([walk[0][0]], "add --robot and --site"),
        ([walk[0][0], "--site", "yard"], "Give --robot"),
        (["foot.csv", "--robot", "porter"], "joint positions"),
        (["foot.csv", "--robot", "robot.yaml"], "another suite's evidence"),
    ):
        call = surefoot("audit", *words)
        assert call.code == 2 and named in call.err
