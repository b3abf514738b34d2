"""A guard in the caller's own loop, with a log that the audit replays."""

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
