import math

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.integrate import solve_ivp

from surefoot.core.policy.carry import HeatPolicy
from surefoot.core.robot import load_robot
from surefoot.core.robot.actuator import Actuator, Thermal
from surefoot.guard.physics.heat_observer import HeatObserver
from surefoot.guard.physics.motor import copper_loss_w, rotor_torque_nm
from surefoot.guard.physics.thermal import ThermalNetwork

NODES = {
    "winding_j_per_k": 10.0,
    "housing_j_per_k": 200.0,
    "winding_to_housing_k_per_w": 1.0,
    "housing_to_air_k_per_w": 2.0,
}
DRIVE = Actuator(
    joints=("a",), torque_limit_nm=100, gear_ratio=50, motor_constant=0.2, thermal=Thermal(**NODES)
)
ROBOT = load_robot("porter").model_copy(update={"actuators": (DRIVE,)})
STILL = np.zeros(2)


def reference(loss_w, seconds):
    def rates(_, temperatures):
        winding, housing = temperatures
        heat = loss_w * (1 + 0.00393 * (winding - 25))
        return (heat - (winding - housing)) / 10, (winding - housing - (housing - 25) / 2) / 200

    return solve_ivp(rates, (0, seconds), (25, 25), rtol=1e-8, events=lambda _, y: y[0] - 100)


def test_copper_loss_is_billed_at_the_rotor():
    at_the_joint = 44.0 / math.sqrt(1900)
    assert copper_loss_w(rotor_torque_nm(44.0, 0.0, 100.0, 0.8), at_the_joint) == pytest.approx(0.19)


@pytest.mark.parametrize(
    ("torque", "speed", "rotor"), [(40, 1, 1.0), (40, -1, 0.64), (-40, -1, -1.0), (40, 0, 0.8)]
)
def test_the_gearbox_loses_power_whichever_way_it_flows(torque, speed, rotor):
    assert rotor_torque_nm(float(torque), float(speed), 50.0, 0.8) == pytest.approx(rotor)


def test_the_network_and_its_forecast_follow_the_differential_equations():
    network, expected = ThermalNetwork(ROBOT, ("a", "b"), 25.0, 25.0), reference(36.0, 300)
    forecast = network.time_to_derate_s(np.array([36.0, 36.0]))
    assert forecast.tolist() == pytest.approx([expected.t_events[0][0], math.inf], rel=0.02)
    for _ in range(3000):
        network.step(np.array([60.0, 60.0]), STILL, 0.1)
    assert (network.winding_c[0], network.housing_c[0]) == pytest.approx(tuple(expected.y[:, -1]), abs=0.1)
    assert math.isnan(network.winding_c[1])
    assert network.derate[1] == 1.0


@pytest.mark.parametrize(("celsius", "share"), [(99.0, 1.0), (110.0, 0.65), (150.0, 0.3)])
def test_the_derate_ramps_between_its_two_temperatures(celsius, share):
    network = ThermalNetwork(ROBOT, ("a", "b"), 25.0, celsius)
    network.step(STILL, STILL, 1e-6)
    assert network.derate[0] == pytest.approx(share)
    assert network.time_to_derate_s(STILL)[0] == (math.inf if share == 1.0 else 0.0)


def test_an_unread_torque_does_not_cool_a_joint():
    network = ThermalNetwork(ROBOT, ("a", "b"), 25.0, 25.0)
    network.step(np.array([60.0, 0.0]), STILL, 1.0)
    before = network.winding_c[0]
    network.step(np.array([math.nan, 0.0]), STILL, 1.0)
    assert network.winding_c[0] > before


def test_the_observer_takes_a_reading_at_its_worst_and_ignores_a_broken_one():
    observer = HeatObserver(ROBOT, ("a", "b"), HeatPolicy())
    assert observer.read(np.array([80.0, math.nan]))
    assert not observer.read(np.array([math.nan, 20.0]))
    assert not observer.read(np.zeros(3))
    assert observer.network.winding_c[0] == observer.network.housing_c[0] == 83.0


def test_thermal_constants_need_a_motor():
    with pytest.raises(ValidationError, match="motor_constant"):
        Actuator(joints=("a",), torque_limit_nm=1, thermal=Thermal(**NODES))
