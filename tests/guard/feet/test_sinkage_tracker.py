import numpy as np
import pytest

from surefoot.core.policy.feet import SinkagePolicy
from surefoot.core.records.feet import SinkageTag
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.ground_history import GroundHistory
from tests.guard.feet.synthetic_walk import WEIGHT_N, during, only_step, stance


@pytest.mark.parametrize("plastic", [False, True])
def test_mud_yields_at_its_planted_rate(plastic):
    track = only_step(stance(k=25e3, plastic=plastic, sink_mps=0.02)).sinkage
    assert track.rate_m_per_s == pytest.approx(0.02, abs=0.002) and track.tags == (SinkageTag.YIELDING,)


@pytest.mark.parametrize(("sink_mps", "tagged"), [(0.004, False), (0.006, True)])
def test_both_sides_of_the_yielding_rate(sink_mps, tagged):
    assert bool(only_step(stance(sink_mps=sink_mps, sigma_m=1e-4)).sinkage.tags) is tagged


def test_sand_that_sinks_under_a_growing_load_is_not_yielding():
    rows = stance(sigma_m=2e-4)
    rows[:, column.FZ] *= 1 + 0.15 * np.clip((rows[:, column.T] - 0.5) / 0.2, 0, 1)
    rows[:, column.Z] -= np.maximum.accumulate(rows[:, column.FZ]) / 15e3
    assert only_step(rows).sinkage.tags == ()


@pytest.mark.parametrize(("suction_n", "tagged"), [(0, False), (34, False), (46, True), (150, True)])
@pytest.mark.parametrize("bias_n", [0, 12])
def test_suction_is_measured_from_the_reading_in_the_air(suction_n, tagged, bias_n):
    rows = stance(k=25e3, suction_n=suction_n)
    rows[:, column.FZ] += bias_n
    track = only_step(rows).sinkage
    assert (SinkageTag.ADHESIVE in track.tags) is tagged
    assert track.extraction_n == pytest.approx(suction_n, abs=3, rel=0.05)
    assert not tagged or 45 < track.extraction_ms < 70


@pytest.mark.parametrize(("lift_mps", "tagged"), [(0.3, True), (2.0, False)])
def test_the_inertia_of_a_flung_foot_is_not_suction(lift_mps, tagged):
    rows = stance(k=25e3, suction_n=55)
    rows[rows[:, column.FZ] < -10, column.VZ] = lift_mps
    assert (SinkageTag.ADHESIVE in only_step(rows).sinkage.tags) is tagged


def test_a_long_pull_is_followed_to_its_end():
    rows = stance(k=25e3)
    rows[during(rows, 0.5, 0.78), column.FZ] -= np.linspace(20, 90, 140)
    assert only_step(rows).sinkage.extraction_n == pytest.approx(90, abs=4)


def test_a_slow_yield_shows_only_when_stances_are_pooled():
    history = GroundHistory(SinkagePolicy())
    tags = []
    for seed in range(8):
        step = only_step(stance(k=25e3, plastic=True, sink_mps=0.007, sigma_m=0.0015, seed=seed))
        assert step.sinkage.tags == ()
        history.add(step, WEIGHT_N, 0.3)
        tags.append(history.band().tags)
    assert tags[0] == () and tags[-1] == (SinkageTag.YIELDING,)
