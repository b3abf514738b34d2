"""The rules for a load that rests on a hold, and for one that a fall could throw."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from pytest import approx

from surefoot.core.evidence.key import TrialKind
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.records.payload import PayloadView
from surefoot.core.robot.hold import Hold
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.rules.bounds_rederiver import LoadedBoundsRederiver
from surefoot.guard.rules.people import load_reach_m
from tests.guard.glide import porter
from tests.guard.rules.test_carry import bounds


def holding(kind):
    robot = porter().robot
    return robot.model_copy(update={"hold": Hold(kind=kind, left=robot.hands.left, right=robot.hands.right)})


def test_a_stop_uses_two_thirds_of_what_the_hold_can_spare():
    (gentle,) = bounds(spare_mps2=0.75)
    # The site gives a stop 1.5 s, of which 0.1 s is latency.
    assert (gentle.name, gentle.acceleration_mps2, gentle.speed_mps) == ("hold", 0.5, approx(0.7))
    assert bounds(spare_mps2=0.14)[0].stop and not bounds(spare_mps2=0.16)[0].stop


def test_people_are_owed_the_farthest_throw_of_a_load_that_is_not_strapped():
    state = SimpleNamespace(position_m=np.array([0, 0, 0.9]), sole_positions_m=np.zeros((2, 3)))
    load = PayloadView(held=True, offset_m=(0.0, 0.0, 0.1), bbox_m=(0.3, 0.4, 0.2))
    # Torn off a radius of 1 m at θ from upright, with g = 1.
    theta = np.linspace(0, math.pi / 2, 1000)
    speed = np.sqrt(2 * (1 - np.cos(theta)))
    down = speed * np.sin(theta)
    farthest_m = np.max(np.sin(theta) + speed * np.cos(theta) * (np.sqrt(down**2 + 2 * np.cos(theta)) - down))
    assert farthest_m < load_reach_m(state, load, holding("RACK")) - 0.25 < 1.35 * farthest_m
    assert load_reach_m(state, load, holding("STRAPPED")) == 0


def test_a_hold_needs_the_trial_of_a_loss_and_not_those_of_a_pinch():
    setup = porter()
    case = Case(GroundClass.PAVED, Condition.DRY, payload_class=PayloadClass.UNKNOWN, mass_kg=3.0)
    kinds = {need.kind for need in Gates(holding("FOREARMS"), setup.site, setup.admitted).missing(case)}
    assert TrialKind.LOAD_LOSS in kinds and TrialKind.GRASP_SLIP not in kinds


def test_a_policy_that_shapes_no_step_is_slowed_to_the_friction_that_a_liquid_leaves():
    setup = porter()
    traits = setup.robot.controller
    pace = {"strides": 9, "step_length_m": 0.2, "step_width_m": 0.2, "cadence_hz": 3, "double_support_s": 0}
    pace |= {"clearance_m": 0.05, "liftoff_mps": 1}
    gait = {"paces": [pace | {"speed_mps": 0.3, "mu": 0.1}, pace | {"speed_mps": 0.9, "mu": 0.6}]}
    learned = type(traits).model_validate(
        {"name": "learned", "accepts": ["velocity"], "com_height_m": 0.8, "gait": gait}
    )
    rederiver = LoadedBoundsRederiver(
        replace(setup, robot=setup.robot.model_copy(update={"controller": learned}))
    )
    assert 0.3 <= rederiver._slosh_friction(0.2, 0.0, 2.0, 1.0).speed_mps < 0.5
    unmeasured = learned.model_copy(update={"gait": None})
    setup = replace(setup, robot=setup.robot.model_copy(update={"controller": unmeasured}))
    assert LoadedBoundsRederiver(setup)._slosh_friction(0.6, 0.0, 0.25, 1.0).speed_mps == 0.25
