"""greeter's behaviours, closed-loop, under the guard and the reference controller."""

import math
from pathlib import Path

import numpy as np
import pytest

from bench._sight import shift_run, torque_steps
from surefoot import InputError
from surefoot.autonomy.perception.channel import Picture
from surefoot.autonomy.records import Activity, Contacts, Decision, Demeanour, Remark
from surefoot.logs.run.reader import RunLog
from surefoot.sim.controller.running import Gait


def found(run, kind):
    return [each for each in run.findings if isinstance(each, kind)]


def test_a_visitor_is_greeted_and_the_run_replays(surefoot):
    path = surefoot("simulate", Path(__file__).with_name("visit.yaml"), "--json").json["log"]
    log = RunLog(path)
    (_, decision), (_, demeanour) = log.findings(Decision)[-1], log.findings(Demeanour)[-1]
    assert (decision.activity, decision.command, demeanour.visor) == (Activity.WAVE, (0.0, 0.0), "◠ ◠")
    assert demeanour.gap_m == pytest.approx(1.6, abs=0.1)
    assert demeanour.head_rad == pytest.approx((math.atan2(0.55, 1.5), math.atan2(1.49 - 1.2, 1.6)), abs=0.04)
    joints = dict(zip(log.header.joint_names, log.true_joints()[-1], strict=True))
    assert (joints["right_shoulder_pitch"], joints["neck_pitch"]) == pytest.approx((-1.2, 0.18), abs=0.05)
    assert len(log.findings(Picture)) == 21
    assert any(log.samples("lidar")[-1].saturated)
    assert [
        r["name"] for r in surefoot("audit", path, "--json").json["rules"] if r["verdict"] == "FAIL"
    ] == []
    assert {"Scenery", "Visor", "Camera", "LiDAR fan"} <= set(surefoot("view", path, "--json").json["layers"])


def test_a_camera_lost_in_mid_stride_puts_no_step_in_any_command():
    run = shift_run(shift={"outages": [{"from_s": 0.5, "until_s": 4.6}]}, time_limit=6)
    near, elsewhere, command_steps = torque_steps(run)
    assert [round(each.t_ns / 1e9, 1) for each in found(run, Remark)] == [0.0, 3.4, 4.6]
    assert near.max() <= elsewhere.max()
    assert (command_steps <= np.array([0.6, 0.0, 1.0]) * 0.02 + 1e-9).all()
    baked = [each for each in found(run, Decision) if each.activity is Activity.BAKED]
    # The lower leg's 260 N, over √(k·m) of 60 N/mm and the reduced mass of 75 and 39.8 kg.
    assert {(each.bound, round(each.command[0], 3)) for each in baked} == {("contact_force", 0.208)}


def test_with_no_channel_the_baked_loop_still_obeys_the_guard():
    run = shift_run(shift={"channel": False}, time_limit=3, people=[{"start": [2.0, 0.0]}])
    run.finish()
    assert {(each.activity, each.command) for each in found(run, Decision)} == {(Activity.BAKED, (0.0, 0.0))}
    assert not found(run, Picture)


def test_it_docks_rests_on_the_ledge_and_is_full_for_the_next_shift():
    run = shift_run(
        shift={"charge": 0.2, "next_shift_in_h": 6}, dock={"position_m": [2.3, 0.2]}, time_limit=40
    )
    run.finish()
    assert run.ending.reason.endswith("and docked.")
    assert "dock" in {each.bound for each in found(run, Decision)}
    assert list(dict.fromkeys(each.contacts for each in found(run, Demeanour))) == [
        "DEAD",
        "VERIFYING",
        "WAITING",
    ]
    assert not run.world.torque_nm.any()
    run.shift.ledge.push(run.world)
    assert run.world.data.xfrc_applied[run.world.base, 2] > 0.7 * 39.8 * 3.71
    parked = run.shift.parked()
    starts_h = parked.t_s[parked.contacts.index(Contacts.CHARGING)] / 3600
    assert (starts_h, parked.charge[-1]) == (pytest.approx(6 - 0.75 * 480 / 129.8, abs=0.15), 0.95)


def test_running_is_refused_armed_and_dropped_on_the_tick_that_someone_is_sensed():
    route = [{"to": [0, 9.5], "wait": 1.0}, {"to": [0, 4]}]
    evacuation = {"exit": [10, 0], "alarm_at_s": 0.3, "arm_at_s": [0.1, 0.5, 2.5]}
    people = [{"start": [0, 6.5], "speed": 2, "route": route}]
    run, ticks = shift_run(shift={"evacuation": evacuation}, time_limit=8, people=people), []

    def watch(run):
        scan = run.frame.people
        near = scan is not None and scan.visible_m.min() < run.shift.greeter.interlock.radius_m
        ticks.append((run.controller.gait is Gait.RUN, near, not run.world.soles[:, 2].any()))

    run.finish(watch=watch)
    asked, near, aloft = np.array(ticks).T
    said = [each.text.split(":")[0].strip(".").split()[-1] for each in found(run, Remark)]
    assert said == ["arrive", "refused", "sounds", "refused", "armed", "dropped"]
    assert (aloft[asked].any(), (asked & near).any(), aloft[-300:].any()) == (True, False, False)
    assert run.contact.impact_ns is None


def test_touching_what_no_sensor_showed_ends_the_run():
    crate = {"name": "crate", "centre": [0.7, 0.1], "size": [0.4, 1.5, 0.3]}
    run = shift_run(scenery={"props": [crate]}, time_limit=6)
    run.finish()
    assert (run.ending.outcome, "touched the crate" in run.ending.reason) == ("STOPPED", True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"robot": "porter"}, "porter has no camera"),
        ({"route": [[1, 0]]}, "Leave out 'route'"),
        ({"shift": {"voices": [{"person": 0, "at_s": 1}]}}, "there is no person 0"),
    ],
)
def test_a_shift_that_cannot_be_worked_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        shift_run(**keys)
