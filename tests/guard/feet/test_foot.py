import numpy as np
import pytest

from surefoot.core.records.feet import Grip, PatchClass
from surefoot.guard.feet import sole_rows as column
from tests.guard.feet.synthetic_walk import TOUCH_S, WEIGHT_N, during, joined, listen, stance


def mixed_walk():
    return joined(
        stance(noise_m=3e-4),
        stance(k=15e3, sink_mps=0.02, suction_n=70, seed=1),
        stance(canopy_m=0.04, slide_m=0.03, seed=2),
        stance(k=20e3, load_n=300, stance_s=6.0, seed=3),
    )


@pytest.mark.parametrize("cut", [1, 5, 333])
def test_findings_do_not_depend_on_how_the_rows_are_cut(cut):
    whole = listen(mixed_walk())
    assert len(whole.steps) == 4
    assert repr(listen(mixed_walk(), cut=cut)) == repr(whole)


@pytest.mark.parametrize("scale", [0.1, 1, 5])
def test_thresholds_scale_with_the_weight(scale):
    rows = stance()
    rows[:, column.FX : column.TZ + 1] *= scale
    (step,) = listen(rows, weight_n=scale * WEIGHT_N).steps
    assert (step.t_start_s, step.t_end_s) == pytest.approx((TOUCH_S + 0.018, TOUCH_S + 0.49), abs=0.003)


def test_chatter_a_bounce_and_a_knock_make_no_steps():
    rows = stance(ramp_s=0.2, noise_n=7)
    rows[during(rows, 0.1, 0.12), column.FZ] = 0
    rows[during(rows, -0.2, -0.19), column.FZ] = 200
    assert len(listen(rows).steps) == 1


@pytest.mark.parametrize("jump_s", [5.0, -5.0])
def test_a_break_in_time_splits_the_stance(jump_s):
    rows = stance(stance_s=0.8)
    rows[rows[:, column.T] > TOUCH_S + 0.4, column.T] += jump_s
    before, after = listen(rows).steps
    assert before.slip.verdict is Grip.UNKNOWN and after.patch.class_ is PatchClass.UNKNOWN
    assert before.t_end_s == pytest.approx(TOUCH_S + 0.4, abs=0.003)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_garbage_raises_nothing(seed):
    random, rows = np.random.default_rng(seed), mixed_walk()[:1700]
    for _ in range(6):
        start, first = random.integers(len(rows)), random.integers(1, column.COP_X)
        spoilt = (
            slice(start, start + random.choice([1, 20, 300])),
            slice(first, first + random.integers(1, 4)),
        )
        rows[spoilt] = random.choice([np.nan, np.inf, -np.inf, 1e300, -1e300, 0.0])
    for step in listen(rows).steps:
        assert step.t_end_s > step.t_start_s
        assert step.patch.class_ is PatchClass.UNKNOWN or 0 < step.patch.k_n_per_m < np.inf
