import pytest

from surefoot.core.kinds import GroundClass
from surefoot.core.site import Zone
from surefoot.guard.assumptions import assumptions
from tests.guard.glide import porter

ROBOT = porter().robot


def assumed(lacks=None, enclosed=False, robot=ROBOT, **signed):
    room = Zone(name="room", ground=GroundClass.PAVED, polygon=((0, 0), (5, 0), (5, 5)), **signed)
    site = porter().site.model_copy(update={"zones": (room,), "enclosed": enclosed})
    sensors = robot.sensors.model_copy(update={lacks: None} if lacks else {})
    return {each.name: each for each in assumptions(robot.model_copy(update={"sensors": sensors}), site)}


@pytest.mark.parametrize(
    ("case", "name", "words"),
    [
        ({"lacks": "people", "closed_to_people": True}, "closed_to_people", "Nobody enters room"),
        ({"lacks": "surface", "indoor": True}, "indoor", "room (DRY)"),
        ({"lacks": "depth"}, "ground_as_signed", "in room"),
        ({"fall_protection": "TETHER"}, "fall_protection", "TETHER"),
        ({"enclosed": True}, "enclosed", "Walls"),
        ({"lacks": "feet"}, "forces_from_torques", "joint torques"),
        ({"lacks": "odometry"}, "steps_hold", "Most steps hold"),
    ],
)
def test_each_thing_taken_on_trust_is_listed_alone(case, name, words):
    found = assumed(**case)
    assert list(found) == [name] and words in found[name].statement


@pytest.mark.parametrize(
    "case", [{"lacks": "people"}, {"lacks": "surface"}, {"closed_to_people": True, "indoor": True}]
)
def test_a_statement_is_listed_only_where_it_stands_in_for_a_sensor(case):
    assert assumed(**case) == {}


def test_limits_that_the_controller_cannot_take_are_named():
    traits = ROBOT.controller.model_copy(update={"accepts": tuple(set(ROBOT.controller.accepts) - {"cop"})})
    found = assumed(robot=ROBOT.model_copy(update={"controller": traits}))["gait"]
    assert found.statement.endswith("as it did in its trials: cop.")
