"""The command: its verdicts and exit codes, what it makes of logs that are not whole, and its files."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from surefoot.core.kinds import Mode
from surefoot.logs.run.writer import writing_run


@pytest.fixture
def short(slick):
    return slick.until(1.3)


def verdicts(call):
    return {rule["name"]: rule["verdict"] for rule in call.json["rules"]}


def with_a_raised_mu(recording, t_s):
    ticks = [
        (f, replace(limits, mu=0.9) if f.t_ns == t_s * 1e9 else limits, rest)
        for f, limits, rest in recording.ticks
    ]
    return replace(recording, ticks=ticks)


def test_a_good_log_passes_and_says_what_it_never_exercised(surefoot, short, tmp_path):
    call = surefoot("audit", short.write(tmp_path / "a<&>.mcap"), "--json", "--out", "out")
    assert (call.code, call.json["verdict"], call.json["version"]) == (0, "PASS", 1)
    assert verdicts(call)["emergency_stop"] == "NOT_EXERCISED"
    assert {rule["first_violation_s"] for rule in call.json["rules"]} == {None}
    assert "<b>a&lt;&amp;&gt;.mcap</b>" in (tmp_path / call.json["report"]).read_text(encoding="utf-8")
    suite = ElementTree.parse(tmp_path / call.json["junit"]).find("testsuite")
    skipped = {case.get("name") for case in suite.iter("testcase") if case.find("skipped") is not None}
    assert skipped == {name for name, verdict in verdicts(call).items() if verdict == "NOT_EXERCISED"}
    assert (suite.get("name"), suite.get("failures"), suite.get("errors")) == ("a<&>.mcap", "0", "0")


@pytest.mark.parametrize(("damaged", "code"), [(False, 3), (True, 1)])
def test_a_cut_log_is_incomplete_unless_a_rule_failed_before_the_cut(
    surefoot, short, tmp_path, damaged, code
):
    path = (with_a_raised_mu(short, 0.75) if damaged else short).write(tmp_path / "run.mcap")
    path.write_bytes(path.read_bytes()[: int(0.85 * path.stat().st_size)])
    call = surefoot("audit", path)
    assert call.code == code
    assert ("0.75" in call.out and "friction_from_trials" in call.out) if damaged else "cut" in call.out
    suite = ElementTree.parse(tmp_path / "surefoot-out" / "run-audit.xml").find("testsuite")
    assert int(suite.get("errors")) > 20 and (suite.get("failures") != "0") == damaged


def test_missing_ticks_are_incomplete_and_not_a_failure_to_replay(surefoot, short, tmp_path):
    call = surefoot(
        "audit",
        replace(short, ticks=short.ticks[:300] + short.ticks[400:]).write(tmp_path / "r.mcap"),
        "--json",
    )
    assert (call.code, set(verdicts(call).values())) == (3, {"INCOMPLETE"})
    assert "0.598 s to 0.800 s" in call.json["reason"]


def test_a_silent_sensor_is_incomplete_although_the_guard_stopped_for_it(surefoot, short, tmp_path):
    from surefoot.guard.guard import Guard

    header = short.header
    guard, ticks = Guard(header.robot, header.site, header.policy, header.admitted), []
    for frame, *_ in short.until(0.7).ticks:
        # The controller's commands were made under the other guard's limits.
        frame = replace(frame, intent=None)
        frame = replace(frame, imu=None) if 0.4e9 < frame.t_ns < 0.5e9 else frame
        ticks.append((frame, guard.step(frame), guard.findings))
    call = surefoot("audit", replace(short, ticks=ticks).write(tmp_path / "r.mcap"), "--json")
    assert (call.code, call.json["reason"]) == (3, "/imu has a gap from 0.398 s.")


def test_a_difference_from_another_release_is_incomplete(surefoot, short, tmp_path):
    older = replace(with_a_raised_mu(short, 0.1), header=replace(short.header, release="0.0.1"))
    call = surefoot("audit", older.write(tmp_path / "r.mcap"), "--json")
    assert call.code == 3 and "0.0.1 wrote the log" in call.json["reason"]


def test_a_commissioning_run_never_audits_as_admitted(surefoot, recorder, tmp_path):
    call = surefoot("audit", recorder(0.6, mode=Mode.COMMISSIONING).write(tmp_path / "r.mcap"), "--json")
    assert (call.code, verdicts(call)["admitted"], verdicts(call)["replay"]) == (3, "INCOMPLETE", "PASS")


def test_a_log_with_no_tick_is_incomplete(surefoot, short, tmp_path):
    assert surefoot("audit", replace(short, ticks=[]).write(tmp_path / "r.mcap")).code == 3


def test_truth_is_never_read(surefoot, short, tmp_path):
    with writing_run(tmp_path / "r.mcap", short.header) as log:
        for tick in short.until(0.6).ticks:
            log.tick(*tick)
            log.truth(
                0,
                [1e6 * tick[0].t_ns, 0, 0],
                np.eye(3),
                [99, 0, 0],
                [0, 0, 0],
                *np.zeros((2, len(short.header.joint_names))),
            )
    call = surefoot("audit", "r.mcap", "--json")
    assert (call.code, call.json["simulated"]) == (0, True)


def test_believing_the_manifest_fails_and_names_it(surefoot, recorder, tmp_path):
    run = recorder(4.5, "label", payload={"truth": {"mass": 10.0}, "manifest": {"mass": 8.0}})
    call = surefoot("audit", run.write(tmp_path / "r.mcap"), "--json")
    rule = next(rule for rule in call.json["rules"] if rule["name"] == "model_from_weighing")
    assert (call.code, rule["verdict"]) == (1, "FAIL")
    assert "the mass on the manifest" in rule["detail"] and "manifest" in call.json["reason"]


def test_a_shove_is_reported_with_its_size(surefoot, recorder, tmp_path):
    run = recorder(2.6, shoves=[{"at_s": 2.0, "impulse": 20, "direction_deg": 0}])
    (shove,) = surefoot("audit", run.write(tmp_path / "r.mcap"), "--json").json["suspensions"]
    assert shove["cause"] == "shove" and 1.7 < shove["from_s"] < 2.0 and 2.9 < shove["to_s"] < 3.3
    assert shove["shove_mps"] == pytest.approx(20 / 62, rel=0.15)


def test_a_run_that_falls_fails(surefoot, recorder, tmp_path):
    run = recorder(1.6, shoves=[{"at_s": 0.9, "impulse": 150, "direction_deg": 0}])
    call = surefoot("audit", run.write(tmp_path / "r.mcap"), "--json")
    assert call.code == 1 and call.json["reason"].startswith("stayed_upright failed")


def test_a_table_is_refused(surefoot, tmp_path):
    (tmp_path / "walk.csv").write_text("t,left_fz\n0,600\n")
    call = surefoot("audit", "walk.csv")
    assert call.code == 2 and "walk.csv: is not a run log" in call.err
