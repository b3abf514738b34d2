import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy.feet import TractionPolicy
from surefoot.guard.feet.slip.traction_estimator import TractionBoundEstimator

DRY, WET = ((GroundClass.PAVED, condition) for condition in (Condition.DRY, Condition.WET))
SAND = (GroundClass.SAND, Condition.DRY)
ICE = (GroundClass.PAVED, Condition.FROZEN)
TRIALS = {DRY: 0.375, WET: 0.30, SAND: 0.45, ICE: 0.06}


def estimator():
    return TractionBoundEstimator(TractionPolicy(), lambda surface: TRIALS.get(surface, math.nan))


def test_the_safety_factor_divides_once_and_holding_raises_nothing():
    traction = estimator()
    assert traction.bound(ICE, 0).mu_admitted == pytest.approx(0.04)
    traction.held(WET, 0.18)
    assert traction.bound(WET, 0).mu_admitted == pytest.approx(0.2)
    traction.slipped(WET, 0.14)
    bound = traction.bound(WET, 0)
    assert (bound.mu_live_lower, bound.mu_live_ceiling) == (0.18, 0.14)
    assert bound.mu_admitted == pytest.approx(0.0933333, rel=1e-4)


def test_a_ceiling_outlives_the_condition_and_stays_on_its_ground():
    traction = estimator()
    traction.slipped(DRY, 0.12)
    assert [traction.bound(surface, 0).mu_admitted for surface in (DRY, WET, SAND)] == pytest.approx(
        [0.08, 0.08, 0.3]
    )


def test_a_slip_outside_every_zone_covers_all_ground():
    traction = estimator()
    traction.slipped((None, None), 0.12)
    assert traction.bound(SAND, 0).mu_admitted == pytest.approx(0.08)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    some.lists(
        some.tuples(
            some.sampled_from(["held", "slipped", "restart", "old snapshot"]),
            some.sampled_from([*TRIALS, (None, None)]),
            some.floats() | some.floats(0, 1),
        )
    )
)
def test_nothing_raises_admitted_friction(events):
    traction = estimator()
    oldest, before = traction.snapshot(), {surface: mu / 1.5 for surface, mu in TRIALS.items()}
    for event, surface, mu in events:
        if event == "restart":
            saved, traction = json.dumps(traction.snapshot(), allow_nan=False), estimator()
            traction.restore(json.loads(saved))
        elif event == "old snapshot":
            traction.restore(oldest)
        else:
            getattr(traction, event)(surface, mu)
        after = {surface: traction.bound(surface, 0).mu_admitted for surface in TRIALS}
        assert all(0 <= after[surface] <= before[surface] for surface in TRIALS)
        before = after
