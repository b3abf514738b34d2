import numpy as np
import pytest

from bench._sight import dig_commands, mine
from surefoot.autonomy.machines.dig_cycle import (
    MOST_RADPS,
    MOST_RADPS2,
    Tip,
    baked_joints,
    joints_for,
    tip_of,
)
from surefoot.autonomy.records import Activity
from surefoot.sim.missions.mine_script import load_mine

NEAR_MOUND = load_mine("mine").mound.model_dump() | {"centre": (-7.0, 0.0)}
BARE = load_mine("mine").scenery.model_dump() | {"props": []}


def test_the_arm_reaches_what_it_is_asked_to():
    assert tip_of(np.zeros(4)) == pytest.approx((0.0, 4.4, 0.9, 0.0))
    assert tip_of(joints_for(Tip(0.3, 2.5, -0.4, -1.7))) == pytest.approx((0.3, 2.5, -0.4, -1.7))


def test_with_no_channel_it_plays_its_24_s_cycle_exactly_whatever_the_seed():
    pits = [mine(seed, channel=False, time_limit=26) for seed in (0, 1)]
    one, other = (dig_commands(pit)[0] for pit in pits)
    assert np.array_equal(one, other)
    assert one[1200:] == pytest.approx(one[:100], abs=1e-4)
    assert one == pytest.approx(baked_joints(0.02 * np.arange(1300))[0], abs=1e-4)
    assert pits[0].dug_m3 > 0.05
    assert pits[0].distance_m == 0.0


def test_a_camera_lost_in_mid_dig_puts_no_step_in_any_joint():
    pit = mine(outages=[{"from_s": 0.5, "until_s": 4.6}], time_limit=13)
    commands, handovers = dig_commands(pit)
    assert [(round(t_s, 1), force_n > 0) for t_s, force_n in handovers] == [
        (0.0, False),
        (3.4, True),
        (4.6, True),
    ]
    assert (np.abs(np.diff(commands, axis=0)) <= MOST_RADPS * 0.02 + 1e-12).all()
    assert (np.abs(np.diff(commands, 2, axis=0)) <= MOST_RADPS2 * 0.02**2 + 1e-12).all()
    assert pit.excavator.activity is Activity.HAUL


def test_harder_soil_is_cut_less_deeply():
    def deepest_m(hardness_pa):
        return min(tip_of(q).height_m for q in dig_commands(mine(hardness_pa=hardness_pa, time_limit=6))[0])

    assert deepest_m(20e3) < 2 * deepest_m(150e3) < 0


def test_only_the_exemption_lets_it_drive_straight_to_its_own_mound():
    pits = [
        mine(mound=NEAR_MOUND, scenery=BARE, loads=1, time_limit=30, mound_exempt=each)
        for each in (True, False)
    ]
    for pit in pits:
        dig_commands(pit)
    assert [pit.ending.outcome for pit in pits] == ["ARRIVED", "STOPPED"]


def test_the_mine_scenario_delivers_past_its_boulder(surefoot):
    call = surefoot("simulate", "mine", "--json")
    assert (call.code, call.json["outcome"], call.json["max_slide_m"]) == (0, "ARRIVED", None)
    assert "2 of 2 loads" in call.json["reason"]
    refused = surefoot("audit", call.json["log"])
    assert (refused.code, "no guard" in refused.err) == (2, True)
    assert surefoot("view", call.json["log"], "--end", 1, "--json").json["layers"] == [
        "Pit",
        "Excavator",
        "Camera",
    ]


def test_the_excavator_takes_no_strategy(surefoot):
    call = surefoot("simulate", "mine", "--strategy", "label")
    assert (call.code, "Leave out --strategy" in call.err) == (2, True)
