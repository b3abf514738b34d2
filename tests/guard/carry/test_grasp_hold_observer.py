import math

import numpy as np
import pytest

from surefoot.core.frame import TouchSample
from surefoot.core.policy.carry import GraspPolicy
from surefoot.core.robot import load_robot
from surefoot.guard.carry.grasp_hold_observer import GraspHoldObserver, grip_margins
from surefoot.guard.carry.palm_loads import PalmLoads

ROBOT = load_robot("porter")


class Grasp:
    """Both palms alike, a hundred times a second. Friction is 0.7, and the friction radius 40 mm."""

    def __init__(self, touch=ROBOT.sensors.touch):
        self.observer, self.t_ns = GraspHoldObserver(ROBOT.hands, touch, GraspPolicy()), 0

    def see(self, ticks=1, grip=150.0, shear=50.0, twist=0.0, slip=0.0, felt=None, force=True, touch=True):
        for _ in range(ticks):
            self.t_ns += 10_000_000
            loads = PalmLoads(self.t_ns, (grip, grip), (shear, shear), (twist, twist), 1.0, 0.02)
            sample = TouchSample(self.t_ns, grip if felt is None else felt, slip)
            hold = self.observer.observe(
                self.t_ns, loads if force else None, (sample, sample) if touch else None
            )
        return hold


def test_force_and_torsion_share_one_budget():
    assert grip_margins(0.5, 100.0, 30.0, 0.0, 0.06) == pytest.approx((20.0, 1.6))
    assert grip_margins(0.5, 100.0, 30.0, 1.6, 0.06) == pytest.approx((0.0, 0.0))


@pytest.mark.parametrize(
    ("load", "verdict"),
    [
        ({"shear": 100.0}, "HOLDING"),
        ({"shear": 102.0}, "SLIPPING"),
        ({"shear": 0.0, "twist": 4.0}, "HOLDING"),
        ({"shear": 0.0, "twist": 4.1}, "SLIPPING"),
        ({"force": False}, "UNKNOWN"),
        ({"touch": False}, "UNKNOWN"),
        ({"shear": math.nan}, "UNKNOWN"),
        ({"slip": math.inf}, "UNKNOWN"),
        ({"felt": 60.0}, "UNKNOWN"),
        ({"felt": 130.0}, "HOLDING"),
    ],
)
def test_each_row_of_the_table(load, verdict):
    assert Grasp().see(6, **load).verdict == verdict


def test_a_thin_margin_clears_with_more_grip():
    grasp = Grasp()
    assert grasp.see(shear=104.0).verdict == "SLIPPING"
    assert grasp.see(shear=104.0, grip=250.0).verdict == "HOLDING"


def test_a_load_that_has_slid_is_never_holding_again_and_teaches_its_friction():
    grasp = Grasp()
    assert grasp.see(slip=5.0).verdict == "HOLDING"
    assert grasp.see(slip=0.02).verdict == "SLIPPING"
    restarted = Grasp()
    restarted.observer.restore(grasp.observer.snapshot())
    hold = restarted.see(100, grip=250.0)
    assert (hold.verdict, hold.friction) == ("SLIPPING", pytest.approx(1 / 3))


def test_a_creep_of_three_millimetres_a_second_is_seen_within_100_ms_and_noise_is_not():
    grasp, noise = Grasp(), np.random.default_rng(0).normal(0.0, 0.001, 6010)
    assert all(grasp.see(slip=abs(error)).verdict == "HOLDING" for error in noise[:6000])
    assert [grasp.see(slip=abs(0.003 + error)).verdict for error in noise[6000:]][-1] == "SLIPPING"


def test_lost_needs_weight_and_touch_both_gone_for_30_ms():
    grasp = Grasp()
    grasp.see(10)
    assert grasp.see(20, shear=0.0).verdict == "HOLDING"
    assert grasp.see(20, grip=0.0, shear=0.0, felt=150.0).verdict == "UNKNOWN"
    assert grasp.see(3, grip=0.0, shear=0.0).verdict == "SLIPPING"
    assert grasp.see(1, grip=0.0, shear=0.0).verdict == "LOST"
    assert grasp.see(10).verdict == "LOST"


def test_an_absent_touch_sensor_is_not_a_failed_one():
    grasp = Grasp(touch=None)
    assert grasp.see(10, touch=False).verdict == "HOLDING"
    assert grasp.see(4, grip=0.0, shear=0.0, touch=False).verdict == "LOST"
