"""When the carry is worked out, and the bounds of a hot leg and of a collision. Its watches are stood in for."""

import math
from types import SimpleNamespace

import pytest

from bench._staged import Given, Subject
from surefoot.core.frame import Frame, Grasp, Hints, Intent, Manifest
from surefoot.core.records.carry import CarryView, Collision, HoldVerdict
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallMode, FallPlan, PeopleView
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry import carry_estimator
from surefoot.guard.carry.carry_heat import HeatView
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, state_at


class Rig:
    def __init__(self, monkeypatch):
        self.hands = SimpleNamespace(update=Spy(), hold=None, collision=None)
        self.heat = SimpleNamespace(update=Spy(), view=HeatView())
        self.plan = Spy(lambda t_ns, status, *_: CarryView(hold=status.hold, lost=self.lost(status.hold)))
        monkeypatch.setattr(carry_estimator, "HandsWatch", Spy(self.hands))
        monkeypatch.setattr(carry_estimator, "HeatWatch", Spy(self.heat))
        monkeypatch.setattr(carry_estimator, "CarryPlan", Spy(SimpleNamespace(update=self.plan)))
        self.subject, self.t_ms = Subject("carry", porter()), 1000
        self.now = Given(state_at(), intent=Intent(grasp=Grasp.HOLD))

    @staticmethod
    def lost(hold):
        return hold is not None and hold.verdict is HoldVerdict.LOST

    def run(self, for_ms, busy=False, **frame):
        """The milliseconds at which the carry has been worked out."""
        for _ in range(for_ms // 2):
            self.t_ms += 2
            self.bounds = self.subject.step(Frame(t_ns=self.t_ms * MS, **frame), self.now, busy)
        return [call[0] // MS - 1000 for call in self.plan.calls]

    def statuses(self):
        return [call[1] for call in self.plan.calls]


@pytest.fixture
def rig(monkeypatch):
    return Rig(monkeypatch)


@pytest.mark.parametrize(("busy", "worked_ms"), [(False, [2, 102, 202]), (True, [2, 110, 218])])
def test_it_works_every_100_ms_or_8_later_and_after_a_clock_that_went_back(rig, busy, worked_ms):
    assert rig.run(220, busy) == worked_ms
    rig.t_ms -= 500
    assert rig.run(2)[-1] == -278


@pytest.mark.parametrize(
    "change",
    [
        {"hints": Hints(manifest=Manifest(1.0))},
        {"people": PeopleView(fall=FallPlan(FallMode.SIT, 0.0))},
        {"payload": PayloadView(motion=SimpleNamespace(verdict="SHIFTED"))},
    ],
)
def test_news_is_acted_on_at_once(rig, change):
    rig.run(10)
    for name, value in change.items():
        setattr(rig.now, name, value)
    assert rig.run(10, busy=True) == [2, 12]


def test_a_falling_torque_scale_counts_at_once_and_a_rising_one_in_turn(rig):
    rig.heat.view = HeatView(leg_derate=0.5)
    for scale, for_ms in ((1.5, 10), (0.8, 10), (0.9, 100), (math.nan, 2)):
        rig.run(for_ms, torque_scale=scale)
    assert rig.run(0) == [2, 12, 112, 122]
    assert [status.torque_share for status in rig.statuses()] == [0.5, 0.4, 0.45, 0.0]


def test_a_hot_leg_lowers_the_braking_and_the_speed_that_stops_in_time(rig):
    rig.heat.view = HeatView(leg_derate=0.519)
    rig.now.terrain = TerrainView(braking_mps2=0.8, latency_s=0.1)
    rig.run(2)
    (bound,) = rig.bounds
    assert (bound.acceleration_mps2, bound.speed_mps) == pytest.approx((0.4, 0.4 * 1.4))


def test_a_collision_is_filed_once_and_stops_the_robot_for_a_second(rig):
    rig.run(2)
    assert rig.bounds == ()
    rig.hands.collision = hit = Collision(t_ns=1004 * MS, place="trunk", size=200.0)
    rig.run(1000)
    assert [(bound.name, bound.stop) for bound in rig.bounds] == [("collision", True)]
    assert rig.statuses()[-1].collided
    rig.run(2)
    assert rig.bounds == () and rig.now.findings == [hit] and not rig.statuses()[-1].collided


@pytest.mark.parametrize(("verdict", "filed"), [(HoldVerdict.HOLDING, 3), (HoldVerdict.LOST, 1)])
def test_the_grasp_is_filed_at_each_pass_and_a_loss_only_once(rig, verdict, filed):
    rig.hands.hold = SimpleNamespace(verdict=verdict, reason="", needed_grip_n=0.0)
    rig.run(210)
    assert len(rig.now.findings) == filed


def test_open_hands_are_watched_only_until_their_last_grasp_is_over(rig):
    rig.hands.hold = SimpleNamespace(verdict=HoldVerdict.HOLDING, reason="", needed_grip_n=0.0)
    rig.run(2)
    rig.now.intent, rig.hands.hold = Intent(), None
    rig.run(10)
    assert len(rig.hands.update.calls) == 2
