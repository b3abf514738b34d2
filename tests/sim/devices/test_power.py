import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.core.robot.actuator import Actuator
from surefoot.core.robot.energy import Electronics
from surefoot.sim.devices.power import PowerModel, cost_of_transport


def model(regeneration=0.0):
    drive = Actuator(
        joints=("*",), torque_limit_nm=150, gear_ratio=100, gear_efficiency=0.8, motor_constant=0.1
    )
    electronics = Electronics(awake_w=20, docked_w=5, inverter_efficiency=0.9, regeneration=regeneration)
    robot = load_robot("porter").model_copy(update={"actuators": (drive,), "electronics": electronics})
    return PowerModel(robot, ["knee"])


def test_holding_costs_the_copper_loss_at_the_rotor():
    assert model().draw_w(np.array([44.0]), np.zeros(1)) == pytest.approx(20 + 4.4**2 / 0.9)


def test_a_hot_winding_costs_more():
    flows = model().flows(np.array([44.0]), np.zeros(1), 125.0)
    assert flows.copper_w == pytest.approx([4.4**2 * 1.393])


def test_driving_pays_for_the_gearbox_and_braking_returns_only_what_is_regenerated():
    torque, speed = np.array([[40.0], [40.0]]), np.array([[2.0], [-2.0]])
    flows = model(regeneration=0.5).flows(torque, speed)
    assert flows.gear_w[:, 0] == pytest.approx([20, 16])
    assert flows.drawn_w[:, 0] == pytest.approx([(100 + 25) / 0.9, (-64 + 3.2**2) * 0.5])
    assert model().draw_w(torque, speed) == pytest.approx(20 + 125 / 0.9 / 2)


def test_cost_of_transport():
    assert cost_of_transport(95, 39.8, 3.71, 0.35) == pytest.approx(1.83822, abs=0.00018)


def test_a_joint_without_motor_constants_is_named():
    with pytest.raises(InputError, match="'tail'"):
        PowerModel(load_robot("porter"), ["left_knee", "tail"])
