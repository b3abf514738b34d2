"""The ledger of a log's own work, and of a shift over time."""

import math

import numpy as np
import pytest

from bench._worked_shift import RATE_HZ, worked, write_log
from surefoot import InputError
from surefoot.commands import ledger
from surefoot.core.robot import load_robot
from surefoot.design.ledger.account import Worked, account
from surefoot.design.ledger.doubt import with_sigmas
from surefoot.design.ledger.variation import grid, solve
from surefoot.guard.physics.model.body import Body

BUDGETS = ("gait", "power", "heat", "shift", "battery")


def entry(found, name):
    return next(each for each in found.entries if each.name == name)


def test_ten_minutes_are_predicted_from_four_with_constants_that_it_was_not_told(tmp_path, only):
    only(*BUDGETS)
    joints = Body(load_robot("porter"), 9.81).joint_names
    phase = np.linspace(0, math.tau, RATE_HZ, endpoint=False)[:, None]
    is_knee = np.array(["knee" in joint for joint in joints])
    torque_nm, rate_radps = is_knee * (55 + 20 * np.sin(phase)), is_knee * 2 * np.cos(phase)
    drives = {"nm_per_root_w": 9.0, "winding_j_per_k": 60, "housing_j_per_k": 500, "inner_k_per_w": 0.6}
    drives |= {"outer_k_per_w": 0.7, "efficiency": 0.85, "idle_w": 170, "air_c": 25}
    heats_c, powers_w = worked(drives, torque_nm, rate_radps, 600)
    known = slice(240 * RATE_HZ)
    random = np.random.default_rng(0)
    log = write_log(
        tmp_path / "log.parquet", joints, torque_nm, rate_radps, heats_c[known], powers_w[known], random
    )
    guessed = ["actuators.*.motor_constant", "actuators.*.thermal", "electronics.awake_w"]
    found = ledger(
        "porter", log=log, changes={"design.duty.shift_s": 600, "design.assumed": guessed}, out=None
    )
    energy, peak = entry(found, "shift.energy"), entry(found, "shift.peak_winding")
    assert energy.value == pytest.approx(powers_w.sum() / RATE_HZ, rel=0.05)
    assert (
        abs(peak.value - heats_c.max()) < min(0.15 * (heats_c.max() - 25), 3 * peak.sigma)
        and "knee" in peak.formula
    )
    assert "4.0 minutes" in found.billed and found.influences[0].input == "the fitted constants"


def test_rests_cool_it_and_the_first_joint_to_overheat_is_timed(greeter, only):
    only(*BUDGETS)
    base = Worked(greeter.changed({"actuators.left_hip_pitch.motor_constant": 0.02}, "test"))
    busy, idle = (base.with_changes({"design.duty.walking_share": share}, "test") for share in (0.9, 0.1))
    assert "shift.winding" in busy.failed and "shift.winding" not in idle.failed
    assert "hip" in entry(busy, "shift.time_to_limit").formula
    assert busy.values["shift.endurance"] < idle.values["shift.endurance"]
    assert idle.values["shift.time_to_dock"] == pytest.approx(idle.values["battery.endurance"], rel=0.25)


def test_a_variant_that_is_worked_in_part_is_the_one_that_is_worked_whole(greeter, only):
    only(*BUDGETS)
    changes = {"actuators.*.motor_constant": 0.07, "battery.capacity_wh": 300}
    assert (
        Worked(greeter).with_changes(changes, "test").values
        == account(greeter.changed(changes, "test")).values
    )


def test_an_even_range_gives_its_sigma_and_a_pack_is_solved_for(greeter, only):
    only(*BUDGETS)
    base = Worked(
        greeter.changed({"design.assumed": [], "design.ranges": {"electronics.awake_w": [31, 51]}}, "test")
    )
    found, (influence,) = with_sigmas(base, lambda _: None)
    assert entry(found, "power.standing").sigma == pytest.approx(20 / math.sqrt(12))
    assert entry(found, "body.mass").sigma == 0 and "battery.shift_aged" in influence.flips
    smallest_wh = found.values["battery.smallest_pack"] / 3600
    assert solve(base, "battery.capacity_wh", 450, 700).value == pytest.approx(smallest_wh, abs=0.5)
    cells = grid(base, ("battery.capacity_wh", (450, 700)), ("electronics.awake_w", (5, 41))).failed
    assert [["battery.shift_aged" in cell for cell in row] for row in cells] == [
        [False, True],
        [False, False],
    ]


def test_a_payload_costs_power_and_heats_the_shoulders(only):
    only(*BUDGETS)
    empty, loaded = (
        ledger("porter", changes={"design.duty.payload_kg": kg}, out=None).values for kg in (0, 10)
    )
    assert loaded["power.payload"] > 0 and loaded["shift.energy"] > empty["shift.energy"]
    assert loaded["power.copper.left_shoulder_pitch"] > 2 * empty["power.copper.left_shoulder_pitch"]


def test_a_runtime_needs_its_work():
    with pytest.raises(InputError, match="--log"):
        ledger("porter", runtime="2h")
