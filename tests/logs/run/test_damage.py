"""Runs that end badly, and files that are not whole."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import bench
from bench.run_log import header, stream
from surefoot.core.errors import InputError
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.writer import writing_run

KILLED_AT_TICK = """
import os, signal, sys
from pathlib import Path
from bench.run_log import header, stream
from surefoot.logs.run.writer import writing_run

with writing_run(Path(sys.argv[1]), header()) as log:
    for tick in stream(int(sys.argv[2])):
        log.tick(*tick)
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "run.mcap"
    with writing_run(path, header()) as log:
        for tick in stream(1000):
            log.tick(*tick)
    return path.read_bytes()


def reread(folder, raw):
    (folder / "run.mcap").write_bytes(raw)
    return RunLog(folder / "run.mcap")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_loses_under_a_second_and_spares_the_earlier_log(tmp_path):
    target = tmp_path / "run.mcap"
    target.write_text("earlier")
    call = [sys.executable, "-c", KILLED_AT_TICK, target, "1250"]
    assert subprocess.run(call, cwd=Path(bench.__file__).parent.parent).returncode == -signal.SIGKILL
    run = RunLog(next(tmp_path.glob("run.*.partial.mcap")))
    assert not run.complete and 1250 - run.tick_count <= 250
    assert target.read_text() == "earlier"


def test_a_failed_run_keeps_every_tick_under_another_name(tmp_path):
    target = tmp_path / "run.mcap"
    target.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), writing_run(target, header()) as log:
        for tick in stream(30):
            log.tick(*tick)
        raise KeyboardInterrupt
    run = RunLog(tmp_path / "run.unfinished.mcap")
    assert (run.complete, len(list(run.ticks()))) == (False, 30)
    assert target.read_text() == "earlier"


@pytest.mark.parametrize(("share", "ticks"), [(0.1, 0), (0.4, 250), (0.6, 500), (0.9, 750), (0.999999, 1000)])
def test_a_cut_file_reads_as_far_as_it_is_whole(whole, tmp_path, share, ticks):
    run = reread(tmp_path, whole[: int(share * len(whole))])
    assert not run.complete
    assert [frame.t_ns for frame, _ in run.ticks()] == [frame.t_ns for frame, _ in stream(ticks)]


def test_a_changed_byte_ends_the_log_before_its_chunk(whole, tmp_path):
    raw = bytearray(whole)
    raw[int(0.6 * len(raw))] ^= 1
    run = reread(tmp_path, raw)
    assert (run.complete, run.end_ns) == (False, 998_000_000)


@pytest.mark.parametrize("size", [0, 5, 100, 1000])
def test_a_file_cut_in_its_descriptions_is_refused(whole, tmp_path, size):
    with pytest.raises(InputError, match="not a run log"):
        reread(tmp_path, whole[:size])


def test_other_files_are_refused(whole, tmp_path):
    with pytest.raises(InputError, match="not a run log"):
        reread(tmp_path, b"t,left_fz\n0,1\n")
    with pytest.raises(InputError, match="version 7 is not known"):
        reread(tmp_path, whole.replace(b"version\1\0\0\0001", b"version\1\0\0\0007", 1))
    with pytest.raises(InputError, match="cannot be read"):
        RunLog(tmp_path / "absent.mcap")
