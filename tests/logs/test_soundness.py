"""Sensors that lie in a log: each is named, and is empty for later readers just where it lied."""

import numpy as np
import pytest

from bench import _recordings as made
from surefoot.commands._check import check
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.physics import check_log
from surefoot.logs.mapping import source
from surefoot.logs.mapping.log import open_log
from tests.commands.test_check import EXAMPLES, imu

LIES = ("stuck", "filler", "slow", "flagged")
LEFT = [f"left_{name}" for name in made.WRENCH]
IMU = [f"imu_{kind}{axis}" for kind in "aw" for axis in "xyz"]


def judged(tmp_path, columns):
    log = open_log(made.write_table(tmp_path / "log.csv", columns))
    check_log(log, Expected(made.GRAVITY), Findings(log.found))
    return log, {(each.kind, each.severity, each.stream) for each in log.problems if each.kind in LIES}


def empty_rows(log, name):
    rows = np.concatenate([part[name] for part in log.stream_of(name).chunks()])
    return np.flatnonzero(np.isnan(rows)).tolist()


def held(columns, names, first, end, value=None):
    for name in names:
        columns[name][first:end] = columns[name][first - 1] if value is None else value
    return columns


@pytest.mark.parametrize("batch_values", [2**19, 1])
@pytest.mark.parametrize(
    ("log", "names", "value", "problem"),
    [
        (made.walk, LEFT, None, ("stuck", "FAIL", "left_foot")),
        (made.walk, ["left_z"], None, ("stuck", "FAIL", "left_foot position")),
        (made.walk, ["left_fx"], None, ("stuck", "FAIL", "left_fx")),
        (made.walk, LEFT, 0.0, ("filler", "FAIL", "left_foot")),
        (made.wrist, made.WRENCH, None, ("stuck", "FAIL", "wrist")),
        (made.wrist, made.WRENCH, 0.0, ("filler", "FAIL", "wrist")),
        (imu, IMU, None, ("stuck", "FAIL", "imu")),
        (imu, IMU, 0.0, ("filler", "FAIL", "imu")),
        (imu, ["imu_wy"], 0.0, ("stuck", "FAIL", "imu_wy")),
    ],
)
def test_a_lie_is_named_and_left_out(tmp_path, monkeypatch, log, names, value, problem, batch_values):
    monkeypatch.setattr(source, "BATCH_VALUES", batch_values)
    opened, problems = judged(tmp_path, held(log(), names, 440, 800, value))
    assert problems == {problem}
    assert empty_rows(opened, names[0]) == list(range(440, 800))


def test_a_sensor_that_is_frozen_from_the_start_is_found_by_its_later_noise(tmp_path):
    assert judged(tmp_path, held(imu(), IMU, 1, 600))[1] == {("stuck", "FAIL", "imu")}


def test_a_brief_lie_does_not_fail_the_log(tmp_path):
    assert judged(tmp_path, held(imu(), IMU, 440, 460))[1] == {("stuck", "INCOMPLETE", "imu")}
    opened, problems = judged(tmp_path, held(made.wrist(), made.WRENCH, 440, 442, 0.0))
    assert (problems, empty_rows(opened, "fx")) == ({("filler", "NOTE", "wrist")}, [440, 441])


def test_a_pose_without_noise_is_frozen_if_the_foot_steps_meanwhile(tmp_path):
    columns = made.walk()
    columns["left_z"] = columns["left_z"].round(3)
    assert not judged(tmp_path, columns)[1]
    assert judged(tmp_path, held(columns, ["left_z"], 440, 2400))[1] == {
        ("stuck", "FAIL", "left_foot position")
    }


def test_a_foot_that_reads_zero_in_the_air_is_sound_until_it_does_so_in_stance(tmp_path):
    columns = made.walk()
    in_air = columns["left_fz"] < 20
    for name in LEFT:
        columns[name][in_air] = 0.0
    assert not judged(tmp_path, columns)[1]
    opened, problems = judged(tmp_path, held(columns, LEFT, 440, 445, 0.0))
    assert (problems, empty_rows(opened, "left_fz")) == (
        {("filler", "FAIL", "left_foot")},
        list(range(440, 445)),
    )


@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize(("every", "is_slow"), [(2, False), (4, True)])
def test_state_at_50_hz_is_slow_and_at_100_hz_is_not(tmp_path, repeated, every, is_slow):
    columns = imu()
    rows = np.arange(2000) // every * every if repeated else np.arange(0, 2000, every)
    slowed = {name: values[rows] for name, values in columns.items()}
    problems = judged(tmp_path, slowed | ({"t": columns["t"]} if repeated else {}))[1]
    assert (("slow", "INCOMPLETE", "imu") in problems) == is_slow
    assert {kind for kind, _, _ in problems} <= {"slow"}


def test_odometry_that_is_zero_while_the_legs_move_fails(tmp_path):
    zeros = {f"odometry_v{axis}": np.zeros(2000) for axis in "xyz"}
    assert judged(tmp_path, imu() | zeros)[1] == {("filler", "FAIL", "odometry")}


@pytest.mark.parametrize(
    ("recording", "example"),
    [
        ("foot-icub/walking.mat", "foot-icub"),
        ("foot-atlas-go1/GO1_matress.csv", "foot-go1"),
        ("sand-plate/trial2_plate60mm.csv", "sand-plate"),
    ],
)
def test_real_encoders_and_coarse_gauges_may_rest(data, tmp_path, recording, example):
    result = check(data / recording, map=EXAMPLES / f"{example}.yaml", out=tmp_path)
    assert not [each.message for each in result.problems if each.kind in LIES]
