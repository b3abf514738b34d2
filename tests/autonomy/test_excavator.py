import math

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
from surefoot.autonomy.machines.exclusion import Exclusion
from surefoot.autonomy.records import Activity
from surefoot.sim.missions.mine_script import load_mine
from surefoot.sim.missions.pit_soil import Soil, earthmoving_factors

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
    assert abs(pits[0].body.place_m) < 0.02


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


@pytest.mark.parametrize("friction_deg", [15, 30, 40])
def test_a_smooth_upright_blade_meets_rankine_s_passive_pressure(friction_deg):
    passive = math.tan(math.radians(45 + friction_deg / 2)) ** 2
    factors = earthmoving_factors(math.pi / 2, math.radians(friction_deg), 0.0)
    assert factors == pytest.approx((passive / 2, 2 * math.sqrt(passive), passive), rel=1e-3)


def test_a_dropped_load_slumps_to_its_friction_angle_and_keeps_its_volume():
    soil = Soil(load_mine("mine"), 3.71)
    soil.drop(0j, 1 + 0j, 0.02)
    for _ in range(300):
        soil.slump()
    heights_m = dict(soil.heights_m)
    assert sum(heights_m.values()) * 0.05**2 == pytest.approx(0.02)
    steepest = max(height_m - heights_m.get(cell + 1, 0.0) for cell, height_m in heights_m.items()) / 0.05
    assert math.degrees(math.atan(steepest)) == pytest.approx(35, abs=3.5)


def test_it_is_at_rest_before_a_walker_comes_within_its_reach_and_works_again_when_they_leave():
    walker = {"start": [-11, 0], "speed": 1.6, "route": [{"to": [-5.5, 0], "wait": 1}, {"to": [-14, 0]}]}
    pit = mine(people=[walker], scenery=BARE, time_limit=12)
    rates = []
    while pit.ending is None:
        pit.tick()
        ((x_m, _),) = pit.truth().people_m
        rates.append((x_m, np.abs(pit.body.rates).max()))
    near = [rate for x_m, rate in rates if x_m > -5.6]
    assert near and max(near) < 0.03
    assert min(max(rate for _, rate in part) for part in (rates[:50], rates[-50:])) > 0.1


def test_a_silent_people_sensor_halts_it():
    exclusion = Exclusion(8.0)
    exclusion.scan(0, [20.0])
    assert [exclusion.halts(t_ns) for t_ns in (200_000_000, 300_000_000)] == ["", "person_sensing"]
