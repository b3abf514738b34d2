"""The choice between separation and force limiting, for a 62 kg robot that topples 1.5 m."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.policy.people import PeoplePolicy
from surefoot.core.records.people import Collaboration, ContactFinding, Sensing, SeparationFinding, Sight
from surefoot.guard.rules.collaboration.monitor import ALONE, TOO_CLOSE, CollaborationMonitor, RobotMotion
from tests.guard.made_up import ENVELOPE, OPEN_VIEW, person_at

STILL = RobotMotion(7, (0.0, 0.0), 0.0, (0.0, 0.0), 0.8, 62.0, False, among_staff=True)
FREE_MPS = 220 / (62 / 0.05)
"""The abdomen's limit, over the mean force at 1 m/s."""
PINNED_MPS = 140 / math.sqrt(75e3 * 62)
"""The hand's limit, over the peak force at 1 m/s."""


def arranged(*tracks, visible_m=None, was_standing=False, topple_m=1.5, **robot):
    sight = OPEN_VIEW if visible_m is None else Sight(3, (0, 0), 0.0, (visible_m,) * 3)
    monitor = CollaborationMonitor(ENVELOPE, topple_m, PeoplePolicy())
    return monitor.arrange(replace(STILL, **robot), tracks, sight, was_standing)


def forward_mps(arrangement, name):
    (bound,) = (bound for bound in arrangement.bounds if bound.name == name)
    return bound.forward_mps


def test_the_robot_is_alone_if_it_sees_past_the_envelope_and_past_its_own_fall():
    assert arranged(visible_m=6.0) is arranged(visible_m=7.25, topple_m=7.0) is ALONE
    assert ALONE not in (arranged(visible_m=5.99), arranged(visible_m=7.2, topple_m=7.0))
    assert arranged(person_at(6.0, 0)).bounds == () and len(arranged(person_at(6.0, 0)).findings) == 1


def test_someone_within_the_envelope_slows_the_robot_and_is_recorded():
    tracks = (person_at(4.5, 0), person_at(0, 9), person_at(1, 0, hidden=True))
    found = arranged(*tracks, velocity_mps=(0.12, 0.16))
    speeds = {"forward_mps": 0.4, "backward_mps": approx(0.6), "sideways_mps": approx(1.2 / 2.7071, rel=1e-4)}
    assert found.bounds == (Bound("separation", **speeds, reason="Someone is within the envelope."),)
    mode = Collaboration.SEPARATION
    peak_n = 0.12 * math.sqrt(10e3 / (1 / 40 + 1 / 62))
    assert found.findings == (
        SeparationFinding(7, 3, mode, Sensing.FRESH, tracks, 4.5, approx(3.75), 6.0, approx(0.2), 0.4, False),
        ContactFinding(7, 1, "abdomen", False, 0.12, approx(0.12 * 1240), approx(peak_n), 220.0),
    )
    assert (found.mode, found.hand_over, found.must_stand) == (mode, False, False)


def test_a_contact_is_worked_out_along_the_line_to_the_person():
    walker = person_at(1.0 + 2.4, 2.0 + 3.2, (-0.3, -0.4))
    moving = {"position_m": (1.0, 2.0), "heading_rad": 0.4, "velocity_mps": (0.5, 0.25)}
    contact = arranged(walker, visible_m=6.0, **moving).findings[1]
    assert (contact.region, contact.pinned, contact.limit_n) == ("hand", True, 140.0)
    assert (contact.closing_mps, contact.peak_force_n) == approx((1.0, math.sqrt(75e3 * 62)))
    assert arranged(person_at(4, 0, (1.0, 0.0))).findings[1].closing_mps == 0.0


@pytest.mark.parametrize(
    ("person", "robot", "owed_m"),
    [
        (person_at(5, 0), {"velocity_mps": (0.05, 0)}, 3.0),
        (person_at(5, 0), {"velocity_mps": (2.0, 0)}, 6.0),
        (person_at(5, 0), {"velocity_mps": (2.0, 0), "full_mps": 0.0}, 3.0),
        (person_at(-5, 0), {"velocity_mps": (2.0, 0)}, 5.0),
        (person_at(3, 4), {"velocity_mps": (2.0, 0)}, 5.6),
        (person_at(5, 0, (0.0, 3.0)), {}, 4.0),
        (person_at(5, 0), {"double_support_s": 0.5}, 4.0),
        (person_at(5, 0, hidden=True), {"velocity_mps": (0.4, 0)}, 4.5),
    ],
)
def test_what_is_owed_is_for_the_present_speed_toward_the_nearest_person(person, robot, owed_m):
    assert arranged(person, **robot).findings[0].owed_m == approx(owed_m)


@pytest.mark.parametrize(
    ("distance_m", "given", "mode"),
    [
        (3.0, {}, Collaboration.SEPARATION),
        (2.99, {"velocity_mps": (FREE_MPS - 1e-3, 0), "full_mps": 0.0}, Collaboration.FORCE_LIMITING),
        (2.99, {"velocity_mps": (FREE_MPS + 1e-3, 0), "full_mps": 0.0}, Collaboration.BRAKING),
        (1.76, {}, Collaboration.FORCE_LIMITING),
        (1.75, {}, Collaboration.BRAKING),
        (1.75, {"stable_stance": True}, Collaboration.FORCE_LIMITING),
        (4.25, {"topple_m": 4.0}, Collaboration.SEPARATION),
        (4.24, {"topple_m": 4.0}, Collaboration.BRAKING),
    ],
)
def test_inside_what_is_owed_a_contact_must_be_harmless_or_the_robot_brakes(distance_m, given, mode):
    assert arranged(person_at(distance_m, 0), **given).mode is mode


def test_only_among_staff_may_the_robot_creep_toward_someone():
    assert forward_mps(arranged(person_at(2.5, 0)), "separation") == approx(FREE_MPS)
    assert forward_mps(arranged(person_at(2.5, 0), visible_m=3.0), "separation") == approx(PINNED_MPS)
    assert arranged(person_at(2.5, 0), among_staff=False).bounds == (TOO_CLOSE,)
    assert arranged(person_at(2.5, 0), visible_m=3.0, among_staff=False).must_stand
    assert (TOO_CLOSE.name, TOO_CLOSE.speed_mps, TOO_CLOSE.stop) == ("separation", 0.0, True)
    assert "too close" in TOO_CLOSE.reason


@pytest.mark.parametrize(
    ("distance_m", "given", "stands"),
    [
        (3.0, {}, True),
        (3.01, {}, False),
        (3.23, {"was_standing": True}, True),
        (3.25, {"was_standing": True}, False),
        (3.1, {"was_standing": True, "among_staff": True}, False),
        (3.5, {"full_mps": 0.0}, False),
        (4.25, {"topple_m": 4.0}, True),
        (4.26, {"topple_m": 4.0}, False),
    ],
)
def test_the_robot_stands_at_no_speed_or_within_topple_reach_and_needs_room_to_set_off(
    distance_m, given, stands
):
    found = arranged(person_at(distance_m, 0), person_at(0, 9), **{"among_staff": False} | given)
    assert found.must_stand is stands
    assert (found.findings[0].allowed_mps == 0.0) == (stands or "full_mps" in given)


@pytest.mark.parametrize(
    ("visible_m", "given", "speed_mps"),
    [
        (4.5, {}, 0.4),
        (0.51, {}, FREE_MPS),
        (0.5, {}, 0.0),
        (2.0, {"double_support_s": 0.5}, 0.0),
        (2.0, {"among_staff": False}, 0.0),
        (4.25, {"among_staff": False, "topple_m": 4.0}, 0.0),
        (4.25, {"topple_m": 4.0}, 0.8 * 1.25 / 3),
    ],
)
def test_toward_hidden_space_it_creeps_only_among_staff_and_never_in_a_shuffle(visible_m, given, speed_mps):
    found = arranged(visible_m=visible_m, **given)
    (bound,), (finding,) = found.bounds, found.findings
    assert (bound.name, bound.forward_mps) == ("hidden_space", approx(0.9 * speed_mps))
    assert (finding.kept_m, finding.allowed_mps) == (visible_m, bound.forward_mps)
    assert ("trained_staff_only" in bound.reason) == ("among_staff" in given)


def test_the_record_has_the_nearer_of_a_person_and_hidden_space_and_at_most_the_full_speed():
    assert arranged(person_at(8, 0), visible_m=7.0).findings[0].kept_m == 7.0
    assert arranged(person_at(8, 0)).findings[0].allowed_mps == 0.8


@pytest.mark.parametrize(
    ("person", "receives"),
    [
        (person_at(0.9, 0, (0.0, 0.5)), True),
        (person_at(0.91, 0), False),
        (person_at(0.8, 0, (0.0, 0.51)), False),
        (person_at(0.7 * math.cos(0.49), -0.7 * math.sin(0.49)), True),
        (person_at(0.7 * math.cos(0.51), -0.7 * math.sin(0.51)), False),
        (person_at(0.8, 0, lost=True), False),
    ],
)
def test_a_stable_robot_hands_over_to_someone_who_stands_in_front(person, receives):
    found = arranged(person, person_at(9, 0), stable_stance=True)
    assert (found.hand_over, found.findings[0].stable_stance) == (receives, True)
    assert not arranged(person).hand_over
