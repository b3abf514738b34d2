import csv
import math
import sys

import pytest
from pytest import approx

from surefoot.commands._ledger import ledger
from surefoot.design.ledger.variation import is_monotonic


@pytest.fixture(autouse=True)
def quick(only):
    only("people", "fall", "speed")


def test_json_tables_and_report(surefoot, tmp_path):
    call = surefoot("ledger", "greeter", "--json", "--set", "design.people.skin_m=15 mm", "--out", "o")
    entries = {entry["name"]: entry for entry in call.json["entries"]}
    assert (call.code, call.json["version"], call.json["gravity_mps2"]) == (1, 1, 3.71)
    assert (entries["design.people.skin_m"]["value"], entries["speed.blur"]["unit"]) == (0.015, "m/s")
    with open(tmp_path / "o/entries.csv", encoding="utf-8") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {name: float(row["value"]) for name, row in rows.items()} == {
        n: e["value"] for n, e in entries.items()
    }
    assert "people.avoidance" in (tmp_path / "o/ledger.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--set", "battery.capacity_wh=380 kg"], "battery.capacity_wh: 'kg' is the wrong unit"),
        (["--set", "model.humanoid.mass_kg=-3"], "model.humanoid.mass_kg: '-3.0' does not fit"),
        (["--set", "battery.capacity_kwh=1"], "unknown key 'capacity_kwh'. Did you mean 'capacity_wh'"),
        (["--set", "batery.floor=0.1"], "Did you mean 'battery'"),
        (["--set", "battery.floor.low=0.1"], "battery.floor: has no key 'low'"),
        (["--set", "battery.floor=0.99"], "the charge window is empty"),
        (["--set", "battery.floor=nan"], "battery.floor"),
        (["--set", "actuators.tail.gear_ratio=1"], "has no item 'tail'"),
        (["--set", "design.people.region=tail"], "not a region of the body"),
        (["--set", "battery.floor"], "KEY=VALUE"),
        (["--gravity", "0"], "gravity"),
        (["--gravity", "981"], "out of range"),
        (["--sweep", "battery.floor=0.1:0.2:x"], "'x' is not a count"),
        (["--sweep", "battery.floor=0.1"], "2 to 50"),
        (["--explain", "fall.enrgy"], "Did you mean fall.energy"),
        (["--compare", "nobody"], "no such file"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(surefoot, tmp_path, words, named):
    call = surefoot("ledger", "greeter", *words)
    assert (call.code, list(tmp_path.iterdir())) == (2, [])
    assert named in call.err


def test_a_variant_names_its_own_faults(surefoot, tmp_path):
    (tmp_path / "a.yaml").write_text("based_on: b.yaml")
    (tmp_path / "b.yaml").write_text("based_on: a.yaml")
    assert "is based on itself" in surefoot("ledger", "a.yaml").err
    (tmp_path / "b.yaml").write_text("based_on: greeter\nset: {dock.voltage_v: 48 A}")
    assert "b.yaml, dock.voltage_v: 'A' is the wrong unit" in surefoot("ledger", "a.yaml").err


def test_units_are_converted_and_a_changed_guess_becomes_stated(greeter):
    changes = {"battery.capacity_wh": "1.8 MJ", "battery.floor": "20%", "actuators[1].motor_constant": "0.1"}
    changed = greeter.changed(changes, "--set")
    assert (changed.robot.battery.capacity_wh, changed.robot.battery.floor) == approx((500, 0.2))
    assert changed.guessed("actuators.0.motor_constant") and not changed.guessed("actuators.1.motor_constant")


def test_which_bound_binds_and_what_an_upgrade_buys():
    slow_lens = {
        "sensors.camera.f_number": 2.8,
        "sensors.camera.longest_exposure_s": 1,
        "sensors.camera.rate_hz": 1,
    }
    own, dim = ledger("greeter", out=None), ledger("greeter", changes=slow_lens, out=None)
    assert (own.binding, own.values["speed.limit"]) == ("contact", approx(0.351759, rel=1e-4))
    assert own.values["speed.upgrade.lens"] == 0 < own.values["speed.upgrade.skin"]
    assert (dim.binding, dim.values["speed.blur"]) == ("blur", approx(own.values["speed.blur"] / 4))
    assert dim.values["speed.upgrade.lens"] == approx(dim.values["speed.blur"]) and "speed.blur" in dim.failed
    # Two pixels of a 64-pixel, 70° picture, on a turn of one metre's radius.
    assert own.values["speed.blur"] * own.values["speed.exposure"] == approx(2 / 45.7, rel=1e-3)


def test_explain_reaches_the_description(surefoot):
    out = surefoot("ledger", "greeter", "--explain", "fall.energy").out
    assert out.startswith("fall.energy = ") and "[computed: m·g·z]" in out
    assert "model.humanoid.mass_kg = 39.8 kg  [stated]" in out
    assert "Margin" in surefoot("ledger", "greeter", "--explain", "people.avoidance").out


def test_a_comparison_leaves_the_other_design_alone(surefoot):
    result = surefoot(
        "ledger", "greeter", "--set", "site.gravity_mps2=9.81", "--compare", "greeter", "--json"
    ).json
    changes = {each["name"]: each["change"] for each in result["comparison"]["differences"]}
    assert changes["fall.energy"] == approx(9.81 / 3.71 - 1) and "body.mass" not in changes


def test_a_sweep_flags_a_result_that_turns(surefoot, tmp_path):
    call = surefoot("ledger", "greeter", "--sweep", "design.people.skin_m=0,3mm,90mm", "--out", "o")
    # More skin buys more until another bound takes over, and then nothing.
    assert "Not monotonic in design.people.skin_m: speed.upgrade.skin." in call.err
    assert "speed.contact" in (tmp_path / "o/sweep.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("values", "monotonic"),
    [((1, 2, 2, math.inf), True), ((3, math.nan, 1), True), ((1, 2, 1.9999), True), ((1, 2, 1.9), False)],
)
def test_what_counts_as_monotonic(values, monotonic):
    assert is_monotonic(values) is monotonic


def test_a_users_text_stays_text(surefoot, tmp_path):
    (tmp_path / "<b>x.yaml").write_text("based_on: greeter")
    surefoot("ledger", "<b>x.yaml", "--out", "o")
    assert "&lt;b&gt;x.yaml" in (tmp_path / "o/ledger.html").read_text(encoding="utf-8")


def test_a_bare_model_gets_what_it_can_and_is_told_what_it_lacks(data, monkeypatch):
    monkeypatch.undo()
    result = ledger(data / "robots/g1/g1.xml", out=None)
    lacks = {each.budget: each.lacks for each in result.skipped}
    assert 25 < result.values["body.mass"] < 40 and 0.25 < result.values["body.thigh"] < 0.4
    assert "'design.duty'" in lacks["gait"] and "'battery'" in lacks["battery"] and "lidar" in lacks["lidar"]


def test_a_missing_extra_is_named_and_the_ledger_is_incomplete(monkeypatch, only):
    monkeypatch.undo()
    only("voice")
    monkeypatch.setitem(sys.modules, "pyroomacoustics", None)
    monkeypatch.delitem(sys.modules, "surefoot.design.ledger.physics.room", raising=False)
    result = ledger("greeter", out=None)
    assert (result.verdict, result.exit_code) == ("INCOMPLETE", 3)
    assert "pip install 'surefoot[ledger]'" in result.skipped[0].lacks


@pytest.mark.parametrize(
    ("changes", "verdict", "code"),
    [
        ({}, "PASS", 0),
        ({"battery": None, "dock": None}, "INCOMPLETE", 3),
        ({"electronics": None}, "INCOMPLETE", 3),
    ],
)
def test_a_shift_that_could_not_be_checked_is_no_pass_but_a_missing_lidar_is(
    changes, verdict, code, monkeypatch, only
):
    monkeypatch.undo()
    only("lidar", "gait", "power", "heat", "battery")
    result = ledger("porter", changes=changes, out=None)
    assert (result.verdict, result.exit_code) == (verdict, code)
    assert all(each.absent for each in result.skipped if each.budget == "lidar") and result.skipped
