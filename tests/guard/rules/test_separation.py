"""Separation, on an envelope of round numbers: 3 m are owed at rest, and 6 m at full speed."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from surefoot.core.policy import Policy
from surefoot.core.records.people import PersonTrack, Sight
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.separation import (
    Neighbour,
    neighbour,
    shares,
    speeds_among,
    speeds_toward_hidden,
)
from tests.guard.glide import porter
from tests.guard.made_up import ENVELOPE, OPEN_VIEW, person_at, setup_with

INF = math.inf


def near(distance_m, bearing_rad=0.0, approach_mps=0.0, speed_mps=0.0, pinned=False, **track):
    sight = replace(OPEN_VIEW, visible_m=(0.0,) * 4) if pinned else OPEN_VIEW
    person = replace(person_at(0, 0), velocity_mps=(-approach_mps, 0.0), **track)
    return Neighbour(person, distance_m, speed_mps, (0.0, 0.0), 0.0, -bearing_rad, sight)


def test_the_envelope_comes_from_the_sensor_the_controller_and_the_site():
    setup, sensing_s = porter(), 0.08 + 1 / 15
    robot = setup.robot.model_copy(
        update={"controller": setup.robot.controller.model_copy(update={"forward_mps": 2.0})}
    )
    assert Envelope.of(robot, setup.site, Policy()) == Envelope(
        1.6, approx(sensing_s + 0.05 + 0.4), 0.6, 1.5, 0.8, approx(2 * sensing_s), approx(1.1)
    )
    quick_stop = setup.site.model_copy(update={"stopping_time_s": 1.0})
    blind = Envelope.of(setup_with(sensors={"people": None}).robot, quick_stop, Policy())
    assert (blind.reaction_s, blind.settling_s, blind.sensing_travel_m) == approx((0.45, 0.5, 0.0))


def test_what_is_owed_grows_with_both_speeds_and_share_is_its_inverse():
    assert (ENVELOPE.owed_m(0.0), ENVELOPE.owed_m(), ENVELOPE.owed_m(0.5, 3.0, 0.4)) == approx((3, 6, 5.7))
    assert (ENVELOPE.share(4.5), ENVELOPE.share(5.7, 3.0, 0.4)) == approx((0.5, 0.5))
    assert replace(ENVELOPE, approach_mps=0.5).share(2.25) == approx(0.5)


def test_a_shuffle_takes_two_shifts_of_weight_and_less_than_the_site_s_time():
    assert ENVELOPE.shuffling(0.25) is ENVELOPE
    assert [ENVELOPE.shuffling(each).settling_s for each in (0.3, 9.0)] == approx([0.6, 1.35])


def test_a_track_is_seen_from_the_robot_at_its_nearest():
    track = PersonTrack(1, 0, (4.0, 5.5), (0.0, 1.0), 0.1, 0.2)
    found = neighbour(track, (1.0, 2.0), -3.0, OPEN_VIEW, 500_000_000)
    bearing_rad = math.atan2(4, 3) + 3.0 - math.tau
    assert (found.distance_m, found.bearing_rad) == approx((5 - 0.3 - 0.3, bearing_rad))
    assert (found.track, found.speed_mps, found.approach_mps, found.pinned) == (
        track,
        1.0,
        approx(-0.8),
        False,
    )
    assert found.worst_approach_mps == approx(-0.8 + 0.6)
    across = neighbour(replace(track, velocity_mps=(-1.0, 0.0), position_m=(3, 4)), (0, 0), 0.0, OPEN_VIEW, 0)
    assert (across.approach_mps, across.speed_mps) == approx((0.6, 1.0))


@pytest.mark.parametrize(("seen_mps", "taken_mps"), [(0.5, 1.6), (2.0, 2.0)])
def test_someone_who_is_lost_comes_at_a_walk_or_faster(seen_mps, taken_mps):
    found = neighbour(person_at(3, 0, (seen_mps, 0.0), lost=True), (0, 0), 0.0, OPEN_VIEW, 0)
    assert found.speed_mps == found.worst_approach_mps == taken_mps


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("short_m", "pinned"), [(-0.01, False), (0.01, True)])
def test_someone_is_pinned_unless_the_scan_sees_past_both_shoulders(side, short_m, pinned):
    """The person is 3 m along y, and needs room 0.75 m behind and 0.75 m to each side."""
    visible_m = [0.0] * 360
    for each in (-1, 1):
        sector = math.floor(math.degrees(math.atan2(3.75, 0.75 * each))) + 180
        visible_m[sector] = math.hypot(3.75, 0.75) - short_m if each == side else 9.0
    assert neighbour(person_at(0, 3), (0, 0), 0.0, Sight(0, (0, 0), 0.0, visible_m), 0).pinned is pinned


@pytest.mark.parametrize(
    ("bearing_deg", "toward"),
    [(0, (1, 0, 0.7071)), (-90, (0.7071, 0.7071, 1)), (105, (0.5, 0.8660, 1)), (180, (0, 1, 0.7071))],
)
def test_each_limit_answers_for_45_degrees_to_either_side(bearing_deg, toward):
    found = shares(ENVELOPE, near(5.0, math.radians(bearing_deg), speed_mps=3.0))
    assert found == approx([(5 - 4) / (3 + each) for each in toward], rel=1e-4)


@pytest.mark.parametrize(
    ("person", "full_mps", "forward_mps"),
    [
        (near(6.0), 0.8, INF),
        (near(4.5), 0.8, 0.4),
        (near(2.0), 0.8, 0.2),
        (near(2.0), 0.15, 0.15),
        (near(2.0, pinned=True), 0.8, 0.1),
        (near(2.0, approach_mps=0.05), 0.8, 0.15),
        (near(2.0, approach_mps=0.5), 0.8, 0.0),
        (near(2.0, approach_mps=-1.0), 0.8, 0.2),
        (near(1.75), 0.8, 0.0),
    ],
)
def test_separation_allows_a_share_and_force_limiting_a_creep_beyond_topple_reach(
    person, full_mps, forward_mps
):
    assert speeds_among(ENVELOPE, [person], full_mps, (0.2, 0.1), 1.5)[0] == approx(forward_mps)


def test_the_worst_person_binds_each_direction():
    speeds = speeds_among(ENVELOPE, [near(4.5), near(4.2, math.pi), near(9.0)], 1.0, (0.0, 0.0), 1.5)
    assert speeds == approx((0.5, 0.4, 1.2 / 2.7071), rel=1e-4)


def test_someone_behind_a_nearer_person_changes_nothing():
    alone = speeds_among(ENVELOPE, [near(4.2)], 1.0, (0.0, 0.0), 1.5)
    assert speeds_among(ENVELOPE, [near(4.2), near(4.5)], 1.0, (0.0, 0.0), 1.5) == alone
    assert alone[0] == approx(0.4)


def test_a_crowd_allows_the_least_that_any_one_of_it_allows():
    random = np.random.default_rng(0)
    crowd = [
        near(*each)
        for each in zip(np.sort(random.uniform(3.2, 7, 60)), random.uniform(-3, 3, 60), strict=True)
    ]
    alone = [speeds_among(ENVELOPE, [person], 1.0, (0.1, 0.0), 1.5) for person in crowd]
    assert speeds_among(ENVELOPE, crowd, 1.0, (0.1, 0.0), 1.5) == tuple(np.min(alone, axis=0))


def toward_hidden(bearing_deg, visible_m, full_mps=0.8, nearest_m=1.0):
    """One sector of 10° is short. The scan was made facing 0.3 rad, and the robot has since turned."""
    sectors = [visible_m, *[9.0] * 35]
    heading_rad = 0.3 - math.radians(175 + bearing_deg)
    return speeds_toward_hidden(
        ENVELOPE, Sight(0, (0, 0), 0.3, sectors), heading_rad, full_mps, 0.2, nearest_m
    )


def test_hidden_space_limits_only_the_motion_toward_it():
    across = math.sqrt(1 - 0.9**2)
    assert toward_hidden(0, 4.5) == approx((0.9 * 0.4, INF, INF))
    assert toward_hidden(-120, 4.5) == approx((INF, 0.9 * 0.4 / 0.5, across * 0.4 / 0.8660), rel=1e-4)


@pytest.mark.parametrize(
    ("given", "speed_mps"),
    [
        ({"visible_m": 6.0}, INF),
        ({"visible_m": 1.01}, 0.2),
        ({"visible_m": 1.01, "full_mps": 0.1}, 0.1),
        ({"visible_m": 1.0}, 0.0),
        ({"visible_m": 6.5, "nearest_m": 7.0}, 0.0),
    ],
)
def test_the_robot_creeps_toward_hidden_space_up_to_the_nearest_that_is_allowed(given, speed_mps):
    assert toward_hidden(0, **given)[0] == approx(0.9 * speed_mps)


def test_the_nearer_of_two_hidden_sectors_binds():
    for visible_m in ([4.5, 3.75], [3.75, 4.5]):
        sight = Sight(0, (0, 0), 0.0, [9.0, *visible_m, 9.0])
        assert speeds_toward_hidden(ENVELOPE, sight, 0.0, 1.0, 0.0, 1.0)[0] == approx(
            0.9 * 0.25 * math.sqrt(2)
        )
