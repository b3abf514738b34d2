"""Which of the hands' samples reach the observers, and when. The observers themselves are stood in for."""

import json
import math
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from bench._staged import Given
from surefoot.core.frame import Frame, Grasp, JointSample, TouchSample, WrenchSample
from surefoot.core.records.carry import CarryView, HoldVerdict
from surefoot.guard.carry import carry_hands
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.schedule import Schedule
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, setup_with, state_at

JOINTS = len(porter().body.joint_names)


@cache
def arms():
    return ArmGeometry(porter().robot, 9.81)


class Rig:
    def __init__(self, **sensors):
        self.schedule = Schedule()
        self.hands = hands = carry_hands.HandsWatch(setup_with(sensors=sensors), arms(), self.schedule)
        self.now, self.t_ms = Given(state_at()), 1000
        self.observe, self.check, self.update = (
            Spy(SimpleNamespace(verdict=HoldVerdict.HOLDING)),
            Spy(),
            Spy(True),
        )
        hands._new_observer, hands._collisions = (
            Spy(SimpleNamespace(observe=self.observe)),
            SimpleNamespace(check=self.check),
        )
        hands._momentum = SimpleNamespace(update=self.update, residual=np.zeros(JOINTS + 6), body=None)
        if hands._wrists:
            hands._wrists = SimpleNamespace(read=Spy("loads"), wrenches=None)

    def run(self, for_ms, grasp=Grasp.HOLD, busy=False, without=()):
        """Touch comes every 10 ms, and the rest on every tick. A wrench names its sensor in its first entry."""
        for _ in range(for_ms // 2):
            self.t_ms += 2
            t_ns, names = self.t_ms * MS, ("left_wrist", "right_wrist", "left_foot", "right_foot")
            given = {
                name: WrenchSample(t_ns, np.array([n, 0, 100.0 * n, 0, 0, 0])) for n, name in enumerate(names)
            }
            given["joints"] = JointSample(t_ns, None, None, np.full(JOINTS, float(self.t_ms)))
            if self.t_ms % 10 == 2:
                given |= {
                    "left_touch": TouchSample(t_ns, 1.0, 0.0),
                    "right_touch": TouchSample(t_ns, 2.0, 0.0),
                }
            self.schedule.begin(Frame(t_ns=t_ns, people="scan" if busy else None))
            frame = Frame(t_ns=t_ns, **{k: v for k, v in given.items() if k not in without})
            self.hands.update(frame, self.now.state, grasp, self.now.carry.carry_posture)
        return self


def times_ms(spy):
    return [call[0] // MS - 1000 for call in spy.calls]


def test_the_grasp_is_judged_at_each_touch_or_without_one_and_the_arms_every_40_ms():
    rig = Rig().run(100)
    assert times_ms(rig.observe) == list(range(2, 100, 10)) and times_ms(rig.update) == [2, 42, 82]
    assert rig.update.calls[1][3] == approx(np.full(JOINTS, 1023.0))
    assert times_ms(Rig().run(40, without=("left_touch", "right_touch")).observe) == [2, 14, 26, 38]


def test_the_arms_wait_for_a_tick_of_their_own_unless_the_grasp_is_judged_from_them():
    assert times_ms(Rig().run(100, busy=True).update) == [2, 50, 90]
    assert times_ms(Rig(wrists=None).run(100, busy=True).update) == [2, 42, 82]


@pytest.mark.parametrize("silent", ["left_wrist", "right_wrist", "left_touch", "right_touch"])
def test_one_sensor_of_a_pair_is_remembered_until_it_is_stale(silent):
    """A wrist is stale after 4 + 2 + 40 ms, and touch after 10 + 4 + 40."""
    rig = Rig().run(2).run(70, without=(silent,))
    given = [call[1 if "wrist" in silent else 2] is not None for call in rig.observe.calls]
    assert given == [True] * (5 if "wrist" in silent else 6) + [False] * (3 if "wrist" in silent else 2)
    left, right, taring = rig.hands._wrists.read.calls[3]
    assert (left.wrench[0], right.wrench[0], taring) == (0, 1, False)
    assert [touch.grip_n for touch in rig.observe.calls[3][2]] == [1.0, 2.0]


@pytest.mark.parametrize(("verdict", "kept"), [(HoldVerdict.HOLDING, False), (HoldVerdict.LOST, True)])
def test_only_a_loss_outlives_the_grasp_and_only_until_the_next_tare(verdict, kept):
    rig = Rig()
    rig.observe.answer = SimpleNamespace(verdict=verdict)
    assert bool(rig.run(10).run(10, Grasp.NONE).hands.hold) == kept
    assert rig.run(10, Grasp.TARE).hands.hold is None and rig.hands._wrists.read.calls[-1][2]
    assert len(rig.update.calls) == 1


def test_a_collision_counts_once_the_observer_has_run_six_times_in_a_row():
    rig = Rig()
    rig.check.answer = "hit"
    for interrupt in (
        lambda: rig.run(10, Grasp.CLOSE).run(30, Grasp.CLOSE),
        lambda: rig.run(80, without=("joints",)),
    ):
        assert rig.run(160).hands.collision is None
        interrupt()
    assert rig.run(200).hands.collision is None and rig.run(2).hands.collision == "hit"
    rig.check.answer = None
    assert rig.run(80).hands.collision == "hit"


def test_after_a_gap_in_the_observer_it_settles_again():
    rig = Rig().run(400)
    rig.update.answer, rig.check.answer = False, "hit"
    rig.run(40).update.answer = True
    assert rig.run(160).hands.collision is None and rig.run(2).hands.collision == "hit"


@pytest.mark.parametrize("hugged", [None, False, True])
def test_the_collision_check_is_told_of_a_hug_and_of_the_feet(hugged):
    rig = Rig()
    rig.now.carry = CarryView(carry_posture=None if hugged is None else SimpleNamespace(hugged=hugged))
    rig.hands._soles = (np.eye(3).ravel(),) * 3
    assert rig.run(50).check.calls[-1][2:] == (approx((5, 0, 500)), bool(hugged))
    assert rig.run(80, without=("left_foot",)).check.calls[-1][2] is None
    assert Rig(feet=None).run(50).check.calls[-1][2] is None


def test_the_feet_s_mean_force_is_turned_into_the_world():
    quarter = np.array([0.0, -1, 0, 1, 0, 0, 0, 0, 1])
    rows = np.array(
        [[1.0, 0, 100, 0, 0, 0], [2, 0, 200, 0, 0, 0], [3, 0, 300, 0, 0, 0], [6, 0, 400, 0, 0, 0]]
    )
    for mean_force in (carry_hands._mean_force, carry_hands._mean_force.py_func):
        assert mean_force(rows, quarter, np.eye(3).ravel(), quarter) == approx((-4, 2, 500))


def test_joint_torques_stand_in_once_settled_and_less_what_they_read_at_the_tare(monkeypatch):
    monkeypatch.setattr(carry_hands, "joint_palm_loads", loads := Spy("felt"))
    rig = Rig(wrists=None)
    rig.hands._momentum.residual += 2.0
    rig.run(40, Grasp.TARE).run(40, Grasp.CLOSE).hands._momentum.residual += 5.0
    assert rig.run(200).observe.calls == [] and rig.run(2).observe.calls[0][1] == "felt"
    assert loads.calls[0][3:] == (approx(np.full(JOINTS + 6, 5.0)), approx(math.hypot(0.5, 0.1)))
    rig.now.state = state_at(valid=False)
    assert rig.run(40).observe.calls[-1][1] is None


def test_one_wrist_sensor_is_not_enough_to_watch_a_grasp_by():
    for side in ("left", "right"):
        assert Rig(wrists=porter().robot.sensors.wrists.model_copy(update={side: None})).hands._wrists is None


def test_a_restart_keeps_the_wrists_bias_and_the_grasp():
    before, after = (carry_hands.HandsWatch(porter(), arms(), Schedule()) for _ in range(2))
    after.restore(before.snapshot())
    assert after._observer is None
    before._wrists.bias[:], before._observer = 1.5, before._new_observer()
    after.restore(json.loads(json.dumps(before.snapshot())))
    assert (after._wrists.bias == 1.5).all() and after._observer.snapshot() == before._observer.snapshot()
    bare = Rig(wrists=None).hands
    bare.restore({"grasp": None, "bias": before.snapshot()["bias"]})
    assert bare.snapshot() == {"grasp": None, "bias": None}


def test_a_wrist_sample_that_comes_alone_is_taken():
    rig = Rig().run(2).run(30, without=("left_wrist",))
    assert [sample.t_ns // MS for sample in rig.hands._wrists.read.calls[-1][:2]] == [1002, 1032]
    assert rig.hands._soles[0] == approx(np.eye(3).ravel()) == Rig(feet=None).hands._soles[0]
