"""The parts of a robot that a trial can rest on, each as a short hash of its values in force."""

from functools import lru_cache
from itertools import combinations
from typing import Any

from surefoot.core.files.digest import SHORT, digest
from surefoot.core.files.values import signed
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Sensors

SENSOR = "sensors."
"""What the name of a sensor's part starts with."""
ABSENT = "none"


def parts_of(robot: Robot) -> dict[str, str]:
    """The body's parts, and each sensor that is fitted."""
    values: dict[str, Any] = {
        "model": [signed(robot.model), robot.base],
        "soles": {name: value for name, value in signed(robot.soles).items() if name != "material"},
        "drives": [[drive.joints, float(drive.torque_limit_nm)] for drive in robot.actuators],
        "reaction_s": float(robot.controller.reaction_s),
        "com_height_m": float(robot.controller.com_height_m),
    }
    if robot.model.file and not robot.model.digest:
        del values["model"]  # The first release's run logs hold no hash of a model's file.
    body = {name: digest(value)[:SHORT] for name, value in values.items()}
    return body | _sensor_parts(_described(robot))


def suite_hash(robot: Robot) -> str:
    """One hash of all the sensors together."""
    return robot.described_suite or digest(signed(_described(robot)))[:SHORT]


def earlier_suites(robot: Robot) -> dict[str, tuple[str, ...]]:
    """The hash of each suite that the robot may have had before, with the sensors that were fitted since."""
    return _suites_within(_described(robot))


def sensors_behind(suite: str, robot: Robot) -> dict[str, str] | None:
    """The sensors of the suite with that hash, as parts. None if one has since been changed or removed."""
    fitted_since = () if suite == suite_hash(robot) else earlier_suites(robot).get(suite)
    if fitted_since is None:
        return None
    return _sensor_parts(_described(robot).model_copy(update=dict.fromkeys(fitted_since)))


def _described(robot: Robot) -> Sensors:
    return robot.described_sensors or robot.sensors


def _sensor_parts(sensors: Sensors) -> dict[str, str]:
    return {SENSOR + name: digest(signed(sensor))[:SHORT] for name, sensor in sensors if sensor}


@lru_cache(maxsize=4)
def _suites_within(sensors: Sensors) -> dict[str, tuple[str, ...]]:
    values = signed(sensors)
    optional = [name for name in values if Sensors.model_fields[name].default is None]
    return {
        digest({name: value for name, value in values.items() if name not in left_out})[:SHORT]: left_out
        for count in range(len(optional) + 1)
        for left_out in combinations(optional, count)
    }
