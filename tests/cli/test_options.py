"""A command's options reach its function by name."""

from types import SimpleNamespace

import pytest

from surefoot.cli._output import run
from surefoot.report.summaries.terminal import warn


def test_options_go_by_name_with_the_warnings_and_the_progress(capsys):
    def command(first, *rest, last, warn=None, progress=None):
        progress(0.5, "half")
        return SimpleNamespace(given=(first, rest, last, warn), exit_code=3)

    shown = []
    options = {"last": 4, "rest": (2, 3), "first": 1, "json": False}
    assert run(command, options, shown.append, title="Working") == 3
    assert shown[0].given == (1, (2, 3), 4, warn) and capsys.readouterr().err == "Working …\n"


def test_an_option_that_the_function_lacks_is_never_dropped():
    with pytest.raises(TypeError, match="stray"):
        run(lambda: None, {"stray": 1, "json": False}, print)
