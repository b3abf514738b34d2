import json
import math

import numpy as np
from pytest import approx

from surefoot.core.policy.people import TrackingPolicy
from surefoot.core.records.people import PeopleView, Sensing, Sight
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import to_ns
from surefoot.guard.people.tracker import PersonTracker

OPEN = (10.0,) * 72
WALL_AHEAD = tuple(3.0 if 30 <= sector < 42 else 10.0 for sector in range(72))


def scan(tracker, index, people, visible=OPEN):
    t_ns = to_ns(index / 15)
    tracker.update(Sight(t_ns, (0.0, 0.0), 0.0, visible), people, 0.05)
    return tracker.tracks(t_ns)


def new_tracker():
    return PersonTracker(PeopleSensor(rate_hz=15), TrackingPolicy())


def test_the_predicted_disc_holds_someone_who_turns_and_stops():
    def path(t):
        angle = 0.8 * (t if t < 6 else 6.4 - max(6.8 - t, 0) ** 2 / 1.6)
        return np.array((4 + 2 * math.cos(angle), 2 * math.sin(angle)))

    rng, held, errors = np.random.default_rng(0), [], []
    for _ in range(10):
        tracker = new_tracker()
        for index in range(150):
            seen = [tuple(path(index / 15) + rng.normal(0, 0.05, 2))] if rng.random() > 0.1 else []
            tracks, ahead = scan(tracker, index, seen), to_ns(index / 15 + 0.15)
            if index > 5:
                (track,) = tracks
                errors.append(math.dist(track.position_at(ahead), path(ahead / 1e9)))
                held.append(errors[-1] <= track.radius_at(ahead) - track.radius_m)
    assert np.mean(held) > 0.989  # 3σ of a normal in two dimensions
    assert np.median(errors) < 0.15


def test_two_who_cross_keep_their_tracks():
    tracker = new_tracker()
    for index in range(60):
        t = index / 15
        tracks = scan(
            tracker, index, [(4.0, 1.5 * t - 3), (4.4, 3 - 1.5 * t)][:: 1 if index % 2 == 0 else -1]
        )
    assert {track.id: track.velocity_mps[1] for track in tracks} == approx({1: 1.5, 2: -1.5}, abs=0.01)


def test_a_track_in_the_open_ends_only_after_enough_clear_scans():
    tracker = new_tracker()
    scan(tracker, 0, [(4.0, 0.0)])
    assert [len(scan(tracker, index, [])) for index in range(1, 8)] == [1, 1, 1, 1, 1, 0, 0]


def test_a_lost_track_grows_until_its_area_is_seen_clear():
    tracker = new_tracker()
    for index in range(15):
        scan(tracker, index, [(4.0, 0.0)])
    radii = [scan(tracker, i, [], WALL_AHEAD)[0].radius_at(to_ns(i / 15)) for i in range(15, 45)]
    assert radii[-1] - radii[-16] == approx(1.6)
    assert scan(tracker, 45, []) == ()


def test_a_track_grows_while_no_scan_comes():
    tracker = new_tracker()
    scan(tracker, 0, [(4.0, 0.0)])
    (track,) = tracker.tracks(to_ns(2))
    assert track.lost and not track.hidden and track.radius_at(to_ns(2)) > 3.2


def test_a_restored_tracker_goes_on_alike():
    first, second = new_tracker(), new_tracker()
    for index in range(10):
        scan(first, index, [(4.0, 0.1 * index)])
    second.restore(json.loads(json.dumps(first.snapshot())))
    assert scan(first, 10, [(4.0, 1.0), (1.0, 1.0)]) == scan(second, 10, [(4.0, 1.0), (1.0, 1.0)])


def test_a_landing_zone_is_clear_only_if_seen_and_nobody_can_reach_it():
    tracker = new_tracker()
    for index in range(-15, 1):
        tracks = scan(tracker, index, [(0.0, 2.0 - 1.2 * index / 15)])
    view = PeopleView(Sensing.FRESH, tracks, Sight(0, (0.0, 0.0), 0.0, WALL_AHEAD))
    span = (0, to_ns(0.45))
    assert view.is_clear((0.0, -0.5), 0.3, *span)
    assert not view.is_clear((0.0, 0.9), 0.3, *span)
    assert not view.is_clear((2.3, 0.0), 0.3, *span)
    assert not PeopleView(Sensing.UNKNOWN).is_clear((0.0, -0.5), 0.3, *span)
    assert PeopleView(Sensing.CLOSED).is_clear((0.0, 0.9), 0.3, *span)
