"""Runs the commands of docs/your-controller.md, on Unitree's policy, and looks at what they left."""

import contextlib
import glob
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from bench._foot_trials import paired
from bench._g1_policy import G1
from surefoot.cli import main
from surefoot.core.records.feet import Grip, PatchClass, Step, TractionBound
from surefoot.core.robot import load_robot
from surefoot.guard.guard import Guard
from surefoot.logs.run.reader import RunLog

PAGE = (Path(__file__).parents[2] / "docs/your-controller.md").read_text()
ADMITTED = {"site": "lab.yaml", "admitted": "surefoot-out/g1-lab-admitted.yaml"}


@pytest.fixture(scope="module")
def g1(data, tmp_path_factory):
    robot = G1(data, tmp_path_factory.mktemp("g1"))
    lines = [line for block in re.findall(r"```sh\n(.*?)```", PAGE, re.S) for line in block.splitlines()]
    with contextlib.chdir(robot.folder):
        for line in lines:
            words = [
                found for word in shlex.split(line, comments=True) for found in glob.glob(word) or [word]
            ]
            assert main(words[1:]) == ("# exits 1" in line), line
    return robot


def test_the_gait_is_the_policys(g1):
    """Its phase gives 2.5 steps a second, and in MuJoCo it needs a friction between 0.10 and 0.2."""
    marking, brisk = load_robot(g1.folder / "g1.yaml").controller.paces
    assert marking.speed_mps < 0.1 and 0.78 < brisk.speed_mps < 0.9
    assert brisk.step_length_m == pytest.approx(brisk.speed_mps / 2.5, abs=0.03)
    for pace in (marking, brisk):
        assert pace.cadence_hz == pytest.approx(2.5, abs=0.02) and 0.1 < pace.mu < 0.2
    assert (g1.folder / "g1.yaml").read_text().startswith("# A stock Unitree G1")


def test_the_admitted_walk_is_brisk_and_finds_a_firm_floor_that_grips(g1):
    log = RunLog(g1.folder / "surefoot-out/floor-seed0.mcap")
    steps = [step for _, step in log.findings(Step) if step.landed]
    assert log.header.mode == "service" and len(steps) > 12
    # The policy steps from its first tick, and the landings of such a start are left unjudged.
    assert {step.patch.class_ for step in steps[:3]} <= {PatchClass.FIRM, PatchClass.UNKNOWN}
    assert {step.patch.class_ for step in steps[3:]} == {PatchClass.FIRM}
    assert {step.slip.verdict for step in steps[3:]} <= {Grip.STICK, Grip.CREEP}
    assert max(base.velocity_mps[0] for base in log.true_base()) > 0.7
    assert np.linalg.norm(log.states()[-1].position_m - log.true_base()[-1].position_m) < 0.1


def test_the_reports_list_the_assumptions(g1):
    pages = [path.read_text() for path in (g1.folder / "surefoot-out").glob("floor-seed0*.html")]
    assert len(pages) == 2
    for said in ("Nobody enters", "Being indoors", "Walls or barriers", "TETHER", "as its gait was measured"):
        assert all(said in page for page in pages)


def test_a_spill_stops_it_on_its_feet(g1):
    log = RunLog(g1.folder / "surefoot-out/spill-seed0.mcap")
    assert 0.04 < log.findings(TractionBound)[-1][1].mu_live_ceiling < 0.12
    assert log.limits()[-1].stop and min(base.position_m[2] for base in log.true_base()) > 0.6


def test_a_long_slide_is_never_stick(g1):
    run = g1.run(
        [{"length": 0.5}, {"length": 3.0, "truth": {"friction": 0.06}}], 0.5, 1, time_limit=4.0, physics={}
    )
    run.finish()
    slid = [
        t for t in paired("ice", run.stances.finished, run.findings) if t.truth.slide_after_landing_m > 0.03
    ]
    assert slid and all(trial.step.slip.verdict is not Grip.STICK for trial in slid)


def test_it_halts_short_of_signed_ice(g1):
    run = g1.run(
        [{"length": 1.5}, {"length": 2.0, "condition": "FROZEN"}],
        1.0,
        1,
        time_limit=6.0,
        physics={},
        **ADMITTED,
    )
    run.finish()
    assert 0.7 < max(stance.position_m[0] for stance in run.stances.all) < 1.4
    assert run.limits.forward_mps == 0 and "Cannot enter" in run.limits.reason


def test_new_weights_void_the_walk_and_the_gait_and_keep_the_friction(g1, surefoot, tmp_path):
    shutil.copytree(g1.folder, tmp_path, dirs_exist_ok=True)
    with np.load("weights.npz") as saved:
        weights = dict(saved)
    weights["output_bias"][0] += 1e-3
    np.savez("weights.npz", **weights)
    plan = surefoot(
        "trials", "plan", "--robot", "g1.yaml", "--site", "lab.yaml", "--simulated", "--json"
    ).json
    assert [each["step"] for each in plan["trials"]] == ["walk"]
    robot = load_robot("g1.yaml").model_copy(update={"simulated": True})
    in_force = Guard(robot, "lab.yaml", None, ADMITTED["admitted"])._setup.admitted
    assert in_force.friction and not (in_force.walks or in_force.protected_only or robot.controller.paces)
    old_log = surefoot("robot", "gait", "surefoot-out/floor-seed0.mcap", "--robot", "g1.yaml", "--update")
    assert old_log.code == 2 and "other weights" in old_log.err
