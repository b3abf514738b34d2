"""Which fall is chosen with a load in the hands."""

from dataclasses import replace

import numpy as np
import pytest

from surefoot.core.records.carry import CarryView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallFinding, PeopleView, Sensing
from surefoot.guard.fall_watch import FallWatch
from surefoot.guard.situation import Situation
from surefoot.people.topple import Topple
from tests.audit.ticks import option as option_of
from tests.guard.glide import porter
from tests.people.conftest import STANDING

LOAD = PayloadView(held=True, mass_kg=10.0, sigma_mass=0.1, offset_m=(0.3, 0.0, 0.2))
TRIPPING = {"com_m": np.array([0.5, 0.0, 0.8]), "com_velocity_mps": np.array([1.5, 0.0, -0.3])}


class Rig:
    def __init__(self):
        self.watch, self.now = (
            FallWatch(porter(), Topple.of(porter().body)),
            Situation(STANDING, payload=LOAD),
        )

    def run(self, seconds, may_release, until_alarm=False, **state):
        option = option_of(admitted=may_release)
        self.now.carry = CarryView(release=None if may_release is None else option)
        for _ in range(round(seconds * 500)):
            self.now.state = replace(STANDING, t_ns=self.now.state.t_ns + 2_000_000, **state)
            falls = self.watch.update(self.now, PeopleView(Sensing.CLOSED))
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
