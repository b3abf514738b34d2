import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from surefoot.core.policy import Policy
from surefoot.core.records.people import Collaboration, ContactFinding, Sensing, SeparationFinding
from surefoot.core.records.terrain import Footing, Unmapped
from surefoot.core.robot import load_robot
from surefoot.core.site import Zone, load_site
from surefoot.guard.rules.collaboration.envelope import protective_distance_m

STAFF = {"trained_staff_only": True}
WALKING = {"com_velocity_mps": (0.5, 0, 0), "contact": (True, False)}


def test_the_formula():
    assert protective_distance_m(1.6, 0.2, 0.5, 0.0, 0.85) == approx(1.97)
    assert protective_distance_m(1.6, 0.2, 0.5, 0.6 * 0.7, 0.85) == approx(2.39)


def test_with_nobody_about_nothing_is_bound_or_logged(rig):
    guard = rig()
    assert guard.run(0.2, **WALKING) == {}
    bounds, logged = guard.bounds, len(guard.now.findings)
    guard.run(2, **WALKING)
    assert guard.bounds is bounds and len(guard.now.findings) == logged


def test_ground_lowers_the_speed_and_never_the_envelope(rig):
    # 1.6 m/s for 0.08 + 1/15 + 0.05 + 0.4 + 1.5 s, travel of 0.147 + 0.8 m, and margins of 0.85 + 0.25 m.
    envelope = 1.6 * 2.09667 + 0.94667 + 1.1
    # Each gets the same share of the speed from which it can stop in the site's 1.5 s, less its latency.
    for distance in (3.5, 4.0, 5.2):
        asphalt, ice = rig(), rig(speed=0.12, braking=0.39)
        fast, slow = (guard.run(1, [(distance, 0)])["separation"].forward_mps for guard in (asphalt, ice))
        assert 0 < slow < fast < 1 and slow == approx(0.39 * 1.45 * fast, rel=0.01)
        assert asphalt.last(SeparationFinding).envelope_m == ice.last(SeparationFinding).envelope_m
        assert ice.last(SeparationFinding).envelope_m == approx(envelope, abs=1e-3)
    assert rig().run(1, [(5.9, 0)]) == rig(speed=0.12, braking=0.39).run(1, [(5.9, 0)]) == {}


def test_a_runner_is_owed_more_than_a_walker(rig):
    assert rig().run(1, lambda t: [(7.6 - 1.6 * t, 0)]) == {}
    assert rig().run(1, lambda t: [(9.5 - 3.5 * t, 0)])["separation"].forward_mps < 0.6


def test_someone_behind_costs_less_speed_than_someone_ahead(rig):
    bound = rig().run(1, [(-3.5, 0)])["separation"]
    assert bound.backward_mps < bound.forward_mps < 1


def test_the_robot_stands_within_topple_reach_even_of_someone_who_leaves(rig):
    guard = rig(**STAFF)
    assert guard.run(0.6, lambda t: [(-1.0 - 1.5 * t, 0)])["separation"].stop
    assert not guard.run(1, lambda t: [(-1.0 - 1.5 * t, 0)])["separation"].stop


def test_force_limiting_allows_a_creep_unless_a_head_is_exposed(rig):
    def leaving(t):
        return [(1.0 + 1.6 * t, 0)]

    heads = Policy.model_validate({"people": {"contact": {"head_exposed": True}}})
    assert rig(**STAFF).run(1.06, leaving)["separation"].forward_mps == approx(220 * 0.05 / 62)
    assert rig(policy=heads, **STAFF).run(1.06, leaving)["separation"].stop
    assert rig(trained_staff_only=False).run(1.06, leaving)["separation"].stop


def test_the_robot_does_not_creep_past_someone_who_stands_and_might_set_off(rig):
    guard = rig()
    assert guard.run(3, [(1.0, 2.4)])["separation"].stop
    assert guard.now.people.tracks[0].standing


def test_a_handover_needs_a_verified_stance(rig):
    guard = rig()
    guard.run(1, [(0.65, 0)], **WALKING)
    assert guard.now.people.mode is Collaboration.BRAKING and not guard.now.people.hand_over
    contact = guard.last(ContactFinding)
    assert contact.mean_force_n == approx(62 * 0.5 / 0.05) and contact.mean_force_n > contact.limit_n
    guard.run(0.2, [(0.65, 0)])
    assert not guard.now.people.hand_over
    guard.run(0.2, [(0.65, 0)])
    assert guard.now.people.mode is Collaboration.FORCE_LIMITING and guard.now.people.hand_over


@pytest.mark.parametrize(
    "body",
    [{"contact": (True, False)}, {"com_m": (0.1, 0, 0.92)}, {"com_m": (0, 0.14, 0.92)}, {"valid": False}],
)
def test_zero_speed_is_not_a_stable_stance(rig, body):
    guard = rig()
    guard.run(1, [(0.65, 0)], **body)
    assert guard.now.people.mode is Collaboration.BRAKING and not guard.now.people.hand_over


def test_someone_with_a_wall_behind_them_may_be_pinned(rig):
    for visible, limit in ((10.0, 220), (1.9, 140)):
        guard = rig(**STAFF)
        guard.run(1, [(1.6, 0)], visible)
        assert guard.last(ContactFinding).limit_n == limit


@pytest.mark.parametrize("reading", [0.0, math.nan])
def test_a_saturated_sector_restricts_motion_toward_it_only(rig, reading):
    visible = np.full(72, 10.0)
    visible[:3] = visible[-3:] = reading
    bound = rig().run(0.2, visible=visible)["hidden_space"]
    assert (bound.backward_mps, bound.forward_mps, bound.stop) == (0, math.inf, False)


def test_hidden_space_slows_the_robot_as_someone_standing_there_would(rig):
    visible = np.full(72, 10.0)
    visible[36] = 4.5
    hidden, seen = rig().run(1, visible=visible)["hidden_space"], rig().run(1, [(4.5, 0)])["separation"]
    assert hidden.forward_mps == approx(seen.forward_mps, rel=0.15)


def test_a_stale_sensor_means_that_someone_may_be_there(rig):
    guard = rig()
    assert guard.run(0.05)["person_sensing"].stop
    assert guard.run(0.61) == guard.run(0.1, scan=False) == {}
    assert guard.run(0.02, scan=False)["person_sensing"].stop
    assert guard.last(SeparationFinding).sensing is Sensing.UNKNOWN
    assert guard.run(0.1) == {}


@pytest.mark.parametrize(
    "scan",
    [
        {"people": [(math.nan, 0)]},
        {"people": [(1e200, 0)]},
        {"people": [(1, 2, 3)]},
        {"sigma": math.nan},
        {"sigma": -1},
        {"heading_rad": math.inf},
        {"position_m": (math.nan, 0, 0)},
        {"com_velocity_mps": (math.nan, 0, 0)},
    ],
)
def test_broken_input_stops_the_robot(rig, scan):
    guard = rig()
    guard.run(0.5, [(8.0, 0)])
    assert guard.run(0.3, **scan)["person_sensing"].stop
    guard.restart()


def test_only_a_closed_zone_stands_in_for_an_absent_sensor(rig):
    class Yard(Unmapped):
        def footing(self, x, y):
            return Footing("cage" if x < 3 else "path")

    porter, corners = load_robot("porter"), ((0, 0), (1, 0), (0, 1))
    blind = porter.model_copy(update={"sensors": porter.sensors.model_copy(update={"people": None})})
    zones = tuple(
        Zone(name=n, polygon=corners, ground="PAVED", closed_to_people=n == "cage") for n in ("cage", "path")
    )
    site = load_site("yard").model_copy(update={"zones": zones})
    for robot, x, stops in ((blind, 2.1, False), (blind, 2.3, True), (blind, 4, True), (porter, 0, True)):
        guard = rig(robot, site)
        guard.now.terrain = replace(guard.now.terrain, here=Yard().footing(x, 0), surroundings=Yard())
        assert ("person_sensing" in guard.run(0.1, scan=False, position_m=(x, 0, 0.9))) is stops


def test_a_restart_forgets_nobody(rig):
    guard = rig()
    guard.run(1, [(1.5, 0)])
    guard.restart()
    assert guard.run(0.1)["separation"].stop


def test_only_a_gait_that_stops_at_once_may_creep_toward_hidden_space(rig):
    visible = np.full(72, 10.0)
    visible[36] = 2.0
    walking, shuffling = rig(**STAFF), rig(**STAFF)
    shuffling.now.limits = SimpleNamespace(double_support_s=0.57, acceleration_mps2=1.5)
    assert walking.run(1, visible=visible)["hidden_space"].forward_mps > 0.1
    assert shuffling.run(1, visible=visible)["hidden_space"].forward_mps == 0


def toward_hidden(guard, distance_m):
    visible = np.full(72, 10.0)
    visible[36] = distance_m
    bound = guard.run(0.3, visible=visible).get("hidden_space")
    return bound.forward_mps if bound else math.inf


def test_the_creep_toward_hidden_space_needs_the_zone_s_signature(rig):
    for signed in (STAFF, {"closed_to_people": True}):
        assert toward_hidden(rig(**signed), 0.55) > 0.1 and toward_hidden(rig(**signed), 0.45) == 0
    # To move at all, 3.01 m is owed.
    assert [toward_hidden(rig(indoor=True), distance) > 0 for distance in (0.55, 2.9, 3.2)] == [0, 0, 1]


def test_the_creep_ends_a_stop_short_of_a_zone_that_is_not_signed_for_it(rig):
    class Public(Unmapped):
        def footing(self, x, y):
            return Footing("foyer")

    guard = rig(**STAFF)
    guard.now.terrain = replace(guard.now.terrain, surroundings=Public())
    assert toward_hidden(guard, 2.0) == 0


def test_hidden_space_is_owed_the_topple_reach_however_little_separation_asks(rig):
    least = {"intrusion_m": 0.6, "robot_radius_m": 0.01, "finish_step_s": 0, "settling_s": 0}
    site = load_site("yard").model_copy(update={"stopping_budget_m": 0.05, "stopping_time_s": 0.2})
    guard = rig(site=site, policy=Policy(people={"separation": least}))
    reach_m = guard.stage.estimator.view.topple_reach_m + 0.25
    assert toward_hidden(guard, reach_m - 0.05) == 0 < toward_hidden(guard, reach_m + 0.05)
