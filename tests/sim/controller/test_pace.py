import math
from types import SimpleNamespace

import pytest

from surefoot.sim.controller.pace import SpeedRamp


def follow(pace, seconds, speed_mps, probe=False):
    for _ in range(round(seconds * 100)):
        pace.follow(
            (speed_mps, 0.0, 0.0), SimpleNamespace(probe=probe, acceleration_mps2=0.5), False, math.inf, 0.01
        )
    return pace.speed_mps


def test_the_speed_builds_gently_just_after_a_probe_and_is_still_shed_at_the_admitted_rate():
    pace = SpeedRamp()
    assert follow(pace, 0.3, 0.15, probe=True) == pytest.approx(0.15)
    assert follow(pace, 0.5, 1.0) == pytest.approx(0.15 + 0.5 * 0.3)
    assert follow(pace, 0.2, 0.0) == pytest.approx(0.3 - 0.2 * 0.5)
    assert -follow(pace, 0.2, 1.0) + follow(pace, 0.4, 1.0) == pytest.approx(0.4 * 0.5)


def test_a_probe_in_stride_goes_at_the_speed_that_the_limits_leave():
    assert follow(SpeedRamp(), 3.0, 0.6, probe=True) == pytest.approx(0.6)
