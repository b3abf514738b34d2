"""When the carry stage works, and the bounds that it adds itself. Its parts are stood in for."""

import math
from types import SimpleNamespace

import pytest

from surefoot.core.frame import Frame, Grasp, Hints, Intent, Manifest
from surefoot.core.records.carry import CarryView, Collision, HoldVerdict
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallMode, FallPlan, PeopleView
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry.carry_stage import CarryStage
from surefoot.guard.situation import Situation
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, state_at


class Rig:
    def __init__(self):
        self.stage, self.t_ms = CarryStage(porter()), 1000
        self.now = Situation(state_at(), intent=Intent(grasp=Grasp.HOLD))
        self.hands = SimpleNamespace(step=Spy(), hold=None, collision=None)
        self.work = Spy(lambda frame, now, hold, *_: (CarryView(hold=hold), ()))
        self.stage._carrying = (self.hands, SimpleNamespace(bounds=Spy(())), SimpleNamespace(work=self.work))
        self.stage._heat = self.heat = SimpleNamespace(step=Spy(), due_ns=math.inf, leg_derate=1.0, bounds=())

    def run(self, for_ms, busy=False, **frame):
        """The milliseconds at which it has worked."""
        for _ in range(for_ms // 2):
            self.t_ms += 2
            self.now.turns.begin(self.t_ms * MS, busy)
            self.bounds = self.stage.step(Frame(t_ns=self.t_ms * MS, **frame), self.now)
        return [call[0].t_ns // MS - 1000 for call in self.work.calls]


def test_it_works_every_100_ms_or_8_later_and_after_a_clock_that_went_back():
    assert Rig().run(210) == [2, 102, 202] and Rig().run(220, busy=True) == [2, 110, 218]
    rig = Rig()
    rig.run(10)
    rig.t_ms -= 500
    assert rig.run(2) == [2, -488]


@pytest.mark.parametrize(
    "change",
    [
        {"hints": Hints(manifest=Manifest(1.0))},
        {"people": PeopleView(fall=FallPlan(FallMode.SIT, 0.0))},
        {"payload": PayloadView(motion=SimpleNamespace(verdict="SHIFTED"))},
    ],
)
def test_news_is_acted_on_at_once(change):
    rig = Rig()
    rig.run(10)
    for name, value in change.items():
        setattr(rig.now, name, value)
    assert rig.run(10, busy=True) == [2, 12]


def test_a_falling_torque_scale_counts_at_once_and_a_rising_one_in_turn():
    rig = Rig()
    rig.heat.leg_derate = 0.5
    for scale, for_ms in ((1.5, 10), (0.8, 10), (0.9, 100), (math.nan, 2)):
        rig.run(for_ms, torque_scale=scale)
    assert rig.run(0) == [2, 12, 112, 122] and [call[-1] for call in rig.work.calls] == [0.5, 0.4, 0.45, 0.0]


def test_the_heat_watch_hears_each_winding_sample_and_is_woken_when_it_is_due():
    rig = Rig()
    rig.heat.due_ns = 1008 * MS
    rig.run(2, windings="read")
    rig.run(6)
    assert [call[0].t_ns // MS for call in rig.heat.step.calls] == [1002, 1008]


def test_a_hot_leg_lowers_the_braking_and_the_speed_that_stops_in_time():
    rig = Rig()
    rig.heat.leg_derate, rig.now.terrain = 0.519, TerrainView(braking_mps2=0.8, latency_s=0.1)
    rig.run(2)
    assert [(bound.acceleration_mps2, bound.speed_mps) for bound in rig.bounds] == [
        pytest.approx((0.4, 0.4 * 1.4))
    ]


def test_a_collision_is_filed_once_and_stops_the_robot_for_a_second():
    rig = Rig()
    rig.run(2)
    assert rig.bounds == ()
    rig.hands.collision = hit = Collision(t_ns=1004 * MS, place="trunk", size=200.0)
    rig.run(1000)
    assert [(bound.name, bound.stop) for bound in rig.bounds] == [("collision", True)] and rig.work.calls[-1][
        3
    ]
    rig.run(2)
    assert rig.bounds == () and rig.now.findings == [hit] and not rig.work.calls[-1][3]


@pytest.mark.parametrize(("verdict", "filed"), [(HoldVerdict.HOLDING, 3), (HoldVerdict.LOST, 1)])
def test_the_grasp_is_filed_at_each_pass_and_a_loss_only_once(verdict, filed):
    rig = Rig()
    rig.hands.hold = SimpleNamespace(verdict=verdict)
    rig.run(210)
    assert len(rig.now.findings) == filed and rig.now.carry.lost == (filed == 1)


def test_open_hands_are_watched_only_until_their_last_grasp_is_over():
    rig = Rig()
    rig.now.intent, rig.now.carry = Intent(), CarryView(hold="held")
    rig.run(10)
    assert len(rig.hands.step.calls) == 1
