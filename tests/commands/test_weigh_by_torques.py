"""`weigh` with no wrist sensor. The logs are plain MuJoCo's, and the masses are those that were put into it."""

import polars as pl
import pytest

from bench._plain_logs import ARM, arm_log, still_g1_log

PLACE_M = [0.02, 0.15, 0.0]


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    (folder / "arm.xml").write_text(ARM)
    for column in ("tau", "current"):
        arm_log(folder / f"{column}-empty.csv", 0, None, 1, column=column, seconds=9)
        arm_log(folder / f"{column}-loaded.csv", 3.0, PLACE_M, 1, column=column, warmer=0.92, seconds=9)
    return folder


def by_arm(surefoot, arm, log, empty=None):
    more = ("--empty", arm / empty) if empty else ()
    return surefoot("weigh", arm / log, *more, "--robot", arm / "arm.xml", "--json")


@pytest.mark.parametrize("column", ["tau", "current"])
def test_a_fixed_arm_weighs_through_its_friction(surefoot, arm, column):
    found = by_arm(surefoot, arm, f"{column}-loaded.csv", f"{column}-empty.csv").json
    assert (found["verdict"], found["com_frame"]) == ("IDENTIFIED", "flange")
    assert abs(found["mass_kg"] - 3.0) < 3 * found["sigma_mass"] < 0.8
    assert found["com_m"] == pytest.approx(PLACE_M, abs=0.025)


def test_an_empty_arm_is_no_shifting_load(surefoot, arm):
    found = by_arm(surefoot, arm, "tau-empty.csv").json
    assert found["mass_kg"] < 0.2 and found["motion"]["verdict"] == "UNKNOWN" and found["includes_hand"]


def test_swapped_logs_and_bare_currents_are_refused(surefoot, arm):
    assert by_arm(surefoot, arm, "tau-empty.csv", "tau-loaded.csv").json["verdict"] == "INCONSISTENT"
    call = by_arm(surefoot, arm, "current-loaded.csv")
    assert call.code == 2 and "--empty" in call.err
    assert "other columns" in by_arm(surefoot, arm, "current-loaded.csv", "tau-empty.csv").err


def test_a_load_that_falls_off_half_way_gives_no_mass(surefoot, arm):
    loaded, empty = (pl.read_csv(arm / f"tau-{name}.csv") for name in ("loaded", "empty"))
    pl.concat([loaded.filter(pl.col("t") < 4.5), empty.filter(pl.col("t") >= 4.5)]).write_csv(
        arm / "fell.csv"
    )
    assert by_arm(surefoot, arm, "fell.csv", "tau-empty.csv").json["verdict"] == "INCONSISTENT"


def test_an_arm_without_a_joints_angle_is_told_which(surefoot, arm):
    pl.read_csv(arm / "tau-loaded.csv").drop("q_j2").write_csv(arm / "short.csv")
    call = by_arm(surefoot, arm, "short.csv")
    assert call.code == 2 and "q_j2" in call.err


def test_one_still_pose_of_a_bare_g1_gives_the_mass_and_more_friction_a_larger_sigma(
    surefoot, data, tmp_path
):
    model = data / "robots/g1/g1.xml"
    sigmas = []
    for friction_nm in (0.05, 0.3):
        loaded, empty = (still_g1_log(tmp_path / f"{kg}.csv", model, kg, 4, friction_nm) for kg in (2.4, 0))
        found = surefoot("weigh", loaded, "--empty", empty, "--robot", model, "--json").json
        assert found["verdict"] == "IDENTIFIED" and abs(found["mass_kg"] - 2.4) < 3 * found["sigma_mass"]
        assert abs(found["com_m"][0]) < 3 * found["sigma_com"][0] < 0.15
        sigmas.append(found["sigma_mass"])
    assert sigmas[0] <= 0.35 and sigmas[0] < sigmas[1]
