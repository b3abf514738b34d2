"""The hands against known loads: reference masses, grasp slip, slosh and shift."""

import math
from collections.abc import Sequence
from typing import Annotated

from surefoot.core.evidence.admitted import CheckTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import Fraction, NonNegative, Positive
from surefoot.core.quantity import Origin
from surefoot.core.records.payload import IdentityVerdict
from surefoot.evidence.trials.row import AnyCase, Row, Ruling, Subject, first, more

WEIGHINGS, LIGHT_SHARE, MOST_RMS, SIGMAS, COVERED_SHARE = 5, 0.2, 1.5, 3.0, 0.95
GRASP_SLIPS, GRASP_SLIDE_M, HOLDING_S = 3, 0.0002, 0.1
MOVING_LOADS, LOW_FILL, HIGH_FILL = 3, 0.3, 0.7
FILLS = (0.25, 0.5, 0.75)
SHIFT_LATENCY_S = 1.5
LOSSES = 3
LOST_WITHIN_S = 0.2


class ReferenceMassRow(Row):
    """One weighing. Centres of mass are in the frame that `weigh` names."""

    reference_kg: Positive
    """The mass by a scale."""
    reference_x_m: float
    """The known centre of mass, along x."""
    reference_y_m: float
    """Along y."""
    reference_z_m: float
    """Along z."""
    verdict: Annotated[IdentityVerdict, AnyCase]
    """The weighing's verdict."""
    mass_kg: float | None = None
    """The mass that was weighed."""
    sigma_mass: Positive | None = None
    """Its σ."""
    com_x_m: float | None = None
    """The centre of mass that was weighed, along x."""
    com_y_m: float | None = None
    """Along y."""
    com_z_m: float | None = None
    """Along z."""
    sigma_x_m: Positive | None = None
    """Its σ along x."""
    sigma_y_m: Positive | None = None
    """Along y."""
    sigma_z_m: Positive | None = None
    """Along z."""

    @property
    def errors(self) -> list[float]:
        """Of the mass and of each axis, in σ. Infinite where a number is missing."""
        values = (self.mass_kg, self.com_x_m, self.com_y_m, self.com_z_m)
        sigmas = (self.sigma_mass, self.sigma_x_m, self.sigma_y_m, self.sigma_z_m)
        references = (self.reference_kg, self.reference_x_m, self.reference_y_m, self.reference_z_m)
        return [
            math.inf if value is None or sigma is None else abs(value - reference) / sigma
            for value, sigma, reference in zip(values, sigmas, references, strict=True)
        ]


def reference_mass(rows: Sequence[ReferenceMassRow], subject: Subject) -> Ruling:
    """A refusal to weigh is safe, and shows nothing. What is judged is whether a published σ is honest.

    Passes when 95% of the errors are within 3σ, and their rms is within 1.5σ. One mass must be a fifth of the
    heaviest or less.
    """
    weighed = [row for row in rows if row.verdict is IdentityVerdict.IDENTIFIED]
    errors = [error for row in weighed for error in row.errors]
    rms = math.hypot(*errors) / math.sqrt(max(len(errors), 1))
    outside = sum(error > SIGMAS for error in errors)
    masses = [row.reference_kg for row in weighed or rows]
    lacking = more(len(weighed), WEIGHINGS, "identified weighings") or first(
        min(masses) > LIGHT_SHARE * max(masses)
        and f"a mass of {LIGHT_SHARE * max(masses):g} kg or less is needed"
    )
    failure = first(
        len(errors) - outside < COVERED_SHARE * len(errors)
        and f"{outside} of {len(errors)} errors are beyond 3σ",
        rms > MOST_RMS and f"the errors are {rms:.1f} σ rms",
    )
    note = f"errors of {rms:.2f} σ rms"
    trial = CheckTrial(origin=Origin.MEASURED, kind=TrialKind.REFERENCE_MASS, mass_kg=max(masses), note=note)
    return Ruling(trial, failure if len(weighed) >= WEIGHINGS else "", lacking)


class GraspSlipRow(Row):
    may_repeat = True
    slid_m: NonNegative
    """How far the load slid in the hands."""
    holding_s: NonNegative
    """For how long the verdict was still HOLDING while the load slid."""


def grasp_slip(rows: Sequence[GraspSlipRow], subject: Subject) -> Ruling:
    """Passes when HOLDING outlasts the start of each slide by 0.1 s at most."""
    real = [row for row in rows if row.slid_m >= GRASP_SLIDE_M]
    longest_s = max((row.holding_s for row in real), default=0.0)
    note = f"HOLDING for {longest_s * 1000:.0f} ms of a slide at most"
    trial = CheckTrial(origin=Origin.MEASURED, kind=TrialKind.GRASP_SLIP, note=note)
    return Ruling(trial, first(longest_s > HOLDING_S and note), more(len(real), GRASP_SLIPS, "real slides"))


class LoadLossRow(Row):
    """One load that left a hold while the robot walked."""

    may_repeat = True
    mass_kg: Positive
    """The mass of the load."""
    latency_s: NonNegative | None = None
    """From its last touch until the verdict was LOST. Empty if it never was."""


def load_loss(rows: Sequence[LoadLossRow], subject: Subject) -> Ruling:
    """Passes when each load is LOST within 0.2 s of its last touch."""
    longest_s = max(math.inf if row.latency_s is None else row.latency_s for row in rows)
    note = f"LOST within {longest_s * 1000:.0f} ms, from {min(row.mass_kg for row in rows):g} kg up"
    failure = first(longest_s == math.inf and "a loss was never seen", longest_s > LOST_WITHIN_S and note)
    trial = CheckTrial(origin=Origin.MEASURED, kind=TrialKind.LOAD_LOSS, note=note)
    return Ruling(trial, failure, more(len(rows), LOSSES, "losses"))


class ShiftRow(Row):
    """One carry of a load that moved, judged without its label."""

    may_repeat = True
    rigid_s: NonNegative
    """For how long the verdict was RIGID once the load had begun to move."""
    latency_s: NonNegative | None = None
    """Until it was SLOSHING or SHIFTED. Empty if it never was."""


class SloshRow(ShiftRow):
    fill: Fraction
    """The share of the container that is full."""
    peak_hz: Positive | None = None
    """The slosh peak that the guard found."""


def slosh(rows: Sequence[SloshRow], subject: Subject) -> Ruling:
    """Passes when one carry at least is recognised, and none is RIGID. The fills must reach from 0.3 to 0.7."""
    fills = [row.fill for row in rows]
    lacking = more(len(rows), MOVING_LOADS, "carries") or first(
        (min(fills) > LOW_FILL or max(fills) < HIGH_FILL) and f"fills must span {LOW_FILL} to {HIGH_FILL}"
    )
    return _moving(rows, TrialKind.SLOSH, 0.0, lacking)


def shift(rows: Sequence[ShiftRow], subject: Subject) -> Ruling:
    """A step must last half a second to count, so RIGID cannot end at once.

    Passes when one shift at least is recognised, and none stays RIGID for over 1.5 s.
    """
    return _moving(rows, TrialKind.SHIFT, SHIFT_LATENCY_S, more(len(rows), MOVING_LOADS, "carries"))


def _moving(rows: Sequence[ShiftRow], kind: TrialKind, allowed_s: float, lacking: str) -> Ruling:
    """A load that is never recognised stays UNKNOWN or WORST_CASE, which is safe. One must be, though."""
    rigid_s = max(row.rigid_s for row in rows)
    delays = [row.latency_s for row in rows if row.latency_s is not None]
    failure = first(
        rigid_s > allowed_s and f"a moving load was judged RIGID for {rigid_s:.2f} s",
        not (delays or lacking) and "no moving load was recognised",
    )
    note = f"{len(delays)} of {len(rows)} recognised, within {max(delays, default=0.0):.1f} s"
    return Ruling(CheckTrial(origin=Origin.MEASURED, kind=kind, note=note), failure, lacking)
