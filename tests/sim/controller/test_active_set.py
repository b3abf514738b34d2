import daqp
import numpy as np
import pytest

from surefoot.sim.controller.active_set import solve_as_before


def test_the_short_cut_gives_the_solvers_optimum_or_declines():
    random, accepted = np.random.default_rng(0), {"right": 0, "wrong": 0}
    for _ in range(200):
        root = random.normal(size=(6, 6))
        upper = np.array([9.0] * 5 + [0.0] + [0.3] * 8)
        lower = np.array([-9.0] * 5 + [0.0] + [-1e30] * 8)
        programme = (
            root @ root.T + np.eye(6),
            3 * random.normal(size=6),
            random.normal(size=(8, 6)),
            upper,
            lower,
        )
        best, _, status, details = daqp.solve(*programme)
        assert status > 0
        wrong, flipped = details["lam"].copy(), 6 + random.integers(8)
        wrong[flipped] = not wrong[flipped]
        for name, guess in (("right", details["lam"]), ("wrong", wrong)):
            found = np.full(6, 7.0)
            solved = solve_as_before(*programme, guess, np.zeros((14, 15)), np.zeros(14, np.int64), found)
            assert found == pytest.approx(best if solved else 7.0, abs=1e-6)
            accepted[name] += solved
    assert accepted == {"right": 200, "wrong": 0}
