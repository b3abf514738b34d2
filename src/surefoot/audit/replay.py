"""Runs the guard again on a log's frames: once as they were, and once with every hint removed."""

import dataclasses
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from surefoot.admission.gates import in_force
from surefoot.audit.moment import Moment
from surefoot.core import records
from surefoot.core.frame import Hints
from surefoot.guard.guard import Guard
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog


@cache
def finding_kinds() -> frozenset[type]:
    names = (f"{records.__name__}.{module.name}" for module in iter_modules(records.__path__))
    members = (member for name in names for member in vars(import_module(name)).values())
    return frozenset(each for each in members if isinstance(each, type) and dataclasses.is_dataclass(each))


def moments(log: RunLog) -> Iterator[Moment]:
    """One object, brought up to date for each tick."""
    header = log.header
    admitted = in_force(header.robot, header.site, header.admitted, header.mode)
    moment, kinds, guard = Moment(header, log.start_ns or 0, admitted), finding_kinds(), _guard(header)
    hinted = any(hints != Hints() for hints in log.samples("hints"))
    bare = _guard(header) if hinted else None
    if bare is None:
        moment.bare = moment.replayed
    for frame, limits, findings in log.ticks_with_findings(kinds):
        moment.advance(frame)
        moment.logged.advance(limits, findings)
        moment.replayed.advance(guard.step(frame), guard.findings)
        moment.state = guard.state
        if bare is not None:
            unhinted = frame if frame.hints is None else dataclasses.replace(frame, hints=None)
            moment.bare.advance(bare.step(unhinted), bare.findings)
        yield moment


def _guard(header: RunHeader) -> Guard:
    robot, file = header.robot, header.robot.model.file
    with tempfile.TemporaryDirectory() as folder:
        if file is not None and header.model_text is not None and not _holds(file, header.model_text):
            copy = Path(folder) / f"model{file.suffix}"
            copy.write_text(header.model_text, encoding="utf-8")
            robot = robot.model_copy(update={"model": robot.model.model_copy(update={"file": copy})})
        guard = Guard(robot, header.site, header.policy, header.admitted, header.mode)
    if header.snapshot is not None:
        guard.restore(header.snapshot)
    return guard


def _holds(file: Path, text: str) -> bool:
    """The original is better than a copy while it is unchanged, since it may include other files."""
    with suppress(OSError, ValueError):
        return (
            file.is_file()
            and file.stat().st_size <= 4 * len(text)
            and file.read_text(encoding="utf-8") == text
        )
    return False
