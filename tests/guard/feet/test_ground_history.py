"""When the steps on a ground show that it holds the foot."""

import math

import pytest

from surefoot.core.policy.feet import FeetPolicy
from surefoot.guard.feet.ground_history import GroundHistory


@pytest.mark.parametrize(
    ("force_sensed", "pulls_n", "is_limited"),
    [(True, [0, 0], False), (True, [0, 90], True), (False, [0, 90, 0], False), (False, [90, 0, 90], True)],
)
def test_joint_torques_must_show_suction_twice_and_a_force_sensor_once(force_sensed, pulls_n, is_limited):
    history = GroundHistory(FeetPolicy().for_joints(force_sensed).sinkage)
    history.restore({"sinkings": [], "rates": [], "pulls": [[pull_n, 0.3] for pull_n in pulls_n]})
    assert history.liftoff_mps(allowed_n=30) == pytest.approx(0.1 if is_limited else math.inf)
