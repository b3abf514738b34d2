"""A guard in the caller's own loop, with a log that the audit replays."""

import os
from contextlib import suppress

import pytest

import surefoot
from surefoot import Guard, InputError
from surefoot.commands import audit
from tests.scenes import scene


@pytest.fixture(scope="module")
def walk():
    run, ticks = scene([{"length": 5, "ground": "PAVED"}], time_limit=2.0), []
    run.finish(watch=lambda run: ticks.append((run.frame, run.limits)))
    staging = run.staging
    return (lambda: Guard(staging.robot, staging.site, admitted=staging.admitted)), *zip(*ticks, strict=True)


def test_the_log_of_one_s_own_loop_passes_its_audit(walk, tmp_path):
    guard, frames, limits = walk
    with surefoot.record(guard(), tmp_path / "new" / "run.mcap") as step:
        assert [repr(step(frame)) for frame in frames] == list(map(repr, limits))
    assert audit(tmp_path / "new" / "run.mcap", out=tmp_path).verdict == "PASS"


def test_a_guard_that_has_run_is_recorded_by_way_of_its_snapshot(walk, tmp_path):
    guard, frames, _ = walk
    used, again = guard(), guard()
    used.step(frames[0])
    with pytest.raises(InputError, match="already run"), surefoot.record(used, tmp_path / "run.mcap"):
        pass
    assert not list(tmp_path.iterdir())
    again.restore(used.snapshot() | {"pose": [1.0, 0.0, 0.0]})
    with surefoot.record(again, tmp_path / "run.mcap") as step:
        for frame in frames[:300]:
            step(frame)
    (replay,) = (rule for rule in audit(tmp_path / "run.mcap", out=tmp_path).rules if rule.name == "replay")
    assert replay.verdict == "PASS" and again.state.position_m[0] > 0.9


def test_no_recording_replaces_another(walk, tmp_path):
    guard, frames, _ = walk
    killed = tmp_path / f"run.{os.getpid()}.partial.mcap"
    killed.write_text("a killed run with the same process number")
    for ticks in (1, 2, 3, 4, 5):
        with suppress(KeyboardInterrupt), surefoot.record(guard(), tmp_path / "run.mcap") as step:
            for frame in frames[:ticks]:
                step(frame)
            if ticks > 3:
                raise KeyboardInterrupt
    names = ("run.1", "run.2", "run", "run.unfinished.1", "run.unfinished")
    assert [surefoot.RunLog(tmp_path / f"{name}.mcap").tick_count for name in names] == [1, 2, 3, 4, 5]
    assert killed.read_text().startswith("a killed run")


def test_a_log_that_cannot_take_its_name_is_kept(walk, tmp_path):
    guard, frames, _ = walk
    (tmp_path / "run.mcap").mkdir()
    with (
        pytest.raises(InputError, match="cannot be written"),
        surefoot.record(guard(), tmp_path / "run.mcap") as step,
    ):
        step(frames[0])
    assert surefoot.RunLog(tmp_path / "run.unfinished.mcap").tick_count == 1


def test_a_full_disk_takes_no_limits_from_the_loop(walk, tmp_path, full_disk):
    guard, frames, limits = walk
    fresh = guard()
    with (
        pytest.raises(InputError, match="Free some space"),
        pytest.warns(match="unrecorded"),
        full_disk(400_000),
        surefoot.record(fresh, tmp_path / "run.mcap") as step,
    ):
        given = [repr(step(frame)) for frame in frames]
    assert given == list(map(repr, limits))
    assert 0 < surefoot.RunLog(tmp_path / "run.unfinished.mcap").tick_count < len(frames)
