from types import SimpleNamespace

import numpy as np

from surefoot.sim.loop.referee import Outcome, Referee


def ending_of(*stretches):
    """Each is a bound, its speed and its seconds, for a robot that stays where it is."""
    referee = Referee(SimpleNamespace(impact_ns=None), ((5.0, 0.0),), None)
    world = SimpleNamespace(t_ns=0, base=0, data=SimpleNamespace(subtree_com=np.zeros((1, 3))))
    for bound, speed, seconds in stretches:
        limits = SimpleNamespace(
            forward_mps=speed,
            acceleration_mps2=1.0,
            binding={"forward_mps": bound},
            reason=f"Because of {bound}.",
            fall=None,
        )
        for _ in range(10 * seconds):
            world.t_ns += 100_000_000
            if ending := referee.judge(world, limits, at_goal=False, standing=True, busy=False):
                return ending
    return None


def test_a_stop_is_put_down_to_the_bound_that_held_it_longest():
    ending = ending_of(("admission", 0.0, 4), ("mismatch", 0.0, 4))
    assert ending.outcome is Outcome.STOPPED
    assert (
        ending.reason == "Held by the bound 'admission', and at the end by 'mismatch'. Because of admission."
    )


def test_an_earlier_stop_that_lifted_is_not_named():
    ending = ending_of(("separation", 0.0, 20), ("trial", 0.5, 1), ("friction", 0.0, 8))
    assert ending.reason == "Held by the bound 'friction'. Because of friction."
