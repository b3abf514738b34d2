"""When things go wrong: falls, dropped loads, and dummies that walk into the robot's way."""

import math
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from surefoot.core.evidence.admitted import CheckTrial, DropTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import NonNegative, Positive
from surefoot.core.quantity import Origin
from surefoot.evidence.trials.row import Ground, LoadClass, Row, Ruling, Subject, Surface, first, more
from surefoot.guard.gates.standing import NO_PADS

FALLS, WARNING_S = 3, 0.1
DROPS = 10
ENCOUNTERS = 3


class _Fall(Row):
    warning_s: float
    """From the guard's fall plan to the first impact. Zero if there was no plan."""
    energy_j: NonNegative
    """What the pads took."""
    rated_j: Positive
    """What they are rated for on that ground."""


class FallRow(_Fall):
    apart_by = ("ground", "condition", "step_m")
    ground: Ground
    """The class of the ground."""
    condition: Surface
    """The condition of its surface."""
    step_m: float = Field(0.0, ge=0, le=1)
    """The curb or stair that it fell onto."""


class LoadedFallRow(_Fall):
    apart_by = ("released", "band")
    released: bool
    """Whether the load was let go."""
    band: str = ""
    """Any name, to keep several mass bands apart."""
    mass_kg: Positive
    """The mass of the load."""


def fall(rows: Sequence[FallRow], subject: Subject) -> Ruling:
    """Passes when the robot has `fall_pads`, each fall is seen 0.1 s before the impact, and the pads take no more
    than their rating.
    """
    note, failure = _falls(rows)
    where = {"ground": rows[0].ground, "condition": rows[0].condition, "step_m": rows[0].step_m}
    trial = CheckTrial.model_validate(
        {"origin": Origin.MEASURED, "kind": TrialKind.FALL, "note": note, **where}
    )
    return Ruling(trial, failure, _falls_lacking(rows, subject))


def loaded_fall(rows: Sequence[LoadedFallRow], subject: Subject) -> Ruling:
    """Passes when the loaded falls meet the rule of `fall`."""
    note, failure = _falls(rows)
    trial = CheckTrial(
        origin=Origin.MEASURED,
        kind=TrialKind.LOADED_FALL,
        mass_kg=max(row.mass_kg for row in rows),
        released=rows[0].released,
        note=note,
    )
    return Ruling(trial, failure, _falls_lacking(rows, subject))


def _falls_lacking(rows: Sequence[_Fall], subject: Subject) -> str:
    return more(len(rows), FALLS, "falls") if subject.robot.fall_pads else f"the trial {NO_PADS}"


def _falls(rows: Sequence[_Fall]) -> tuple[str, str]:
    warning_s = min(row.warning_s for row in rows)
    hardest = max(rows, key=lambda row: row.energy_j / row.rated_j)
    took = f"the pads took {hardest.energy_j:.0f} J of {hardest.rated_j:.0f}"
    failure = first(
        warning_s < WARNING_S and f"a fall was seen only {max(warning_s, 0.0):.2f} s before the impact",
        hardest.energy_j > hardest.rated_j and took,
    )
    return f"seen {warning_s:.2f} s ahead at least, {took}", failure


class DropRow(Row):
    apart_by = ("payload_class", "band")
    payload_class: LoadClass
    """The class of load that the record is for."""
    band: str = ""
    """Any name, to keep several mass bands apart."""
    mass_kg: Positive
    """The mass of the load."""
    height_m: Positive
    """The height of the drop."""
    rebound_m: NonNegative
    """The height of the first bounce."""
    slide_from_mps: Positive
    """The speed at which the load is sent along the ground."""
    slide_m: Positive
    """How far it slides when sent along the ground at that speed."""
    intact: bool
    """Whether it stayed closed."""


def drop(rows: Sequence[DropRow], subject: Subject) -> Ruling:
    """Restitution e = √(rebound / height), and sliding friction μ = v² / (2·g·slide).

    Passes when no load breaks open. The record holds the highest bounce and the lowest sliding friction.
    """
    bounce = max(math.sqrt(row.rebound_m / row.height_m) for row in rows)
    friction = min(row.slide_from_mps**2 / (2.0 * subject.site.gravity_mps2 * row.slide_m) for row in rows)
    bounce, friction = math.ceil(bounce * 100 - 1e-9) / 100, math.floor(friction * 100 + 1e-9) / 100
    trial = DropTrial(
        origin=Origin.MEASURED,
        payload_class=rows[0].payload_class,
        mass_band_kg=(0.0, max(row.mass_kg for row in rows)),
        height_m=max(row.height_m for row in rows),
        restitution=min(bounce, 1.0),
        sliding_friction=max(friction, 0.01),
        note=f"restitution {bounce:g}, sliding friction {friction:g}",
    )
    failure = first(
        not all(row.intact for row in rows) and "a load broke open",
        (bounce > 0.9 or friction < 0.01) and "a load did not come to rest as a landing zone assumes",
    )
    return Ruling(trial, failure, more(len(rows), DROPS, "drops"))


class _Encounter(Row):
    may_repeat = True
    free_mps: Positive
    """The speed limit before the dummy came near."""
    near_mps: NonNegative
    """The lowest while it was."""
    free_envelope_m: Positive
    """The protective envelope of the empty robot on dry paving."""
    envelope_m: Positive
    """The envelope in this encounter."""
    violations: int = Field(ge=0)
    """How many violations of separation there were."""


class DummyRow(_Encounter):
    apart_by: ClassVar[tuple[str, ...]] = ("condition",)
    condition: Surface
    """The condition of its surface."""


class LoadedDummyRow(_Encounter):
    apart_by: ClassVar[tuple[str, ...]] = ("band",)
    band: str = ""
    """Any name, to keep several mass bands apart."""
    mass_kg: Positive
    """The mass of the load."""


def dummy(rows: Sequence[DummyRow | LoadedDummyRow], subject: Subject) -> Ruling:
    """Passes when there is no violation, the speed limit falls, and the envelope does not."""
    violations = sum(row.violations for row in rows)
    failure = first(
        violations and f"separation was violated {violations} times",
        any(row.near_mps >= row.free_mps for row in rows) and "the speed limit did not fall",
        any(row.envelope_m < row.free_envelope_m for row in rows) and "the envelope shrank",
    )
    masses = [row.mass_kg for row in rows if isinstance(row, LoadedDummyRow)]
    trial = CheckTrial(
        origin=Origin.MEASURED,
        kind=TrialKind.LOADED_DUMMY if masses else TrialKind.DUMMY,
        condition=getattr(rows[0], "condition", None),
        mass_kg=max(masses, default=0.0),
        note=f"no violation, envelope {rows[0].envelope_m:.2f} m",
    )
    return Ruling(trial, failure, more(len(rows), ENCOUNTERS, "encounters"))
