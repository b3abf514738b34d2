"""Each pass rule, on either side of each of its limits."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.evidence.key import TrialKind
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.evidence.trials.row import Subject
from surefoot.evidence.trials.rules.ground import percentile_rank
from surefoot.evidence.trials.steps import STEPS, Sourced, judge
from surefoot.evidence.trials.walk_measures import measure_stop

REAL = Subject(load_robot("porter").model_copy(update={"simulated": False}), load_site("yard"), Policy())
SAND = {"ground": "sand", "condition": "dry"}
WALK = {
    **SAND,
    "speed_mps": 0.5,
    "braking_mps2": 0.6,
    "reached_mps": 0.46,
    "stop_from_mps": 0.46,
    "stop_distance_m": 0.3,
    "stop_time_s": 1.5,
    "slide_m": 0.02,
    "finished": True,
}
BALLAST = {**WALK, "payload_class": "rigid", "mass_kg": 8, "offset_m": 0.3, "heat_margin_c": 0}
FALL = {"warning_s": 0.1, "energy_j": 400, "rated_j": 400}
DUMMY = {"free_mps": 1, "near_mps": 0, "free_envelope_m": 5, "envelope_m": 5, "violations": 0}
PLATE = {"ground": "sand", "reference_k_n_per_m": 2e4, "reference_sinkage_m": 0.03, "patch": "compliant"}
PLATE |= {"k_n_per_m": 2.2e4, "sigma_k": 2e3, "sinkage_m": 0.027, "sigma_sinkage": 0.003}
FROST = {
    "shaded": True,
    "reference_c": 2,
    "forecast": "dry",
    "sensed": "frozen_possible",
    "condition": "frozen_possible",
}
DROP = {"payload_class": "rigid", "mass_kg": 5, "height_m": 1, "rebound_m": 0.09, "intact": True}
DROP |= {"slide_from_mps": 2, "slide_m": 0.5}


def weighing(kg):
    axes = {
        f"{name}_{axis}_m": value
        for axis in "xyz"
        for name, value in (("reference", 0), ("com", 0.001), ("sigma", 0.001))
    }
    return {"reference_kg": kg, "verdict": "identified", "mass_kg": kg + 0.1, "sigma_mass": 0.1, **axes}


# The fewest rows that pass, then changes that each make them fail.
CASES = {
    "tread": ([{"tread_mm": 2, "replace_at_mm": 2}], [{"tread_mm": 1.9}]),
    "plate": (
        [PLATE] * 10,
        [
            {"k_n_per_m": 3e4},
            {"sinkage_m": 0.02},
            {"k_n_per_m": None},
            {"reference_canopy_m": 0.02},
            {"reference_extraction_n": 80},
        ],
    ),
    "slip-onset": ([{**SAND, "mu": 0.4}] * 59, []),
    "induced-slip": (
        [{"slid_m": 0.01, "verdict": "unknown", "latency_s": 0.2}] * 10,
        [{"verdict": "stick"}, {"verdict": "creep"}, {"latency_s": 0.21}],
    ),
    "depth": ([{"sky": "fog", "reference_multiplier": 2, "multiplier": 1.6}] * 20, [{"multiplier": 1.5}]),
    "frost": (
        [FROST] * 10 + [{**FROST, "shaded": False}],
        [{"sensed": "wet", "condition": "wet"}, {"condition": "dry"}],
    ),
    "walk": (
        [WALK] * 3,
        [
            {"finished": False},
            {"slide_m": 0.021},
            {"stop_distance_m": 0.81},
            {"stop_time_s": 1.51},
            {"reached_mps": 0},
        ],
    ),
    "stairs": ([{**WALK, "step_m": 0.1}] * 3, [{"finished": False}]),
    "ballast-walk": ([BALLAST] * 3, [{"heat_margin_c": -1}]),
    "loaded-stairs": ([{**BALLAST, "step_m": 0.1}] * 3, [{"finished": False}]),
    "fall": ([{**SAND, **FALL}] * 3, [{"warning_s": 0.09}, {"energy_j": 401}]),
    "loaded-fall": ([{**FALL, "released": True, "mass_kg": 5}] * 3, [{"energy_j": 401}]),
    "dummy": ([{**DUMMY, "condition": "wet"}] * 3, [{"violations": 1}, {"near_mps": 1}, {"envelope_m": 4.9}]),
    "loaded-dummy": ([{**DUMMY, "mass_kg": 5}] * 3, [{"violations": 1}]),
    "reference-mass": (
        [weighing(kg) for kg in (2, 4, 6, 8, 10)],
        [{"sigma_mass": 0.03}, {"com_x_m": 0.0029}, {"com_z_m": None}],
    ),
    "grasp-slip": ([{"slid_m": 0.001, "holding_s": 0.1}] * 3, [{"holding_s": 0.11}]),
    "load-loss": ([{"mass_kg": 2, "latency_s": 0.2}] * 3, [{"latency_s": 0.9}, {"latency_s": None}]),
    "slosh": (
        [{"fill": fill, "rigid_s": 0, "latency_s": 2} for fill in (0.25, 0.5, 0.75)],
        [{"rigid_s": 0.01}, {"latency_s": None}],
    ),
    "shift": ([{"rigid_s": 1.5, "latency_s": 1.5}] * 3, [{"rigid_s": 1.51}]),
    "drop": ([DROP] * 10, [{"intact": False}, {"rebound_m": 0.9}]),
}


def judged(step, rows, subject=REAL, typed=False):
    kind = TrialKind(step)
    return judge(
        kind, [Sourced(STEPS[kind].row(**row), ((Path("t.csv"), "0" * 64),)) for row in rows], subject, typed
    )


@pytest.mark.parametrize("step", STEPS)
def test_each_step_passes_fails_and_asks_for_more(step):
    rows, faults = CASES[step]
    (good,) = judged(step, rows)
    assert (good.lacking, good.record.failure, good.record.kind) == ("", "", step)
    assert (good.record.trial.origin, good.record.trial.trials) == ("measured", len(rows))
    assert all(
        "1 more is needed" in short.lacking and not short.record.failure for short in judged(step, rows[1:])
    )
    for fault in faults:
        (bad,) = judged(step, [{**row, **fault} for row in rows])
        assert bad.record.failure and not bad.lacking, fault


def test_one_fall_fails_a_walk_at_once():
    (bad,) = judged("walk", [{**WALK, "finished": False}])
    assert bad.record.failure and not bad.lacking


def test_a_walk_that_a_slip_halted_is_made_again_and_is_never_forgotten():
    halted = {**WALK, "finished": False, "halted_by_slip": True, "stop_from_mps": 0, "reached_mps": 0}
    assert judged("walk", [halted])[0].lacking.startswith("0 of 3")
    assert judged("walk", [halted, WALK, WALK])[0].lacking.startswith("2 of 3")
    (good,) = judged("walk", [halted] * 2 + [WALK] * 3)
    assert not (good.lacking or good.record.failure) and "a slip halted 2 more" in good.record.result
    assert "halted 3 walks" in judged("walk", [halted] * 3 + [WALK] * 9)[0].record.failure
    assert "slid 21 mm" in judged("walk", [{**halted, "slide_m": 0.021}, *[WALK] * 3])[0].record.failure


def test_the_rank_is_that_of_the_published_tables():
    # Wilks' one-sided 95/95 sample sizes, for the first four orders.
    for rank, least in enumerate((59, 93, 124, 153), 1):
        assert (percentile_rank(least - 1), percentile_rank(least)) == (rank - 1, rank)


@pytest.mark.parametrize("count", [59, 200])
def test_the_published_friction_is_under_the_5th_percentile_95_times_in_100(count):
    random, true = np.random.default_rng(count), 0.6 - 1.6449 * 0.1
    rows = [[{**SAND, "mu": mu} for mu in random.normal(0.6, 0.1, count).clip(0.01)] for _ in range(100)]
    published = np.array([judged("slip-onset", each)[0].record.trial.mu_p05 for each in rows])
    assert np.mean(published <= true) >= 0.93 and np.median(published) > 0.8 * true


def test_rows_are_never_pooled_across_conditions_or_keys():
    rows = [{**SAND, "mu": 0.4}] * 30 + [{**SAND, "condition": "wet", "mu": 0.3}] * 29
    assert [each.lacking[:8] for each in judged("slip-onset", rows)] == ["30 of 59", "29 of 59"]
    with pytest.raises(InputError, match="another robot"):
        judged("slip-onset", [{**SAND, "mu": 0.4, "key": "0123456789ab"}])


def test_one_simulated_row_makes_the_record_simulated():
    assert judged("walk", [WALK, WALK, {**WALK, "origin": "simulated"}])[0].record.trial.origin == "simulated"


def test_a_walk_claims_no_more_than_it_showed():
    slow = {
        **BALLAST,
        "reached_mps": 0.36,
        "stop_from_mps": 0.4,
        "stop_distance_m": 0.6,
        "stiffness_n_per_m": 2e4,
    }
    trial = judged("ballast-walk", [slow, {**slow, "mass_kg": 3, "stiffness_n_per_m": 1e4}, BALLAST])[
        0
    ].record.trial
    delay_s = 0.05 + Policy().people.separation.finish_step_s
    assert trial.speed_mps == 0.4 and trial.min_stiffness_n_per_m == 1e4 and trial.mass_band_kg == (0, 8)
    assert trial.braking_mps2 == pytest.approx(0.4**2 / (2 * (0.6 - 0.4 * delay_s)) - 0.005, abs=0.005)


def test_a_drop_gives_restitution_and_friction():
    trial = judged("drop", [DROP] * 10)[0].record.trial
    assert (trial.restitution, trial.sliding_friction) == (0.3, math.floor(100 * 4 / 9.81) / 100)


def test_a_stop_is_measured_along_the_way_in_any_direction():
    t = np.arange(0, 6, 0.02)
    braking = np.clip(t - 3.0, 0, 1.0)
    way = 0.8 * np.minimum(t, 3.0) + 0.8 * braking - 0.4 * braking**2
    found = measure_stop(np.column_stack([t, -0.6 * way, 0.8 * way]), 3.0)
    assert found == pytest.approx(
        {
            "reached_mps": 0.8,
            "stop_from_mps": 0.8,
            "stop_distance_m": 0.4,
            "stop_time_s": 1 - math.sqrt(0.03 / 0.4),
        },
        abs=0.02,
    )


PULLS = [
    {**SAND, "pull_n": round(pull), "normal_n": 300} for pull in np.random.default_rng(0).normal(270, 9, 59)
]
COARSE = [{**SAND, "mu": round(mu, 2)} for mu in np.random.default_rng(1).normal(0.7, 0.02, 59)]


@pytest.mark.parametrize(
    ("step", "rows", "counted"),
    [
        ("slip-onset", PULLS[:1] * 59, 1),
        ("slip-onset", PULLS[:3] * 20, 3),
        ("slip-onset", PULLS[:40] + PULLS[39:40] * 19, 40),
        ("slip-onset", PULLS, 59),
        ("slip-onset", COARSE, 59),
        ("slip-onset", sorted(COARSE, key=lambda row: row["mu"]), 59),
        *((step, CASES[step][0], 1) for step in ("walk", "fall", "drop", "plate", "induced-slip", "depth")),
    ],
)
def test_rows_that_were_filled_down_count_once_and_honest_repeats_count_each(step, rows, counted):
    (result,) = judged(step, rows, typed=True)
    assert result.record.trial.trials == counted
    assert ("are copies" in result.lacking) == (counted < len(rows)) == bool(result.lacking)


@pytest.mark.parametrize(
    "rows",
    [
        [{**row, "pull_n": row["normal_n"], "normal_n": row["pull_n"]} for row in PULLS],
        [{**row, "mu": 1 / row["mu"]} for row in COARSE],
    ],
)
def test_swapped_forces_publish_no_friction(rows):
    assert "not swapped" in judged("slip-onset", rows)[0].lacking


@pytest.mark.parametrize("step", ["fall", "loaded-fall"])
def test_a_fall_on_pads_does_not_pass_for_a_robot_that_has_none(step):
    bare = replace(REAL, robot=REAL.robot.model_copy(update={"fall_pads": False}))
    assert "fall_pads" in judged(step, CASES[step][0], bare)[0].lacking


def test_a_walk_passes_under_its_speed_only_when_that_is_claimed():
    slow = {**WALK, "speed_mps": 0.8, "reached_mps": 0.36, "stop_from_mps": 0.36}
    assert "0.36 m/s of the 0.8" in judged("walk", [slow] * 3)[0].lacking
    (claimed,) = judged("walk", [{**slow, "or_slower": True}] * 3)
    assert (claimed.lacking, claimed.record.trial.speed_mps) == ("", 0.4)


def test_the_policy_given_to_a_judge_cannot_flatter_the_braking():
    lax = replace(REAL, policy=Policy(people={"separation": {"finish_step_s": 5}}))
    rows = [{**WALK, "stop_distance_m": 0.6}] * 3
    assert judged("walk", rows, lax)[0].record.trial == judged("walk", rows)[0].record.trial
