"""On a terminal, long work shows how far it has come and the time that is left."""

import re
import time
from types import SimpleNamespace

import pytest

from surefoot.cli._output import run
from surefoot.core.progress import counted, listening
from surefoot.logs.mapping.log import open_log
from surefoot.report.summaries import progress_bar


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")


def _sorting(pause_s):
    def command():
        for _ in counted("sorting", range(10)):
            time.sleep(pause_s)
        return SimpleNamespace(exit_code=0)

    return command


def test_long_work_shows_its_stage_its_share_and_the_time_left(terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "QUIET_S", 0.05)
    run(_sorting(0.03), {"json": False}, lambda _: None)
    assert re.search(r"90%.*0:00:0\d.*sorting", capsys.readouterr().err)


def test_quick_work_shows_nothing(terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "QUIET_S", 60.0)
    run(_sorting(0.0), {"json": False}, lambda _: None)
    assert capsys.readouterr().err == ""


def test_a_pass_through_a_table_reports_its_share_of_the_file(tmp_path):
    table = tmp_path / "walk.csv"
    table.write_text("t,left_fz\n" + "".join(f"{row / 1000:011.3f},400.000\n" for row in range(400_000)))
    log = open_log(table)
    shares = []
    with listening(lambda stage, share: shares.append(share)):
        log.read(["left_fz"])
    # 8 MB is read in blocks of 2 MiB.
    assert shares == pytest.approx([0.262, 0.524, 0.786, 1.0], abs=0.01)
