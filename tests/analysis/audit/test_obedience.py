"""Both sides of the limit of each rule about obedience."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from surefoot.analysis.audit.moment import Moment
from surefoot.analysis.audit.obedience import Obedience
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.analysis.audit.verdicts import Suspension
from surefoot.core.frame import Frame, Intent
from surefoot.core.kinds import Side
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.records.people import (
    FallMode,
    FallPlan,
)
from tests.analysis.audit.ticks import BROKEN, HEADER, HELD, IDLE, LIMITS, Bench, box


def test_the_centre_of_pressure_follows_its_polygon_within_the_reaction_time():
    bench, small = Bench("centre_of_pressure_obeyed"), {"cop_right": box(0.005, 0.005)}

    def at(x, y):
        return {"frame": {"intent": Intent(cop_m=(None, (x, y)))}}

    assert [bench.tick(0.0), bench.tick(0.0, frame={"intent": Intent()})] == [IDLE, IDLE]
    assert [bench.tick(0.1, **at(*point)) for point in ((0.0205, -0.0105), (-0.022, 0), (0, -0.012))] == [
        HELD,
        BROKEN,
        BROKEN,
    ]
    assert [bench.tick(t_s, **at(0.02, 0), **small) for t_s in (1.0, 1.04, 1.06)] == [HELD, HELD, BROKEN]
    bench.upsets.suspensions.append(Suspension("shove", 1.1, 2.0, 0.2))
    # With the centre of mass about 0.9 m up, 0.2 m/s explains 60 mm.
    assert [bench.tick(1.5, **at(x, 0), **small) for x in (0.06, 0.07)] == [HELD, BROKEN]
    assert bench.tick(2.1, **at(0.02, 0), **small) == BROKEN


def test_a_step_keeps_to_its_size_once_there_has_been_time_to_slow():
    bench = Bench("step_size_obeyed")

    def land(t_s, foot, x, y, **limits):
        """The robot faces along y, with its pelvis twisted."""
        bench.pose = {
            "sole_positions_m": np.array([[x, y, 0.0]] * 2),
            "heading_rad": math.pi / 2 + (0.3 if foot == "L" else -0.3),
        }
        patch = GroundPatch(foot=Side(foot), touchdown_id=0, t_start_ns=0, t_ns=0, class_=PatchClass.FIRM)
        return bench.tick(t_s, [patch], step_width_m=0.3, **limits)

    assert [land(0.0, "L", 1, 1), bench.tick(0.1, step_width_m=0.3), land(0.4, "R", 1.31, 1.51)] == [
        IDLE,
        IDLE,
        HELD,
    ]
    assert [land(0.8, "L", 1.0, 2.04), land(1.2, "R", 1.33, 2.1), land(1.6, "L", 1.2, 1.5)] == [BROKEN] * 3
    assert [land(t_s, "R", 1.4, 1.9, step_length_m=0.2) for t_s in (2.0, 3.4, 3.6)] == [HELD, HELD, BROKEN]
    bench.upsets.suspensions.append(Suspension("shove", 3.7, 3.85, 0.16))
    assert [land(3.8, "R", 1.4, y, step_length_m=0.2) for y in (1.87, 1.9)] == [HELD, BROKEN]
    bench.upsets.suspensions.append(Suspension("shove", 3.9, 5.0))
    assert [land(t_s, "R", 1.4, 9.0) for t_s in (4.0, 5.1)] == [IDLE, BROKEN]


def walked(speed_at, limit_at, axis=(1, 0, 0), shoved_s=None, falls_s=math.inf):
    """When a robot that faces along y first disobeys, if it does. `axis` is forward, leftward and turning."""
    obedience, upsets, now = Obedience(HEADER), Disturbances(), Moment(HEADER, 0, HEADER.admitted)
    place, heading = np.zeros(3), math.pi / 2
    for tick in range(400):
        t_s = tick * 0.02
        place, heading = (
            place + 0.02 * speed_at(t_s) * np.array([-axis[1], axis[0], 0]),
            heading + 0.02 * speed_at(t_s) * axis[2],
        )
        speeds = dict.fromkeys(("forward_mps", "backward_mps", "sideways_mps", "yaw_radps"), limit_at(t_s))
        fall = FallPlan(FallMode.SIT, 0.0) if t_s >= falls_s else None
        now.advance(Frame(t_ns=tick * 20_000_000))
        now.replayed.advance(replace(LIMITS, **speeds, fall=fall), [])
        now.logged.advance(LIMITS if limit_at(t_s) < 0.5 else now.replayed.limits, [])
        jolt = np.array([0.2 * (shoved_s is not None and t_s >= shoved_s), 0, 0])
        soles = [SimpleNamespace(world_from_sole=(1, 0, 0, 0), force_n=(0, 0, 300))] * 2
        now.state = SimpleNamespace(
            valid=tick > 2,
            heading_rad=heading,
            com_m=place,
            sole_positions_m=np.array([place] * 2),
            soles=soles,
            mass_kg=60,
            com_velocity_mps=jolt,
        )
        upsets.see(now)
        obedience.see(now)
    judgement = obedience.judge(obedience.pacing(upsets), upsets)
    return None if judgement is True else judgement.t_ns / 1e9


@pytest.mark.parametrize(
    ("axis", "slack"),
    [((1, 0, 0), 0.05), ((-1, 0, 0), 0.05), ((0, 1, 0), 0.05), ((0, -1, 0), 0.05), ((0, 0, -1), 0.1)],
)
def test_a_steady_speed_is_judged_in_every_direction(axis, slack):
    assert walked(lambda t: 0.29 + slack, lambda t: 0.3, axis) is None
    assert walked(lambda t: 0.31 + slack, lambda t: 0.3, axis) < 1


@pytest.mark.parametrize(("from_s", "to_s", "seen"), [(0, 0.2, False), (7.88, 8, False), (7.3, 7.7, True)])
def test_part_of_a_stride_at_either_end_of_the_log_is_not_judged(from_s, to_s, seen):
    """Each burst breaks the limit over the part of a stride that the log has, and only the last over a whole."""
    first_s = walked(lambda t: 0.56 if from_s <= t < to_s else 0.3, lambda t: 0.3)
    assert (first_s is not None) == seen


def test_a_log_with_no_valid_estimate_has_no_speed_to_judge():
    obedience, upsets = Obedience(HEADER), Disturbances()
    assert obedience.pacing(upsets) is None
    assert list(obedience.too_fast(None, upsets)) == [] and obedience.judge(None, upsets) is False


def braking(speed_mps, from_s, rate_mps2):
    return lambda t: min(max(speed_mps - rate_mps2 * (t - from_s), 0), speed_mps)


def stop_at_two(t_s):
    return 1.0 if t_s < 2 else 0.0


def test_a_stop_gets_the_reaction_time_and_the_admitted_braking_and_no_more():
    assert walked(braking(1.0, 2.45, 0.5), stop_at_two) is None
    assert 2.4 < walked(braking(1.0, 2.7, 0.5), stop_at_two) < 3.0
    assert 2.7 < walked(braking(1.0, 2.45, 0.4), stop_at_two) < 3.3
    # Braking is counted from the speed that it had, and not from the limit.
    assert walked(braking(0.3, 2.45, 0.5), stop_at_two) is None
    assert walked(braking(0.3, 3.2, 0.5), stop_at_two) is not None


def test_a_shove_excuses_the_speed_that_it_gave_for_a_stride_and_a_fall_excuses_anything():
    def stumble(speed_mps, until_s=4.0):
        return lambda t_s: speed_mps if 3 < t_s < until_s else 0.3

    # The shove gives 0.2 m/s, which may double, and the slack is 0.05 m/s.
    assert walked(stumble(0.74), lambda t: 0.3) is not None
    assert walked(stumble(0.74), lambda t: 0.3, shoved_s=3.0) is None
    assert 3.0 < walked(stumble(0.78), lambda t: 0.3, shoved_s=3.0) < 3.6
    assert 4.4 < walked(stumble(0.74, 9.0), lambda t: 0.3, shoved_s=3.0) < 4.7
    assert walked(stumble(0.8, 9.0), lambda t: 0.3, falls_s=3.0) is None


def test_a_fall_fails_whether_the_log_or_the_replay_shows_it():
    fall = FallPlan(FallMode.SIT, 0.0)
    bench = Bench("stayed_upright")
    assert [bench.tick(), bench.tick(fall=fall), bench.tick(truly={"fall": fall}, fall=None)] == [
        HELD,
        BROKEN,
        BROKEN,
    ]


@pytest.mark.parametrize(
    ("force_n", "shoves"), [((0, -60, 300), 0), ((60, 0, 300), 1), ((0, 0, 300), 1), ((math.nan, 0, 0), 0)]
)
def test_acceleration_that_the_feet_explain_is_no_shove(force_n, shoves):
    """The soles are turned a quarter to the left, so their −y is the world's x. 120 N gives 60 kg 2 m/s²."""
    upsets, now = Disturbances(), Moment(HEADER, 0, HEADER.admitted)
    soles = [SimpleNamespace(world_from_sole=(0.5**0.5, 0, 0, 0.5**0.5), force_n=force_n)] * 2
    for tick in range(50):
        now.advance(Frame(t_ns=tick * 20_000_000))
        now.replayed.advance(LIMITS, [])
        now.state = SimpleNamespace(
            valid=True, soles=soles, mass_kg=60, com_velocity_mps=np.array([0.04 * tick, 0, 0])
        )
        upsets.see(now)
    assert len(upsets.suspensions) == shoves


def test_a_long_shove_is_one_suspension_and_a_later_one_or_a_fall_is_another():
    upsets, now = Disturbances(), Moment(HEADER, 0, HEADER.admitted)
    soles = [SimpleNamespace(world_from_sole=(1, 0, 0, 0), force_n=(0, 0, 300))] * 2
    for tick in range(400):
        t_s = tick * 0.02
        now.advance(Frame(t_ns=tick * 20_000_000))
        now.replayed.advance(replace(LIMITS, fall=FallPlan(FallMode.SIT, 0.0) if t_s >= 6.1 else None), [])
        velocity = np.array([0.2 * (t_s >= 1) + 0.2 * (t_s >= 1.4) + 0.2 * (t_s >= 6), 0, 0])
        now.state = SimpleNamespace(valid=True, soles=soles, mass_kg=60, com_velocity_mps=velocity)
        upsets.see(now)
    after_s = 0.28 + 0.85
    assert [each.cause for each in upsets.suspensions] == ["shove", "shove", "fall"]
    spans = [(each.from_s, each.to_s) for each in upsets.suspensions]
    assert np.array(spans) == pytest.approx(
        np.array([(0.7, 1.4 + after_s), (5.7, 6 + after_s), (5.8, 7.98)]), abs=0.021
    )


def test_a_shove_is_seen_whichever_way_the_soles_are_turned():
    for turn in Rotation.random(5, np.random.default_rng(1)):
        sole = SimpleNamespace(
            world_from_sole=turn.as_quat(scalar_first=True), force_n=turn.inv().apply([300, -600, 900])
        )
        for unexplained_mps2, shoves in ((0.45, 0), (0.55, 1)):
            upsets, now = Disturbances(), Moment(HEADER, 0, HEADER.admitted)
            for tick in range(30):
                now.advance(Frame(t_ns=tick * 20_000_000))
                now.replayed.advance(LIMITS, [])
                velocity = 0.02 * tick * np.array([5 + unexplained_mps2, -10, 0])
                now.state = SimpleNamespace(
                    valid=True, soles=[sole, sole], mass_kg=120, com_velocity_mps=velocity
                )
                upsets.see(now)
            assert len(upsets.suspensions) == shoves


def test_a_step_is_measured_along_a_heading_that_is_on_no_axis():
    bench = Bench("step_size_obeyed")
    for t_s, foot, place in ((0.0, "L", (0.0, 0.0)), (0.4, "R", (0.4 * math.cos(0.6), 0.4 * math.sin(0.6)))):
        bench.pose = {"sole_positions_m": np.array([[*place, 0.0]] * 2), "heading_rad": 0.6}
        patch = GroundPatch(foot=Side(foot), touchdown_id=0, t_start_ns=0, t_ns=0, class_=PatchClass.FIRM)
        bench.tick(t_s, [patch], step_length_m=0.3)
    assert "0.40 m long and 0.00 m wide" in bench.judgement.detail
