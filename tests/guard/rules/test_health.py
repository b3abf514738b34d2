"""Which failed sensors stop the robot."""

import pytest

from surefoot.core.kinds import Mode
from surefoot.core.records.health import HealthView, SensorHealth, SensorStatus
from surefoot.guard.rules.health import sensor_bounds
from surefoot.guard.rules.robot import state_bounds

WALKING = ("imu", "joints", "joint_torque", "left_foot", "right_foot", "odometry", "depth", "people", "lidar")
CARRYING = ("left_wrist", "right_wrist", "left_touch", "right_touch", "windings")
NEITHER = ("surface", "pose", "beacon")


def failed(*names, blind=""):
    faults = (
        SensorHealth(t_ns=0, sensor=name, status=SensorStatus.FROZEN, reason=f"{name}.") for name in names
    )
    return HealthView(failed=tuple(faults), feet_blind=(blind, ""))


@pytest.mark.parametrize("mode", [Mode.SERVICE, Mode.COMMISSIONING])
@pytest.mark.parametrize(("carrying", "stopping"), [(False, WALKING), (True, WALKING + CARRYING)])
def test_a_sensor_that_the_trials_used_stops_the_robot_under_its_own_name(mode, carrying, stopping):
    bounds = sensor_bounds(failed(*WALKING, *CARRYING, *NEITHER), carrying, mode)
    assert [(each.name, each.stop, each.reason) for each in bounds] == [
        (f"sensor.{name}", True, f"{name}.") for name in stopping
    ]
    assert sensor_bounds(failed(), carrying, mode) == ()


def test_in_shadow_only_a_sensor_that_blinds_a_foot_does():
    bounds = sensor_bounds(failed("depth", "left_foot", "odometry", blind="left_foot."), True, Mode.SHADOW)
    assert [each.name for each in bounds] == ["sensor.left_foot"]


def test_the_emergency_stop_is_named_first_and_a_sensor_before_the_state():
    stops = sensor_bounds(failed("imu"), False, Mode.SERVICE)
    assert [each.name for each in state_bounds(True, False, stops)] == [
        "emergency_stop",
        "sensor.imu",
        "state",
    ]
    assert [each.name for each in state_bounds(False, True, stops)] == ["sensor.imu"]
