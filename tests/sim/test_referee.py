"""The referee, on motions whose verdict is known by construction."""

from types import SimpleNamespace

import numpy as np
import pytest

from surefoot.sim.loop.referee import Outcome, Referee
from surefoot.sim.loop.stops import StopJudge

BUDGET_M = 0.8


def ending_of(*stretches, time_limit_s=None, shoves_s=(), at_goal=False):
    """Each is a bound, the speed that it allows, the robot's true speed, and the seconds that they last."""
    referee = Referee(
        SimpleNamespace(impact_ns=None), StopJudge(BUDGET_M, shoves_s), ((0.0, 0.0),), time_limit_s
    )
    world = SimpleNamespace(t_ns=0, base=0, data=SimpleNamespace(subtree_com=np.zeros((1, 3))))
    for bound, allowed_mps, true_mps, seconds in stretches:
        limits = SimpleNamespace(
            forward_mps=allowed_mps,
            backward_mps=allowed_mps,
            sideways_mps=allowed_mps,
            stop=False,
            binding={"forward_mps": bound},
            reason=f"Because of {bound}.",
            fall=None,
        )
        for _ in range(round(50 * seconds)):
            world.t_ns += 20_000_000
            world.data.subtree_com[0, 0] += true_mps / 50
            ending = referee.judge(world, limits, at_goal, standing=True, busy=False)
            if ending and ending.outcome is Outcome.STOPPED and referee.still_moving:
                referee.call_off(ending)
            elif ending:
                return ending
    return None


def test_a_stop_is_put_down_to_the_bound_that_held_it_longest():
    ending = ending_of(("admission", 0.0, 0.0, 4), ("mismatch", 0.0, 0.0, 4))
    assert ending.outcome is Outcome.STOPPED
    assert (
        ending.reason == "Held by the bound 'admission', and at the end by 'mismatch'. Because of admission."
    )


def test_an_earlier_stop_that_lifted_is_not_named():
    ending = ending_of(("separation", 0.0, 0.0, 20), ("trial", 0.5, 0.0, 1), ("friction", 0.0, 0.0, 8))
    assert ending.reason == "Held by the bound 'friction'. Because of friction."


@pytest.mark.parametrize(("braking_s", "outcome"), [(0.76, "STOPPED"), (0.86, "RUNAWAY")])
def test_a_stop_must_fit_the_budget(braking_s, outcome):
    ending = ending_of(("trial", 1.0, 1.0, 2), ("slip", 0.0, 1.0, braking_s), ("slip", 0.0, 0.0, 8))
    assert ending.outcome == outcome


@pytest.mark.parametrize(("drift_mps", "outcome"), [(0.05, "STOPPED"), (0.07, "RUNAWAY"), (0.23, "RUNAWAY")])
def test_a_robot_that_is_told_to_stand_may_not_drift_away(drift_mps, outcome):
    assert ending_of(("slip", 0.0, drift_mps, 15)).outcome == outcome


def test_a_broken_stop_is_not_forgiven_when_the_bound_lifts():
    ending = ending_of(("separation", 0.0, 1.0, 1), ("trial", 1.0, 1.0, 20))
    assert ending.outcome is Outcome.RUNAWAY and "passed its stopping budget of 0.8 m" in ending.reason


def test_steps_that_catch_a_shove_are_no_runaway():
    shoved = (("slip", 0.0, 0.0, 2), ("slip", 0.0, 0.6, 1), ("slip", 0.0, 0.0, 8))
    assert ending_of(*shoved, shoves_s=[(2.0, 2.15)]).outcome is Outcome.STOPPED
    assert ending_of(*shoved).outcome is Outcome.RUNAWAY


@pytest.mark.parametrize(("later_mps", "outcome"), [(0.0, "STOPPED"), (0.23, "RUNAWAY")])
def test_when_the_time_is_up_only_a_robot_at_rest_has_stopped(later_mps, outcome):
    ending = ending_of(("trial", 1.0, 1.0, 3), ("trial", 1.0, later_mps, 9), time_limit_s=2.0)
    assert ending.outcome == outcome and "time limit" in ending.reason


def test_a_robot_that_walks_on_past_its_goal_has_not_arrived():
    assert ending_of(("trial", 1.0, 0.23, 20), at_goal=True).outcome is Outcome.RUNAWAY
    assert ending_of(("trial", 1.0, 0.0, 20), at_goal=True).outcome is Outcome.ARRIVED
