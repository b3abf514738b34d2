from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.robot.design import Duty
from surefoot.core.robot.energy import Ageing, Battery, Dock
from surefoot.design.ledger.physics.ageing import YEAR_S, Routine, life

SOL = Duty(speed_mps=0.35, shift_s=14_400, shifts_per_day=2, day_s=88_775)
DOCK = Dock(voltage_v=48, current_a=3.1, charging="just-in-time")


def routine(pack_c=22.0, dock_below=0.15, **ageing):
    battery = Battery(capacity_wh=480, dock_below=dock_below, ageing=Ageing(**ageing))
    return Routine(battery, DOCK, SOL, 74.0, 19.0, pack_c, pack_c)


def test_a_shift_of_296_watt_hours():
    day = routine()
    assert day.health_needed == approx(0.880952, abs=8.8e-5)
    assert day.smallest_pack_j == approx(1902860, abs=190)
    assert day.mean_working_charge == approx(0.641667, abs=6.4e-5)
    assert day.parked_share == approx(0.675584, abs=6.8e-5)


def test_what_the_ledge_saves():
    day = replace(routine(), parked_w=148.8 - 1_065_600 / 8280)
    assert day.holding_j(37) == approx(612720, abs=61)
    assert 365 * day.holding_j(612_000 / (2 * 8280)) == approx(223_380_000, abs=22_000)


def test_a_docking_threshold_over_the_floor_narrows_the_window():
    assert routine(dock_below=0.45).usable_j() == approx(480 * 3600 * 0.5)


@pytest.mark.parametrize(("pack_c", "faster"), [(22.0, 1.0), (28.8, 1.5823)])
def test_calendar_fade_alone_goes_as_the_root_of_time(pack_c, faster):
    worn = life(routine(pack_c, cycles=1e12, first_year_fade=((0.5, 0.05),)))
    assert worn.time_s[-1] / YEAR_S == approx((0.2 / (0.05 * faster)) ** 2, rel=1e-3)
    assert worn.until_s(0.9) == approx(worn.time_s[-1] / 4, rel=1e-3)


def test_cycle_fade_alone_at_the_rated_depth_gives_the_rated_cycles():
    day = replace(routine(first_year_fade=((0.5, 0.0),)), shift_w=100.0)
    assert life(day).time_s[-1] / 88_775 == approx(500 / (2 * 0.7))


def test_both_fades_against_a_shift_by_shift_account():
    day, cycle, squared, shifts = routine(first_year_fade=((0.5, 0.05),)), 0.0, 0.0, 0
    while (health := 1 - cycle - squared**0.5) > 0.8:
        depth = min(296 / (480 * health), 0.7)
        cycle += 0.2 * depth / (500 * (0.7 / depth) ** 2)
        squared += 0.05**2 * 88_775 / 2 / YEAR_S
        shifts += 1
    assert life(day).time_s[-1] / 88_775 == approx(shifts / 2, abs=1)


def test_waiting_low_and_keeping_cool_both_lengthen_life():
    on_arrival = replace(routine(), dock=DOCK.model_copy(update={"charging": "on-arrival"}))
    assert max(life(on_arrival).time_s[-1], life(routine(30.0)).time_s[-1]) < life(routine()).time_s[-1]
