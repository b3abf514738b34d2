"""Which fall is chosen with a load in the hands."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bench._staged import Given
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView, FootView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallFinding, PeopleView, Sensing
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.people.fall_watch import FallWatch
from surefoot.guard.people.topple import Topple
from surefoot.guard.schedule import Schedule
from tests.analysis.audit.ticks import option as option_of
from tests.guard.glide import porter
from tests.guard.made_up import Spy
from tests.guard.people.conftest import STANDING

LOAD = PayloadView(held=True, mass_kg=10.0, sigma_mass=0.1, offset_m=(0.3, 0.0, 0.2))
TRIPPING = {"com_m": np.array([0.5, 0.0, 0.8]), "com_velocity_mps": np.array([1.5, 0.0, -0.3])}


class Rig:
    def __init__(self):
        self.schedule = Schedule()
        self.watch = FallWatch(porter(), Topple.of(porter().body), self.schedule)
        self.now = Given(STANDING, payload=LOAD)

    def run(self, seconds, may_release, until_alarm=False, **state):
        option = option_of(admitted=may_release)
        self.now.carry = CarryView(release=None if may_release is None else option)
        for _ in range(round(seconds * 500)):
            self.now.state = replace(STANDING, t_ns=self.now.state.t_ns + 2_000_000, **state)
            now, people = self.now, PeopleView(Sensing.CLOSED)
            falls = self.watch.update(
                now.state, now.hints, now.feet, now.terrain, people, now.payload, now.carry, now.findings
            )
            if until_alarm and falls[0]:
                break
        return falls


def test_a_standing_robot_has_both_supposed_falls_ready_and_the_load_adds_its_energy():
    now, holding, released = Rig().run(0.1, True)
    assert now is None and holding.keeps_load and not released.keeps_load
    assert holding.energy_j > released.energy_j and holding.mode != released.mode == "FOREARMS"
    assert Rig().run(0.1, True, heading_rad=np.nan) == (None, None, None)


@pytest.mark.parametrize(("may_release", "keeps"), [(True, False), (False, True), (None, True)])
def test_the_load_is_let_go_only_where_that_is_admitted(may_release, keeps):
    rig = Rig()
    plan, holding, released = rig.run(0.1, may_release, **TRIPPING)
    assert plan.keeps_load == keeps and plan is (holding if keeps else released)
    (alarm,) = (finding for finding in rig.now.findings if isinstance(finding, FallFinding))
    assert alarm.plans[0] is plan


@pytest.mark.parametrize(("later_s", "keeps"), [(0.0, True), (0.002, False)])
def test_only_the_tick_after_the_alarm_can_take_a_release_back(later_s, keeps):
    rig = Rig()
    assert not rig.run(0.1, True, until_alarm=True, **TRIPPING)[0].keeps_load
    if later_s:
        rig.run(later_s, True, **TRIPPING)
    assert rig.run(0.01, False, **TRIPPING)[0].keeps_load == keeps


def test_a_robot_whose_feet_are_swept_forward_crouches_backward():
    rig, back = Rig(), np.array([[0.5, 0, -(0.75**0.5)], [0, 1, 0], [0.75**0.5, 0, 0.5]])
    rig.now.payload = PayloadView()
    plan = rig.run(0.1, None, world_from_base=back, **TRIPPING)[0]
    assert plan.mode == "CROUCH" and abs(plan.direction_rad) == pytest.approx(np.pi)


def test_a_restart_keeps_the_direction_of_a_fall():
    watch = Rig().watch
    watch.restore(["CROUCH", 2.5, False])
    assert watch.snapshot() == ["CROUCH", 2.5, False]


def supposing():
    rig = Rig()
    rig.watch._arbiter = SimpleNamespace(rank=(rank := Spy(["plan"])))
    return rig, rank


def test_a_supposed_fall_starts_between_the_feet_with_the_load_at_its_heavy_end():
    rig, rank = supposing()
    rig.now.terrain = TerrainView(stiffness_n_per_m=20e3)
    body = {
        "sole_positions_m": np.array([[1.0, 2.2, 0.1], [1.2, 2.0, 0.3]]),
        "com_m": np.array([1.1, 2.1, 1.0]),
    }
    body["com_velocity_mps"] = np.array([0.03, 0.04, 0.05])
    rig.run(0.002, True, **body)
    (holding,), (free,) = rank.calls
    assert (*free.feet_m, free.speed_mps, free.felt_soft, free.arms_free) == pytest.approx(
        (1.1, 2.1, 0.05, True, True)
    )
    assert (holding.load_kg, holding.load_height_m, holding.arms_free) == pytest.approx((10.3, 1.0, False))
    falling = rig.watch._falling(rig.now.state, None, rig.now.terrain, None)
    assert falling.direction_rad == pytest.approx(np.arctan2(4, 3)) and falling.outrun_m < 0.02


def test_falls_are_supposed_twice_a_second_from_a_valid_state_and_wait_a_tenth_for_their_turns():
    rig, rank = supposing()
    rig.schedule.reserve = grant = Spy(lambda late_ns, patience_ns: late_ns >= patience_ns)
    rig.run(0.1, True)
    assert not rank.calls and grant.calls[1][0] == 2_000_000
    rig.run(1.01, True)
    assert [falling.t_ns // 1_000_000 for (falling,) in rank.calls] == [2, 2, 502, 502, 1002, 1002]
    rig.run(1.0, True, valid=False)
    assert len(rank.calls) == 6


def test_a_fall_is_suspected_between_its_first_sign_and_the_alarm():
    rig, suspected = Rig(), []
    for seconds, state in ((0.01, {}), (0.004, TRIPPING), (0.1, TRIPPING)):
        rig.run(seconds, True, **state)
        suspected.append(rig.watch.suspected)
    assert suspected == [False, True, False]
    again = Rig().watch
    again.restore(rig.watch.snapshot())
    assert again.snapshot() == rig.watch.snapshot() and again.snapshot()[1] == pytest.approx(0.0)


@pytest.mark.parametrize("order", [1, -1])
def test_a_step_may_use_the_better_foot_s_authority(order):
    rig, feet = Rig(), (FootView(cop_authority_m=(0.05, 0.09)), FootView(cop_authority_m=(0.01, 0.08)))
    rig.now.feet, rig.watch._detector.update = FeetView(feet=feet[::order]), (update := Spy())
    rig.run(0.002, True)
    assert update.calls[0][1] == 0.05
