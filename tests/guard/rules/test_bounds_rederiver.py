import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.core.evidence.admitted import WalkTrial, load_admitted
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_status import Underfoot
from surefoot.guard.carry.torque_budget import overdrawn_joint
from surefoot.guard.payload.shares import combined_offset_m
from surefoot.guard.rules.bounds_rederiver import LoadedBoundsRederiver, mass_ratio
from surefoot.guard.setup import Setup

ROBOT, ADMITTED = load_robot("porter"), load_admitted("yard")
SITE = load_site("yard").model_copy(update={"stopping_budget_m": 0.3, "stopping_time_s": 5.0})
BODY = SimpleNamespace(empty_mass_kg=62.0)
BOX = Carried(PayloadClass.RIGID, 10.0, (0.35, 0.0, 0.1))


def trial(braking, payload_class=None):
    common = {"origin": "assumed", "ground": "PAVED", "conditions": ["DRY"], "min_stiffness_n_per_m": 1e4}
    return WalkTrial(
        **common, payload_class=payload_class, mass_band_kg=(0, 20), speed_mps=2, braking_mps2=braking
    )


def derive(load=BOX, empty=2.0, loaded=9.0, mode=Mode.SERVICE, share=1.0, **ground):
    admitted = ADMITTED.model_copy(update={"walks": (trial(empty),)})
    underfoot = replace(Underfoot(trial(loaded, "RIGID"), 0.5, loaded, 0.05), **ground)
    return LoadedBoundsRederiver(Setup(ROBOT, SITE, Policy(), admitted, mode, BODY)).derive(
        load, underfoot, share
    )


@pytest.mark.parametrize(
    ("mass", "reach", "shift"),
    [
        (10, 0.35, 0.0486111),
        (10, 0.18, 0.025),
        (10, 0.03, 0.00416667),
        (6, 0.45, 0.0397059),
        (6, 0.283333, 0.025),
    ],
)
def test_the_combined_offset(mass, reach, shift):
    assert combined_offset_m(mass, reach, 62) == pytest.approx(shift, rel=1e-4)


def test_the_other_worked_values_of_the_loaded_body():
    height = 0.92 + combined_offset_m(10, 1.05 - 0.92, 62)
    assert (height, 1 - math.sqrt(0.92 / height)) == pytest.approx((0.938056, 0.00967069), rel=1e-4)
    assert derive()[0].lost_reach_m / 0.11 == pytest.approx(0.441919, rel=1e-4)
    ratio = mass_ratio(62, 10)
    assert (ratio, ratio**2, 0.7 * ratio) == pytest.approx((1.16129, 1.3486, 0.812903), rel=1e-4)
    soft = derive(stiffness_n_per_m=20000.0)[0]
    found = (soft.firm_floor_n_per_m, soft.sinkage_m, soft.cop_authority_m)
    assert found == pytest.approx((78480.0, 0.035316, 0.00571035), rel=1e-4)


@pytest.mark.parametrize(
    ("mass", "empty", "braking", "speed"), [(10, 2.0, 1.72222, 0.93406), (15, 2.2, 1.77143, 0.946176)]
)
def test_braking_scales_with_mass(mass, empty, braking, speed):
    record, _ = derive(replace(BOX, mass_kg=mass), empty=empty)
    assert (record.a_torque_mps2, record.v_stop_mps) == pytest.approx((braking, speed), rel=1e-4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(0.0, 20.0), st.floats(0.1, 3.0), st.floats(0.1, 3.0), st.floats(0.05, 1.5))
def test_the_formula_only_ever_lowers_a_trial_and_is_never_the_empty_bound(mass, empty, loaded, share):
    record, _ = derive(replace(BOX, mass_kg=mass), empty=empty, loaded=loaded, share=share)
    assert record.a_torque_mps2 <= min(share, 1.0) * min(loaded, empty * 62 / (62 + mass)) + 1e-9


@pytest.mark.parametrize("evidence", [None, trial(2.0)])
def test_no_loaded_trial_means_no_loaded_walk(evidence):
    record, bounds = derive(trial=evidence)
    assert record.mass_band is None
    assert any(bound.stop for bound in bounds)
    assert not any(bound.stop for bound in derive(trial=evidence, mode=Mode.COMMISSIONING)[1])


def test_mass_buys_no_friction_and_slosh_costs_some():
    light, heavy = (derive(replace(BOX, mass_kg=mass), mu=0.04)[0] for mass in (1.0, 12.0))
    assert light.a_friction_mps2 == heavy.a_friction_mps2 == pytest.approx(0.04 * 9.81)
    jug = replace(BOX, slosh_hz=(1.4, 1.5), slosh_force_n=14.1264)
    record, bounds = derive(jug, mu=0.04)
    assert record.a_friction_mps2 == pytest.approx(0.02 * 9.81)
    assert min(bound.mu for bound in bounds) == pytest.approx(0.02)
    assert derive(replace(jug, slosh_force_n=None))[0].slosh_band == pytest.approx(0.25 * 10 / 72)


def test_the_worst_corner_costs_reach_and_speed():
    (sure, _), (unsure, bounds) = derive(), derive(replace(BOX, worst_case=True, doubt_m=0.28))
    assert unsure.lost_reach_m - sure.lost_reach_m == pytest.approx(0.28 * 10 / 72)
    assert max(x for x, _ in unsure.capture_regions[-1]) < max(x for x, _ in sure.capture_regions[-1])
    assert min(bound.speed_mps for bound in bounds) == 0.4


def test_a_loaded_descent_needs_its_own_trial():
    assert not derive()[0].descent_admitted
    assert derive(trial=trial(1.0, "RIGID").model_copy(update={"step_m": 0.1}))[0].descent_admitted


@pytest.mark.parametrize(
    "spoilt", [{"load": replace(BOX, mass_kg=math.nan)}, {"share": math.nan}, {"share": 0.0}]
)
def test_what_is_not_a_number_stops_the_robot(spoilt):
    assert any(bound.stop for bound in derive(**spoilt)[1])


@pytest.mark.parametrize(
    ("scale", "derate", "joint"), [(0.82, 1, None), (0.81, 1, 1), (5.0, 0.8, 1), (math.nan, 1, 1)]
)
def test_the_carry_must_fit_inside_the_torque_scale(scale, derate, joint):
    assert overdrawn_joint(np.array([0.3, 0.812903]), np.array([1.0, derate]), scale) == joint


def by_name(*given, **more):
    return {bound.name: bound for bound in derive(*given, **more)[1]}


def test_the_record_names_its_trial_or_says_that_there_is_none():
    record, _ = derive()
    assert (record.t_ns, record.mass_band, record.reason, record.sinkage_m) == (0, (0, 20), "", 0.0)
    assert (record.com_offset_band, record.thermal_carry_s) == (trial(1, "RIGID").offset_band_m, math.inf)
    untried, (torque, _) = derive(trial=None)
    assert (untried.mass_band, untried.com_offset_band) == (None, None)
    assert (torque.name, torque.stop) == ("loaded_torque", True)
    assert torque.reason == untried.reason == "No loaded trial covers this load on this ground."


def test_the_drives_limit_the_speed_and_the_braking_or_stop_the_robot():
    torque = by_name()["loaded_torque"]
    braking = 2.0 * 62 / 72
    assert torque.acceleration_mps2 == pytest.approx(braking)
    assert torque.speed_mps * 0.05 + torque.speed_mps**2 / (2 * braking) == pytest.approx(0.3)
    assert by_name(share=0.0)["loaded_torque"].reason == "The drives cannot brake the load."
    assert "catch" in by_name(replace(BOX, offset_m=(0.0, 9.0, 0.0)))["loaded_capture"].reason


@pytest.mark.parametrize("ground_mps2", [0.1, 9.0])
def test_an_untried_load_in_commissioning_brakes_as_the_empty_robot_scaled_by_mass(ground_mps2):
    empty_mps2 = min(ground_mps2, 0.5 * Policy().guard.commissioning_braking_mps2)
    record, _ = derive(mode=Mode.COMMISSIONING, share=0.5, trial=None, braking_mps2=ground_mps2)
    assert record.a_torque_mps2 == pytest.approx(empty_mps2 * 62 / 72)


def test_a_high_load_is_harder_to_catch_and_a_low_one_no_easier():
    low, level, high = (
        by_name(replace(BOX, offset_m=(0.35, 0, z)))["loaded_capture"].speed_mps for z in (-0.5, 0, 0.5)
    )
    assert low == level > high


def test_a_liquid_takes_its_force_off_the_friction_and_shapes_the_gait():
    jug = replace(BOX, slosh_hz=(1.0, 1.2), slosh_force_n=0.1 * 72 * 9.81)
    slosh = by_name(jug, mu=0.2)["slosh_friction"]
    assert (slosh.mu, slosh.acceleration_mps2) == pytest.approx((0.1, 0.981))
    assert 0 < slosh.speed_mps <= slosh.step_length_m * ROBOT.controller.cadence_hz[1] + 1e-9
    assert math.hypot(slosh.step_length_m, slosh.step_width_m) < 0.5
    assert 0 <= slosh.double_support_s < 1
    assert (slosh.stop, "liquid" in slosh.reason) == (False, True)
    stopped = by_name(jug, mu=0.05)["slosh_friction"]
    assert (stopped.stop, stopped.speed_mps) == (True, 0.0)


def test_a_load_that_may_be_anywhere_in_its_container_is_carried_slowly():
    worst = by_name(replace(BOX, worst_case=True))["worst_case"]
    assert worst.speed_mps == Policy().carry.bounds.worst_case_mps
    assert "any corner" in worst.reason
