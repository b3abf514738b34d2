"""Where the robot is among the zones, and how it slows for what lies ahead."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import FeetView
from surefoot.guard.rules.governor import Allowance
from surefoot.guard.rules.terrain_outlook import Beliefs, Lookout, Place
from surefoot.guard.rules.trials import EMPTY, Load
from surefoot.guard.terrain.foothold_shaper import Feature, Ground
from surefoot.guard.terrain.zones import ZoneAtlas
from tests.guard.made_up import HALF_SOLE_M, Spy, attestor, setup_with, state_at, strip

PAVED, SAND, TURF = GroundClass.PAVED, GroundClass.SAND, GroundClass.TURF
DRY = (Condition.DRY,)
ZONES = (strip("path", PAVED, -9, 2), strip("pit", SAND, 2, 9))
BELIEFS = Beliefs(FeetView(), 1.9, 0.02, 0.01, 1.0, EMPTY)
MARGIN_M = HALF_SOLE_M + 3 * 0.01
FAR = ([-2.0, 2.0, 7.0],) * 3


def allowance(speed_mps, braking_mps2=1.0, latency_s=0.05):
    bounds = (Bound("trial", speed_mps=speed_mps), Bound("refused", stop=not speed_mps, reason="No trial."))
    return Allowance(bounds, speed_mps, "trial", 0.3, braking_mps2, latency_s, None, "")


def lookout(zones=ZONES, probed=True, sand=None, **setup):
    """Level paving allows 0.9 m/s, and sand 0.3."""
    setup = setup_with(*zones, **setup)
    prober = SimpleNamespace(probed=Spy(probed), stiffness=Spy(20e3), refusal="")
    made = Lookout(setup, ZoneAtlas(setup.site), attestor(*[DRY] * len(zones)), prober)
    speeds = {PAVED: allowance(0.9), SAND: sand or allowance(0.3), None: allowance(0.0)}
    made._allow = Spy(lambda going: speeds[SAND if going.step_m or going.slope_deg else going.ground])
    return made


def fastest(distance_m, final_mps, braking_mps2=0.5, latency_s=0.05 + 0.11):
    """By search, in steps of 0.02 m/s. An approach brakes at half of what is admitted."""
    fits = [
        v / 50
        for v in range(99)
        if v / 50 * latency_s + ((v / 50) ** 2 - final_mps**2) / 2 / braking_mps2 <= distance_m
    ]
    return max([*fits, final_mps])


def ahead(distance_m, direction=0, area=1, under=(0,)):
    return Place(0.15, FAR, list(under), [(area, direction, distance_m)])


def test_a_zone_is_ahead_from_as_far_as_a_sole_could_first_land_in_it():
    place = lookout().locate(state_at(0.5))
    assert place.margin_m == approx(MARGIN_M) and place.under == [0]
    assert place.ahead == [(1, 0, approx(1.5 - MARGIN_M - 0.15))]
    assert lookout().locate(state_at(0.5, heading_rad=math.pi)).ahead[0][:2] == (1, 2)
    assert [len(lookout().locate(state_at(2 - 2.5 - MARGIN_M + by)).ahead) for by in (-0.01, 0.01)] == [0, 1]
    assert lookout().locate(state_at(1.7)).ahead == [(1, 0, approx(0.3 - MARGIN_M - 0.15))]


def test_the_corridor_is_as_wide_as_a_step_and_the_doubt_about_the_position():
    def sees(gap_m):
        corner = ((1.5, gap_m), (3, gap_m), (3, 2), (1.5, 2))
        zones = (strip("path", PAVED, -9, 9), ZONES[1].model_copy(update={"polygon": corner}))
        return bool(lookout(zones).locate(state_at()).ahead)

    assert (sees(0.15 + 0.03 - 0.005), sees(0.15 + 0.03 + 0.005)) == (True, False)


@pytest.mark.parametrize("side", [0, 1])
def test_either_sole_near_a_border_is_on_both_sides_of_it(side):
    def under(x):
        soles = [[1.0, 0.1, 0.0], [1.0, -0.1, 0.0]]
        soles[side][0] = x
        return lookout().locate(state_at(1.99, sole_positions_m=soles)).under

    assert (under(2 - MARGIN_M - 0.01), under(2 - MARGIN_M + 0.01)) == ([0], [0, 1])
    assert (under(-9 + MARGIN_M + 0.01), under(-9 + MARGIN_M - 0.02)) == ([0], [0, 2])


@pytest.mark.parametrize("distance_m", [0.1, 0.25, 0.6])
@pytest.mark.parametrize(("probed", "final_mps"), [(True, 0.3), (False, 0.15)])
def test_it_reaches_a_zone_at_that_zones_speed_or_at_a_probes(distance_m, probed, final_mps):
    outlook = lookout(probed=probed).outlook(ahead(distance_m), None, BELIEFS)
    (bound,) = outlook.approach
    assert (bound.name, bound.forward_mps) == ("approach", approx(fastest(distance_m, final_mps)))
    assert len(outlook.applied) == 1 and outlook.bounds() == [*allowance(0.9).bounds, bound]


def test_a_zone_whose_surface_is_unsensed_is_probed_but_never_in_shadow():
    unsensed, shadow = lookout(), lookout(probed=False, mode=Mode.SHADOW)
    unsensed._attestor.sensed.answer = False
    speeds = [each.outlook(ahead(0.0), None, BELIEFS).approach[0].forward_mps for each in (unsensed, shadow)]
    assert speeds == [0.15, 0.3]


def test_a_far_zone_binds_nothing_and_one_at_the_next_step_applies_in_full():
    assert lookout().outlook(ahead(0.95), None, BELIEFS).approach == []
    assert lookout().outlook(ahead(0.2, direction=2), None, BELIEFS).approach == []
    grounds = [going.ground for going, _ in lookout().outlook(ahead(0.0), None, BELIEFS).applied]
    assert grounds == [PAVED, SAND]
    assert len(lookout().outlook(ahead(0.0, direction=1), None, BELIEFS).applied) == 1


@pytest.mark.parametrize(("area", "name"), [(1, "pit"), (2, "unzoned ground")])
def test_it_halts_a_tenth_of_a_metre_short_of_refused_ground(area, name):
    (bound,) = lookout(sand=allowance(0.0)).outlook(ahead(0.5, area=area), None, BELIEFS).approach
    assert (
        bound.forward_mps == approx(fastest(0.4, 0.0)) and bound.reason == f"Cannot enter {name}. No trial."
    )


def test_on_two_grounds_it_brakes_as_on_the_worse_and_the_slowest_bound_comes_first():
    both = lookout(sand=allowance(0.5, 0.4, 0.32))
    place = replace(ahead(0.0, under=(0, 1)), ahead=[(2, 0, 0.6), (2, 0, 0.4), (2, 0, 1.5)])
    speeds = [bound.forward_mps for bound in both.outlook(place, None, BELIEFS).approach]
    assert speeds == approx([fastest(distance_m, 0.0, 0.2, 0.43) for distance_m in (0.3, 0.5)])


def test_it_can_stop_at_full_braking_before_the_footholds_end():
    (bound,) = lookout().outlook(replace(ahead(0), ahead=[]), Ground((), (), 0.5), BELIEFS).approach
    assert (bound.name, bound.forward_mps) == ("horizon", approx(fastest(0.35, 0.0, 1.0)))


@pytest.mark.parametrize(
    ("feature", "signed", "asked"),
    [
        ({"step_m": 0.062}, {}, (0.07, 0.0)),
        ({"step_m": 0.048}, {}, None),
        ({"step_m": 0.14}, {"step_m": 0.1}, None),
        ({"step_m": 0.162}, {"step_m": 0.1}, (0.17, 0.0)),
        ({"slope_deg": 2.6}, {}, (0.0, 3.0)),
        ({"slope_deg": 2.4}, {}, None),
        ({"slope_deg": 7.4}, {"slope_deg": 5}, None),
        ({"slope_deg": 7.6}, {"slope_deg": 5}, (0.0, 8.0)),
    ],
)
def test_a_shape_beyond_what_nearby_zones_declare_is_judged_rounded_up(feature, signed, asked):
    made = lookout((ZONES[0], strip("next", PAVED, 2, 9, **signed)))
    seen = Ground((), (Feature((0.6, 0.9), ((0, 0), (0, 1)), **feature),), 9.0)
    bounds = made.outlook(replace(ahead(0), ahead=[]), seen, BELIEFS).approach
    assert [(going.step_m, going.slope_deg) for (going,) in made._allow.calls[1:]] == [asked] * bool(asked)
    assert [bound.forward_mps for bound in bounds] == approx(
        [fastest(0.6 - HALF_SOLE_M - 0.15, 0.3)] * bool(asked)
    )


@pytest.mark.parametrize(("end_m", "applies"), [(-0.39, True), (-0.41, False)])
def test_an_undeclared_step_applies_until_both_feet_are_past_it(end_m, applies):
    seen = Ground((), (Feature((-0.6, end_m), ((0, 0), (0, 1)), 0.1),), 9.0)
    assert len(lookout().outlook(replace(ahead(0), ahead=[]), seen, BELIEFS).applied) == 1 + applies


def test_nearby_zones_explain_a_label_and_a_soft_edge():
    made = lookout((ZONES[0], strip("lawn", TURF, 2, 9)))

    def away(distance_m):
        return Place(0.15, ([-1.0, distance_m, 9.0], [], []), [0], [])

    assert [made.strange(TURF, away(distance_m)) for distance_m in (1.14, 1.16)] == [None, TURF]
    assert [made.soft_edge_m(away(distance_m)) for distance_m in (2.64, 2.66)] == [0.10, 0.05]


def test_the_going_underfoot_is_the_zones_with_what_the_feet_found():
    zones = (strip("ramp", SAND, -9, 2, slope_deg=4, step_m=0.1, fall_protection="TETHER"), ZONES[1])
    made, feet = lookout(zones), FeetView(ceilings=((SAND, 0.2), (PAVED, 0.1)))
    made._prober.refusal = "Too soft."
    here, there = (made._going(0, replace(BELIEFS, feet=feet), under) for under in (True, False))
    assert (here.ground, here.slope_deg, here.step_m, here.protected) == (SAND, 4, 0.1, True)
    assert (here.mu_ceiling, here.stiffness_n_per_m, here.refusal, there.refusal) == (
        0.2,
        20e3,
        "Too soft.",
        "",
    )
    assert not made._going(1, BELIEFS, True).protected
    outside = made._going(2, BELIEFS, False)
    assert (outside.ground, outside.slope_deg, outside.step_m, outside.protected) == (None, 0, 0, False)
    assert {Condition.DRY, Condition.FROZEN} <= set(outside.conditions)
    assert made._prober.stiffness.calls[-1] == (None,) and made._prober.stiffness.calls[0] == ("ramp",)


@pytest.mark.parametrize(("label", "keeps_load"), [(PAVED, True), (TURF, False)])
def test_a_label_brings_its_own_ground_underfoot_only(label, keeps_load):
    made, load = (
        lookout((strip("ramp", SAND, -9, 2, slope_deg=4, step_m=0.1),)),
        Load(PayloadClass.RIGID, 5, 0.3),
    )
    here, there = (made._going(0, replace(BELIEFS, label=label, load=load), under) for under in (True, False))
    assert (here.ground, here.stiffness_n_per_m, here.slope_deg, here.step_m) == (label, None, 0, 0)
    assert (here.load, there.ground) == (load if keeps_load else EMPTY, SAND)


def test_a_label_under_which_one_plausible_condition_lacks_a_loaded_trial_lends_the_empty_one():
    made = lookout()
    made._attestor = attestor((Condition.WET, Condition.DRY))
    beliefs = replace(BELIEFS, label=SAND, load=Load(PayloadClass.RIGID, 5, 0.3))
    assert made._going(0, beliefs, True).load == EMPTY


def test_the_feet_s_refusal_is_of_the_ground_underfoot_and_the_zone_s_own_is_of_any():
    made = lookout((ZONES[0], strip("pit", SAND, 2, 9, conditions=("WET",))))
    made._prober.refusal = "Too soft."
    made.outlook(ahead(0.5), None, BELIEFS)
    assert [going.refusal for (going,) in made._allow.calls] == [
        "Too soft.",
        "pit may not be walked when DRY: stated.",
    ]


def test_where_no_zone_is_near_every_shape_is_undeclared():
    features = [
        Feature((0.6, 0.9), ((0, 0), (0, 1)), **shape) for shape in ({"step_m": 0.5}, {"slope_deg": 3.0})
    ]
    made = lookout()
    found = made._undeclared(
        Place(0.15, ([9.0, 9.0], [], []), [2], []), Ground((), features, 9), made._going(2, BELIEFS, True)
    )
    assert [(going.step_m, going.slope_deg) for going, _, _ in found] == [(0.5, 0), (0, 3)]
