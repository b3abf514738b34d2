"""The timing of a step."""

import math
from dataclasses import replace

import pytest

from surefoot import Frame, Guard
from surefoot.core.robot import load_robot
from surefoot.sim.controller.rhythm import choose_rhythm


def test_a_shuffle_that_lifts_twice_as_high_swings_at_the_same_acceleration():
    limits = Guard("porter", "yard", admitted="yard").step(Frame(t_ns=0))
    shuffle = replace(limits, double_support_s=0.57, cadence_hz=(0.0, math.inf), liftoff_mps=math.inf)
    lowest, low, high = (
        choose_rhythm(load_robot("porter"), 9.81, replace(shuffle, swing_clearance_m=clearance_m), 0.0, 0.08)
        for clearance_m in (0.04, 0.09, 0.18)
    )
    assert high.clearance_m / high.single_s**2 == pytest.approx(low.clearance_m / low.single_s**2)
    assert high.single_s > low.single_s > lowest.single_s == pytest.approx(math.sqrt(0.92 / 9.81))
