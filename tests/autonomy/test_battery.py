import math

import pytest

from surefoot.autonomy.machines.battery import Pack
from surefoot.core.robot.energy import Battery, Dock

DOCK = Dock(voltage_v=48, current_a=3.1, charging="just-in-time")


def test_the_window_and_what_it_lasts():
    pack = Pack(Battery(capacity_wh=380), 0.95)
    pack.discharge(74, 12940.5)
    assert pack.charge == pytest.approx(pack.battery.floor, abs=7e-5)
    worn = Pack(Battery(capacity_wh=480), 0.95, health=0.8)
    worn.discharge(967680, 1)
    assert worn.charge == pytest.approx(worn.battery.floor, abs=7e-5)


def test_the_dock_feeds_the_robot_before_the_pack():
    pack = Pack(Battery(capacity_wh=480), 0.95)
    pack.discharge(74, 14400)
    assert DOCK.power_w == pytest.approx(148.8, abs=0.015)
    assert pack.charge_time_s(DOCK, 148.8 - 0.27 * 480) == pytest.approx(8222.22, abs=0.82)
    assert pack.charge_time_s(DOCK, 150) == math.inf


@pytest.mark.parametrize("current_a", [3.1, 30])
def test_the_predicted_charge_time_is_what_charging_takes(current_a):
    dock, pack = DOCK.model_copy(update={"current_a": current_a}), Pack(Battery(capacity_wh=480), 0.3)
    predicted_s, elapsed_s = pack.charge_time_s(dock, 20), 0
    while not pack.full:
        pack.recharge(dock, 20, 1.0)
        elapsed_s += 1
    assert elapsed_s == pytest.approx(predicted_s, abs=2)
    assert pack.charge == 0.95
    tapered = predicted_s > 1.01 * 0.65 * 480 * 3600 / (dock.power_w - 20)
    assert tapered == (current_a == 30)


def test_just_in_time_charging_ends_when_the_pack_is_needed():
    pack = Pack(Battery(capacity_wh=480), 0.45)
    assert pack.wait_s(DOCK, 28.8, 10_000) == pytest.approx(10_000 - 7200)
    assert pack.wait_s(DOCK, 28.8, 5000) == 0
    assert pack.wait_s(DOCK.model_copy(update={"charging": "on-arrival"}), 28.8, 10_000) == 0
