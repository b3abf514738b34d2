"""Whole designs, through the simulated gait."""

import math

import pytest
from pytest import approx

from surefoot.commands._ledger import ledger
from surefoot.core.quantity import Origin
from surefoot.design.ledger.account import grounds

ENERGY = ("gait", "power", "heat", "battery", "dock")


def test_greeter_misses_its_shift_when_worn_and_docks_under_its_floor(mars):
    assert set(mars.failed) == {"battery.shift_aged", "battery.dock_threshold", "people.avoidance"}
    assert (mars.verdict, mars.exit_code, mars.binding, mars.skipped) == ("FAIL", 1, "contact", ())
    margins = {check.name: check.margin for check in mars.checks}
    assert margins["battery.shift_aged"] == approx(967_680 - mars.values["power.shift"] * 14_400)


def test_the_corrected_design_passes(designs):
    result = ledger(designs / "greeter-corrected.yaml", out=None)
    assert (result.verdict, result.exit_code, result.skipped) == ("PASS", 0, ())


@pytest.mark.parametrize(
    ("design", "budgets", "caught_by"),
    [
        ("small-pack", ENERGY, {"battery.shift_new", "battery.shift_aged"}),
        ("no-ledge", ENERGY, {"dock.ledge"}),
        ("rim-pinch", ("gait", "grasp"), {"grasp.moment", "grasp.force", "grasp.tip", "grasp.slide"}),
        ("few-microcells", ("lidar",), {"lidar.saturation", "lidar.accuracy"}),
        ("late-avoidance", ("people", "fall"), {"people.avoidance", "fall.reach"}),
        ("fast-thin-skin", ("people", "speed"), {"speed.contact"}),
    ],
)
def test_each_past_design_is_caught(designs, only, design, budgets, caught_by):
    only(*budgets)
    assert set(ledger(designs / f"{design}.yaml", out=None).failed) == caught_by


def test_on_earth_the_hip_overheats_and_the_palm_still_holds(mars, only):
    only(*ENERGY, "grasp")
    earth = ledger("greeter", gravity=9.81, out=None)
    assert "heat.hip_winding" in earth.failed and "heat.hip_winding" not in mars.failed
    for result in (mars, earth):
        verdicts = [check.verdict for check in result.checks if check.name.startswith("grasp.")]
        assert verdicts == ["PASS"] * 4
    assert earth.values["power.holding"] > (9.81 / 3.71) ** 2 * 0.95 * mars.values["power.holding"]


def test_a_gear_ratio_reaches_the_packs_life(mars, only):
    only(*ENERGY)
    geared = ledger("greeter", changes={"actuators.left_knee.gear_ratio": 50}, out=None).values
    assert geared["power.copper.left_knee"] == approx(4 * mars.values["power.copper.left_knee"])
    assert geared["power.copper.left_hip_pitch"] == mars.values["power.copper.left_hip_pitch"]
    assert geared["heat.shell.rise"] > mars.values["heat.shell.rise"]
    assert geared["battery.life"] < mars.values["battery.life"]


def test_a_robot_that_cannot_stand_fails_and_its_budgets_say_why(only):
    only(*ENERGY)
    result = ledger("greeter", changes={"actuators.*.torque_limit_nm": 1}, out=None)
    assert "gait.steady" in result.failed and "power.walking" not in result.values
    assert all("a steady gait" in each.lacks for each in result.skipped)


def test_a_winding_that_runs_away_fails(only):
    only(*ENERGY)
    result = ledger("greeter", changes={"actuators.*.motor_constant": 0.004}, out=None)
    assert result.values["heat.winding.left_hip_pitch"] == math.inf
    assert {"heat.hip_winding", "heat.other_winding"} <= set(result.failed)


def test_the_beam_gains_standing_and_the_finder_locks_on_a_hip_walking(mars):
    values = mars.values
    assert 5.0 <= values["voice.standing.gain"] < values["voice.ideal_gain"]
    assert values["voice.standing.off_talker"] < math.radians(15) < values["voice.walking.off_talker"]
    assert values["voice.walking.off_hip"] < math.radians(15) < values["voice.standing.off_hip"]
    assert values["voice.standing.gear_level"] == 0 and values["power.holding"] > 1


def test_every_result_is_traced_to_the_description(mars):
    entries = {entry.name: entry for entry in mars.entries}
    assert all(entry.formula and entry.inputs for entry in mars.entries if not entry.given)
    behind_life = {entry.name: entry.origin for _, entry in grounds(entries, ("battery.life",))}
    assert behind_life["site.gravity_mps2"] is behind_life["model.humanoid.mass_kg"] is Origin.STATED
    assert behind_life["actuators.0.motor_constant"] is behind_life["battery.ageing.cycles"] is Origin.ASSUMED
    assert behind_life["power.walking"] is Origin.SIMULATED
    assert not any(name.startswith("design.voice") for name in behind_life)
