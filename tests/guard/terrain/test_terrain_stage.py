import json
import math
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from surefoot.core.frame import DepthSample, Hints, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import Grip, PatchClass, SlipOnset, SlipVerdict
from surefoot.core.records.payload import LoadedModel, PayloadView
from surefoot.core.records.terrain import (
    CautionChange,
    DepthDegradation,
    GroundAllowance,
    SlipCeiling,
    SurfaceCondition,
    TouchdownCheck,
)
from surefoot.core.site import Zone
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.intersection import CEILINGS, FLOORS, SPEEDS
from surefoot.sim.world.weather import Weather
from tests.guard.glide import Glide, porter

PAVED = {"length": 3, "ground": "PAVED"}
SAND = {"length": 2, "ground": "SAND"}
ICE = PAVED | {"shaded": True, "truth": {"condition": "FROZEN"}}
examples = settings(max_examples=15, deadline=None, derandomize=True, database=None)


def assert_no_looser(tight, loose):
    for tick, ((_, _, a), (_, _, b)) in enumerate(zip(tight.trace, loose.trace, strict=True)):
        assert all(a[name] <= b[name] + 1e-12 for name in SPEEDS + CEILINGS), (tick, a, b)
        assert all(a[name] >= b[name] for name in (*FLOORS, "stop", "probe")), (tick, a, b)


def without(*sensors):
    robot = porter().robot
    return robot.model_copy(update={"sensors": robot.sensors.model_copy(update=dict.fromkeys(sensors))})


def test_it_slows_for_sand_finds_it_stops_probes_and_crosses_slowly():
    glide = Glide([PAVED, SAND]).run(20, until_x=4.5)
    cautions = [caution for caution, _ in groupby(change.caution for change in glide.found(CautionChange))]
    assert cautions == ["PROBE_IN_STRIDE", "WALK", "PROBE_IN_STRIDE", "STOP", "PROBE", "WALK"]
    assert max(speed for x, speed, _ in glide.trace if x < 2) > 0.9
    assert max(speed for x, speed, _ in glide.trace if 2.8 < x < 3.1) == approx(0.7 * 0.4)
    assert glide.x >= 4.5 and glide.limits["binding"]["forward_mps"] == "trial" and glide.speed < 0.5
    assert glide.limits["swing_clearance_m"] >= 0.04 + 608 / 20e3
    assert glide.now.terrain.stiffness_n_per_m == approx(20e3 / 1.3)


def test_a_larger_position_sigma_slows_it_sooner():
    def slow_from(sigma_m):
        return next(
            x for x, v, _ in Glide([PAVED, SAND], sigma_m=sigma_m).run(7).trace if x > 1.5 and v <= 0.7
        )

    assert slow_from(0.005) - slow_from(0.105) == approx(0.3, abs=0.06)


def test_ground_softer_than_any_trial_stops_it_for_good():
    glide = Glide([PAVED, SAND | {"truth": {"stiffness": 3000}}]).run(14)
    assert glide.x < 3.2 and glide.limits["stop"] and "as soft as" in glide.limits["reason"]
    assert not glide.found(GroundAllowance)[-1].admitted


@pytest.mark.parametrize(
    ("ahead", "word"),
    [
        ({"length": 2, "ground": "SNOW"}, "FROZEN SNOW"),
        (SAND | {"truth": {"temperature": 1}}, "FROZEN_POSSIBLE SAND"),
        (PAVED | {"slope_deg": 25}, "slope of 25"),
    ],
)
def test_it_halts_short_of_unadmitted_ground_and_may_back_away(ahead, word):
    setup = porter()
    walks = tuple(trial for trial in setup.admitted.walks if trial.ground != "SNOW")
    glide = Glide([PAVED, ahead], admitted=setup.admitted.model_copy(update={"walks": walks})).run(9)
    assert 2.3 < glide.x < 2.8 and glide.speed == glide.limits["forward_mps"] == 0
    assert word in glide.limits["reason"] and glide.limits["backward_mps"] > 0


def test_it_keeps_inside_the_zones_and_to_their_conditions():
    zone = (
        Glide([PAVED])
        .setup.site.zones[0]
        .model_copy(update={"polygon": ((-1, -1), (2, -1), (2, 1), (-1, 1))})
    )
    glide = Glide([PAVED], zones=(zone,)).run(7)
    assert 1.4 < glide.x < 1.8 and "unzoned" in glide.limits["reason"]
    assert Glide([PAVED], zones=()).run(1).limits["stop"]
    wet = Glide(
        [PAVED | {"truth": {"moisture": 1}}], zones=(zone.model_copy(update={"conditions": ("DRY",)}),)
    )
    assert "may not be walked when WET" in wet.run(1).limits["reason"]


@pytest.mark.parametrize(
    ("ahead", "word"), [({"steps": {"rise": 0.22}}, "step"), ({"slope_deg": 20}, "slope")]
)
def test_a_shape_that_no_zone_declares_needs_evidence_too(ahead, word):
    glide = Glide([PAVED, PAVED | ahead], zones=Glide([PAVED]).setup.site.zones).run(9)
    assert glide.x < 2.95 and glide.speed == 0 and f"a {word} that no zone declares" in glide.limits["reason"]


def test_black_ice_in_the_shade_is_shuffled_onto():
    glide = Glide([PAVED, ICE]).run(9)
    assert glide.x > 2.9 and all(
        v < 0.1 and limits["mu"] == approx(0.04) for x, v, limits in glide.trace if x > 2.8
    )
    last = [found for found in glide.found(SurfaceCondition) if found.subzone_id][-1]
    assert (last.condition, last.verdict) == ("FROZEN", "DISAGREES")


def slip_left_foot(glide, mu):
    onset = SlipOnset(0, GroundClass.PAVED, mu)
    glide.now.feet = replace(glide.now.feet, ceilings=((GroundClass.PAVED, mu),), onsets=(onset,))


def test_a_slip_on_known_ice_does_not_slow_the_dry_paving_after_it():
    glide = Glide([PAVED | {"length": 1.5}, ICE | {"length": 0.8}, PAVED | {"length": 9}]).run(
        30, until_x=1.9
    )
    slip_left_foot(glide, 0.05)
    assert glide.run(0.01).limits["mu"] == approx(0.05 / 1.5)
    assert glide.limits["binding"]["mu"] == "slip_ceiling"
    assert glide.run(30, until_x=5).speed > 0.9
    assert [each.found for each in glide.found(SlipCeiling)] == ["FROZEN"]


def test_a_border_between_firm_zones_costs_one_slower_step_and_no_crawl():
    glide = Glide([PAVED, PAVED | {"length": 9}]).run(20, until_x=6)
    probing = [x for x, _, limits in glide.trace if x > 1 and limits["probe"]]
    assert 2.5 < min(probing) < 3 < max(probing) < 3.7
    assert all(speed < 0.701 for x, speed, _ in glide.trace if min(probing) <= x <= max(probing))
    assert min(speed for x, speed, _ in glide.trace if x > 1) > 0.3


def test_a_slip_lowers_friction_on_the_same_tick_and_outlives_a_change_of_condition():
    glide = Glide([PAVED]).run(1.03)
    feet = glide.now.feet
    slip = SlipVerdict(foot="L", touchdown_id=1, t_start_ns=0, t_ns=0, verdict=Grip.SLIP, mu_utilized=0.12)
    slipped = (replace(feet.feet[0], slip=slip), feet.feet[1])
    glide.now.feet = replace(feet, feet=slipped, ceilings=((GroundClass.PAVED, 0.12),))
    assert glide.run(0.01).limits["mu"] == approx(0.08)
    assert glide.now.terrain.here.condition == "UNKNOWN"
    glide.run(1, damage=lambda f, _: f.surface and replace(f, surface=replace(f.surface, raining=True)))
    assert glide.limits["mu"] == approx(0.08)


def test_a_load_picks_its_own_trial_and_a_manifest_can_only_add_another():
    def speed(mass_kg, hinted):
        glide = Glide([PAVED | {"length": 20}])
        glide.now.payload = PayloadView(
            held=True,
            loaded_model=LoadedModel(1, ()),
            mass_kg=mass_kg,
            offset_m=(0.3, 0, 0),
            measured_class=PayloadClass.RIGID,
            payload_class=hinted,
        )
        return glide.run(1).limits["forward_mps"]

    assert (
        1
        > speed(10, PayloadClass.RIGID)
        > speed(10, PayloadClass.LIQUID)
        > speed(40, PayloadClass.RIGID)
        == 0
    )


def test_the_modes():
    unknown = [{"length": 9, "ground": "SNOW", "condition": "WET", "truth": {"ground": "SAND"}}]
    service, commissioning, shadow = (Glide(unknown, mode=mode).run(5) for mode in Mode)
    assert service.x == 0 and commissioning.speed == approx(0.3) and shadow.speed > 0.3
    assert not any(limits["stop"] or limits["probe"] for _, _, limits in shadow.trace[5:])
    assert not shadow.found(GroundAllowance)[-1].admitted


def test_absent_sensors_are_stood_in_for_indoors_only():
    robot = without("depth", "surface")
    indoors = Glide([PAVED | {"indoor": True, "length": 9}], robot=robot).run(3)
    assert indoors.speed > 0.9 and indoors.now.terrain.footholds is None
    assert Glide([PAVED], robot=robot).run(1).limits["mu"] == approx(0.04)


def test_the_bounds_are_the_same_object_while_nothing_changes():
    glide = Glide([PAVED | {"length": 50}]).run(4)
    glide.run(2)
    assert len({id(limits) for _, _, limits in glide.trace[400:]}) <= 4


def test_a_restart_loosens_nothing():
    before = Glide([PAVED | {"truth": {"condition": "FROZEN"}}], Weather(rain=1)).run(2)
    after = Glide([PAVED])
    after.stage.estimator.restore(json.loads(json.dumps(before.stage.estimator.snapshot(), allow_nan=False)))
    assert after.run(0.05).limits["mu"] == approx(0.04)
    assert after.found(DepthDegradation)[0].multiplier_m > 3


def test_measured_canopy_and_sinkage_are_not_depth_error_but_a_biased_camera_is():
    lawn = Glide([{"length": 9, "ground": "TURF", "truth": {"stiffness": 30e3}}]).run(7)
    assert lawn.steps > 8 and max(found.multiplier_m for found in lawn.found(DepthDegradation)) < 1.2
    biased = Glide([PAVED | {"length": 9}])
    biased.depth_bias_m = 0.013
    last = biased.run(5).found(DepthDegradation)[-1]
    assert last.cause == "contact_residual" and last.multiplier_m > 2


@examples
@given(
    label=st.sampled_from([None, *GroundClass]),
    forecast=st.sampled_from([None, *Condition]),
    ahead=st.sampled_from([SAND, ICE, PAVED | {"condition": "WET"}]),
    first=st.sampled_from(["PAVED", "GRAVEL"]),
)
def test_no_hint_loosens_any_limit(label, forecast, ahead, first):
    plain, hinted = (Glide([{"length": 1.3, "ground": first}, ahead]) for _ in range(2))
    hinted.hints = Hints(label, forecast)
    assert_no_looser(hinted.run(3, speed=0.6), plain.run(3, speed=0.6))


def test_a_label_and_a_forecast_do_tighten():
    def mu(**hints):
        glide = Glide([PAVED])
        glide.hints = Hints(**hints)
        return glide.run(0.1).limits["mu"]

    assert mu() > mu(surface_label=GroundClass.SAND) > mu(forecast=Condition.FROZEN)


@pytest.mark.parametrize(
    ("label", "speed_mps"),
    [(None, 0.8), (GroundClass.GRAVEL, 0.7), (GroundClass.SAND, 0.35), (GroundClass.SNOW, 0)],
)
def test_a_wrong_label_slows_a_carry_and_stops_it_only_where_the_empty_robot_may_not_go(label, speed_mps):
    glide, rigid = Glide([PAVED | {"length": 20}]), PayloadClass.RIGID
    glide.hints = Hints(surface_label=label)
    glide.now.payload = PayloadView(
        held=True,
        loaded_model=LoadedModel(1, ()),
        mass_kg=10,
        offset_m=(0.3, 0, 0),
        measured_class=rigid,
        payload_class=rigid,
    )
    assert glide.run(1).limits["forward_mps"] == approx(speed_mps)


def lose(name, value):
    def damage(frame, now):
        now.state = replace(now.state, **{name: value})

    return damage


def swap(name, make):
    return lambda frame, _: getattr(frame, name) and replace(frame, **{name: make(frame)})


DAMAGE = {
    "no depth": swap("depth", lambda _: None),
    "NaN depth": swap("depth", lambda f: DepthSample(f.t_ns, np.full((48, 32), np.nan))),
    "infinite depth": swap("depth", lambda f: DepthSample(f.t_ns, np.full((48, 32), np.inf))),
    "zero depth": swap("depth", lambda f: DepthSample(f.t_ns, np.zeros((48, 32), int))),
    "wrong shape": swap("depth", lambda f: DepthSample(f.t_ns, f.depth.depth_m.T)),
    "stale depth": swap("depth", lambda f: replace(f.depth, t_ns=f.t_ns - 10**9)),
    "future depth": swap("depth", lambda f: replace(f.depth, t_ns=f.t_ns + 10**10)),
    "stuck depth": swap("depth", lambda f: DepthSample(f.t_ns, np.linspace([2] * 32, [0.7] * 32, 48))),
    "NaN contrast": swap("depth", lambda f: replace(f.depth, contrast=math.nan)),
    "no surface": swap("surface", lambda _: None),
    "NaN surface": swap("surface", lambda f: SurfaceSample(f.t_ns, math.nan, math.nan)),
    "NaN moisture": swap("surface", lambda f: replace(f.surface, moisture=math.nan)),
    "stale surface": swap("surface", lambda f: replace(f.surface, t_ns=f.t_ns - 10**9)),
    "NaN torque scale": lambda frame, _: replace(frame, torque_scale=math.nan),
    "invalid state": lose("valid", False),
    "NaN position": lose("position_m", np.full(3, np.nan)),
    "NaN heading": lose("heading_rad", math.nan),
    "NaN sigma": lose("sigma_position_m", math.nan),
    "infinite sigma": lose("sigma_velocity_mps", math.inf),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_bad_input_only_tightens(name):
    good, bad = (Glide([PAVED | {"length": 9}]).run(1, speed=0.5) for _ in range(2))
    assert_no_looser(bad.run(1, speed=0.5, damage=DAMAGE[name]), good.run(1, speed=0.5))
    assert bad.limits["forward_mps"] < good.limits["forward_mps"]
    if "surface" not in name and "moisture" not in name:
        assert bad.limits["stop"] and bad.limits["reason"]
    assert bad.run(8, speed=0.3).limits["forward_mps"] > 0.5


def test_one_step_that_reads_as_just_soft_on_paving_is_probed_and_a_softer_one_stops_the_robot():
    def cautions(sinkage_m):
        glide = Glide([PAVED | {"length": 9}]).run(2)
        feet, side, before = glide.now.feet, (glide.steps - 1) % 2, len(glide.found(CautionChange))
        foot, k = feet.feet[side], 608 / sinkage_m
        soft = {"class_": PatchClass.COMPLIANT, "k_n_per_m": k, "sigma_k": k * 0.003 / sinkage_m}
        patch = replace(foot.patch, touchdown_id=99, t_start_ns=glide.t_ns, sinkage_m=sinkage_m, **soft)
        sunk = replace(foot, patch=patch, bearing_m=(*foot.bearing_m[:2], -sinkage_m))
        glide.now.feet = replace(feet, feet=(sunk, feet.feet[1]) if side == 0 else (feet.feet[0], sunk))
        return [change.caution for change in glide.run(1.5).found(CautionChange)[before:]]

    assert cautions(0.0095) == ["PROBE", "WALK"]
    assert cautions(0.03)[0] == "STOP"


def test_a_landing_or_a_slip_at_no_known_place_teaches_no_zone_anything():
    glide = Glide([PAVED | {"length": 9}]).run(1.03)
    feet, checks = glide.now.feet, len(glide.found(TouchdownCheck))
    slip = SlipVerdict(foot="L", touchdown_id=1, t_start_ns=0, t_ns=0, verdict=Grip.SLIP, mu_utilized=0.12)
    patch = replace(feet.feet[0].patch, touchdown_id=99)
    lost = replace(feet.feet[0], slip=slip, patch=patch, bearing_m=(math.nan,) * 3)
    glide.now.feet, glide.soles[0] = replace(feet, feet=(lost, feet.feet[1])), (0.0, 50.0, 0.0)
    glide.run(0.01, speed=0.0)
    assert len(glide.found(TouchdownCheck)) == checks and glide.now.terrain.here.condition == "DRY"


def test_on_a_border_the_other_stages_are_told_the_worse_of_both_grounds():
    glide, told = Glide([PAVED, SAND]), []
    glide.run(14, until_x=3.0, damage=lambda _, now: told.append(now.terrain))
    far, border = told[100], told[-1]
    assert (far.trial.ground, border.trial.ground) == ("PAVED", "SAND")
    assert border.speed_mps < far.speed_mps and border.mu_admitted < far.mu_admitted


def test_a_doubtful_position_widens_the_corridor_in_which_it_looks_ahead():
    """Paving ends 0.45 m to the left of the way, from 2 m on, where ground that is not admitted begins."""
    path = Zone(name="path", ground=GroundClass.PAVED, polygon=((-5, -5), (9, -5), (9, 5), (-5, 5)))
    bog = Zone(name="bog", ground=GroundClass.SNOW, polygon=((2, 0.45), (9, 0.45), (9, 5), (2, 5)))
    sure, unsure = (
        Glide([PAVED | {"length": 9}], zones=(path, bog), sigma_m=sigma_m).run(5) for sigma_m in (0.005, 0.12)
    )
    assert unsure.x < 1.5 and unsure.limits["binding"]["forward_mps"] == "approach" and sure.x > 2.5


def test_a_camera_on_a_link_is_placed_by_the_models_pose():
    robot, maps = porter().robot, []
    camera = robot.sensors.depth
    for body in (camera.mount.body, "left_hip"):
        model = porter().body.model
        shift = 0.0 if body == camera.mount.body else model.body(body).pos
        mount = camera.mount.model_copy(
            update={"body": body, "position_m": tuple(np.array(camera.mount.position_m) - shift)}
        )
        sensors = robot.sensors.model_copy(update={"depth": camera.model_copy(update={"mount": mount})})
        moved = robot.model_copy(update={"sensors": sensors})
        glide = Glide([PAVED], robot=moved, body=Body(moved, porter().site.gravity_mps2))
        glide.setup = porter()  # The picture is taken from the same place.
        maps.append(glide.run(0.3, speed=0.0).now.terrain.footholds[0])
    assert np.array(maps[1].polygon) == approx(np.array(maps[0].polygon))
    assert maps[1].height_m == approx(maps[0].height_m, abs=1e-6) and abs(maps[0].height_m) < 0.01


def test_a_robot_with_no_camera_restarts_from_its_snapshot():
    first, second = (Glide([PAVED], robot=without("depth")) for _ in range(2))
    second.stage.estimator.restore(json.loads(json.dumps(first.run(2).stage.estimator.snapshot())))
    assert second.run(0.2).limits["probe"] and not first.limits["probe"]
