"""Finding and running the outside tools, and the record of how each step went."""

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from surefoot.core.errors import SurefootError

TECHNOLOGY = "osu018"
LIBRARIES = Path("/usr/share/qflow/tech")
TIME_LIMIT_S = 3600.0
"""For one call of one tool."""

_PACKAGES = {"vvp": "iverilog", "sta": "opensta"}


def library_of(technology: str) -> Path:
    return LIBRARIES / technology / f"{technology}_stdcells.lib"


class Status(StrEnum):
    DONE = "DONE"
    NOT_RUN = "NOT_RUN"
    FAILED = "FAILED"
    """The tool broke down, so nothing is known of the design."""


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    status: Status
    reason: str | None = None
    install: str | None = None
    """The command that installs what is missing."""


class ToolError(SurefootError):
    """A tool could not be run, ran out of time, or gave no result."""


def lacking(step: str, programs: Sequence[str], technology: str = "") -> Step | None:
    """The step marked as not run, if something that it needs is not installed."""
    absent = {name: _PACKAGES.get(name, name) for name in programs if shutil.which(name) is None}
    if technology and not library_of(technology).is_file():
        absent[f"the {technology} cell library"] = f"qflow-tech-{technology}"
    if not absent:
        return None
    packages = " ".join(dict.fromkeys(absent.values()))
    return Step(step, Status.NOT_RUN, f"not found: {', '.join(absent)}", f"sudo apt-get install {packages}")


def run(words: Sequence[str], folder: Path, log: str | Path, check: bool = True) -> str:
    """What the tool printed, which is also added to the file `log` in `folder`."""
    try:
        # Its own group, so that the compilers and routers that it starts end with it.
        process = subprocess.Popen(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise ToolError(f"{words[0]} could not be started ({error.strerror})") from None
    trouble = None
    try:
        output, _ = process.communicate(timeout=TIME_LIMIT_S)
    except subprocess.TimeoutExpired:
        _end(process)
        output, trouble = process.communicate()[0], f"was stopped after {TIME_LIMIT_S:g} s"
    except BaseException:
        _end(process)
        raise
    with (folder / log).open("a", encoding="utf-8") as file:
        file.write(f"$ {' '.join(words)}\n{output}")
    if trouble or (check and process.returncode):
        raise ToolError(
            f"{words[0]} {trouble or f'ended with code {process.returncode}'}; see {Path(log).name}"
        )
    return output


def _end(process: subprocess.Popen[str]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
