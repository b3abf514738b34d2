"""Runs the guard again on a log's frames: once as they were, and once with every hint removed."""

import dataclasses
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from pkgutil import iter_modules

from surefoot.analysis.audit.moment import Moment
from surefoot.analysis.audit.tolerance import Leeway
from surefoot.core import records
from surefoot.core.frame import Frame, Hints
from surefoot.core.limits import Limits
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.guard.gates.gates import in_force
from surefoot.guard.guard import Guard
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog

CHUNK_TICKS = 100
"""Decoding, each replay and the rules take this many ticks in turn, so that each finds its code in the caches."""


@cache
def finding_kinds() -> frozenset[type]:
    names = (f"{records.__name__}.{module.name}" for module in iter_modules(records.__path__))
    members = (member for name in names for member in vars(import_module(name)).values())
    return frozenset(each for each in members if isinstance(each, type) and dataclasses.is_dataclass(each))


def moments(log: RunLog, leeway: Leeway | None = None) -> Iterator[Moment]:
    """One object, brought up to date for each tick."""
    header = log.header
    admitted = in_force(header.robot, header.site, header.admitted, header.mode)
    moment = Moment(header, log.start_ns or 0, admitted)
    guard = _guard(header)
    hinted = any(hints != Hints() for hints in log.each_sample("hints"))
    bare = _guard(header) if hinted else None
    if bare is None:
        moment.bare = moment.replayed
    for chunk in chunks(log):
        frames = [frame for frame, _, _ in chunk]
        replays, unhinted = replay(guard, frames), replay(bare, frames, hinted=False) if bare else []
        for index, (frame, limits, findings) in enumerate(chunk):
            moment.advance(frame)
            replayed, made, moment.state, moment.position = replays[index]
            if leeway and leeway.admits(limits, findings, replayed, made):
                limits, findings = replayed, made
            moment.logged.advance(limits, findings)
            moment.replayed.advance(replayed, made)
            if unhinted:
                moment.bare.advance(*unhinted[index][:2])
            yield moment


def chunks(log: RunLog) -> Iterator[list[tuple[Frame, Limits, list[object]]]]:
    ticks = log.ticks_with_findings(finding_kinds())
    while chunk := list(islice(ticks, CHUNK_TICKS)):
        yield chunk


def replay(
    guard: Guard, frames: list[Frame], hinted: bool = True
) -> list[tuple[Limits, list[object], BodyState, SitePosition]]:
    if not hinted:
        frames = [dataclasses.replace(frame, hints=None) if frame.hints else frame for frame in frames]
    return [(guard.step(frame), guard.findings, guard.state, guard.position) for frame in frames]


def _guard(header: RunHeader) -> Guard:
    with header.loadable_robot() as robot:
        guard = Guard(robot, header.site, header.policy, header.admitted, header.mode)
    if header.snapshot is not None:
        guard.restore(header.snapshot)
    return guard
