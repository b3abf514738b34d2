"""A body that moves as a formula says, after a stop at t = 0. porter's budget is 0.8 m."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.kinds import Mode
from surefoot.core.records.position import PositionStatus, Runaway, RunawayReset, SitePosition
from surefoot.guard.localisation.stop_watch import StopWatch
from tests.guard.glide import porter
from tests.guard.made_up import state_at

STAND = SimpleNamespace(forward_mps=0.0, backward_mps=0.0, sideways_mps=0.0, fall=None)
RECKONED = SitePosition()


def latched_s(
    x_m, seconds=20, position=lambda t: RECKONED, limits=STAND, watch=None, planted=False, low_m=0.0
):
    watch = watch or StopWatch(porter())
    findings = []
    for tick in range(seconds * 50):
        t_s = tick / 50
        state = state_at(x_m(t_s), contact=(True, planted))
        state.com_m[2] -= low_m
        if watch.update(tick * 20_000_000, state, position(t_s), limits, None, findings):
            assert [type(each) for each in findings] == [Runaway]
            return t_s
    return math.inf


def braking_to(distance_m):
    return lambda t: distance_m * (1 - math.exp(-3 * t))


def test_a_stop_within_the_budget_is_kept_however_the_robot_sways():
    assert latched_s(lambda t: braking_to(0.7)(t) + 0.03 * math.sin(2 * math.pi * t / 0.8)) == math.inf


@pytest.mark.parametrize("speed_mps", [0.14, 0.5, 1.5])
def test_a_robot_that_goes_on_latches_as_it_passes_the_budget(speed_mps):
    assert -0.3 <= latched_s(lambda t: speed_mps * t) - 0.8 / speed_mps <= 0.02


def test_a_robot_that_slows_to_a_creep_latches_as_it_passes_the_budget():
    # It brakes over 0.6 m, and creeps on at 0.09 m/s: 0.8 m is passed at 2.2 s.
    assert 1.8 < latched_s(lambda t: braking_to(0.6)(t) + 0.09 * t) < 2.25


def test_a_slow_drift_latches_0_3_m_after_the_halt():
    assert latched_s(lambda t: 0.05 * t) == pytest.approx(0.8 + 0.3 / 0.05, abs=0.35)


def test_the_estimate_s_own_drift_on_two_planted_feet_is_no_movement():
    assert latched_s(lambda t: 0.015 * t, 40, planted=True) == math.inf
    assert latched_s(lambda t: 0.05 * t, planted=True) < 8


def test_a_jump_of_the_fix_is_no_movement_and_a_drift_that_only_the_fix_sees_is():
    def jumping(t_s):
        status = PositionStatus.JUMPED if 3 <= t_s < 5 else PositionStatus.FIXED
        return SitePosition(status=status, offset_m=(0.9 * (t_s >= 5), 0.0, 0.0))

    def sliding(t_s):
        return SitePosition(status=PositionStatus.FIXED, offset_m=(0.0, 0.05 * t_s, 0.0))

    assert latched_s(lambda t: 0.0, position=jumping) == math.inf
    assert latched_s(lambda t: 0.0, position=sliding) < 8


@pytest.mark.parametrize("free", ["forward_mps", "backward_mps", "sideways_mps"])
def test_a_robot_that_may_move_breaks_no_stop(free):
    assert latched_s(lambda t: t, 2, limits=SimpleNamespace(**vars(STAND) | {free: 0.1})) == math.inf


def test_a_warning_of_a_fall_excuses_only_a_lean_or_a_robot_that_is_down():
    warned = SimpleNamespace(**vars(STAND) | {"fall": "forward"})
    assert latched_s(lambda t: 0.5 * t, limits=warned) == pytest.approx(1.6, abs=0.3)
    assert latched_s(lambda t: 0.5 * (t > 3), 6, limits=warned) == math.inf
    assert latched_s(lambda t: 0.5 * t, 4, limits=warned, low_m=0.4) == math.inf


def test_a_robot_in_shadow_was_told_nothing():
    assert latched_s(lambda t: t, 2, watch=StopWatch(replace(porter(), mode=Mode.SHADOW))) == math.inf


def test_only_a_later_reset_clears_it_and_a_restart_does_not():
    before = StopWatch(porter())
    latched_s(lambda t: t, watch=before)
    watch = StopWatch(porter())
    watch.restore(before.snapshot())
    findings = []

    def after(t_s, act_s=None, action=OperatorAction.RESET_RUNAWAY):
        act = act_s and OperatorSample(int(act_s * 1e9), action, "Ann: levelled the ramp")
        watch.update(int(t_s * 1e9), state_at(), RECKONED, STAND, act, findings)
        return watch.runaway

    assert after(10) and after(11, 9) and after(12, 12, OperatorAction.END_WALK)
    assert not after(13, 13) and findings == [RunawayReset(13 * 10**9, "Ann: levelled the ramp")]


def test_only_a_robot_with_fall_pads_gets_time_to_go_down_after_a_warning():
    warned = SimpleNamespace(**vars(STAND) | {"fall": "forward"})
    bare = replace(porter(), robot=porter().robot.model_copy(update={"fall_pads": ()}))
    assert latched_s(lambda t: 3.0 * t, limits=warned, watch=StopWatch(bare)) < 0.4
    assert latched_s(lambda t: 3.0 * t, limits=warned) == pytest.approx(2.5 * math.sqrt(0.9 / 9.81), abs=0.06)
