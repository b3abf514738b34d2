"""Output that cannot be delivered."""

import os
import sys
from pathlib import Path

import pytest

from surefoot.cli import main

STEPS = str(Path(__file__).parents[2] / "examples" / "four-steps.csv")


@pytest.mark.parametrize("options", [["--json"], []])
def test_a_reader_that_has_left_changes_no_exit_code(options, tmp_path, monkeypatch, capsys):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main(["survey", STEPS, "--mass", "62", "--out", str(tmp_path), *options]) == 0
    assert "Traceback" not in capsys.readouterr().err


def test_an_answer_that_does_not_fit_on_the_disk_is_an_error(tmp_path, monkeypatch, capsys):
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert main(["survey", STEPS, "--mass", "62", "--out", str(tmp_path), "--json"]) == 2
    assert "standard output: cannot be written (No space" in capsys.readouterr().err


def test_a_report_that_does_not_fit_leaves_the_earlier_one(surefoot, tmp_path, full_disk):
    report = tmp_path / surefoot("survey", STEPS, "--mass", 62, "--json").json["report"]
    earlier = report.read_bytes()
    with full_disk(1_000_000):
        call = surefoot("survey", STEPS, "--mass", 62)
    assert call.code == 2 and "Free some space" in call.err and "Traceback" not in call.err
    assert report.read_bytes() == earlier and list(report.parent.iterdir()) == [report]
