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
from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, Hints
from surefoot.core.limits import Limits
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.guard.checkpoint.checkpoints import build, resumed
from surefoot.guard.gates.gates import in_force
from surefoot.guard.guard import Guard, standing_inputs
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
    moment = Moment(header, log.start_ns or 0, admitted, log.zero_ns)
    guard, standing = _guard(log)
    if log.continues:
        moment.resume(*standing_inputs(guard), standing)
    hinted = moment.hints != Hints() or any(hints != Hints() for hints in log.each_sample("hints"))
    bare = _guard(log)[0] if hinted else None
    if bare is None:
        moment.bare = moment.replayed
    withdrawal = Hints() if moment.hints != Hints() else None
    for chunk in chunks(log):
        frames = [frame for frame, _, _ in chunk]
        replays = replay(guard, frames)
        unhinted = replay(bare, _without_hints(frames, withdrawal)) if bare else []
        withdrawal = None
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


def replay(guard: Guard, frames: list[Frame]) -> list[tuple[Limits, list[object], BodyState, SitePosition]]:
    return [(guard.step(frame), guard.findings, guard.state, guard.position) for frame in frames]


def _without_hints(frames: list[Frame], withdrawal: Hints | None) -> list[Frame]:
    """The first frame brings `withdrawal`, which ends the hints that stood at a checkpoint."""
    first, *rest = (dataclasses.replace(frame, hints=None) if frame.hints else frame for frame in frames)
    return [dataclasses.replace(first, hints=withdrawal), *rest]


def unresumable(log: RunLog) -> str:
    """Why a segment cannot be replayed here. Empty if it can."""
    if not (log.mark and log.continues):
        return ""
    if log.mark.build != build():
        return (
            f"The segment starts from a checkpoint of Surefoot {log.header.release}, build {log.mark.build}, and this "
            f"is build {build()}. Audit it with the Surefoot, Python and MuJoCo that wrote it."
        )
    return "" if log.checkpoint() else "The segment was cut before its checkpoint was written."


def _guard(log: RunLog) -> tuple[Guard, list[object]]:
    """With the findings that stood when the log began."""
    header = log.header
    with header.loadable_robot() as robot:
        guard = Guard(robot, header.site, header.policy, header.admitted, header.mode)
    if log.continues:
        try:
            return resumed(log.checkpoint() or b"", guard)
        except InputError as error:
            raise InputError(error.cause, error.remedy, log.path) from None
    if header.snapshot is not None:
        guard.restore(header.snapshot)
    return guard, []
