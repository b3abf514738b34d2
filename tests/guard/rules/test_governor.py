import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.guard.rules.governor import GroundConditions, SpeedGovernor
from tests.guard.glide import porter

PAVED, SAND = GroundClass.PAVED, GroundClass.SAND
DRY, WET, FROZEN = Condition.DRY, Condition.WET, Condition.FROZEN
LOADED = {"payload_class": "RIGID", "mass_band_kg": (0, 12), "offset_band_m": (0.1, 0.4)}
EVIDENCE = AdmittedSet(
    robot="porter",
    sole_material="rubber",
    controller="reference",
    gravity_mps2=9.81,
    site="yard",
    friction=[
        {"origin": "assumed", "ground": ground, "condition": condition, "mu_p05": mu}
        for ground, condition, mu in [
            (PAVED, DRY, 0.6),
            (PAVED, WET, 0.3),
            (PAVED, FROZEN, 0.06),
            (SAND, DRY, 0.45),
        ]
    ],
    walks=[
        {"origin": "assumed", "ground": ground, "conditions": conditions, "speed_mps": v, "braking_mps2": a}
        | more
        for ground, conditions, v, a, more in [
            (PAVED, [DRY], 1.2, 1.0, {"slope_deg": 10}),
            (PAVED, [WET], 0.9, 1.5, {}),
            (PAVED, [FROZEN], 0.2, 0.3, {"slope_deg": 5}),
            (PAVED, [DRY], 0.4, 0.8, {"step_m": 0.2}),
            (PAVED, [DRY], 0.7, 0.8, LOADED),
            (SAND, [DRY], 0.3, 0.5, {"min_stiffness_n_per_m": 10e3}),
            (SAND, [DRY], 0.5, 0.6, {"min_stiffness_n_per_m": 30e3}),
            (SAND, [WET], 0.3, 0.5, {}),
        ]
    ],
)


def allow(going, mode=Mode.SERVICE):
    setup = porter()
    return SpeedGovernor(setup.robot, 62.0, setup.site, setup.policy, EVIDENCE, mode).allow(going)


def test_the_fastest_trial_that_covers_everything_is_picked():
    speeds = [pick_walk_trial(EVIDENCE, SAND, DRY, k).speed_mps for k in (10e3, 29e3, 30e3, None)]
    assert speeds == [0.3, 0.3, 0.5, 0.5]
    assert pick_walk_trial(EVIDENCE, PAVED, DRY, step_m=0.1).speed_mps == 0.4
    assert pick_walk_trial(EVIDENCE, PAVED, DRY, load=Load(PayloadClass.RIGID, 12, 0.4)).speed_mps == 0.7


@pytest.mark.parametrize(
    ("going", "word"),
    [
        (GroundConditions(None, (DRY,)), "No signed zone"),
        (GroundConditions(GroundClass.SNOW, (FROZEN,)), "FROZEN SNOW"),
        (GroundConditions(SAND, (WET,)), "No slip trial"),
        (GroundConditions(SAND, (DRY,), 9.9e3), "9.9 kN/m"),
        (GroundConditions(SAND, (DRY,), math.nan), "as soft as"),
        (GroundConditions(PAVED, (DRY,), 50e3), "as soft as"),
        (GroundConditions(PAVED, (DRY,), slope_deg=10.1), "slope"),
        (GroundConditions(PAVED, (DRY,), slope_deg=5, step_m=0.1), "step"),
        (GroundConditions(PAVED, (DRY,), load=Load(PayloadClass.RIGID, 12.1, 0.3)), "12.1 kg"),
        (GroundConditions(PAVED, (DRY,), load=Load(PayloadClass.RIGID, 5, 0.41)), "0.41 m"),
        (GroundConditions(PAVED, (DRY,), load=Load(PayloadClass.LIQUID, 5, 0.3)), "LIQUID"),
        (GroundConditions(PAVED, (DRY,), load=Load(None, 5, 0.3)), "5.0 kg"),
        (GroundConditions(PAVED, (DRY, Condition.FROZEN_POSSIBLE)), "FROZEN_POSSIBLE"),
    ],
)
def test_what_has_no_record_stops_the_robot_in_service_alone(going, word):
    service = allow(going)
    assert (service.speed_mps, service.binding, service.trial) == (0, "admission", None)
    assert service.bounds[0].stop and word in service.bounds[0].reason
    for mode in (Mode.COMMISSIONING, Mode.SHADOW):
        other = allow(going, mode)
        assert other.refusal == service.refusal
        assert "admission" not in [bound.name for bound in other.bounds]


def test_commissioning_is_capped_and_shadow_is_physical():
    assert allow(GroundConditions(PAVED, (DRY,)), Mode.COMMISSIONING).speed_mps == 0.3
    assert allow(GroundConditions(None, (DRY,)), Mode.COMMISSIONING).mu == 0.15
    assert (
        allow(GroundConditions(SAND, (DRY,), 20e3), Mode.SHADOW).speed_mps
        > allow(GroundConditions(SAND, (DRY,), 20e3)).speed_mps
        == 0.3
    )


@pytest.mark.parametrize("mode", [Mode.COMMISSIONING, Mode.SHADOW])
@pytest.mark.parametrize("conditions", [(FROZEN,), (Condition.FROZEN_POSSIBLE,), (DRY, WET, FROZEN)])
def test_untried_ground_that_may_be_frozen_is_taken_for_wet_ice(conditions, mode):
    allowed = allow(GroundConditions(GroundClass.GRAVEL, conditions), mode)
    assert allowed.mu == approx(0.06 / 1.5) and 0 < allowed.speed_mps <= 0.15
    assert allow(GroundConditions(GroundClass.GRAVEL, (DRY, WET)), mode).mu == 0.15


def test_of_several_plausible_conditions_each_quantity_is_the_worst():
    both = allow(GroundConditions(PAVED, (DRY, WET)))
    assert (both.mu, both.braking_mps2, both.trial.speed_mps) == approx((0.2, 1.0, 0.9))


def test_the_safety_factor_divides_once():
    assert allow(GroundConditions(PAVED, (WET,), mu_ceiling=0.14)).mu == approx(0.0933333)
    assert allow(GroundConditions(PAVED, (WET,), mu_ceiling=0.5)).mu == approx(0.2)


@pytest.mark.parametrize(
    ("changes", "binding"),
    [
        ({}, "trial"),
        ({"torque_scale": 0.5}, "torque"),
        ({"mu_ceiling": 0.2}, "gait"),
        ({"r_max_m": 0.9}, "horizon"),
        ({"sigma_capture_m": 0.1}, "capture"),
        ({"step_m": 0.19}, "descent"),
        ({"conditions": (FROZEN,), "slope_deg": 2.4}, "friction"),
    ],
)
def test_each_bound_can_bind(changes, binding):
    assert allow(replace(GroundConditions(PAVED, (DRY,)), **changes)).binding == binding


@pytest.mark.parametrize(
    "name",
    ["slope_deg", "step_m", "mu_ceiling", "r_max_m", "cop_authority_m", "sigma_capture_m", "torque_scale"],
)
def test_nan_stops(name):
    assert allow(replace(GroundConditions(PAVED, (DRY,)), **{name: math.nan})).speed_mps == 0


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    condition=st.sampled_from([DRY, WET, FROZEN]),
    ceiling=st.floats(0.02, 1),
    slope=st.floats(0, 8),
    scale=st.floats(0.05, 3),
    mode=st.sampled_from(Mode),
)
def test_the_stopping_budget_is_the_same_on_ice_as_on_asphalt(condition, ceiling, slope, scale, mode):
    allowed = allow(
        GroundConditions(PAVED, (condition,), slope_deg=slope, mu_ceiling=ceiling, torque_scale=scale), mode
    )
    v, theta = allowed.speed_mps, math.radians(slope)
    assert allowed.mu <= min(ceiling, {DRY: 0.6, WET: 0.3, FROZEN: 0.06}[condition]) / 1.5
    if v > 0:
        braking = min(allowed.braking_mps2, 9.81 * (allowed.mu * math.cos(theta) - math.sin(theta)))
        assert 0.05 * v + v**2 / (2 * braking) <= 0.8 + 1e-9
        assert 0.05 + v / braking <= 1.5 + 1e-9


def named(going, mode=Mode.SERVICE, evidence=EVIDENCE, **traits):
    setup = porter()
    robot = setup.robot.model_copy(update={"controller": setup.robot.controller.model_copy(update=traits)})
    allowed = SpeedGovernor(robot, 62.0, setup.site, setup.policy, evidence, mode).allow(going)
    return {bound.name: bound for bound in allowed.bounds}


ON_DRY = GroundConditions(PAVED, (DRY,))


def test_friction_and_the_drives_each_limit_the_braking():
    bounds = named(replace(ON_DRY, torque_scale=0.5))
    assert bounds["friction"].acceleration_mps2 == approx(0.6 / 1.5 * 9.81)
    assert bounds["torque"].acceleration_mps2 == 0.5
    assert [(bound.stop, bound.reason) for bound in bounds.values()] == [(False, "")] * len(bounds)
    on_sand = GroundConditions(SAND, (DRY,))
    assert [
        named(replace(on_sand, torque_scale=each))["torque"].acceleration_mps2 for each in (0.5, 1.5)
    ] == [0.3, 0.6]


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("friction", {"slope_deg": 30.0}, "Friction of 0.400 cannot brake on a slope over 21.8°."),
        ("torque", {"torque_scale": math.nan}, "The drives cannot brake"),
        ("capture", {"sigma_capture_m": 1.0}, "capture point"),
        ("descent", {"step_m": 0.9}, "A step down of 900 mm"),
        ("horizon", {"r_max_m": 0.01}, "cannot see"),
        ("gait", {"mu_ceiling": math.nan}, "as little friction as 0.000"),
        ("admission", {"refusal": "Closed."}, "Closed."),
    ],
)
def test_each_bound_that_leaves_no_speed_is_a_stop_with_its_cause(name, given, said):
    bound = named(replace(ON_DRY, **given))[name]
    assert (bound.speed_mps, bound.stop) == (0.0, True)
    assert said in bound.reason


def test_a_load_takes_its_share_of_what_a_landing_absorbs():
    per_kg = porter().policy.terrain.speed.step_down_j_per_kg
    going = replace(ON_DRY, step_m=0.05, load=Load(PayloadClass.RIGID, 10.0, 0.3))
    assert named(going)["descent"].speed_mps == approx(math.sqrt(2 * (per_kg * 62 / 72 - 9.81 * 0.05)))


def test_soft_ground_adds_its_latency():
    setup = porter()
    firm, soft = (allow(GroundConditions(SAND, (DRY,), each)).latency_s for each in (None, 30e3))
    assert (firm, soft - firm) == approx(
        (setup.robot.controller.reaction_s, setup.policy.terrain.speed.soft_latency_s)
    )


@pytest.mark.parametrize("accepts", [("velocity",), ("velocity", "step"), ("velocity", "friction")])
def test_only_a_controller_that_takes_steps_and_friction_is_given_a_gait(accepts):
    icy = GroundConditions(PAVED, (FROZEN,))
    told = named(icy)["gait"]
    assert max(told.step_length_m, told.step_width_m) < 0.3
    assert told.double_support_s > 0
    untold = named(icy, accepts=accepts)["gait"]
    assert (untold.step_length_m, untold.double_support_s) == (math.inf, 0.0)
    slipped = named(replace(icy, mu_ceiling=0.03), accepts=accepts)["gait"]
    assert slipped.stop
    assert slipped.reason.startswith(
        "The controller cannot be told to use less friction than 0.020, and its gait is not"
    )


def test_the_slowest_trial_binds_and_a_place_is_held_only_if_every_trial_held_it():
    either = GroundConditions(PAVED, (DRY, WET))
    first, *rest = EVIDENCE.walks
    holding = {"holds_station": True}
    one = EVIDENCE.model_copy(update={"walks": (first.model_copy(update=holding), *rest)})
    every = EVIDENCE.model_copy(
        update={"walks": [each.model_copy(update=holding) for each in EVIDENCE.walks]}
    )
    assert named(either)["trial"].speed_mps == 0.9
    assert [named(either, evidence=each)["trial"].hold_mps for each in (one, every)] == [0.0, math.inf]
    assert named(replace(either, refusal="Closed."), evidence=every)["admission"].hold_mps == 0.0
    assert allow(replace(either, doubt="No sensor.")).refusal == ""


@pytest.mark.parametrize(("mode", "refusal"), [(Mode.COMMISSIONING, ""), (Mode.SHADOW, "Closed.")])
def test_untried_braking_is_that_of_commissioning(mode, refusal):
    caps = porter().policy.guard
    bounds = named(replace(ON_DRY, refusal=refusal), mode)
    assert bounds["torque"].acceleration_mps2 == caps.commissioning_braking_mps2 < 1.0
    assert ("commissioning" in bounds) is (mode is Mode.COMMISSIONING)
