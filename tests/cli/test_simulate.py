import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from surefoot import cli, demo, simulate
from surefoot.core.records.feet import Step
from surefoot.core.records.payload import LoadedModel, ManifestDiscrepancy
from surefoot.logs.run.reader import RunLog

pytestmark = pytest.mark.xdist_group("simulate")
SHORT = "robot: porter\nspeed: 0.5\ncourse:\n  - {length: 0.6, ground: PAVED, condition: DRY}\n"


@pytest.fixture(scope="module")
def crossing(tmp_path_factory):
    result = demo(out=tmp_path_factory.mktemp("demo"))
    return result, RunLog(result.log)


def test_the_demo_arrives_with_the_box_that_it_weighed(crossing):
    result, log = crossing
    assert result.outcome == "ARRIVED" and result.distance_m == pytest.approx(6.0, abs=0.3)
    assert result.payload.mass_kg == pytest.approx(10.0, abs=0.15)
    assert [found.manifest_mass_kg for _, found in log.findings(ManifestDiscrepancy)] == [8.0]
    last = log.findings(LoadedModel)[-1][1]
    assert last.payload_body.mass_kg == pytest.approx(10.0, abs=0.15)
    assert "ARRIVED" in result.report.read_text(encoding="utf-8")


def test_it_weighs_before_it_steps_and_finds_the_sand_with_its_feet(crossing):
    _, log = crossing
    steps = [step for _, step in log.findings(Step)]
    modelled_ns = next(t for t, model in log.findings(LoadedModel) if model.shares)
    assert min(step.t_end_s for step in steps) > modelled_ns / 1e9
    paving = [step for step in steps[2:] if step.position_m[0] < 2.7]
    sand = [step for step in steps if step.position_m[0] > 3.3]
    assert {step.patch.class_ for step in paving} == {"FIRM"}
    assert {step.patch.class_ for step in sand} == {"COMPLIANT"}

    ticks = [limits for _, limits in log.ticks()]

    def during(step):
        return ticks[round((step.t_start_s + step.t_end_s) / 2 / 0.002)]

    between = ticks[round(paving[-1].t_start_s / 0.002) : round(sand[3].t_start_s / 0.002)]
    stop = next(index for index, limits in enumerate(between) if limits.stop)
    assert any(limits.probe and not limits.stop for limits in between[stop:])
    fast, slow = during(paving[4]), during(sand[6])
    assert (fast.forward_mps, slow.forward_mps) == pytest.approx((0.88, 0.79), abs=0.03), "the loaded trials"
    assert slow.cop_left[2][0] < 0.4 * fast.cop_left[2][0]


def test_the_same_seed_gives_the_same_log_and_another_does_not(surefoot, tmp_path):
    (tmp_path / "short.yaml").write_text(SHORT)
    runs = ((1, "a"), (1, "b"), (2, "c"))
    calls = [surefoot("simulate", "short.yaml", "--seed", seed, "--out", out, "--json") for seed, out in runs]
    first, again, other = ((tmp_path / call.json["log"]).read_bytes() for call in calls)
    assert first == again != other
    keys = {"version", "outcome", "distance_m", "duration_s", "max_slide_m", "realtime_factor", "report"}
    assert calls[0].code == 0 and keys <= calls[0].json.keys() and calls[0].json["payload"] is None


def test_a_robot_that_is_not_admitted_stops_and_says_why(surefoot, tmp_path):
    (tmp_path / "s.yaml").write_text(SHORT.replace("PAVED, condition: DRY", "SAND, condition: FROZEN"))
    call = surefoot("simulate", "s.yaml")
    assert call.code == 1 and "STOPPED" in call.out and "FROZEN SAND" in call.out


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (SHORT.replace("speed", "sped"), (), ("s.yaml", "line 2", "Did you mean 'speed'")),
        (SHORT.replace("0.6", "far"), (), ("s.yaml", "line 4", "course[0].length")),
        ("", (), ("s.yaml", "is empty")),
        (SHORT.replace("porter", "portr"), (), ("Did you mean 'porter'",)),
        (SHORT, ("--strategy", "hope"), ("--strategy", "measured")),
        (SHORT, ("--seed", "x"), ("--seed",)),
        (SHORT, ("--gravity", "0"), ("--gravity",)),
    ],
)
def test_bad_input_exits_2_and_damages_no_earlier_output(surefoot, tmp_path, text, words, expected):
    (tmp_path / "s.yaml").write_text(text)
    earlier = tmp_path / "s-seed0.html"
    earlier.write_text("earlier")
    call = surefoot("simulate", "s.yaml", "--out", ".", "--json", *words)
    assert call.code == 2 and "Traceback" not in call.err
    assert all(part in call.err for part in expected)
    assert json.loads(call.out)["version"] == 1
    assert earlier.read_text() == "earlier"


def test_help_loads_no_numerics():
    code = "import sys; from surefoot.cli import main; main(['--help']); print(sorted(sys.modules))"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "simulate" in out
    assert not any(f"'{name}'" in out for name in ("numpy", "numba", "mujoco", "pydantic", "cyclopts"))


def test_help_lists_every_command_and_each_has_its_own(surefoot):
    files = Path(cli.__file__).parent.rglob("*.py")
    names = sorted(file.stem for file in files if not file.stem.startswith("_"))
    assert re.findall(r"(?m)^  (\w+) ", surefoot("--help").out) == names
    for name in names:
        call = surefoot(name, "--help")
        assert call.code == 0 and f"Usage: surefoot {name}" in call.out
    assert "simulate" in surefoot("simulat").err


def test_a_run_that_arrives_with_a_violation_is_bad_and_its_page_shows_the_people(surefoot, tmp_path):
    scenario = tmp_path / "near.yaml"
    scenario.write_text(
        "{robot: porter, speed: 0.8, course: [{length: 1.2, ground: PAVED}], people: [{start: [2.4, 0.3]}]}"
    )
    call = surefoot("simulate", scenario, "--strategy", "none", "--out", tmp_path, "--json")
    assert (call.code, call.json["outcome"]) == (1, "ARRIVED") and call.json["violations"]
    page = (tmp_path / "near-seed0-none.html").read_text(encoding="utf-8")
    assert '<header class="bad">' in page and "of separation" in page and "Nearest person" in page


def test_a_run_that_is_given_up_ends_with_the_robot_at_rest(tmp_path):
    scenario = tmp_path / "short.yaml"
    scenario.write_text("{robot: porter, speed: 0.8, course: [{length: 9, ground: PAVED}], time_limit: 2}")
    result = simulate(scenario, strategy="none", out=tmp_path)
    places = [each.position_m[0] for each in RunLog(result.log).true_base()]
    assert result.outcome == "STOPPED" and places[-1] > 0.5 and abs(places[-1] - places[-10]) < 0.03
