"""Runs the guard again on a log's frames: once as they were, and once with every hint removed."""

import dataclasses
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from surefoot.admission.gates import in_force
from surefoot.audit.moment import Moment
from surefoot.audit.tolerance import Leeway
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


def moments(log: RunLog, leeway: Leeway | None = None) -> Iterator[Moment]:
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
        replayed = guard.step(frame)
        if leeway:
            found = [finding for finding in guard.findings if type(finding) in kinds]
            if leeway.admits(limits, findings, replayed, found):
                limits, findings = replayed, found
        moment.logged.advance(limits, findings)
        moment.replayed.advance(replayed, guard.findings)
        moment.state = guard.state
        if bare is not None:
            unhinted = frame if frame.hints is None else dataclasses.replace(frame, hints=None)
            moment.bare.advance(bare.step(unhinted), bare.findings)
        yield moment


def _guard(header: RunHeader) -> Guard:
    with header.loadable_robot() as robot:
        guard = Guard(robot, header.site, header.policy, header.admitted, header.mode)
    if header.snapshot is not None:
        guard.restore(header.snapshot)
    return guard
