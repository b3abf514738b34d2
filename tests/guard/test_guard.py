import json
import math
import runpy
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

import surefoot
from surefoot import Frame, Guard, ImuSample, InputError, JointSample, Limits, WrenchSample, commands
from surefoot.core.bound import Bound
from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.records.people import PeopleView
from surefoot.guard.stages import Stages
from tests.scenes import scene

pytestmark = pytest.mark.xdist_group("guard")


@pytest.fixture(scope="module")
def walk():
    """Two seconds of walking: the set-up, the frames and the limits."""
    run = scene([{"length": 5, "ground": "PAVED"}], time_limit=2.0)
    ticks = []
    run.finish(watch=lambda run: ticks.append((run.frame, run.limits)))
    assert ticks[-1][1].forward_mps > 0.5
    return run.staging, *zip(*ticks, strict=True)


def guard_for(staging, **changes):
    return Guard(**{"robot": staging.robot, "site": staging.site, "admitted": staging.admitted, **changes})


def test_the_same_frames_give_the_same_limits(walk):
    staging, frames, limits = walk
    guard = guard_for(staging)
    assert [repr(guard.step(frame)) for frame in frames] == list(map(repr, limits))


def test_limits_cannot_command_a_joint_or_raise_what_is_read_only():
    words = {word for field in fields(Limits) for word in field.name.split("_")}
    assert not words & {"torque", "joint", "force", "emergency"}


DAMAGE = {
    "silent imu": lambda frame: {"imu": None},
    "silent encoders": lambda frame: {"joints": None},
    "nan imu": lambda frame: {"imu": ImuSample(frame.t_ns, np.full(3, math.nan), np.zeros(3))},
    "too few joints": lambda frame: {"joints": JointSample(frame.t_ns, np.zeros(3), np.zeros(3))},
    "frozen stamps": lambda frame: {"imu": replace(frame.imu, t_ns=1_500_000_000)},
    "silent feet": lambda frame: {"left_foot": None, "right_foot": None},
    "clipped feet": lambda frame: dict.fromkeys(
        ("left_foot", "right_foot"), WrenchSample(frame.t_ns, np.full(6, 4000.0))
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_failed_sensor_tightens_the_limits_and_raises_nothing(walk, name):
    staging, frames, limits = walk
    guard = guard_for(staging)
    for frame in frames[:900]:
        last = guard.step(frame if frame.t_ns < 1.6e9 else replace(frame, **DAMAGE[name](frame)))
    assert last.forward_mps < limits[899].forward_mps


def test_the_estimate_comes_back_after_a_gap(walk):
    staging, frames, _ = walk
    guard = guard_for(staging)
    valid = [(guard.step(frame), guard.state.valid)[1] for frame in (*frames[:300], *frames[500:700])]
    assert (valid[299], valid[310], valid[-1]) == (True, False, True)


def test_with_no_samples_the_robot_may_not_move():
    limits = Guard("porter", "yard", admitted="yard").step(Frame(t_ns=5))
    assert limits.stop and limits.clamp((1, 1, 1)) == (0, 0, 0)
    assert limits.valid_until_ns == 50_000_005


@pytest.mark.parametrize(
    "change", [{"sole_material": "felt"}, {"controller": "other"}, {"gravity_mps2": 3.71}]
)
def test_evidence_for_something_else_admits_nothing(walk, change):
    staging, frames, _ = walk
    guard = guard_for(staging, admitted=staging.admitted.model_copy(update=change))
    assert all(guard.step(frame).stop for frame in frames[:300])


def test_without_evidence_only_commissioning_and_shadow_move(walk):
    staging, frames, _ = walk
    speeds = {}
    for mode in ("service", "commissioning", "shadow"):
        guard = guard_for(staging, admitted=None, mode=mode)
        speeds[mode] = [guard.step(frame) for frame in frames][-1].forward_mps
    assert speeds["service"] == 0 < speeds["commissioning"] <= 0.3 <= speeds["shadow"]


def test_a_snapshot_survives_json_and_a_damaged_one_is_refused(walk):
    staging, frames, _ = walk
    first, second = guard_for(staging), guard_for(staging)
    for frame in frames:
        first.step(frame)
    saved = json.loads(json.dumps(first.snapshot(), allow_nan=False))
    second.restore(saved)
    second.step(frames[0])
    assert second.state.sole_positions_m.mean(axis=0)[:2] == pytest.approx(saved["pose"][:2], abs=1e-3)
    for damaged in ({**saved, "version": 9}, {"version": 1}, {**saved, "pose": "here"}):
        with pytest.raises(InputError, match="snapshot"):
            guard_for(staging).restore(damaged)


@pytest.mark.parametrize("package", [surefoot, commands])
def test_every_public_name_resolves(package):
    assert all(getattr(package, name) is not None for name in package.__all__)
    assert not hasattr(package, "nothing")


def test_the_manual_s_example_runs_as_it_says(capsys):
    root = Path(__file__).parents[2]
    example = root / "examples" / "guard_loop.py"
    runpy.run_path(str(example))
    assert capsys.readouterr().out.splitlines()[:2] == ["(0.0, 0.0, 0.0)", "state"]
    assert example.read_text(encoding="utf-8") in (root / "docs" / "guard.md").read_text(encoding="utf-8")


def test_an_unknown_mode_and_a_snapshot_with_no_finite_pose_or_mass_are_refused():
    with pytest.raises(InputError, match="shadow"):
        Guard("porter", "yard", mode="shaddow")
    guard = Guard("porter", "yard")
    guard.step(Frame(t_ns=0))
    saved = guard.snapshot() | {"pose": [0.0, 0.0, 0.0]}
    for damaged, place in (
        ({"pose": [math.nan, 0, 0]}, "pose"),
        ({"payload": saved["payload"] | {"empty_kg": 0}}, "empty_kg"),
    ):
        with pytest.raises(InputError, match=place):
            Guard("porter", "yard").restore(saved | damaged)


def test_a_robot_with_no_hands_and_a_lidar_warms_up_and_restarts():
    first, second = (Guard("greeter", "undercity") for _ in range(2))
    first.warm_up()
    first.step(Frame(t_ns=0))
    second.restore(first.snapshot() | {"pose": [1.0, 2.0, 0.0]})
    assert second.step(Frame(t_ns=0)).stop


def test_limits_last_50_ms_and_follow_any_view_or_bound_on_the_same_tick(monkeypatch):
    guard = Guard("porter", "yard")
    found = [guard.step(Frame(t_ns=t_ns)) for t_ns in (5, 7)]
    assert [(each.t_ns, each.valid_until_ns) for each in found] == [(5, 50_000_005), (7, 50_000_007)]
    assert found[0].binding is found[1].binding
    monkeypatch.setattr(Stages, "step_people", lambda *_: PeopleView(hand_over=True))
    assert guard.step(Frame(t_ns=9)).hand_over
    monkeypatch.setattr(
        Stages, "step_obstacles", lambda self, *_: self.bounds.set("obstacles", (Bound("ice", mu=0.01),))
    )
    assert guard.step(Frame(t_ns=11)).mu == 0.01


def test_a_snapshot_is_version_1_and_no_other_is_taken():
    guard = Guard("porter", "yard")
    saved = guard.snapshot()
    assert saved["version"] == 1
    with pytest.raises(InputError, match="not a version 1"):
        guard.restore(saved | {"version": 2})


def slipped_guard(staging):
    guard = guard_for(staging)
    saved = guard.snapshot()
    saved["feet"]["traction"]["ceilings"] = [["PAVED", 0.12]]
    guard.restore(saved)
    return guard


@pytest.mark.parametrize(("age_s", "ends"), [(0.0, True), (1.0, True), (1.1, False)])
def test_only_a_fresh_act_of_the_operator_ends_a_walk_and_it_acts_once(walk, age_s, ends):
    staging, frames, limits = walk
    guard = slipped_guard(staging)
    assert [guard.step(frame) for frame in frames[:800]][-1].mu == pytest.approx(0.08)
    act = OperatorSample(frames[800].t_ns - round(age_s * 1e9), OperatorAction.END_WALK, "Gritted.")
    notes = []
    for frame in frames[800:820]:
        last = guard.step(replace(frame, operator=act))
        notes += [each.note for each in guard.findings if type(each).__name__ == "WalkEnded"]
    assert notes == ["Gritted."] * ends
    assert last.mu == pytest.approx(limits[819].mu if ends else 0.08)
    assert guard.position.sigma_m < 0.2


def heavier(frame, mass_kg):
    """Each foot bears its share of the extra weight."""
    feet = {name: getattr(frame, name) for name in ("left_foot", "right_foot")}
    scale = (1, 1, 1 + mass_kg / 62, 1, 1, 1)
    return replace(
        frame, **{name: foot and replace(foot, wrench=foot.wrench * scale) for name, foot in feet.items()}
    )


@pytest.mark.parametrize(
    ("mass_kg", "weighed_kg", "stands"),
    [(10, None, True), (3, None, True), (1, None, False), (10, 72, False)],
)
def test_weight_that_nobody_announced_stops_the_robot_and_a_restart_does_not_forget_it(
    walk, mass_kg, weighed_kg, stands
):
    staging, frames, _ = walk
    model = staging.robot.model.model_copy(update={"weighed_kg": weighed_kg})
    given = {"robot": staging.robot.model_copy(update={"model": model}), "mode": "shadow"}
    guard = guard_for(staging, **given)
    last = [guard.step(heavier(frame, mass_kg)) for frame in frames[:800]][-1]
    assert (last.binding.get("stop") == "unexplained_weight") is stands
    restarted = guard_for(staging, **given)
    restarted.restore(json.loads(json.dumps(guard.snapshot())))
    held = ["unexplained_weight" in restarted.step(frame).speed_bounds for frame in frames]
    assert (held[0], held[400], held[-1]) == (stands, stands, False)
