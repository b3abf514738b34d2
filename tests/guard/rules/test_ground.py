"""The ground's rules, on a made-up view. The governor is stood in for: level paving allows 0.9 m/s, and sand 0.3."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import FeetView, FootView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import Caution
from surefoot.guard.gates.walk_trials import EMPTY, Load, heaviest_load
from surefoot.guard.rules import ground
from surefoot.guard.rules.governor import Allowance
from surefoot.guard.terrain.nearby_ground import AreaView, NearbyGround
from surefoot.guard.terrain.place import Place
from surefoot.guard.terrain.sight.foothold_shaper import Feature, Ground
from surefoot.guard.terrain.surface_condition import Judged
from tests.guard.made_up import HALF_SOLE_M, Spy, band, setup_with, strip, track

PAVED, SAND, TURF, SNOW = GroundClass.PAVED, GroundClass.SAND, GroundClass.TURF, GroundClass.SNOW
PATH, PIT = strip("path", PAVED, -9, 2), strip("pit", SAND, 2, 9)
RIGID = PayloadClass.RIGID
BOX = PayloadView(
    held=True,
    loaded_model="model",
    mass_kg=4.99,
    offset_m=(0.3, 0, 0),
    payload_class=RIGID,
    measured_class=RIGID,
)


def allowance(speed_mps, braking_mps2=1.0, latency_s=0.05, mu=0.3, refusal=""):
    bounds = (Bound("trial", speed_mps=speed_mps), Bound("refused", stop=not speed_mps, reason="No trial."))
    return Allowance(bounds, speed_mps, f"at {speed_mps}", mu, braking_mps2, latency_s, speed_mps, refusal)


def area(zone, known=True, plausible=(Condition.DRY,), stiffness=20e3, ceiling=math.inf, felt=None):
    judged = Judged(plausible[0], plausible, "stated")
    return AreaView(
        zone.name if zone else "unzoned ground",
        zone,
        judged,
        judged,
        stiffness,
        ceiling,
        known if felt is None else felt,
        known,
    )


@pytest.fixture
def ruled(monkeypatch):
    """Applies the rules. `ahead` has an area, a direction and a distance for each area that is not underfoot."""

    def apply(
        under=(PATH,), ahead=(), sand=None, mode=Mode.SERVICE, feet=None, payload=None, label=None, **view
    ):
        speeds = {SAND: sand or allowance(0.3), None: allowance(0.0)}
        allow = Spy(lambda it: speeds.get(SAND if it.step_m or it.slope_deg else it.ground, allowance(0.9)))
        monkeypatch.setattr(ground, "SpeedGovernor", Spy(SimpleNamespace(allow=allow)))
        areas = [
            each if isinstance(each, AreaView) else area(each) for each in (*under, *(a[0] for a in ahead))
        ]
        next_to = [
            (len(under) + k, direction, distance_m) for k, (_, direction, distance_m) in enumerate(ahead)
        ]
        torque_scale = view.pop("torque_scale", 1.0)
        setup = setup_with(mode=mode, robot=view.pop("robot", setup_with().robot))
        nearby = NearbyGround(
            Place(0.15, (), list(range(len(under))), next_to),
            dict(enumerate(areas)),
            [each.zone for each in areas if each.zone],
            *([], None, 0.05, 1.9, 0.005, [], "", Caution.WALK, ""),
        )._replace(**view)
        given = (feet or FeetView(), payload or PayloadView(), Hints(surface_label=label), torque_scale)
        bounds, terms = ground.GroundRules(setup).apply(nearby, *given)
        return SimpleNamespace(
            bounds=bounds,
            terms=terms,
            asked=[call[0] for call in allow.calls],
            named=lambda name: [bound for bound in bounds if bound.name == name],
        )

    return apply


def fastest(distance_m, final_mps, braking_mps2=0.5, latency_s=0.05 + 0.11):
    """By search, in steps of 0.02 m/s. An approach brakes at half of what is admitted."""
    speeds = (step / 50 for step in range(99))
    return max(
        [
            *(v for v in speeds if v * latency_s + (v**2 - final_mps**2) / 2 / braking_mps2 <= distance_m),
            final_mps,
        ]
    )


def seeing(*features, clear_m=9.0):
    return {"seen": Ground((), features, clear_m)}


def feature(ahead_m=(0.6, 0.9), **shape):
    return Feature(ahead_m, ((0, 0), (0, 1)), **shape)


@pytest.mark.parametrize("distance_m", [0.1, 0.25, 0.6])
@pytest.mark.parametrize(("known", "final_mps"), [(True, 0.3), (False, 0.15)])
def test_it_reaches_a_zone_at_that_zones_speed_or_at_a_probes(ruled, distance_m, known, final_mps):
    got = ruled(ahead=[(area(PIT, known), 0, distance_m)])
    (bound,) = got.named("approach")
    assert bound.forward_mps == approx(fastest(distance_m, final_mps))
    assert got.bounds[:3] == (*allowance(0.9).bounds, bound)


def test_a_zone_is_never_probed_in_shadow(ruled):
    got = ruled(ahead=[(area(PIT, known=False), 0, 0.0)], mode=Mode.SHADOW, caution=Caution.PROBE)
    assert got.named("approach")[0].forward_mps == 0.3 and not got.named("probe")


def test_a_far_zone_binds_nothing_and_one_at_the_next_step_applies_in_full(ruled):
    assert not ruled(ahead=[(PIT, 0, 0.95)]).named("approach")
    assert not ruled(ahead=[(PIT, 2, 0.2)]).named("approach")
    assert [bound.speed_mps for bound in ruled(ahead=[(PIT, 0, 0.0)]).named("trial")] == [0.9, 0.3]
    assert len(ruled(ahead=[(PIT, 1, 0.0)]).named("trial")) == 1


@pytest.mark.parametrize(("zone", "name"), [(PIT, "pit"), (None, "unzoned ground")])
def test_it_halts_a_tenth_of_a_metre_short_of_refused_ground(ruled, zone, name):
    (bound,) = ruled(ahead=[(zone, 0, 0.5)], sand=allowance(0.0)).named("approach")
    assert (
        bound.forward_mps == approx(fastest(0.4, 0.0)) and bound.reason == f"Cannot enter {name}. No trial."
    )


def test_on_two_grounds_it_brakes_as_on_the_worse_and_the_slowest_bound_comes_first(ruled):
    got = ruled((PATH, PIT), [(None, 0, 0.6), (None, 0, 0.4), (None, 0, 1.5)], allowance(0.5, 0.4, 0.32))
    speeds = [bound.forward_mps for bound in got.named("approach")]
    assert speeds == approx([fastest(distance_m, 0.0, 0.2, 0.43) for distance_m in (0.3, 0.5)])


@pytest.mark.parametrize("order", [1, -1])
def test_each_term_is_that_of_the_worse_ground(ruled, order):
    stairs = area(strip("stairs", SAND, 2, 9, slope_deg=6, step_m=0.1), stiffness=15e3)
    terms = ruled((PATH, stairs)[::order], sand=allowance(0.3, 0.5, 0.12, mu=0.4, refusal="No trial.")).terms
    assert terms[:-2] == (0.3, 0.5, 0.3, "at 0.3", 0.12, 6, 0.1, 15e3, 0.3, "No trial.")


def test_it_can_stop_at_full_braking_before_the_footholds_end(ruled):
    (bound,) = ruled(**seeing(clear_m=0.5)).named("horizon")
    assert bound.forward_mps == approx(fastest(0.35, 0.0, 1.0))


@pytest.mark.parametrize(
    ("shape", "signed", "asked"),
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
def test_a_shape_beyond_what_nearby_zones_declare_is_judged_rounded_up(ruled, shape, signed, asked):
    got = ruled(zones=[PATH, strip("next", PAVED, 2, 9, **signed)], **seeing(feature(**shape)))
    assert [(each.step_m, each.slope_deg) for each in got.asked[1:]] == [asked] * bool(asked)
    speeds = [bound.forward_mps for bound in got.named("approach")]
    assert speeds == approx([fastest(0.6 - HALF_SOLE_M - 0.15, 0.3)] * bool(asked))


def test_where_no_zone_is_near_every_shape_is_undeclared(ruled):
    got = ruled((None,), **seeing(feature(step_m=0.5), feature(slope_deg=3.0)))
    assert [(each.step_m, each.slope_deg) for each in got.asked[1:]] == [(0.5, 0), (0, 3)]


@pytest.mark.parametrize(("end_m", "applies"), [(-0.39, True), (-0.41, False)])
def test_an_undeclared_step_applies_until_both_feet_are_past_it(ruled, end_m, applies):
    assert len(ruled(**seeing(feature((-0.6, end_m), step_m=0.1))).named("trial")) == 1 + applies


def test_the_conditions_underfoot_are_the_zones_with_what_the_feet_found(ruled):
    ramp = strip("ramp", SAND, -9, 2, slope_deg=4, step_m=0.1, fall_protection="TETHER")
    here, there, outside = ruled(
        (area(ramp, ceiling=0.2),), [(PIT, 0, 1.0), (None, 0, 1.0)], refusal="Too soft."
    ).asked
    assert (here.ground, here.slope_deg, here.step_m, here.protected) == (SAND, 4, 0.1, True)
    assert (here.mu_ceiling, here.stiffness_n_per_m, here.refusal) == (0.2, 20e3, "Too soft.")
    assert (there.refusal, there.protected) == ("", False)
    assert (outside.ground, outside.slope_deg, outside.step_m, outside.protected) == (None, 0, 0, False)


def test_a_zone_s_own_refusal_holds_underfoot_or_ahead(ruled):
    wet_only = strip("pit", SAND, 2, 9, conditions=("WET",))
    refusals = [each.refusal for each in ruled(ahead=[(wet_only, 0, 0.5)], refusal="Too soft.").asked]
    assert refusals == ["Too soft.", "pit may not be walked when DRY: stated."]


@pytest.mark.parametrize(("label", "keeps_load"), [(PAVED, True), (TURF, False)])
def test_a_label_brings_its_own_ground_underfoot_only(ruled, label, keeps_load):
    ramp = strip("ramp", SAND, -9, 2, slope_deg=4, step_m=0.1)
    got = ruled((ramp,), [(PIT, 0, 1.0)], payload=BOX, label=label)
    signed, there, labelled = got.asked
    assert (labelled.ground, labelled.stiffness_n_per_m, labelled.slope_deg, labelled.step_m) == (
        label,
        None,
        0,
        0,
    )
    assert (labelled.load, there.ground) == (signed.load if keeps_load else EMPTY, SAND)
    assert got.named("trial")[0].speed_mps == 0.3 and got.named("trial.hint")[0].speed_mps == 0.9


def test_a_label_that_names_a_zone_in_view_is_that_zone_s(ruled):
    assert len(ruled(label=SAND, zones_in_view=[PATH, PIT]).asked) == 1
    assert len(ruled(label=SAND, zones_in_view=[PATH]).asked) == 2


def test_a_label_under_which_one_plausible_condition_lacks_a_loaded_trial_lends_the_empty_one(ruled):
    maybe_wet = area(PATH, plausible=(Condition.WET, Condition.DRY))
    assert ruled((maybe_wet,), payload=BOX, label=SAND).asked[-1].load == EMPTY


def test_what_is_measured_is_rounded_toward_caution(ruled):
    feet = FeetView(feet=(FootView(cop_authority_m=(0.039, 0.0)), FootView(cop_authority_m=(0.029, 0.0))))
    (asked,) = ruled(feet=feet, r_max_m=1.59, sigma_capture_m=0.0247, torque_scale=0.879, **seeing()).asked
    assert (asked.r_max_m, asked.cop_authority_m, asked.sigma_capture_m) == approx((1.55, 0.02, 0.03))
    assert (asked.torque_scale, ruled(torque_scale=1.5).asked[0].torque_scale) == (0.87, 1.0)
    assert [ground.floored(value, 0.1) for value in (0.3, 0.39, -1, math.nan, math.inf)] == [
        0.3,
        0.3,
        0,
        0,
        0,
    ]


def test_a_load_is_taken_at_the_heavy_end_once_it_is_weighed_and_classed():
    known = {"mass_kg": 5.001, "sigma_mass": 0.1, "offset_m": (0.3, 0.401, 0.9), "loaded_model": "model"}
    assert heaviest_load(PayloadView(held=True, **known), RIGID) == Load(RIGID, 5.31, 0.5)
    assert heaviest_load(PayloadView(held=True, **known), None) == Load(None, 5.001)
    assert heaviest_load(PayloadView(**known), RIGID) == Load(None, 5.001)
    assert heaviest_load(PayloadView(held=True), RIGID) == EMPTY


@pytest.mark.parametrize(
    ("under", "feet", "clearance_m"),
    [
        (SAND, FeetView(), 0.045),
        (SAND, FeetView(bands=((SAND, band(sigma_m=0.007)),)), 0.08),
        (SNOW, FeetView(bands=((SNOW, band(sigma_m=0.007)),)), 0.095),
        (
            SAND,
            FeetView(feet=(FootView(sinkage=track(s0_m=0.012)), FootView(sinkage=track(s0_m=0.022)))),
            0.065,
        ),
        (SAND, FeetView(feet=(FootView(), FootView(sinkage=track(s0_m=math.inf)))), 0.045),
    ],
)
def test_the_swing_clears_the_deepest_sinkage_by_40_mm_and_the_rim_of_a_print_in_snow(
    ruled, under, feet, clearance_m
):
    (bound,) = ruled((strip("here", under, -9, 9),), feet=feet).named("clearance")
    assert bound.swing_clearance_m == approx(clearance_m)


@pytest.mark.parametrize(("step_m", "length_m"), [(0.0, 0.2), (0.1, math.inf)])
def test_a_probe_is_slow_and_short_but_for_a_curb_and_a_mismatch_stops(ruled, step_m, length_m):
    under = (PATH, strip("next", PAVED, 2, 9, step_m=step_m))
    (probe,) = ruled(under, caution=Caution.PROBE, caution_reason="New.").named("probe")
    assert (probe.speed_mps, probe.step_length_m, probe.probe, probe.reason) == (0.15, length_m, True, "New.")
    (stop,) = ruled(under, caution=Caution.STOP, caution_reason="Soft.").named("mismatch")
    assert (stop.speed_mps, stop.stop, stop.reason) == (0.0, True, "Soft.")


def test_a_controller_that_takes_no_step_length_probes_by_speed_alone(ruled):
    robot = setup_with().robot
    robot = robot.model_copy(
        update={"controller": robot.controller.model_copy(update={"accepts": ("velocity",)})}
    )
    (probe,) = ruled(caution=Caution.PROBE, robot=robot).named("probe")
    assert (probe.speed_mps, probe.step_length_m) == (0.15, math.inf)


@pytest.mark.parametrize(
    ("sand", "speed_mps"),
    [(allowance(0.5), 0.35), (allowance(0.2), 0.15), (allowance(0.5, refusal="Untried."), 0.15)],
)
def test_a_probe_in_stride_takes_seven_tenths_of_the_slowest_unfelt_ground(ruled, sand, speed_mps):
    under = (area(PATH, felt=False), area(PIT, felt=False))
    (probe,) = ruled(under, sand=sand, caution=Caution.PROBE_IN_STRIDE).named("probe")
    assert (probe.speed_mps, probe.step_length_m, probe.probe) == (approx(speed_mps), math.inf, True)
    (probe,) = ruled((under[0], PIT), sand=sand, caution=Caution.PROBE_IN_STRIDE).named("probe")
    assert probe.speed_mps == approx(0.63)


def test_an_area_that_the_surface_sensor_has_seen_is_approached_for_a_probe_in_stride(ruled):
    (bound,) = ruled(ahead=[(area(PIT, felt=False), 0, 0.0)]).named("approach")
    assert bound.forward_mps == approx(0.21)


def test_the_least_ceiling_underfoot_is_divided_by_the_safety_factor(ruled):
    assert not ruled(ahead=[(area(PIT, ceiling=0.06), 0, 0.5)]).named("slip_ceiling")
    (bound,) = ruled((area(PATH, ceiling=0.3), area(PIT, ceiling=0.12))).named("slip_ceiling")
    assert bound.mu == approx(0.08)


@pytest.mark.parametrize(
    ("allowed", "refusal"),
    [
        (allowance(0.3), ""),
        (allowance(0.0), "No trial."),
        (Allowance((), 0.0, "gait", 0.3, 1.0, 0.05, 0.0, ""), "The bound 'gait' allows no speed."),
    ],
)
def test_an_area_is_refused_only_where_it_allows_no_speed(monkeypatch, allowed, refusal):
    monkeypatch.setattr(ground, "SpeedGovernor", Spy(SimpleNamespace(allow=lambda _: allowed)))
    outlook = ground.GroundRules(setup_with()).area_outlook(area(PIT), PayloadView())
    assert (outlook.name, outlook.refusal, outlook.cause) == ("pit", refusal, "stated")
