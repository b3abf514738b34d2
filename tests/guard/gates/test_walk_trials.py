"""Which walking trial covers a ground and a load: both sides of each band."""

import math

import pytest

from surefoot.core.evidence.admitted import Refusal, WalkTrial
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from tests.guard.glide import porter

SAND, DRY, RIGID = GroundClass.SAND, Condition.DRY, PayloadClass.RIGID


def walk(speed_mps=0.5, braking_mps2=0.5, **more):
    where = {"origin": "assumed", "ground": SAND, "conditions": [DRY]}
    return WalkTrial(**where, speed_mps=speed_mps, braking_mps2=braking_mps2, **more)


BARE = walk(min_stiffness_n_per_m=8e3, slope_deg=5, step_m=0.1)
LOADED = walk(payload_class=RIGID, mass_band_kg=(2, 10), offset_band_m=(0.1, 0.4))


def picked(*walks, ground=SAND, refusals=(), confined=(), **asked):
    held = {"walks": walks, "refusals": refusals, "protected_only": confined}
    return pick_walk_trial(porter().admitted.model_copy(update=held), ground, DRY, **asked)


@pytest.mark.parametrize(
    ("name", "inside", "beyond", "what"),
    [
        ("stiffness_n_per_m", 8e3, 7940.0, "DRY SAND as soft as 7.9 kN/m"),
        ("slope_deg", 5 + 1e-6, 5.06, "a slope of 5.1° on DRY SAND"),
        ("step_m", 0.1 + 1e-6, 0.9, "a step of 900 mm on DRY SAND"),
    ],
)
def test_a_trial_covers_its_ground_as_far_as_it_went(name, inside, beyond, what):
    assert picked(BARE, **{name: inside}) is BARE
    assert picked(BARE, **{name: beyond}) == f"No walking trial admits {what}."
    assert isinstance(picked(BARE, **{name: math.nan}), str)


@pytest.mark.parametrize(("mass_kg", "offset_m"), [(2, 0.1), (10, 0.4)])
def test_a_loaded_trial_covers_the_ends_of_its_bands(mass_kg, offset_m):
    assert picked(BARE, LOADED, load=Load(RIGID, mass_kg, offset_m)) is LOADED


@pytest.mark.parametrize(
    ("load", "what"),
    [
        (Load(RIGID, 1.9, 0.2), "RIGID load of 1.9 kg at 0.20 m"),
        (Load(RIGID, 10.1, 0.2), "RIGID load of 10.1 kg at 0.20 m"),
        (Load(RIGID, 5, 0.09), "RIGID load of 5.0 kg at 0.09 m"),
        (Load(RIGID, 5, 0.41), "RIGID load of 5.0 kg at 0.41 m"),
        (Load(None, 5), "classless load of 5.0 kg at 0.00 m"),
    ],
)
def test_a_load_outside_them_is_named(load, what):
    assert picked(BARE, LOADED, load=load) == f"No walking trial admits a {what} on DRY SAND."


def test_what_is_missing_is_named_and_the_gates_own_reason_comes_first():
    assert picked(BARE, ground=None) == "No signed zone covers this ground."
    assert picked() == "No walking trial admits DRY SAND."
    assert picked(LOADED) == "No walking trial admits the empty robot on DRY SAND."
    refusal = Refusal(ground=SAND, condition=DRY, payload_class=RIGID, reason="No slosh trial.")
    assert picked(refusals=[refusal], load=Load(RIGID, 5, 0.2)) == "No slosh trial."


def test_the_fastest_trial_is_picked_and_then_the_one_that_brakes_hardest():
    best = walk(0.6, 0.4)
    assert picked(walk(0.5, 0.9), walk(0.6, 0.3), best) is best


def test_a_confined_trial_counts_only_under_protection():
    assert picked(BARE, confined=[BARE], protected=True) is BARE != picked(BARE, confined=[BARE])
