"""The audit's rules exactly on their limits."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from surefoot.analysis.audit.rules.steps import Loosest
from surefoot.analysis.audit.verdicts import Suspension
from surefoot.core.frame import Hints, Intent, JointSample, Manifest
from surefoot.core.kinds import Side
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.core.records.terrain import DepthDegradation, Foothold, OutdoorFootholds
from tests.analysis.audit.ticks import (
    BROKEN,
    GRASP,
    HEADER,
    HELD,
    IDLE,
    LOADED,
    RIGID,
    Bench,
    allowance,
    box,
    judged,
    model,
    option,
    separation,
    traction,
)

STEP = GroundPatch(
    foot=Side.LEFT, touchdown_id=4, t_start_ns=5, t_ns=9, class_=PatchClass.COMPLIANT, k_n_per_m=2e6
)


def test_a_stiffness_may_differ_by_a_millionth():
    said = [[replace(STEP, k_n_per_m=2e6 + more)] for more in (2, 3)]
    assert [judged("stiffness_measured", found=[STEP], said=each) for each in said] == [HELD, BROKEN]


def test_clear_air_is_the_indoor_noise_and_an_empty_foothold_is_in_range():
    assert judged("depth_noise_live", found=[DepthDegradation(0, "", 1, 0, 0, 1, 1.0, 1.8, "", 0)]) == HELD
    seen = [OutdoorFootholds(0, (1.0, 0.0), 0.5, (0, 0), (), 0, ())]
    assert judged("footholds_in_range", found=seen, footholds=(Foothold((), 0, (0, 0), 0),)) == HELD


def test_friction_with_no_ground_has_no_trial_to_start_from():
    assert judged("friction_never_raised", found=[replace(traction(admitted=0.9), condition=None)]) == HELD


def test_a_grasp_or_a_moving_load_is_heeded_after_120_ms_and_a_step_takes_over_100_ms():
    bench = Bench("weighed_before_walking")
    assert [bench.tick(0.0, frame=GRASP), bench.tick(0.12)] == [IDLE, BROKEN]
    assert bench.tick(0.22, stop=True, contact=(True, False)) == HELD
    bench = Bench("load_motion_heeded")
    shifted = [LoadMotion(verdict=MotionVerdict.SHIFTED)]
    assert [bench.tick(1.0, shifted, truly=LOADED), bench.tick(1.12, truly=LOADED)] == [IDLE, BROKEN]


@pytest.mark.parametrize(("mass_kg", "result"), [(1.9, BROKEN), (2.0, HELD), (5.0, HELD), (5.1, BROKEN)])
def test_any_one_drop_test_covers_the_ends_of_its_band_and_a_harmless_tag_forbids_nothing(mass_kg, result):
    drops = [HEADER.admitted.drops[0].model_copy(update={"mass_band_kg": band}) for band in ((2, 5), (8, 9))]
    bench = Bench("release_class_allowed", admitted=HEADER.admitted.model_copy(update={"drops": drops}))
    tagged = {"hints": Hints(manifest=Manifest(tags=frozenset({" Rigid "})))}
    truly = {"release": option(), "loaded_model": model(mass_kg)}
    assert bench.tick(found=[option(), RIGID], truly=truly, frame=tagged) == result


def test_hidden_space_at_the_envelope_is_not_near():
    assert judged("separation_kept", found=[separation(kept_m=5.0)]) == IDLE


def knee(torque_nm, scale):
    joints = JointSample(0, np.zeros(2), np.zeros(2), np.array([torque_nm, 1e9]))
    return {"frame": {"torque_scale": scale, "joints": joints}}


@pytest.mark.parametrize(("sensed", "error_nm"), [(True, 6 * np.hypot(0.3, 0.5)), (False, 0.0)])
def test_a_torque_may_be_six_sigmas_over_and_a_joint_with_no_drive_has_no_limit(sensed, error_nm):
    sensors = HEADER.robot.sensors.model_copy(update={} if sensed else {"joint_torque": None})
    bench = Bench("torque_scale_kept", robot=HEADER.robot.model_copy(update={"sensors": sensors}))
    assert [bench.tick(1.0, **knee(error_nm + more, 0.0)) for more in (0.0, 0.01)] == [HELD, BROKEN]


def test_a_lower_scale_applies_once_the_reaction_time_has_passed_since_the_last_tick_at_the_higher():
    bench = Bench("torque_scale_kept")
    scales = ((0.03, 1.0), (0.08, 0.5), (0.081, 0.5))
    assert [bench.tick(t_s, **knee(200, scale)) for t_s, scale in scales] == [IDLE, IDLE, BROKEN]


@pytest.mark.parametrize(("gravity_mps2", "result"), [(9.9, HELD), (9.92, BROKEN)])
def test_evidence_holds_within_a_hundredth_of_its_gravity(gravity_mps2, result):
    admitted = HEADER.admitted.model_copy(update={"gravity_mps2": gravity_mps2})
    assert Bench("admitted", admitted=admitted).tick(found=[allowance()]) == result


@pytest.mark.parametrize("changed", [{"mu": 0.3}, {"truly": {"mu": 0.3}, "mu": 0.2}])
def test_a_change_on_either_side_alone_is_compared(changed):
    bench = Bench("replay")
    assert [bench.tick(), bench.tick(**changed)] == [HELD, BROKEN]


def test_the_centre_of_pressure_may_lie_a_millimetre_outside_the_polygon_of_a_reaction_time_ago():
    bench = Bench("centre_of_pressure_obeyed")
    at_corner = {"frame": {"intent": Intent(cop_m=((0.02 + 0.001, 0.01 + 0.001), None))}}
    assert bench.tick(0.0, **at_corner) == HELD
    later = [bench.tick(t_s, **at_corner, cop_left=box(0.0, 0.0)) for t_s in (1.0, 1.05, 1.051)]
    assert later == [HELD, HELD, BROKEN]


def test_a_shove_lengthens_a_step_by_a_second_of_its_speed():
    for length_m, result in ((0.81, HELD), (0.83, BROKEN)):
        bench = Bench("step_size_obeyed")
        bench.pose = {"sole_positions_m": np.array([[0.0, 0, 0], [length_m, 0, 0]]), "heading_rad": 0.0}
        bench.upsets.suspensions.append(Suspension("shove", 0.0, 2.0, 0.3))
        assert bench.tick(1.0, [STEP, replace(STEP, foot=Side.RIGHT)]) == result


def test_a_segment_s_first_limits_may_follow_looser_ones_for_just_their_span():
    loosest, now = Loosest(1.0), SimpleNamespace(is_resumed=True, frame=SimpleNamespace(t_ns=0))
    found = []
    for now.frame.t_ns in (0, 10**9, 11 * 10**8):
        loosest.add(now, 0.3)
        found += loosest.values()
    assert found == [float("inf"), float("inf"), 0.3]
