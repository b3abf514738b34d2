import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallMode, PeopleView, PersonTrack, Sensing, Sight
from surefoot.core.records.terrain import Footing
from surefoot.guard.people.fall_direction_arbiter import FallDirectionArbiter, Falling, swept_direction
from surefoot.guard.people.topple import Topple

ARBITER = FallDirectionArbiter(Topple(62.0, 0.95, 1.75, 62.0 * 1.75**2 / 3, 9.81), FallPolicy())
OPEN = PeopleView(Sensing.FRESH, (), Sight(0, (0.0, 0.0), 0.0, (10.0,) * 72))


def ground(kind=GroundClass.PAVED, condition=Condition.DRY, curb_x=math.inf):
    return SimpleNamespace(
        footing=lambda x, y: Footing("zone", kind, condition),
        edge_m=lambda x, y, radius: 0.12 if abs(x - curb_x) < radius else 0.0,
    )


def rank(degrees=0.0, **changes):
    fall = Falling(
        t_ns=0,
        feet_m=(0.0, 0.0),
        heading_rad=0.0,
        direction_rad=math.radians(degrees),
        outrun_m=0.6,
        speed_mps=1.2,
        time_left_s=0.3,
        people=OPEN,
        surroundings=ground(),
    )
    return ARBITER.rank(replace(fall, **changes))


def someone(x, y, velocity=(0.0, 0.0)):
    return replace(OPEN, tracks=(PersonTrack(1, 0, (x, y), velocity, 0.02, 0.02),))


@pytest.mark.parametrize(("degrees", "mode"), [(0, "FOREARMS"), (90, "SIDE"), (-90, "SIDE"), (180, "SIT")])
def test_on_open_ground_the_mode_suits_the_direction(degrees, mode):
    plans = rank(degrees)
    assert [plan.mode for plan in plans] == [mode, "CROUCH"] and plans[0].hazards == ()


@pytest.mark.parametrize(
    ("trunk_deg", "tilt_deg", "outrun_deg", "swept"),
    [
        (180, 45, 0, True),
        (-120, 45, 20, True),
        (180, 20, 0, False),
        (170, 45, 115, False),
        (-110, 45, 180, False),
        (70, 45, 0, False),
    ],
)
def test_a_slip_that_throws_the_trunk_backward_is_a_fall_that_way(trunk_deg, tilt_deg, outrun_deg, swept):
    heading, trunk, outrun = 1.0, 1.0 + math.radians(trunk_deg), 1.0 + math.radians(outrun_deg)
    tilt = Rotation.from_rotvec(math.radians(tilt_deg) * np.array([-math.sin(trunk), math.cos(trunk), 0]))
    turned = (tilt * Rotation.from_euler("z", heading)).as_matrix()
    state = SimpleNamespace(world_from_base=turned, angular_velocity_radps=np.zeros(3), heading_rad=heading)
    assert swept_direction(state, outrun) == (
        pytest.approx(math.remainder(trunk, math.tau)) if swept else None
    )


def test_with_its_feet_gone_the_robot_can_only_crouch():
    assert [plan.mode for plan in rank(130, swept=True)] == ["CROUCH"]


def test_someone_ahead_makes_it_a_crouch():
    crouch, forearms = rank(people=someone(2.4, 0.0))
    assert crouch.mode is FallMode.CROUCH and crouch.hazards == () and forearms.hazards == ("person",)


def test_someone_about_to_cross_counts():
    assert "person" not in rank(people=someone(1.0, 1.4))[0].hazards
    assert "person" in rank(people=someone(1.0, 1.4, (0.0, -1.6)))[0].hazards


def test_no_plan_lands_nearer_to_a_person_than_another_mode_would():
    random, mattered = np.random.default_rng(0), 0
    for _ in range(500):
        people = someone(*random.uniform(-2.5, 2.5, 2), tuple(random.uniform(-1, 1, 2)))
        best, *others = rank(random.uniform(-180, 180), people=people, surroundings=ground(curb_x=1.0))
        assert all(min(plan.person_gap_m, 0.5) <= best.person_gap_m for plan in others)
        mattered += "person" not in best.hazards and any("person" in plan.hazards for plan in others)
    assert mattered


def test_where_it_cannot_see_it_takes_the_shortest_fall():
    best = rank(people=PeopleView(Sensing.UNKNOWN))[0]
    assert (best.mode, best.hazards) == (FallMode.CROUCH, ("hidden",))


def test_it_stays_short_of_a_curb():
    crouch, forearms = rank(surroundings=ground(curb_x=2.05))
    assert crouch.mode is FallMode.CROUCH and forearms.hazards == ("curb",)


def test_frozen_turf_is_fallen_on_as_concrete_is():
    hard = {"degrees": 180, "speed_mps": 2.5, "felt_soft": True, "hints": Hints(GroundClass.TURF)}
    thawed, frozen, concrete = (
        rank(surroundings=where, **hard)
        for where in (ground(GroundClass.TURF), ground(GroundClass.TURF, Condition.FROZEN), ground())
    )
    assert frozen == concrete and frozen[0].mode is FallMode.SIT and frozen[1].hazards == ("over_band",)
    assert [plan.hazards for plan in thawed] == [(), ()] and thawed[0].band_j > frozen[0].band_j


def test_a_held_load_takes_the_forearms_away_and_adds_its_energy():
    (held,) = rank(load_kg=10.0, load_height_m=1.0, arms_free=False)
    empty = rank()[1]
    assert held.mode is empty.mode is FallMode.CROUCH and held.keeps_load
    whole_j = 62 * (9.81 * 0.95 + 0.72)
    assert held.energy_j / empty.energy_j == pytest.approx(1 + 10 * (9.81 + 0.72) / whole_j)


@pytest.mark.parametrize(
    ("before", "after", "kept"), [(True, True, False), (True, False, True), (False, True, True)]
)
def test_a_load_is_let_go_only_if_that_is_admitted_as_the_fall_begins(rig, before, after, kept):
    guard = rig()
    now, falling = guard.now, {"com_m": (0.4, 0, 0.8), "com_velocity_mps": (1.8, 0, -0.3)}
    now.payload, now.carry = (
        PayloadView(held=True, mass_kg=10.0),
        SimpleNamespace(release=SimpleNamespace(admitted=before)),
    )
    guard.run(0.6)
    assert now.people.release_improves_fall and now.people.fall is None
    while now.people.fall is None:
        guard.run(0.002, **falling)
    now.carry.release.admitted = after
    guard.run(0.002, **falling)
    assert now.people.fall.keeps_load is kept
