"""Every step of a bring-up, and from its rows to evidence records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.evidence.key import TrialKind, key_of
from surefoot.core.evidence.parts import earlier_suites
from surefoot.core.files.digest import SHORT, digest
from surefoot.core.files.values import signed, stated
from surefoot.core.quantity import Origin
from surefoot.evidence.trials.copies import originals
from surefoot.evidence.trials.row import Row, Ruling, Subject
from surefoot.evidence.trials.rules import ground, loads, mishaps, walks, weather
from surefoot.guard.gates.record import Record, now


@dataclass(frozen=True, slots=True)
class RowRule:
    row: type[Row]
    rule: Callable[[Any, Subject], Ruling]


STEPS = {
    TrialKind.TREAD: RowRule(ground.TreadRow, ground.tread),
    TrialKind.PLATE: RowRule(ground.PlateRow, ground.plate),
    TrialKind.SLIP_ONSET: RowRule(ground.SlipOnsetRow, ground.slip_onset),
    TrialKind.INDUCED_SLIP: RowRule(ground.InducedSlipRow, ground.induced_slip),
    TrialKind.DEPTH: RowRule(weather.DepthRow, weather.depth),
    TrialKind.FROST: RowRule(weather.FrostRow, weather.frost),
    TrialKind.WALK: RowRule(walks.WalkRow, walks.walk),
    TrialKind.STAIRS: RowRule(walks.StairsRow, walks.walk),
    TrialKind.FALL: RowRule(mishaps.FallRow, mishaps.fall),
    TrialKind.DUMMY: RowRule(mishaps.DummyRow, mishaps.dummy),
    TrialKind.REFERENCE_MASS: RowRule(loads.ReferenceMassRow, loads.reference_mass),
    TrialKind.GRASP_SLIP: RowRule(loads.GraspSlipRow, loads.grasp_slip),
    TrialKind.SLOSH: RowRule(loads.SloshRow, loads.slosh),
    TrialKind.SHIFT: RowRule(loads.ShiftRow, loads.shift),
    TrialKind.LOAD_LOSS: RowRule(loads.LoadLossRow, loads.load_loss),
    TrialKind.BALLAST_WALK: RowRule(walks.BallastWalkRow, walks.walk),
    TrialKind.LOADED_STAIRS: RowRule(walks.LoadedStairsRow, walks.walk),
    TrialKind.DROP: RowRule(mishaps.DropRow, mishaps.drop),
    TrialKind.LOADED_FALL: RowRule(mishaps.LoadedFallRow, mishaps.loaded_fall),
    TrialKind.LOADED_DUMMY: RowRule(mishaps.LoadedDummyRow, mishaps.dummy),
}


@dataclass(frozen=True, slots=True)
class Sourced:
    """A row, with the path and the hash of each file that it came from."""

    row: Row
    files: tuple[tuple[Path, str], ...]


@dataclass(frozen=True, slots=True)
class JudgedTrial:
    record: Record
    lacking: str
    """If not empty, the record is neither stored nor used."""


def key_hash(kind: TrialKind, subject: Subject) -> str:
    return digest(stated(key_of(subject.robot, subject.site).of(kind)))[:SHORT]


def _first_release_hashes(kind: TrialKind, subject: Subject) -> set[str]:
    """What the first release's rigs wrote for this robot, with today's sensors or before some were fitted."""
    key = key_of(subject.robot, subject.site)
    keys = (
        key.model_copy(update={"parts": None, "sensor_suite": each}) for each in earlier_suites(subject.robot)
    )
    return {digest(stated(each.of(kind)))[:SHORT] for each in keys}


def judge(
    kind: TrialKind, rows: Sequence[Sourced], subject: Subject, typed: bool = False
) -> list[JudgedTrial]:
    """One record for each group. One simulated row, or a simulated robot, makes its record simulated.

    Rows that a person may have `typed` are counted without their copies.
    """
    step, own, groups = STEPS[kind], key_hash(kind, subject), dict[tuple[object, ...], list[Sourced]]()
    fitting = {"", own}
    if any(each.row.key not in fitting for each in rows):
        fitting |= _first_release_hashes(kind, subject)
    for each in rows:
        if each.row.key not in fitting:
            cause = "was made with another robot, body, sensor, sole, controller, gravity or site"
            raise InputError(
                cause, "Evidence is never pooled across these. Run the trial again.", each.files[0][0]
            )
        groups.setdefault(tuple(getattr(each.row, name) for name in step.row.apart_by), []).append(each)
    key, found = key_of(subject.robot, subject.site).of(kind), []
    described = signed(subject.robot)
    for given in groups.values():
        group = _without_copies(given) if typed and not step.row.may_repeat else given
        ruling = step.rule([each.row for each in group], subject)
        simulated = subject.robot.simulated or any(each.row.origin == "simulated" for each in group)
        files = dict(file for each in group for file in each.files)
        basis = {
            "origin": Origin.SIMULATED if simulated else Origin.MEASURED,
            "trials": len(group),
            "logs": tuple(files.values()),
            **({"note": ""} if ruling.failure else {}),
        }
        trial, paths = ruling.trial.model_copy(update=basis), tuple(str(path.resolve()) for path in files)
        record = Record(
            key=key, trial=trial, made=now(), failure=ruling.failure, paths=paths, robot=described
        )
        lacking = "" if ruling.failure else ruling.lacking
        if lacking and len(group) < len(given):
            lacking += f". {len(given) - len(group)} rows are copies of others, and do not count"
        found.append(JudgedTrial(record, lacking))
    return found


def _without_copies(rows: list[Sourced]) -> list[Sourced]:
    return [rows[index] for index in originals([each.row for each in rows])]
