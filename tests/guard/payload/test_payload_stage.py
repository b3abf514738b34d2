"""The payload stage, on the arms-only rig."""

import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench._staged import Subject
from bench._weighing_rig import HOLD_S, MOVES, WALK_S, Carry, Rig, intending, robot_with
from surefoot.core.frame import Frame, Grasp, Manifest, WrenchSample
from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.records.carry import CarryView
from surefoot.core.records.payload import LoadedModel, LoadMotion, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.guard.physics.model.body import Body

WALKED_S, AGAIN_S, LONG_S = 10.0, 10.0, 14.0
COM = (0.05, -0.03, 0.04)


def names(rig, t):
    return {bound.name for bound in at(rig, t)[0]}


def at(rig, t):
    return next((bounds, view) for when, bounds, view in rig.ticks if when >= t)


def stops(rig, t):
    return any(bound.stop for bound in at(rig, t)[0])


def first(rig, verdict):
    return next((t for t, finding in rig.findings if getattr(finding, "verdict", None) == verdict), math.inf)


def covers(identity, mass, com=COM):
    error = np.array([identity.mass_kg, *identity.com_m]) - [mass, *com]
    return (
        identity.verdict == "IDENTIFIED"
        and (np.abs(error) < 3 * np.array([identity.sigma_mass, *identity.sigma_com])).all()
    )


@cache
def plain_carry():
    return Rig(Carry(10.0, COM, seconds=WALKED_S)).run()


def test_an_empty_handed_robot_is_not_held_up():
    rig = Rig(Carry(0.0)).run(lambda rig, t, frame: intending(frame, Grasp.NONE))
    assert not rig.findings and not any(bounds or view.held for _, bounds, view in rig.ticks)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    mass=st.sampled_from([0.0, 0.05]) | st.floats(0.0, 12.0), seed=st.integers(0, 999), wrists=st.booleans()
)
def test_no_step_between_the_grasp_and_identified(mass, seed, wrists):
    rig = Rig(Carry(mass, COM, robot=robot_with(wrists=wrists), seed=seed)).run()
    (identity,), weighed_s = rig.found(PayloadIdentity), first(rig, "IDENTIFIED")
    assert covers(identity, mass) and identity.source == ("BOTH" if wrists else "JOINT_TORQUE")
    for t, bounds, view in rig.ticks:
        assert any(bound.stop for bound in bounds) == (0.6 <= t < weighed_s)
        assert (view.loaded_model is None) == (t < weighed_s)


def test_the_model_blends_in_and_moves_the_centre_of_mass_as_it_says():
    rig = plain_carry()
    (model,) = rig.found(LoadedModel)
    masses = [
        sum(s.mass_kg for s in view.loaded_model.shares) for _, _, view in rig.ticks if view.loaded_model
    ]
    assert masses[0] == 0 and np.diff(masses).min() >= 0 and np.diff(masses).max() < 0.7
    assert masses[76] == pytest.approx(model.payload_body.mass_kg) and masses[70] < masses[76]
    body, held = Body(rig.carry.robot, 9.81), rig.stage.estimator._arms.body
    body.data.qpos[:] = held.data.qpos
    body.place()
    before = body.data.subtree_com[body.base].copy()
    body.carry(model.shares)
    body.place()
    assert body.data.subtree_com[body.base] - before == pytest.approx(model.combined_com_offset_m, abs=0.001)
    (margin,) = at(rig, 9.0)[0]
    assert 0 < model.sigma <= margin.cop_margin_m < 0.002


def test_it_sets_off_for_the_worst_case_and_the_steps_earn_rigid():
    rig = plain_carry()
    assert at(rig, WALK_S)[1].motion.verdict == "WORST_CASE"
    assert {view.motion.verdict for t, _, view in rig.ticks if t > WALK_S + 1.2} == {"RIGID"}
    assert len({id(bounds) for t, bounds, _ in rig.ticks if t > WALK_S}) == 1
    view = rig.ticks[-1][2]
    assert np.ptp(view.corners_m, axis=0) == pytest.approx((0.4, 0.4, 0.3), abs=0.03)
    assert np.subtract(view.offset_m, view.grasp_offset_m) == pytest.approx(COM, abs=0.02)


@settings(max_examples=5, deadline=None, derandomize=True)
@given(
    st.builds(
        Manifest,
        st.none() | st.floats(0, 30) | st.just(math.nan),
        st.frozensets(st.sampled_from(["liquid", "LOOSE", "fragile", "hazmat", "rigid", "light"])),
        st.none() | st.tuples(*[st.floats(0, 2) | st.just(math.nan)] * 3),
    )
)
def test_a_manifest_loosens_nothing_and_changes_no_model(manifest):
    told = Rig(plain_carry().carry, manifest).run()
    for (_, bounds, view), (_, hinted_bounds, hinted) in zip(plain_carry().ticks, told.ticks, strict=True):
        for bound, other in zip(bounds, hinted_bounds, strict=True):
            assert other.cop_margin_m >= bound.cop_margin_m
            assert replace(other, cop_margin_m=bound.cop_margin_m) == bound
        assert (hinted.mass_kg, hinted.offset_m, hinted.measured_class) == (
            view.mass_kg,
            view.offset_m,
            view.measured_class,
        )
        assert all(new >= old for new, old in zip(hinted.bbox_m, view.bbox_m, strict=True))
        if view.loaded_model:
            assert hinted.loaded_model.shares == view.loaded_model.shares
            assert hinted.measured_motion.verdict == view.motion.verdict
            assert hinted.motion.verdict == view.motion.verdict or view.motion.verdict == "RIGID"


@pytest.mark.parametrize(("stated", "filed"), [(8.0, 1), (10.0, 0), (12.0, 1)])
def test_a_wrong_manifest_is_filed_once(stated, filed):
    rig = Rig(Carry(10.0), Manifest(stated)).run()
    assert len(rig.found(ManifestDiscrepancy)) == filed
    assert rig.found(PayloadIdentity)[0].manifest_mass_kg == stated


@pytest.mark.parametrize(
    ("tag", "verdict"), [("liquid", "SLOSHING"), ("loose", "UNKNOWN"), ("fragile", "RIGID")]
)
def test_a_label_can_veto_rigid(tag, verdict):
    view = Rig(plain_carry().carry, Manifest(tags=frozenset({tag}))).run().ticks[-1][2]
    assert (view.motion.verdict, view.payload_class, view.measured_class) == (verdict, tag.upper(), "RIGID")
    assert (view.motion.slosh_band_hz is not None) == (tag == "liquid")


def test_a_load_that_is_never_tilted_has_its_height_bounded_by_the_container():
    (identity,) = Rig(Carry(6.0, COM, tilts=False)).run().found(PayloadIdentity)
    assert covers(identity, 6.0) and identity.unseen_axis == pytest.approx((0, 0, 1), abs=0.02)
    assert identity.sigma_com[2] == pytest.approx(0.3 / math.sqrt(12), rel=0.01)


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("shift", [(0.05, 0, 0), (0, -0.05, 0)])
def test_a_shift_between_poses_is_never_identified_however_long_it_is_then_held(move, shift):
    rig = Rig(Carry(3.5, shift_m=shift, shift_s=move[0] + 0.1, seconds=WALKED_S)).run()
    assert [identity.verdict for identity in rig.found(PayloadIdentity)] == ["INCONSISTENT"]
    assert not rig.found(LoadedModel) and rig.ticks[-1][1][0].identify_again


def test_mars_weighs_the_same():
    assert covers(Rig(Carry(10.0, COM, gravity=3.71)).run().found(PayloadIdentity)[0], 10.0)


def test_sources_that_disagree_give_unknown_and_no_average():
    def miscalibrated(rig, t, frame):
        left, right = (
            WrenchSample(frame.t_ns, 0.7 * side.wrench) for side in (frame.left_wrist, frame.right_wrist)
        )
        return replace(frame, left_wrist=left, right_wrist=right)

    (identity,) = Rig(Carry(10.0)).run(miscalibrated).found(PayloadIdentity)
    assert identity.verdict == "UNKNOWN" and "disagree" in identity.reason and math.isnan(identity.mass_kg)


@pytest.mark.parametrize(
    ("tare_until_s", "max_age_s", "refused"), [(0.6, 3.0, False), (0.0, 3.0, True), (0.45, 0.1, True)]
)
def test_a_missing_or_old_tare_means_setting_the_load_down(tare_until_s, max_age_s, refused):
    policy = Policy.model_validate({"payload": {"identify": {"tare_max_age_s": max_age_s}}})
    rig = Rig(Carry(), policy=policy).run(
        lambda rig, t, f: intending(f, Grasp.NONE) if tare_until_s <= t < 0.6 else f
    )
    assert any(bound.set_down and bound.stop for bound in rig.ticks[-1][1]) == refused
    assert bool(rig.found(LoadedModel)) != refused


def test_a_saturated_wrist_ends_in_unknown_and_a_set_down():
    policy = Policy.model_validate({"payload": {"identify": {"timeout_s": 1.0}}})
    rig = Rig(Carry(squeeze_n=600.0), policy=policy).run()
    assert [(i.verdict, "saturated" in i.reason) for i in rig.found(PayloadIdentity)] == [
        ("UNKNOWN", True)
    ] * 3
    assert names(rig, HOLD_S + 2.5) == {"payload_weighing"} and names(rig, 5.0) == {"payload_refused"}


DAMAGE = {
    "silent": lambda f: replace(f, left_wrist=None),
    "nan": lambda f: replace(f, right_wrist=WrenchSample(f.t_ns, np.full(6, np.nan))),
    "huge": lambda f: replace(f, imu=replace(f.imu, accel_mps2=np.full(3, 1e300))),
    "short": lambda f: replace(f, joints=replace(f.joints, q=f.joints.q[:3])),
    "stale": lambda f: replace(f, left_wrist=replace(f.left_wrist, t_ns=0)),
    "empty": lambda f: Frame(t_ns=f.t_ns, intent=f.intent),
    "backwards": lambda f: replace(f, t_ns=10**9 - f.t_ns),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_bad_data_stops_the_carry_until_it_is_good_again(damage):
    rig = Rig(plain_carry().carry).run(
        lambda rig, t, frame: DAMAGE[damage](frame) if 8.0 < t < 8.5 else frame
    )
    assert (stops(rig, 7.9), stops(rig, 8.15), stops(rig, 9.9)) == (False, True, False)
    assert at(rig, 8.4)[1].motion.verdict == "UNKNOWN"


@pytest.mark.parametrize(("liquid_kg", "hz"), [(1.0, 0.9), (2.5, 1.43), (1.5, 2.3), (1.0, 3.05)])
@pytest.mark.parametrize("tilts", [True, False])
def test_slosh_is_never_rigid_and_its_peak_is_measured(liquid_kg, hz, tilts):
    rig = Rig(Carry(6.0, liquid_kg=liquid_kg, slosh_hz=hz, tilts=tilts, seconds=WALKED_S)).run()
    view = rig.ticks[-1][2]
    assert first(rig, "RIGID") == math.inf and first(rig, "SLOSHING") < WALK_S + max(3.0, 3.5 / hz)
    assert view.motion.slosh_peak_hz == pytest.approx(hz, rel=0.05) and view.motion.slosh_force_n > 0
    assert view.motion.slosh_band_hz[0] < hz < view.motion.slosh_band_hz[1]
    assert view.payload_class is PayloadClass.LIQUID


def test_a_shift_stops_the_robot_and_the_load_is_weighed_again():
    rig = Rig(Carry(5.0, shift_m=(0.03, 0, 0), shift_s=8.0, seconds=LONG_S, again_s=AGAIN_S)).run()
    assert 8.5 <= first(rig, "SHIFTED") < 9.0 and at(rig, 9.0)[0][0].identify_again and stops(rig, 9.0)
    assert [(m.version, m.status) for m in rig.found(LoadedModel)] == [(1, "LIVE"), (1, "STALE"), (2, "LIVE")]
    view = rig.ticks[-1][2]
    assert covers(view.identity, 5.0, (0.03, 0, 0)) and not stops(rig, LONG_S - 0.1)
    assert (view.motion.verdict, view.payload_class) == ("WORST_CASE", "LOOSE")


@pytest.mark.parametrize(
    "terrain", [TerrainView(step_m=0.15), TerrainView(here=Footing(condition=Condition.FROZEN))]
)
def test_where_stopping_is_unsafe_a_shift_is_the_worst_case(terrain):
    def on_hazard(rig, t, frame):
        rig.speed_mps, rig.now.terrain = 0.4, terrain if t < 9.5 else TerrainView()
        return frame

    rig = Rig(Carry(5.0, shift_m=(0.03, 0, 0), shift_s=8.0, seconds=WALKED_S)).run(on_hazard)
    assert (at(rig, 9.4)[1].motion.verdict, stops(rig, 9.4)) == ("WORST_CASE", False)
    assert (at(rig, 9.9)[1].motion.verdict, stops(rig, 9.9)) == ("SHIFTED", True)


@pytest.mark.parametrize(("from_s", "status"), [(0.0, "LIVE"), (WALK_S, "STALE")])
def test_feet_that_disagree_make_the_model_stale_but_a_heavy_robot_does_not(from_s, status):
    def heavier(rig, t, frame):
        rig.robot_kg = 70.0 if t >= from_s else 62.0
        return frame

    rig = Rig(plain_carry().carry).run(heavier)
    assert rig.ticks[-1][2].loaded_model.status == status and stops(rig, 9.9) == (status == "STALE")
    assert rig.ticks[-1][2].mass_kg == plain_carry().ticks[-1][2].mass_kg


def test_the_model_is_emptied_only_once_the_weight_is_gone():
    carry = Carry(gone_s=9.0, seconds=WALKED_S)
    rig = Rig(carry).run(lambda rig, t, frame: intending(frame, Grasp.RELEASE) if t > 8.0 else frame)
    assert at(rig, 8.9)[1].loaded_model.status == "LIVE" and stops(rig, 8.9)
    assert at(rig, 9.3)[1].loaded_model.status == "EMPTY" and at(rig, 9.3)[1].loaded_model.shares
    bounds, view = at(rig, 9.9)
    assert (bounds, view.held, view.mass_kg, view.loaded_model.shares) == ((), False, 0.0, ())


def test_a_confirmed_loss_switches_at_once_and_compliant_arms_make_a_sprung_body():
    def told(rig, t, frame):
        rig.now.carry = CarryView(lost=t >= 8.0, spring_n_per_m=900.0 if t > 7.0 else None)
        return frame

    rig = Rig(plain_carry().carry).run(told)
    assert (at(rig, 7.9)[1].loaded_model.spring_n_per_m, at(rig, 7.9)[1].loaded_model.version) == (900.0, 2)
    model = at(rig, 8.0)[1].loaded_model
    assert (model.status, model.shares, rig.ticks[-1][2].held) == ("EMPTY", (), False)


def test_after_a_restart_the_load_is_stale_until_it_is_weighed_again():
    def restart(rig, t, frame):
        if math.isclose(t, 9.0):
            saved = json.loads(json.dumps(rig.stage.estimator.snapshot(), allow_nan=False))
            rig.stage = Subject("payload", rig.setup)
            rig.stage.estimator.restore(saved)
        return frame

    rig = Rig(Carry(6.0, COM, seconds=LONG_S, again_s=AGAIN_S)).run(restart)
    view = at(rig, 9.0)[1]
    assert stops(rig, 9.0) and view.loaded_model.status == "STALE" and view.mass_kg == at(rig, 8.9)[1].mass_kg
    assert covers(rig.ticks[-1][2].identity, 6.0) and not stops(rig, LONG_S - 0.1)
    assert rig.found(LoadMotion)[-1].verdict == "WORST_CASE"


def test_a_damaged_snapshot_is_refused():
    saved = plain_carry().stage.estimator.snapshot()
    saved["model"]["shares"][0][1] = math.nan
    with pytest.raises(ValueError, match="model"):
        Subject("payload", plain_carry().setup).estimator.restore(saved)
