"""The five-minute path, on robots that are not the built-in one."""

import shutil

import pytest

from bench import _recordings as made
from bench._own_robot import EXAMPLES, as_low_state_bag, body_columns, by_ground, scenario
from bench.tutorials import follow
from surefoot.commands._check import check
from surefoot.commands._simulate import simulate
from surefoot.commands._survey import survey
from surefoot.logs.mapping.log import open_log


@pytest.fixture(scope="module")
def g1(data, tmp_path_factory):
    """A short run whose model file is gone afterwards, as on another computer."""
    folder = tmp_path_factory.mktemp("g1")
    model = shutil.copy(data / "robots/g1/g1.xml", folder)
    path = scenario("walk", model, folder)
    path.write_text(
        path.read_text().replace("length: 3.0", "length: 1.1").replace("length: 1.5", "length: 0.6")
    )
    run = simulate(path, out=folder)
    (folder / "g1.xml").unlink()
    return run, body_columns(run.log), data / "robots/g1/g1.xml"


def test_its_run_log_needs_no_map_and_no_model(g1, tmp_path):
    run, columns, _ = g1
    assert run.outcome == "ARRIVED"
    result = check(run.log, out=tmp_path)
    assert (result.verdict, result.map) == ("PASS", None)
    assert "weight against the model" in result.checks
    assert len(open_log(run.log).read(["q_left_knee_joint"])) >= len(columns["t"])


def test_a_low_state_bag_tells_sand_from_paving_with_nothing_written_by_hand(g1, tmp_path):
    run, columns, model = g1
    bag = as_low_state_bag(columns, tmp_path / "bag")
    result = check(bag, robot=model, out=tmp_path)
    assert (result.verdict, result.commands["survey"].supported) == ("PASS", True)
    steps = survey(bag, robot=model, map=result.map, out=None).steps
    paving, sand = by_ground(steps, run.log, made.START_NS / 1e9, paving_m=1.1)
    assert ("FIRM" in paving, "COMPLIANT" in paving) == (True, False)
    assert ("FIRM" in sand, "COMPLIANT" in sand) == (False, True)


def test_the_five_minute_tutorial_runs_word_for_word(g1, tmp_path):
    _, columns, model = g1
    as_low_state_bag(columns, tmp_path / "walk")
    shutil.copy(model, tmp_path)
    (tmp_path / "surefoot-out").mkdir()
    shutil.copy(EXAMPLES / "own-robot/walk.yaml", tmp_path / "surefoot-out")
    follow("your-robot.md", tmp_path)
    assert (tmp_path / "surefoot-out/walk-seed0.mcap").exists()


@pytest.mark.parametrize(
    ("prefix", "factor", "kind"),
    [
        ("tau_", 1.3, "weight"),
        ("tau_", -1, "sign"),
        ("q_left_knee", -1, "joint_range"),
        ("imu_az", -1, "sign"),
    ],
)
def test_faults_that_only_the_model_shows(g1, tmp_path, prefix, factor, kind):
    _, columns, model = g1
    damaged = {
        name: values[:1500] * (factor if name.startswith(prefix) else 1) for name, values in columns.items()
    }
    result = check(made.write_table(tmp_path / "body.csv", damaged, 7), robot=model, out=tmp_path)
    assert kind in {problem.kind for problem in result.problems if problem.severity == "FAIL"}


def test_the_real_icub_walk(data, tmp_path):
    log, model = data / "foot-icub/walking.mat", data / "foot-icub/model.urdf"
    options = {"robot": model, "map": EXAMPLES / "maps/foot-icub.yaml"}
    assert check(log, out=tmp_path, **options).verdict == "PASS"
    steps = survey(log, out=None, **options).steps
    assert len(steps) >= 6
    assert sum(step.patch.class_ == "FIRM" for step in steps) >= 0.8 * len(steps)
    assert all(step.slip.verdict != "SLIP" for step in steps)
