"""A force whose zero is wrong, and logs that `check` fails, in `check`, `survey` and `weigh` alike."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench import _recordings as made
from surefoot.commands import check, survey, weigh

FEET = ("left_", "right_")
WEIGHT_N = 60 * made.GRAVITY


def saved(tmp_path, columns, name="log.csv"):
    return made.write_table(tmp_path / name, columns, 12)


def kinds(result, severity):
    return {problem.kind for problem in result.problems if problem.severity == severity}


def findings(result):
    return [(step.foot, step.patch.class_, step.slip.verdict) for step in result.steps]


def numbers(result):
    return np.array([(step.t_start_s, step.patch.k_n_per_m, step.slip.mu_utilized) for step in result.steps])


@pytest.mark.parametrize(
    "offsets_n",
    [
        {"fz": -WEIGHT_N / 2},
        {"fz": -0.8 * WEIGHT_N},
        {"fz": -WEIGHT_N},
        {"fz": 250.0},
        {"fz": 5000.0},
        {"fz": -5000.0},
        {"fx": 900.0, "fy": -120.0, "ty": 300.0},
    ],
    ids=str,
)
def test_a_foot_s_zero_is_named_and_changes_no_finding(tmp_path, offsets_n):
    columns = made.walk(10)
    clean = survey(saved(tmp_path, columns), out=None)
    for foot in FEET:
        columns |= {foot + axis: columns[foot + axis] + offset for axis, offset in offsets_n.items()}
    checked = check(saved(tmp_path, columns), mass=60, out=tmp_path)
    assert (checked.verdict, kinds(checked, "NOTE")) == ("PASS", {"force_offset"})
    found = survey(tmp_path / "log.csv", mass=60, out=None)
    assert (found.exit_code, findings(found)) == (0, findings(clean)) and len(found.steps) > 10
    np.testing.assert_allclose(numbers(found), numbers(clean), rtol=0.03, atol=0.01)


def test_with_force_alone_a_zero_taken_standing_is_no_flipped_sign(tmp_path):
    columns = made.walk(10)
    alone = {"t": columns["t"], "left_fz": columns["left_fz"] - 0.55 * WEIGHT_N}
    (problem,) = check(saved(tmp_path, alone), out=tmp_path).problems
    assert problem.kind == "force_offset" and "zeroed under load" in problem.message


@pytest.mark.parametrize("offset_n", [0.0, -3000.0])
def test_a_flipped_sign_is_no_zero(tmp_path, offset_n):
    columns = made.walk(10)
    columns["left_fz"] = offset_n - columns["left_fz"]
    assert "sign" in kinds(check(saved(tmp_path, columns), out=tmp_path), "FAIL")


def test_a_robot_that_sways_on_both_feet_has_no_offset_and_no_drift(tmp_path):
    t = np.arange(4000) / 200
    sway_n = np.clip(200 * np.sin(4 * t), -100, 100) + np.random.default_rng(0).normal(0, 1, len(t))
    columns = {"t": t, "left_fz": WEIGHT_N / 2 + sway_n, "right_fz": WEIGHT_N / 2 - sway_n}
    assert check(saved(tmp_path, columns), mass=60, out=tmp_path).problems == ()


def test_a_robot_that_mostly_shifts_its_weight_and_seldom_steps_has_no_drift(tmp_path):
    t = np.arange(12_000) / 200
    is_stepping = t % 30 < 9
    # Between its steps it only leans onto the left foot and back.
    share = np.where(np.sin(4 * t) > 0, 1.0, np.where(is_stepping, 0.0, 0.5))
    noise_n = np.random.default_rng(0).normal(0, 1, len(t))
    columns = {"t": t, "left_fz": share * WEIGHT_N + noise_n, "right_fz": (1 - share) * WEIGHT_N - noise_n}
    found = check(saved(tmp_path, columns), mass=60, out=tmp_path)
    assert "drift" in found.checks and found.problems == ()


def test_a_foot_that_now_and_then_rests_lightly_in_place_of_a_swing_has_no_drift(tmp_path):
    t = np.arange(18_000) / 200
    share = np.where(np.sin(4 * t) > 0, 1.0, np.where(t % 45 < 39, 0.0, 0.07))
    noise_n = np.random.default_rng(0).normal(0, 1, len(t))
    columns = {"t": t, "left_fz": share * WEIGHT_N + noise_n, "right_fz": (1 - share) * WEIGHT_N - noise_n}
    found = check(saved(tmp_path, columns), mass=60, out=tmp_path)
    assert "drift" in found.checks and found.problems == ()


@pytest.mark.parametrize(
    ("column", "drift"),
    [
        ("left_fz", lambda t: 20 * t),
        ("left_fz", lambda t: -4 * t),
        ("right_fx", lambda t: 4 * t),
        ("left_fz", lambda t: 80 * (t > 12)),
    ],
)
def test_a_zero_that_moves_fails_check_and_survey_gives_no_number(surefoot, tmp_path, column, drift):
    columns = made.walk(20)
    columns[column] = columns[column] + drift(columns["t"])
    assert "drift" in kinds(check(saved(tmp_path, columns), out=tmp_path), "FAIL")
    call = surefoot("survey", "log.csv", "--json")
    assert call.code == 1 and "cannot be trusted" in call.json["failure"]
    assert {(step["patch"]["k_n_per_m"], step["slip"]["verdict"]) for step in call.json["steps"]} == {
        (None, "UNKNOWN")
    }
    assert call.json["traction"][0]["mu_live_lower"] is None


def test_survey_shows_the_failure_first_in_the_terminal_and_on_its_page(surefoot, tmp_path):
    columns = made.walk(10)
    call = surefoot("survey", saved(tmp_path, columns | {"left_z": 1000 * columns["left_z"]}))
    page = (tmp_path / "surefoot-out/log-survey.html").read_text()
    assert call.code == 1 and call.out.split()[0] == "FAIL"
    assert "unit: mm" in " ".join(call.out.split()) and "cannot be trusted" in page


def poses(*loads, bias=(3, -2, 5, 0.1, -0.2, 0.05), seed=0):
    """Each load is a mass and the height of its centre. One that the arm's controller subtracts is negative."""
    turns = Rotation.random(12, rng=0)
    wrench = np.random.default_rng(seed).normal(size=(12, 6)) * np.repeat((0.05, 0.002), 3) + bias
    for mass_kg, z_m in loads:
        force = turns.inv().apply((0, 0, -9.81 * mass_kg))
        wrench += np.c_[force, np.cross((0, 0, z_m), force)]
    values = np.c_[wrench, turns.as_quat(scalar_first=True)]
    return dict(zip([*made.WRENCH, *made.QUATERNION], values.T, strict=True))


def test_without_an_empty_log_every_summary_says_that_the_hand_is_included(surefoot, tmp_path):
    saved(tmp_path, poses((0.7, 0.04), (2.0, 0.1)))
    saved(tmp_path, poses((0.7, 0.04), seed=1), "empty.csv")
    whole = surefoot("weigh", "log.csv", "--json").json
    assert whole["includes_hand"] and whole["mass_kg"] == pytest.approx(2.7, abs=0.02)
    assert "Mass, with the hand" in surefoot("weigh", "log.csv").out
    assert "includes the hand" in (tmp_path / "surefoot-out/log-weigh.html").read_text()
    alone = surefoot("weigh", "log.csv", "--empty", "empty.csv", "--json").json
    assert not alone["includes_hand"] and "hand" not in alone["reason"]


@pytest.mark.parametrize(
    "old", [(-0.4, 0.08), (-0.5, 0.1), (-1.5, 0.05)], ids=["lighter", "equal", "heavier"]
)
def test_an_old_payload_that_is_still_subtracted_is_named_and_cancels_with_an_empty_log(tmp_path, old):
    log = saved(tmp_path, poses((0.5, 0.05), old))
    assert "subtracting" in " ".join(problem.message for problem in check(log, out=tmp_path).problems)
    assert "subtracting" in weigh(log, out=None).reason
    alone = weigh(log, empty=saved(tmp_path, poses(old, seed=1), "empty.csv"), out=None)
    assert (alone.verdict, alone.mass_kg) == ("IDENTIFIED", pytest.approx(0.5, abs=0.03))


def test_a_wrist_s_bias_may_be_far_larger_than_its_load_and_change_between_the_logs(tmp_path):
    log = saved(tmp_path, poses((0.3, 0.02), (0.5, 0.05), bias=(900, -400, 2500, 40, -25, 9)))
    assert check(log, out=tmp_path).verdict == "PASS"
    assert weigh(log, out=None).mass_kg == pytest.approx(0.8, abs=0.02)
    empty = saved(tmp_path, poses((0.3, 0.02), seed=1), "empty.csv")
    assert weigh(log, empty=empty, out=None).mass_kg == pytest.approx(0.5, abs=0.03)
