"""A run that is written in segments: each replays alone, and the chain gives away whatever is done to them."""

import json
import shutil

import pytest

import surefoot
from surefoot import Guard, InputError, RunLog
from surefoot.commands import audit, shift, survey, view
from surefoot.core.frame import OperatorAction
from surefoot.guard.checkpoint.checkpoints import resumed
from tests.scenes import scene


@pytest.fixture(scope="module")
def walk():
    course = [{"length": 9, "ground": "PAVED", "label": "GRAVEL"}]
    acts = [{"at_s": 1.5, "action": OperatorAction.END_WALK, "note": "=1+1"}]
    run, ticks = scene(course, time_limit=6.5, operator=acts), []
    run.finish(watch=lambda run: ticks.append((run.frame, run.limits)))
    staging = run.staging
    guard = lambda: Guard(staging.robot, staging.site, admitted=staging.admitted)  # noqa: E731
    return guard, *zip(*ticks, strict=True), run.referee.distance_m


def recorded(walk, folder, **options):
    with surefoot.record(walk[0](), folder, **options) as step:
        for frame in walk[1]:
            step(frame)
    return folder


@pytest.fixture(scope="module")
def written(walk, tmp_path_factory):
    return recorded(walk, tmp_path_factory.mktemp("written") / "logs", segment_s=2)


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "logs")


def rule(result, name):
    return next(each for each in result.rules if each.name == name)


def test_the_segments_read_as_one_log(walk, written):
    log = RunLog(written)
    assert len(list(written.glob("*.mcap"))) == 4 and log.complete
    assert [repr(limits) for _, limits in log.ticks()] == list(map(repr, walk[2]))
    wanted = [frame.t_ns for frame in walk[1] if 1.5e9 <= frame.t_ns <= 4.5e9]
    assert [frame.t_ns for frame, _ in RunLog(written, 1.5, 4.5).ticks()] == wanted


def test_a_folder_passes_its_audit_and_so_does_a_segment_alone(written, tmp_path):
    whole = audit(written, out=tmp_path)
    assert [each.verdict for each in (whole, *whole.segments)] == ["PASS"] * 5, whole.reason
    alone = audit(shutil.copy(sorted(written.glob("*.mcap"))[2], tmp_path), out=tmp_path)
    for name in ("replay", "hints_only_tighten", "admitted", "speed_obeyed"):
        assert rule(alone, name).verdict == "PASS"
    assert [each.number for each in audit(written, start=4.5, end=5, out=tmp_path).segments] == [3]


def lose(logs):
    logs[1].unlink()


def lose_with_its_seal(logs):
    logs[1].unlink()
    logs[1].with_suffix(".seal").unlink()


def swap(logs, suffixes=(".mcap",)):
    for first, second in ((logs[1].with_suffix(each), logs[2].with_suffix(each)) for each in suffixes):
        held = first.read_bytes()
        first.write_bytes(second.read_bytes())
        second.write_bytes(held)


def swap_with_their_seals(logs):
    swap(logs, (".mcap", ".seal"))


def hide_an_incident(logs):
    seal = json.loads(logs[0].with_suffix(".seal").read_text())
    assert seal["digest"]["incidents"].pop()
    logs[0].with_suffix(".seal").write_text(json.dumps(seal))


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        (lose, "000002.mcap is missing"),
        (lose_with_its_seal, "Segment 2 is missing"),
        (swap, "000003.mcap is not the file that was sealed"),
        (swap_with_their_seals, "out of order"),
        (hide_an_incident, "000002.mcap does not follow"),
    ],
)
def test_the_chain_names_the_harm(folder, tmp_path, harm, found):
    harm(sorted(folder.glob("*.mcap")))
    result = audit(folder, start=4.5, end=5, out=tmp_path)
    assert result.verdict == "FAIL" and found in rule(result, "chain").detail


def test_a_budget_drops_the_quiet_segments_and_keeps_their_totals(walk, written, tmp_path, monkeypatch):
    monkeypatch.setattr("surefoot.logs.segments.budget.AROUND_NS", 10**8)
    size_gb = max(each.stat().st_size for each in written.glob("*.mcap")) / 1e9
    folder = recorded(walk, tmp_path / "logs", segment_s=2, disk_gb=3.2 * size_gb)
    kept = [int(each.stem[-6:]) for each in sorted(folder.glob("*.mcap"))]
    assert kept[0] == 1 and kept[-1] == 4 and 2 not in kept
    assert shift(folder, clips=0, out=tmp_path).distance_m == shift(written, clips=0, out=tmp_path).distance_m
    result = audit(folder, start=2.5, end=3, out=tmp_path)
    assert result.verdict == "INCOMPLETE" and "dropped by the disk budget" in result.reason


def test_a_cut_segment_is_sealed_by_the_next_run(walk, folder, tmp_path):
    *_, last, final = sorted(folder.glob("*.mcap"))
    for file in (final, final.with_suffix(".seal"), last.with_suffix(".seal")):
        file.unlink()
    last.write_bytes(last.read_bytes()[: last.stat().st_size * 9 // 10])
    with surefoot.record(walk[0](), folder, segment_s=2) as step:
        step(walk[1][0])
    result = shift(folder, clips=0, out=tmp_path)
    (cut,) = (each for each in result.incidents if each.kind == "cut")
    assert result.runs == 2 and not result.problems and cut.log == last.name and 4 < cut.t_s < 6.1


def test_a_shift_of_segments_agrees_with_the_one_file_and_the_truth(walk, written, tmp_path):
    recorded(walk, tmp_path / "one" / "run.mcap")
    pieces, one = (shift(each, clips=0, out=tmp_path) for each in (written, tmp_path / "one"))
    assert pieces.runs == one.runs == 1
    assert pieces.distance_m == pytest.approx(walk[3], abs=0.15) == one.distance_m
    assert pieces.lost_s == pytest.approx(one.lost_s, abs=0.2)
    assert [(each.kind, each.t_s) for each in pieces.incidents] == [
        (each.kind, each.t_s) for each in one.incidents
    ]
    assert (tmp_path / "logs-shift" / "incidents.csv").read_text().count("=1+1") == 1
    replayed = survey(tmp_path / "one" / "run.mcap", start=2, end=5, out=None).steps
    logged = [step for step in survey(written, start=1, end=6.5, out=None).steps if 2 <= step.t_start_s <= 5]
    assert len(logged) > 3
    assert [(each.touchdown_id, each.foot) for each in logged] == [
        (each.touchdown_id, each.foot) for each in replayed
    ]


def test_a_view_of_a_folder_keeps_the_run_s_clock(written, tmp_path):
    shown = view(written, start=3, end=4.5, out=tmp_path)
    assert (shown.start_s, shown.end_s) == (3, 4.5) and "const start = 3.000" in shown.page.read_text()


def test_a_checkpoint_can_call_nothing_but_the_guard_s_builders(walk):
    import pickle

    import zstandard

    with pytest.raises(InputError, match=r"it names builtins\.print"):
        resumed(zstandard.compress(pickle.dumps(print)), walk[0]())


def test_a_bundle_takes_no_checkpoint(written, tmp_path):
    with pytest.raises(InputError, match="checkpoint"):
        audit(sorted(written.glob("*.mcap"))[1], bundle=True, out=tmp_path)
