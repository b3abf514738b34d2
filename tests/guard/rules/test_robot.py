"""The robot's own bounds, and how the subjects' bounds are kept and intersected."""

from dataclasses import replace

import pytest

from surefoot.core.bound import Bound
from surefoot.core.kinds import Mode
from surefoot.core.records.health import HealthView, SensorHealth, SensorStatus
from surefoot.core.records.people import PeopleView
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.robot import load_robot
from surefoot.guard.rules.health import sensor_bounds
from surefoot.guard.rules.intersection import Intersection, intersect
from surefoot.guard.rules.people import fall_bounds
from surefoot.guard.rules.robot import (
    NO_POSITION,
    UNCONFIRMED_POSITION,
    controller_bound,
    localisation_bounds,
    runaway_bounds,
    state_bounds,
)
from tests.guard.glide import porter

ORDER = (
    "state",
    "localisation",
    "feet",
    "position",
    "ground",
    "fall",
    "people",
    "obstacles",
    "payload",
    "carry",
)


def stops(bounds):
    assert all(bound.stop and bound.reason.endswith(".") for bound in bounds)
    return [bound.name for bound in bounds]


def test_it_stops_on_the_emergency_stop_and_without_a_state():
    found = [stops(state_bounds(pressed, valid)) for pressed in (False, True) for valid in (True, False)]
    assert found == [[], ["state"], ["emergency_stop"], ["emergency_stop", "state"]]
    assert stops([NO_POSITION]) == ["position"] and NO_POSITION.speed_mps == 0.0


@pytest.mark.parametrize("status", PositionStatus)
def test_only_an_unconfirmed_position_stops_it(status):
    found = stops(localisation_bounds(SitePosition(status=status)))
    assert found == ["localisation"] * (status is PositionStatus.UNCONFIRMED)


def test_at_best_it_does_what_its_description_says():
    speeds = {"forward_mps": 1.0, "backward_mps": 0.3, "sideways_mps": 0.2, "yaw_radps": 0.6}
    steps = {"step_length_m": 0.5, "step_width_m": 0.4, "liftoff_mps": 1.5, "cadence_hz": (0.55, 2.6)}
    ground = {"acceleration_mps2": 2.0, "mu": 0.6, "cop_m": ((0.11, 0.0475),) * 2}
    assert controller_bound(porter().robot) == Bound("robot", hold_mps=0.0, **speeds, **steps, **ground)


def test_of_equal_bounds_the_earlier_subject_s_is_named():
    intersection = Intersection(porter())
    assert intersection.fields()["binding"]["forward_mps"] == "robot"
    for subject in reversed(ORDER):
        intersection.set(subject, (Bound(subject, 0.5),))
        assert intersection.fields()["binding"]["forward_mps"] == intersection[subject][0].name == subject


def test_the_fields_are_worked_out_again_only_when_a_bound_changes():
    intersection = Intersection(porter())
    fields = intersection.fields()
    intersection.set("feet", ())
    assert intersection.fields() is fields


def test_the_evidence_and_what_the_controller_cannot_take_are_part_of_it():
    setup = porter()
    bare = replace(setup, admitted=setup.admitted.holding([]))
    assert Intersection(bare).fields()["binding"]["stop"] == "admission"
    controller = setup.robot.controller.model_copy(update={"accepts": ("velocity",)})
    intersection = Intersection(
        replace(setup, robot=setup.robot.model_copy(update={"controller": controller}))
    )
    intersection.set("feet", (Bound("suction", liftoff_mps=0.1),))
    assert intersection.fields()["binding"]["stop"] == "suction.gait"


def test_a_runaway_stops_the_robot_and_names_its_stronger_stop():
    robot = load_robot("porter")
    damped = robot.model_copy(
        update={"controller": robot.controller.model_copy(update={"stronger_stop": "damp"})}
    )
    assert runaway_bounds("", robot) == ()
    for described, remedy in ((robot, "Stop it by other means."), (damped, "Make the stop 'damp'.")):
        limits = intersect([*runaway_bounds("It went on.", described), controller_bound(described, 0.1)])
        assert (limits["stop"], limits["runaway"], limits["hold_mps"]) == (True, True, 0.0)
        assert (limits["binding"]["runaway"], limits["reason"]) == ("runaway", f"It went on. {remedy}")


@pytest.mark.parametrize(
    ("stops", "hold_mps"),
    [
        ((Bound("separation", stop=True),), 0.1),
        (state_bounds(True, True), 0.0),
        (state_bounds(False, False), 0.0),
        ((NO_POSITION,), 0.0),
        ((UNCONFIRMED_POSITION,), 0.0),
    ],
)
def test_a_robot_holds_its_place_in_a_stop_unless_that_is_an_emergency_or_it_is_lost(stops, hold_mps):
    assert intersect([*stops, controller_bound(load_robot("porter"), 0.1)])["hold_mps"] == hold_mps


FROZEN_IMU = HealthView(failed=(SensorHealth(t_ns=0, sensor="imu", status=SensorStatus.FROZEN),))


@pytest.mark.parametrize(
    "bounds",
    [
        lambda: state_bounds(True, True),
        lambda: state_bounds(False, False),
        lambda: (NO_POSITION,),
        lambda: localisation_bounds(SitePosition(status=PositionStatus.UNCONFIRMED)),
        lambda: runaway_bounds("It ran.", porter().robot),
        lambda: fall_bounds(PeopleView(fall=object())),
        lambda: sensor_bounds(FROZEN_IMU, False, Mode.SERVICE),
    ],
)
def test_a_stop_that_leaves_the_place_in_doubt_forbids_holding(bounds):
    assert [(bound.stop, bound.hold_mps) for bound in bounds()] == [(True, 0.0)]
