import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.people import FallFinding, FallMode
from surefoot.core.robot import load_robot
from surefoot.guard.people.capture_exhaustion_detector import (
    COLLAPSE,
    OUTRUN,
    TIPPED,
    CaptureExhaustionDetector,
    capturable_m,
)

PORTER = load_robot("porter")
FALLING = {"com_m": (0.4, 0, 0.8), "com_velocity_mps": (1.8, 0, -0.3)}


def cause(standing, com, velocity, gravity=9.81, ticks=3, stair_m=0.0, **changes):
    detector = CaptureExhaustionDetector(PORTER, gravity, FallPolicy())
    state = replace(standing, com_m=np.array(com), com_velocity_mps=np.array(velocity), **changes)
    return [detector.update(replace(state, t_ns=tick * 5_000_000), 0.02, stair_m) for tick in range(ticks)][
        -1
    ]


@pytest.mark.parametrize(("share", "caught"), [(0.99, True), (1.01, False)])
def test_the_capturable_distance_is_what_a_stepping_pendulum_can_catch(share, caught):
    omega = math.sqrt(9.81 / 0.92)
    x, v, foot = 0.0, omega * share * capturable_m(omega, 0.6, 0.22), 0.0
    for _ in range(12):
        for _ in range(2200):
            v += omega**2 * (x - foot) * 1e-4
            x += v * 1e-4
        foot += min(0.6, x + v / omega - foot)
    assert (abs(v) < 0.1) is caught


def test_it_fires_just_beyond_capture_and_not_just_inside(standing):
    # 0.571 m for stepping, 0.02 m for the ankle, and 3σ of the velocity.
    edge_mps = 3.2654 * 0.591 + 0.03
    assert cause(standing, (0, 0, 0.92), (edge_mps - 0.02, 0, 0)) == ""
    assert cause(standing, (0, 0, 0.92), (edge_mps + 0.02, 0, 0)) == OUTRUN


def test_a_foot_that_is_already_out_there_counts(standing):
    feet = np.array(((0.0, 0.085, 0.0), (0.5, -0.085, 0.05)))
    assert cause(standing, (0, 0, 0.92), (2.5, 0, 0), sole_positions_m=feet) == ""


def test_low_gravity_leaves_more_time_to_step(standing):
    assert cause(standing, (0.7, 0, 0.92), (0, 0, 0)) == OUTRUN
    assert cause(standing, (0.7, 0, 0.92), (0, 0, 0), gravity=3.71) == ""


def test_feet_that_slide_away_are_a_collapse_but_a_squat_and_a_stair_are_not(standing):
    assert cause(standing, (-0.25, 0, 0.85), (0, 0, -0.6)) == COLLAPSE
    assert cause(standing, (-0.25, 0, 0.85), (0, 0, -0.6), stair_m=0.13) == ""
    assert cause(standing, (0, 0, 0.7), (0, 0, -0.6)) == ""
    assert cause(standing, (0, 0, 0.7), (0, 0, -1.6)) == COLLAPSE


@pytest.mark.parametrize(
    "doubt", [{"ticks": 2}, {"valid": False}, {"sigma_velocity_mps": 1.0}, {"sigma_velocity_mps": math.nan}]
)
def test_a_glitch_or_a_doubtful_state_fells_no_robot(standing, doubt):
    assert cause(standing, *FALLING.values()) == OUTRUN
    assert cause(standing, *FALLING.values(), **doubt) == ""


def test_the_plan_is_made_once_and_holds_until_the_robot_is_upright_again(rig):
    guard = rig()
    guard.run(0.2)
    assert guard.run(0.032, **FALLING)["fall"].stop
    plan = guard.now.people.fall
    assert plan.mode is FallMode.FOREARMS and plan.direction_rad == pytest.approx(0, abs=0.01)
    # Free fall through 0.8 − 0.45·0.92 m, from 0.3 m/s.
    assert guard.last(FallFinding).time_left_s == pytest.approx(0.2516, abs=1e-3)
    guard.run(3, com_m=(-1, 0, 0.2))
    assert guard.now.people.fall is plan
    guard.restart()
    assert "fall" in guard.run(1.9) and guard.now.people.fall.mode is plan.mode
    assert guard.run(0.2) == {}
    assert sum(isinstance(finding, FallFinding) for finding in guard.now.findings) == 1


@pytest.mark.parametrize(
    ("degrees", "rate", "expected"), [(60, 2.0, TIPPED), (50, 2.0, ""), (60, 0.5, ""), (60, -2.0, "")]
)
@pytest.mark.parametrize("axis", [(0, 1, 0), (-1, 0, 0), (0.6, -0.8, 0)])
def test_a_trunk_that_pitches_over_is_a_fall_and_a_slow_bow_is_not(standing, axis, degrees, rate, expected):
    turned = Rotation.from_rotvec(np.multiply(axis, degrees), degrees=True).as_matrix()
    motion = {"world_from_base": turned, "angular_velocity_radps": np.multiply(axis, rate)}
    assert cause(standing, (0, 0, 0.92), (0, 0, 0), **motion) == expected
