"""Slow, then set down. The hands can grip with 200 N."""

import json
from types import SimpleNamespace

import pytest

from surefoot.core.frame import Grasp
from surefoot.core.records.carry import HoldVerdict
from surefoot.guard.carry.grasp_trouble import GraspTroubleWatch
from surefoot.guard.rules.carry import grasp_bounds
from tests.guard.glide import porter
from tests.guard.made_up import MS

SET_DOWN = [("grasp", None, True, True)]


class Rig:
    def __init__(self):
        self.response = GraspTroubleWatch(porter().policy.carry.grasp, 200.0)

    def at(self, t_ms, verdict="HOLDING", needed_n=50.0, grasp=Grasp.HOLD, binding=None):
        hold = verdict and SimpleNamespace(
            verdict=HoldVerdict(verdict), needed_grip_n=needed_n, reason="Why."
        )
        limits = SimpleNamespace(binding=binding or {}, reason="")
        bounds = grasp_bounds(self.response.update(t_ms * MS, hold, grasp, limits), porter().policy.carry)
        return [(b.name, b.speed_mps if b.speed_mps < 9 else None, b.stop, b.set_down) for b in bounds]

    def restarted(self):
        again = Rig()
        again.response.restore(json.loads(json.dumps(self.response.snapshot())))
        return again


@pytest.mark.parametrize("verdict", ["SLIPPING", "UNKNOWN"])
def test_trouble_slows_the_robot_and_after_an_unbroken_second_ends_the_carry_until_the_next_tare(verdict):
    rig, slow = Rig(), [("grasp", 0.3, False, False)]
    assert [rig.at(3000, verdict), rig.at(3900), rig.at(4000, verdict), rig.at(4999, verdict)] == [
        slow,
        [],
        slow,
        slow,
    ]
    assert rig.at(5000, verdict) == rig.at(6000) == rig.restarted().at(0, None) == SET_DOWN
    assert rig.at(7000, None, grasp=Grasp.TARE) == []


def test_a_lost_load_stops_the_robot_with_nothing_to_set_down():
    assert Rig().at(0, "LOST") == [("grasp", None, True, False)]


def test_a_load_that_once_needed_most_of_the_grip_stays_slow():
    rig, slow = Rig(), [("grip_limit", 0.4, False, False)]
    assert [rig.at(0, needed_n=n) for n in (110, 112, 50)] == [[], slow, slow] and rig.restarted().at(
        0
    ) == slow
    assert rig.at(0, None, grasp=Grasp.TARE) == rig.at(0) == []


@pytest.mark.parametrize(
    ("grasp", "cause", "stands"),
    [(Grasp.SET_DOWN, "slosh", True), (Grasp.SET_DOWN, "heat", False), (Grasp.HOLD, "slosh", False)],
)
def test_any_cause_of_a_set_down_but_heat_stands_once_the_load_is_down(grasp, cause, stands):
    rig = Rig()
    rig.at(0, grasp=grasp, binding={"set_down": cause})
    assert rig.at(1, None, grasp=Grasp.NONE) == [(cause, None, True, True)] * stands
